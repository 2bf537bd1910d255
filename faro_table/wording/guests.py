"""The cashier's entries in plain words, for the history."""

from typing import assert_never

from faro_table.game.guests import events as ev
from faro_table.language.text import Text


def entry_in_words(entry: ev.CashierEvent) -> Text:
    match entry:
        case ev.Counted(_, name, None):
            return Text("The count for {name} is withdrawn.", name=name)
        case ev.Counted(_, name, chips):
            return Text("The cashier counts {chips} for {name}.", chips=chips, name=name)
        case ev.TicketsHanded(_, name, more):
            return Text("Tickets handed to {name}: {tickets}.", name=name, tickets=more)
        case ev.Merged(_, name, None):
            return Text("{name} is a separate guest again.", name=name)
        case ev.Merged(_, name, into):
            return Text("{name} is the same guest as {other}.", name=name, other=into)
        case ev.RateSet(_, rate, starting):
            return Text("Chips for one ticket: {rate}. Starting chips: {chips}.", rate=rate, chips=starting)
        case ev.EveningNamed(_, name):
            return Text("The event is named {name}.", name=name)
        case ev.FaceSet():
            return Text("The event’s logo, colour or thanks are changed.")
        case ev.PrizesShown(shown=True):
            return Text("The board shows the winners.")
        case ev.PrizesShown():
            return Text("The board stops showing the winners.")
        case ev.RaffleClosed():
            return Text("The raffle's list is closed.")
        case ev.WinnerDrawn(guest=name, again=True):
            return Text("The winner is absent, and the redraw gives {name}.", name=name)
        case ev.WinnerDrawn(guest=name):
            return Text("The raffle draws {name}.", name=name)
    assert_never(entry)
