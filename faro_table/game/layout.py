"""The layout: where the 13 cards lie, and every place on the printed cloth where a chip can be put.

A  2  3  4   5  6
                   7
K  Q  J  10  9  8
"""

from itertools import pairwise

from faro_table.game.cards import RANKS, Rank
from faro_table.game.spots import HighCard, Ranks, Spot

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
"""A bet can also be entered on any other set of ranks, but the cloth has no place for it."""
