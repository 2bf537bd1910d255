"""A player leaves a seat with their rack, the rack is passed on, and it is given back at another table."""

import secrets
from dataclasses import replace

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.language.text import Text
from faro_table.table.handovers import Handover, check_room, pass_on, receive
from faro_table.table.ledger import Ledger
from faro_table.table.orders import Sender
from faro_table.table.side_state import SideState


def leave(ledger: Ledger, name: str, sender: Sender) -> None:
    """A cash-out whose chips wait at this table until their player asks for a seat."""
    side_state, player = ledger.side_state, ledger.state.player(name)
    if (chips := player.rack + player.staked) < 1:
        raise Refused(Text("There are no chips to take along. Cash out instead."), "no_chips")
    if player.bets and ledger.held:
        raise Refused(Text("Bets are closed until the dealer has named the card that is showing."), "held")
    check_room(side_state.handovers)
    id, row = secrets.token_hex(6), ledger.seq + 1
    handover = Handover(id, player.name, do.check_chips(chips), side_state.record, left=row)
    side_state = replace(side_state, handovers=(*side_state.handovers, handover))
    ledger.act(do.CashOut(player.name), sender.who, sender.id, side_state)


def send(ledger: Ledger, handover: Handover, table: str, table_name: str) -> None:
    side_state = replace(ledger.side_state, handovers=pass_on(handover, table, ledger.side_state.handovers))
    words = Text(
        "The rack of {name} goes to {table}: handover {id}.",
        name=handover.player,
        table=table_name,
        id=handover.id,
    )
    ledger.note(words, "house", None, side_state)


def given_back(handover: Handover, row: int, side_state: SideState) -> SideState:
    """To be stored with the buy-in in that row."""
    held = receive(handover, side_state.handovers)
    seated = tuple(replace(each, seated=row) if each.id == handover.id else each for each in held)
    return replace(side_state, handovers=seated)
