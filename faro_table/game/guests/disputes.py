"""Guests who were counted at two tables, where neither had heard of the other's count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.events import Counted
from faro_table.game.guests.figure import in_order, with_unaware
from faro_table.game.guests.merges import Merges


class Dispute(NamedTuple):
    guest: str
    counts: list[tuple[int, int | None]]
    """The index of each book that counted them, with its last count. None for one that was withdrawn."""


def disputes(books: Sequence[GuestBook]) -> Iterator[Dispute]:
    """Nothing says which count is the newer. It lasts until a table that knows them all counts again."""
    merges, by_guest = Merges(books), defaultdict[str, list[tuple[int, Counted]]](list)
    for index, book in enumerate(books):
        for count in book.counts:
            by_guest[merges.key_of(count.guest)].append((index, count))
    for _, found in sorted(by_guest.items()):
        last_at = {index: count.chips for index, count in found}
        if len(set(last_at.values())) > 1:
            *_, (standing, unaware) = with_unaware(sorted((count for _, count in found), key=in_order))
            if unaware:
                yield Dispute(standing.guest, list(last_at.items()))
