"""What a bet can be on, which spots the layout has a place for, and how a spot is written.

For example: `9`, `6-7-8`, `10/5`, `high`, `K>2`.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from faro_table.errors import Malformed, quote
from faro_table.game.cards import RANKS, Rank


class Ranks(NamedTuple):
    """Ranks backed to win, in order. A heeled bet also backs some to lose."""

    win: tuple[Rank, ...]
    lose: tuple[Rank, ...] = ()

    def __str__(self) -> str:
        return f"{_written(self.win)}/{_written(self.lose)}" if self.lose else _written(self.win)

    @property
    def covered(self) -> tuple[Rank, ...]:
        return self.win + self.lose


@dataclass(frozen=True, slots=True)
class HighCard:
    """A bet that the winner outranks the loser."""

    def __str__(self) -> str:
        return "high"


@dataclass(frozen=True, slots=True)
class Call:
    """The order of the last turn."""

    loser: Rank
    winner: Rank

    def __str__(self) -> str:
        return f"{self.loser}>{self.winner}"


Spot = Ranks | HighCard | Call

_MAX_LENGTH = 64

# The layout:  A  2  3  4   5  6
#                                7
#              K  Q  J  10  9  8
_COLUMNS = tuple(zip(RANKS[:6], reversed(RANKS[7:]), strict=True))
_BETWEEN = (
    *pairwise(RANKS),
    *_COLUMNS,
    *(left + right for left, right in pairwise(_COLUMNS)),
    (Rank.SIX, Rank.SEVEN, Rank.EIGHT),
)

PLACES: tuple[Spot, ...] = (
    *(Ranks((rank,)) for rank in RANKS),
    HighCard(),
    *(Ranks(tuple(sorted(ranks))) for ranks in _BETWEEN),
)
"""Every place on the cloth where a chip can lie. A bet on any other set of ranks can only be entered."""


def is_simple(spot: Spot) -> bool:
    """Whether a table for novices takes it: one rank, or high card."""
    return isinstance(spot, HighCard) or (isinstance(spot, Ranks) and len(spot.covered) == 1)


@lru_cache(maxsize=1024)
def parse_spot(text: str) -> Spot:
    try:
        if len(text) > _MAX_LENGTH:
            raise Malformed("It is too long.")
        if text.strip().lower() == "high":
            return HighCard()
        if ">" in text:
            loser, _, winner = text.partition(">")
            return Call(Rank.parse(loser), Rank.parse(winner))
        win, heeled, lose = text.partition("/")
        spot = Ranks(_side(win), _side(lose) if heeled else ())
    except Malformed:
        raise Malformed(
            f"{quote(text)} is not a spot. Write a rank (9), ranks joined by dashes (6-7-8), "
            "ranks to win / ranks to lose (10/5), or high."
        ) from None
    if len(set(spot.covered)) < len(spot.covered):
        raise Malformed(f"The spot {quote(text)} names a rank twice. Name each rank once.")
    return spot


@lru_cache(maxsize=1024)
def _written(side: tuple[Rank, ...]) -> str:
    return "-".join(map(str, side))


def _side(text: str) -> tuple[Rank, ...]:
    return tuple(sorted(Rank.parse(part) for part in text.split("-")))
