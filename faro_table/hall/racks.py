"""Where each travelling rack is now, by the accounts of all the tables."""

from faro_table.game.names import name_key
from faro_table.hall.members import Members
from faro_table.hall.messages import Signed
from faro_table.table.handovers import Handover
from faro_table.table.travellers import Offer, Travellers


def travellers(members: Members) -> Travellers:
    others = (each.summary for each in members.counted if each is not members.own)
    seated = {name_key(player): summary.name for summary in others for player, _ in summary.book.racks}
    return Travellers(_offers(members), seated)


def _offers(members: Members) -> tuple[Offer, ...]:
    """The racks that no player has had back yet."""
    latest: dict[str, tuple[Handover, Signed]] = {}
    for signed in members.counted:
        for handover in signed.summary.handovers:
            if handover.id not in latest or _progress(handover) > _progress(latest[handover.id][0]):
                latest[handover.id] = handover, signed
    return tuple(_offer(members, *each) for each in latest.values() if each[0].seated is None)


def forgotten(members: Members) -> list[tuple[Handover, str]]:
    """Racks that left this record but are not in it, as after a restore. Each with the table that has it."""
    own = members.own.summary
    # A copy of this table's SD card has the same record, and racks of its own.
    copies = (each.summary for each in members.counted if each.summary.record == own.record)
    known = {handover.id for each in copies for handover in each.handovers}
    return [
        (handover, signed.summary.name)
        for signed in members.counted
        for handover in signed.summary.handovers
        if handover.source == own.record and handover.id not in known and handover.passed_to is None
    ]


def _progress(handover: Handover) -> tuple[int, bool, bool]:
    """After the same number of passes, the table that holds a rack knows more than the one that passed it."""
    return handover.passes, handover.passed_to is None, handover.seated is not None


def _offer(members: Members, handover: Handover, told_by: Signed) -> Offer:
    holder = members.latest.get(handover.passed_to) if handover.passed_to else told_by
    if holder is members.own:
        return Offer(handover, here=True, table=told_by.summary.name)
    in_touch = holder is not None and members.is_playing(holder)
    return Offer(handover, here=False, table=(holder or told_by).summary.name, in_touch=in_touch)
