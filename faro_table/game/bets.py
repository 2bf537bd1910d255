"""A stake on the layout, and what can come of it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from faro_table.game.spots import Call, Spot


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
