"""A player leaves a seat with their rack, the rack is passed on, and it is given back at another table."""

import secrets
from dataclasses import replace

from faro_table.errors import Refused
from faro_table.game import commands as do
from faro_table.language.text import Text
from faro_table.table.handovers import Handover, check_room, pass_on, receive
from faro_table.table.ledger import Ledger
from faro_table.table.orders import HOUSE, Sender
from faro_table.table.share import HallPart


def leave(ledger: Ledger, name: str, sender: Sender) -> None:
    """A cash-out whose chips wait at this table until their player asks for a seat."""
    hall, player = ledger.side_state.hall, ledger.state.player(name)
    if (chips := player.rack + player.staked) < 1:
        raise Refused(Text("There are no chips to take along. Cash out instead."), "no_chips")
    if player.bets and ledger.held:
        raise Refused(Text("Bets are closed until the dealer has named the card that is showing."), "held")
    check_room(hall.handovers)
    id, row = secrets.token_hex(6), ledger.seq + 1
    handover = Handover(id, player.name, do.check_chips(chips), hall.record, left=row)
    ledger.act(do.CashOut(player.name), sender, hall=replace(hall, handovers=(*hall.handovers, handover)))


def send(ledger: Ledger, handover: Handover, table: str, table_name: str) -> None:
    hall = ledger.side_state.hall
    words = Text(
        "The rack of {name} goes to {table}: handover {id}.",
        name=handover.player,
        table=table_name,
        id=handover.id,
    )
    ledger.note(words, HOUSE, hall=replace(hall, handovers=pass_on(handover, table, hall.handovers)))


def given_back(handover: Handover, row: int, hall: HallPart) -> HallPart:
    """To be stored with the buy-in in that row."""
    held = receive(handover, hall.handovers)
    seated = tuple(replace(rack, seated=row) if rack.id == handover.id else rack for rack in held)
    return replace(hall, handovers=seated)
