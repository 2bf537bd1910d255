"""One table's part in an event: all that the standings need from it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from faro_table.game.guests.chain import Chain
from faro_table.game.guests.events import CashierEvent, Counted
from faro_table.game.guests.stamps import NEVER, Stamp
from faro_table.game.names import name_key

MAX_ENTRIES = 20_000
"""The cashier's entries at one table in one event."""
MAX_MOVES = 20_000
"""A book lists this many buy-ins and cash-outs one by one. Older ones are summed for each guest."""


@dataclass(frozen=True, slots=True)
class Move:
    """Chips that a guest brought to the table, or took from it."""

    stamp: Stamp
    guest: str
    brought: int = 0
    taken: int = 0
    """By the record. Below zero if the guest left owing."""
    counted: int | None = None
    """What was really taken, if the dealer counted it."""
    counts_heard: int | None = None
    nameless: bool = False
    """This buy-in opens a seat that goes by its colour."""


@dataclass(frozen=True, slots=True)
class GuestBook:
    """Plain frozen data, which `Codec(GuestBook)` writes as JSON. A turn changes `racks` alone."""

    moves: tuple[Move, ...] = ()
    """Oldest first, as are the entries."""
    entries: tuple[CashierEvent, ...] = ()
    racks: tuple[tuple[str, int], ...] = ()
    """Each seated player, with their chips in the rack and on the layout."""

    @property
    def latest(self) -> Stamp:
        return max(
            self.moves[-1].stamp if self.moves else NEVER, self.entries[-1].stamp if self.entries else NEVER
        )

    @property
    def counts(self) -> list[Counted]:
        return [each for each in self.entries if type(each) is Counted]

    @property
    def name_keys(self) -> frozenset[str]:
        """Of everyone who has sat down or been counted."""
        names = [*(each.guest for each in self.moves), *(each.guest for each in self.counts)]
        return frozenset(map(name_key, names))


def counts_under(name: str, books: Iterable[GuestBook]) -> int:
    key = name_key(name)
    return sum(name_key(count.guest) == key for book in books for count in book.counts)


def book_of(
    moves: Chain[Move], entries: Chain[CashierEvent], racks: tuple[tuple[str, int], ...]
) -> GuestBook:
    """While the chains stay the same, so do the tuples: `is` tells whether they have changed."""
    return GuestBook(_moves(moves), _entries(entries), racks)


@lru_cache(maxsize=4)
def _entries(chain: Chain[CashierEvent]) -> tuple[CashierEvent, ...]:
    return chain.items()


@lru_cache(maxsize=4)
def _moves(chain: Chain[Move]) -> tuple[Move, ...]:
    moves = chain.items()
    sums: dict[str, Move] = {}
    for move in moves[:-MAX_MOVES]:
        key = name_key(move.guest)
        sums[key] = _summed(sums[key], move) if key in sums else move
    return (*sums.values(), *moves[-MAX_MOVES:])


def _summed(first: Move, then: Move) -> Move:
    """One move that leaves a guest with the same chips as these two."""
    really = first.taken if first.counted is None else first.counted
    back = min(then.brought, max(really, 0))
    really += (then.taken if then.counted is None else then.counted) - back
    taken = first.taken + then.taken - back
    brought = first.brought + then.brought - back
    return replace(first, brought=brought, taken=taken, counted=None if really == taken else really)
