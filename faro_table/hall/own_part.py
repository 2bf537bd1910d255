"""This table's summary: its share of the event, and what it has decided about the other tables."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from faro_table.game.guests.events import EveningNamed, FaceSet
from faro_table.game.names import name_key
from faro_table.hall.members import Members, highest
from faro_table.hall.memory import Memory
from faro_table.hall.messages import MAX_EVENT_NAMES, MAX_SUMMARIES, Signed, Summary
from faro_table.journal.losses import Loss
from faro_table.table.share import Share


def summarise(name: str, share: Share, memory: Memory, losses: Collection[Loss]) -> Summary:
    """It has no number yet. Each table keeps its face to itself, as a logo does not fit in a message."""
    entries = tuple(each for each in share.book.entries if type(each) is not FaceSet)
    renamed = [each.name for each in entries if type(each) is EveningNamed]
    return Summary.model_construct(
        name=name,
        event=(share.beginning.name or share.followed, *renamed[1 - MAX_EVENT_NAMES :]),
        record=share.record,
        book=replace(share.book, entries=entries),
        handovers=share.handovers,
        deals=share.deals,
        lost=sum(loss.rows for loss in losses if loss.is_after(share.beginning.row)),
        first_row=share.beginning.row,
        follows=not (share.beginning.name or renamed or share.book.moves or share.book.counts),
        ended=(*share.past_records, *memory.ended),
        removed=dict(memory.removed),
    )


def event_to_join(members: Members) -> str | None:
    """A table that has no event of its own yet joins the one that most of the others are at.

    Once it has a part in an event with another table, it stays: its deals and its rate belong to that event.
    """
    own = members.own.summary
    has_part = own.record and any(each.summary.record for each in members.candidates)
    leaders = (each.summary for each in members.latest.values() if members.is_playing(each))
    names = Counter(each.event[-1] for each in leaders if not each.follows)
    most = max(names, key=lambda name: (names[name], name), default=None)
    return most if own.follows and not has_part and most != own.event[0] else None


def end_earlier_event(share: Share, kept: Collection[Signed], memory: Memory) -> None:
    """If a new event has the name of an earlier one, the other tables' records of that one are past too."""
    if not share.past_records or share.past_records[-1] == memory.ended_after:
        return
    same_name = [each.summary for each in kept if name_key(share.beginning.name) in each.summary.event_keys]
    own = {each.record for each in same_name} & set(share.past_records)
    still_in_it = (each.record for each in same_name if each.record and own.isdisjoint(each.ended))
    memory.ended = tuple(still_in_it) if own else ()
    memory.ended_after = share.past_records[-1]


def replace_earlier_self(members: Members, memory: Memory) -> None:
    """A silent table with this one's name and record is this one, from before it got a new SD card."""
    own = members.own.summary
    for each in members.counted:
        same = own.record and (each.summary.name, each.summary.record) == (own.name, own.record)
        other_guests = each.summary.first_guests and not each.summary.is_copy_of(own)
        if same and not other_guests and not members.is_playing(each):
            remove(each, memory)


def remove(signed: Signed, memory: Memory) -> None:
    removed = highest([*memory.removed.items(), (signed.table, signed.summary.number)])
    memory.removed = dict(list(removed.items())[-MAX_SUMMARIES:])
