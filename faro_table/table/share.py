"""What a table has to tell the hall about its present event."""

import secrets
from dataclasses import dataclass, replace

from faro_table.game import events as ev
from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.events import EveningNamed, FaceSet
from faro_table.game.history import Action
from faro_table.journal.reader import JournalReader
from faro_table.table.handovers import Handovers, handovers_after

MAX_PAST_RECORDS = 16


@dataclass(frozen=True, slots=True)
class Beginning:
    """Of an event. The first one begins with no name."""

    row: int = 1
    name: str = ""


@dataclass(frozen=True, slots=True)
class Share:
    beginning: Beginning
    followed: str
    record: str
    past_records: tuple[str, ...]
    book: GuestBook
    handovers: Handovers
    deals: int


@dataclass(frozen=True, slots=True)
class HallPart:
    """The part of the side state that concerns the hall."""

    record: str = ""
    """A random id for this table's play in this event, by which the hall knows it. Empty until it has any."""
    past_records: tuple[str, ...] = ()
    handovers: Handovers = ()
    followed: str = ""
    """The hall's event that this table has joined. It counts only while the table's own has no name."""

    def after(self, action: Action) -> "HallPart":
        """Keep the id and the handovers in step with an action."""
        part = replace(self, handovers=handovers_after(action, self.handovers)) if self.handovers else self
        if part.record and isinstance(action.events[-1], ev.EveningBegun):
            return replace(
                part, record="", past_records=(*part.past_records, part.record)[-MAX_PAST_RECORDS:]
            )
        if not part.record and _is_on_paper(action):
            return replace(part, record=secrets.token_hex(8))
        return part


def beginning_in(journal: JournalReader) -> Beginning:
    row = max((seq for seq, opens in journal.openings() if opens == "evening"), default=0)
    events = (event for entry in journal.entries(row, row) for event in entry.events)
    return next(
        (Beginning(row, event.name) for event in events if isinstance(event, ev.EveningBegun)), Beginning()
    )


def _is_on_paper(action: Action) -> bool:
    """Whether other tables' reports would miss it."""
    if action.by_cashier:
        return not isinstance(action.events[0], EveningNamed | FaceSet)
    return isinstance(action.events[-1], ev.BoughtIn | ev.DealBegun)
