"""The layout: where the 13 cards lie, and every place on it where a chip can be put.

A  2  3  4   5  6
                   7
K  Q  J  10  9  8
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Literal

from faro_table.game.cards import RANKS, Rank
from faro_table.game.spots import HighCard, Ranks, Spot

Kind = Literal["card", "high", "pair", "square", "pot", "row", "triangle", "diagonal", "skip"]

ROWS = (RANKS[:6], RANKS[:6:-1])
"""As the players see them, from the left. The seven lies alone at the right-hand end."""


def _groups() -> Iterator[tuple[Kind, tuple[Rank, ...]]]:
    yield from (("pair", pair) for pair in pairwise(RANKS))
    columns = list(zip(*ROWS, strict=True))
    yield from (("pair", column) for column in columns)
    yield "pot", (Rank.SIX, Rank.SEVEN, Rank.EIGHT)
    for left, right in pairwise(columns):
        square = left + right
        yield "square", square
        yield from (("triangle", square[:corner] + square[corner + 1 :]) for corner in range(4))
        yield from (("diagonal", ends) for ends in zip(left, reversed(right), strict=True))
    for row in ROWS:
        for three in zip(row, row[1:], row[2:], strict=False):
            yield "row", three
            yield "skip", three[::2]


PLACES: Mapping[Spot, Kind] = {
    **{Ranks((rank,)): "card" for rank in RANKS},
    HighCard(): "high",
    **{Ranks(tuple(sorted(ranks))): kind for kind, ranks in _groups()},
}
"""Each spot that has a position of its own. A bet can still be entered on any other set of ranks."""

PRINTED = tuple(spot for spot, kind in PLACES.items() if kind in ("card", "high", "pair", "square", "pot"))
"""The places that are marked on the printed cloth and on its map. The others are for practised players."""
