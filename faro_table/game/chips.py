"""Which amounts a table's real chips can make."""

from functools import lru_cache
from math import gcd

from faro_table.errors import Refused
from faro_table.language.text import Text

MAX_CHIP_SIZES = 6

Sizes = tuple[int, ...]
"""The values of a table's chips, smallest first. With none given, any whole amount can be made."""


@lru_cache(maxsize=4096)
def can_make(amount: int, sizes: Sizes) -> bool:
    """The smallest chip is not enough to tell: chips of 25 and 40 make 65, but not 55."""
    if not sizes or amount % sizes[0] == 0:
        return True
    if amount % gcd(*sizes):
        return False
    return any(can_make(rest, sizes[:-1]) for rest in range(amount, -1, -sizes[-1]))


def check_amount(amount: int, sizes: Sizes) -> None:
    if not can_make(amount, sizes):
        raise Refused(
            Text(
                "This table's chips ({sizes}) cannot make {chips}. The next that they make is {next}.",
                sizes=", ".join(map(str, sizes)),
                chips=amount,
                next=rounded_up(amount, sizes),
            ),
            "no_such_chips",
        )


def rounded_up(amount: int, sizes: Sizes) -> int:
    """The least that the chips can make, from `amount` up."""
    while not can_make(amount, sizes):
        amount += gcd(*sizes) - amount % gcd(*sizes)
    return amount


@lru_cache(maxsize=1024)
def smaller_half(amount: int, sizes: Sizes) -> int:
    """The smaller part, when a stake is divided as evenly as the chips allow."""
    step = gcd(*sizes) or 1
    parts = range(amount // 2 // step * step, 0, -step)
    return next((part for part in parts if can_make(part, sizes) and can_make(amount - part, sizes)), 0)


def change_for(amount: int, sizes: Sizes) -> int:
    """The least change that lets an amount be paid: with chips of 25 and 40, 15 is 40 less 25 in change."""
    if can_make(amount, sizes) or amount % gcd(*sizes):
        return 0
    change = 0
    while not can_make(amount + change, sizes):
        change = rounded_up(change + 1, sizes)
    return change
