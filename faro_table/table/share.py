"""What a table has to tell the hall about its present event."""

import secrets
from dataclasses import dataclass, replace

from faro_table.game import events as ev
from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.events import EveningNamed, FaceSet
from faro_table.game.history import Action
from faro_table.journal.reader import JournalReader
from faro_table.table.handovers import Handovers, handovers_after
from faro_table.table.side_state import SideState

MOST_PAST_RECORDS = 16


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


def beginning_in(journal: JournalReader) -> Beginning:
    row = max((seq for seq, opens in journal.openings() if opens == "evening"), default=0)
    events = (event for entry in journal.entries(row, row) for event in entry.events)
    return next(
        (Beginning(row, each.name) for each in events if isinstance(each, ev.EveningBegun)), Beginning()
    )


def share_after(action: Action, side_state: SideState) -> SideState:
    """Keep the record's id and the handovers in step with an action."""
    if side_state.handovers:
        side_state = replace(side_state, handovers=handovers_after(action, side_state.handovers))
    match action.events[-1]:
        case ev.EveningBegun() if side_state.record:
            past = (*side_state.past_records, side_state.record)[-MOST_PAST_RECORDS:]
            return replace(side_state, record="", past_records=past)
        case _ if not side_state.record and _is_on_paper(action):
            return replace(side_state, record=secrets.token_hex(8))
    return side_state


def _is_on_paper(action: Action) -> bool:
    """Whether other tables' reports would miss it."""
    if action.by_cashier:
        return not isinstance(action.events[0], EveningNamed | FaceSet)
    return isinstance(action.events[-1], ev.BoughtIn | ev.DealBegun)
