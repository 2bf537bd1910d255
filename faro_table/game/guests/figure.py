"""A guest's one figure. Every screen and paper takes it from here."""

from collections.abc import Iterable
from typing import NamedTuple

from faro_table.game.guests.book import Move
from faro_table.game.guests.events import Counted
from faro_table.game.guests.stamps import Stamp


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
    buys in again, which carries it into play, or until a dealer counts the same chips at a cash-out.
    """
    bought = carried = starting_chips
    gain, rack_counted = 0, False
    count: int | None = None
    in_racks = 0  # the part of that count which has not been cashed out since
    for step in steps:
        if isinstance(step, Counted):
            count, in_racks = step.chips, step.held
            continue
        in_racks = max(0, in_racks - step.taken)
        if step.brought:
            if count is not None:
                carried, count = count - in_racks, None
            new = max(0, step.brought - max(0, carried))
            bought, carried = bought + new, carried + new - step.brought
        if rack_counted := step.counted is not None:
            count = None
        carried += step.taken if step.counted is None else step.counted
        gain += step.taken - step.brought
    chips = carried + holding if count is None else count
    return Figure(bought, chips, bought + gain + holding, count is not None or rack_counted)


def tickets_for(chips: int, chips_per_ticket: int) -> int:
    """One for each whole `chips_per_ticket`. A guest who owes has none."""
    return max(0, chips) // chips_per_ticket


def in_order(step: Move | Counted) -> tuple[Stamp, int, int, int, str]:
    """Only tables that had not heard each other give equal stamps, and any fixed order will do."""
    if isinstance(step, Counted):
        return step.stamp, -1 if step.chips is None else step.chips, step.held, 0, step.guest
    return step.stamp, step.brought, step.taken, -1 if step.counted is None else step.counted, step.guest
