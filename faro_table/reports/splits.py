"""The splits that an evening saw, against those of an honest box. A cheating box made extra splits."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import comb, factorial, perm
from typing import TypeVar

from faro_table.game.cards import DECK, RANKS
from faro_table.game.deal import TURNS
from faro_table.game.odds import SPLITS_PER_DEAL

Number = TypeVar("Number", int, float)

_EACH_TAIL = 0.025
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True, slots=True)
class Splits:
    deals: int
    """Those that were dealt to the end."""
    seen: int
    expected: float
    fewest: int
    most: int
    """An honest box keeps from `fewest` to `most` on at least 19 evenings in 20."""
    crook_passes: float
    """The chance that a box which forced one extra split into every other deal would stay within `most`."""

    @property
    def usual(self) -> bool:
        return self.fewest <= self.seen <= self.most


def compare_splits(seen: int, deals: int) -> Splits:
    at_most = list(accumulate(_chances_over(deals)))
    fewest = next(count for count, chance in enumerate(at_most) if chance > _EACH_TAIL)
    most = next(count for count, chance in enumerate(at_most) if chance >= 1 - _EACH_TAIL)
    forced = (deals + 1) // 2
    return Splits(deals, seen, float(deals * SPLITS_PER_DEAL), fewest, most, at_most[most - forced])


@cache
def chances_in_a_deal() -> tuple[Fraction, ...]:
    """The exact chance of 0, 1 … 25 splits, by inclusion and exclusion over sets of turns."""
    # One rank can make no split, one in 4·3 ways, or two in 4!/2 ways if their order is left for later.
    ways = [1]
    for _ in RANKS:
        ways = _product(ways, [1, 12, 12])
    sums = [
        comb(TURNS, k) * Fraction(factorial(k) * ways[k], perm(len(DECK), 2 * k)) for k in range(TURNS + 1)
    ]
    return tuple(
        sum(((-1) ** (k - splits) * comb(k, splits) * sums[k] for k in range(splits, TURNS + 1)), Fraction(0))
        for splits in range(TURNS + 1)
    )


def _chances_over(deals: int) -> list[float]:
    one = [float(chance) for chance in chances_in_a_deal() if chance > _NEGLIGIBLE]
    total = [1.0]
    for _ in range(deals):
        total = _product(total, one)
        while total[-1] < _NEGLIGIBLE:
            total.pop()
    return total


def _product(left: list[Number], right: list[Number]) -> list[Number]:
    """The product of two polynomials, each given by its coefficients from the lowest."""
    product: list[Number] = [0] * (len(left) + len(right) - 1)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            product[i + j] += a * b
    return product
