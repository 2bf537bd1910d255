"""Each table's part in an event, for pages and papers."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.disputes import disputes
from faro_table.hall.members import Members
from faro_table.hall.memory import Memory


class Part(NamedTuple):
    key: str
    name: str
    online: bool
    """False too if its table has gone on to another record."""
    here: bool
    """It is this table's."""
    book: GuestBook
    event: str = ""
    """The event's name at that table."""
    deals: int = 0
    lost: int = 0
    """How many of the event's rows its journal has lost."""

    @property
    def bought(self) -> int:
        return sum(move.brought for move in self.book.moves)

    @property
    def cashed(self) -> int:
        return sum(move.taken for move in self.book.moves)

    @property
    def bank(self) -> int:
        """The bank's result at that table."""
        return self.bought - self.cashed - sum(chips for _, chips in self.book.racks)


def parts_of(members: Members) -> list[Part]:
    """An empty record is left out once another table of that name has taken its place."""
    playing = {each.summary.name for each in members.counted if members.is_playing(each)}
    return [
        Part(
            each.key,
            each.summary.name,
            online,
            each is members.own,
            each.summary.book,
            each.summary.event[-1],
            each.summary.deals,
            each.summary.lost,
        )
        for each in members.counted
        if (online := members.is_playing(each)) or each.summary.record or each.summary.name not in playing
    ]


def disputed_counts(parts: Sequence[Part]) -> Iterator[str]:
    for guest, counts in disputes([each.book for each in parts]):
        told = (f"{'withdrawn' if n is None else f'{n:,}'} at {parts[index].name}" for index, n in counts)
        yield (
            f"{guest} was counted at tables that were out of touch: {'; '.join(told)}. "
            "The figure may be the older one, until the cashier saves the right count again."
        )


def remembered_parts(folder: Path, first_row: int) -> list[Part]:
    """As last heard, for the event that begins at that row of the folder's journal."""
    memory = Memory.read(folder)
    kept = list(memory.signed())
    own = [each for each in kept if each.table == memory.table and each.summary.first_row == first_row]
    if not own:
        return []
    return parts_of(Members(max(own, key=lambda each: each.summary.number), kept))
