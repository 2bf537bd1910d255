"""A guest's one figure. Every screen and paper takes it from here."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from faro_table.game.guests.book import Move
from faro_table.game.guests.events import Counted
from faro_table.game.guests.stamps import Stamp
from faro_table.game.names import name_key

Step = TypeVar("Step", bound=Move | Counted)


class Figure(NamedTuple):
    bought: int
    """Chips that were cashed out and brought back are in this once."""
    chips: int
    recorded: int
    """What `chips` would be if nothing had been counted."""
    counted: bool
    """Whether the latest word on the guest's chips is a count."""


def figure_of(steps: Iterable[Move | Counted], holding: int, starting_chips: int) -> Figure:
    """`steps` are in order. `holding` is what the guest has at the tables now.

    A buy-in is taken first from the chips that the guest carries. The cashier's count stands until the guest
    buys in again, which carries it into play, or until a dealer counts the same chips at a cash-out. Neither
    ends it at a table that had not heard of it.
    """
    bought = carried = starting_chips
    gain, rack_counted = 0, False
    count: int | None = None
    in_racks = 0  # the part of that count which has not been cashed out since
    for step, unaware in with_unaware(steps):
        if isinstance(step, Counted):
            count, in_racks = step.chips, step.held
            continue
        if step.brought:
            if count is not None and not unaware:
                carried, count = count - in_racks, None
            new = max(0, step.brought - max(0, carried))
            bought, carried = bought + new, carried + new - step.brought
        else:
            in_racks = max(0, in_racks - step.taken)
        rack_counted = step.counted is not None
        if rack_counted and not unaware:
            count = None
        carried += step.taken if step.counted is None else step.counted
        gain += step.taken - step.brought
    chips = carried + holding if count is None else count
    return Figure(bought, chips, bought + gain + holding, count is not None or rack_counted)


def with_unaware(steps: Iterable[Step]) -> Iterator[tuple[Step, bool]]:
    """Each of these steps in order, with whether its table had missed an earlier count under that name."""
    counts: Counter[str] = Counter()
    for step in steps:
        key = name_key(step.guest)
        yield step, step.counts_heard is not None and step.counts_heard < counts[key]
        counts[key] += isinstance(step, Counted)


def tickets_for(chips: int, chips_per_ticket: int) -> int:
    """One for each whole `chips_per_ticket`. A guest who owes has none."""
    return max(0, chips) // chips_per_ticket


def in_order(step: Move | Counted) -> tuple[Stamp, str]:
    """Only tables that had not heard each other give equal stamps, and any fixed order will do."""
    return step.stamp, repr(step)
