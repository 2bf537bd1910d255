"""A stake on the layout, its name in words, and what can come of it."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from faro_table.game.spots import Call, HighCard, Ranks, Spot
from faro_table.language.text import Text


class Place(NamedTuple):
    """Where a player's bet lies. More chips in the same place join the bet that is there."""

    spot: Spot
    copper: bool = False

    def __str__(self) -> str:
        return f"{self.spot} copper" if self.copper else str(self.spot)


@dataclass(frozen=True, slots=True)
class Bet:
    player: str
    place: Place
    chips: int
    barred: bool = False

    @property
    def is_call(self) -> bool:
        return isinstance(self.place.spot, Call)


class Result(StrEnum):
    WON = "won"
    LOST = "lost"
    SPLIT = "split"
    WASH = "wash"
    PUSH = "push"
    DEAD = "dead"
    """Handed back because none of its ranks has a card left."""
    RETURNED = "returned"
    """Handed back because the deal ended."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What became of one bet."""

    bet: Bet
    result: Result
    gain: int
    """What the bank paid the player; negative when it took."""
    left: int
    """The chips that stay on the layout."""


BET_NAMES = {
    "high": Text("high card"),
    "order": Text("{loser} then {winner}"),
    "call": Text("the call {order}"),
    "heeled": Text("{win} heeled to {lose}"),
    "copper": Text("{bet} coppered"),
}
"""The pages use these too, because they must name a bet before it has reached the table."""


@lru_cache(maxsize=1024)
def place_in_words(place: Place) -> str:
    words: str
    match place.spot:
        case HighCard():
            words = BET_NAMES["high"]
        case Call(loser, winner):
            words = Text(BET_NAMES["call"], order=Text(BET_NAMES["order"], loser=loser, winner=winner))
        case Ranks(win, lose) if lose:
            words = Text(BET_NAMES["heeled"], win=Ranks(win), lose=Ranks(lose))
        case spot:
            words = str(spot)
    return Text(BET_NAMES["copper"], bet=words) if place.copper else words
