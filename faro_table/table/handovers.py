"""Racks that players take from one table to another. They are a part of the side state.

One table at a time holds a rack. Only that table can give it to its player or pass it on, and it writes that
in its journal before any other table hears of it. So no rack is given out twice, whatever fails and when.
"""

from dataclasses import dataclass, replace

from faro_table.errors import Refused
from faro_table.game import events as ev
from faro_table.game.history import Action
from faro_table.game.names import name_key
from faro_table.language.text import Text

MAX_HANDOVERS = 500
"""How many moves one table can take part in, in one event."""


@dataclass(frozen=True, slots=True)
class Handover:
    id: str
    player: str
    chips: int
    source: str = ""
    """The record in which the player left their seat."""
    passes: int = 0
    """How often it has gone from one table to another. Of two accounts of it, the higher is the later."""
    passed_to: str | None = None
    """That table's id. None while this table holds it."""
    left: int | None = None
    """The row in which its player left a seat with it, if that was at this table."""
    seated: int | None = None
    """The row in which its player got it back, at this table."""

    @property
    def waiting(self) -> bool:
        return self.passed_to is None and self.seated is None


Handovers = tuple[Handover, ...]


def handovers_after(action: Action, handovers: Handovers) -> Handovers:
    """Raises `Refused` for an undo of chips that another table has been given."""
    if action.undone:
        return _undone(action.undone.seq, handovers)
    match action.events[-1]:
        case ev.EveningBegun():
            return ()
        case ev.BoughtIn(player) if all(rack.seated != action.seq for rack in handovers):
            # The dealer has bought the player in by hand, so their rack must not go to another table too.
            key = name_key(player)
            return tuple(
                replace(rack, seated=action.seq) if rack.waiting and name_key(rack.player) == key else rack
                for rack in handovers
            )
    return handovers


def remark_on(row: int, handovers: Handovers) -> str:
    """The comment that gives a cash-out or a buy-in its handover's id, in the journal and in a script."""
    return "".join(f" # handover {rack.id}" for rack in handovers if row in (rack.left, rack.seated))


def receive(handover: Handover, handovers: Handovers) -> Handovers:
    """With the rack waiting here. Raises `Refused` if this table has given it out or passed it on already."""
    own = next((rack for rack in handovers if rack.id == handover.id), None)
    if own and own.waiting:
        return handovers
    if handover.passes <= (own.passes if own else 0):
        raise no_such_rack()
    check_room(others := tuple(rack for rack in handovers if rack is not own))
    return (*others, replace(handover, passed_to=None, left=own.left if own else None, seated=None))


def pass_on(handover: Handover, table: str, handovers: Handovers) -> Handovers:
    return tuple(
        replace(rack, passes=rack.passes + 1, passed_to=table) if rack.id == handover.id else rack
        for rack in receive(handover, handovers)
    )


def check_room(handovers: Handovers) -> None:
    if len(handovers) >= MAX_HANDOVERS:
        raise Refused(
            Text("The limit is {most} moves a table in one event. Cash out instead.", most=MAX_HANDOVERS),
            "limit",
        )


def no_such_rack() -> Refused:
    return Refused(Text("That rack is not waiting at this table. Look again."), "no_rack")


def _undone(row: int, handovers: Handovers) -> Handovers:
    if gone := next((rack for rack in handovers if rack.left == row and rack.passes), None):
        raise Refused(
            Text(
                "{name} has taken those chips to another table, so that cannot be undone. "
                "An earlier card can still be corrected.",
                name=gone.player,
            ),
            "handed_over",
        )
    kept = (rack for rack in handovers if rack.left != row)
    return tuple(replace(rack, seated=None) if rack.seated == row else rack for rack in kept)
