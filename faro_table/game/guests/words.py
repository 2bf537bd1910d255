"""The cashier's entries in plain words, for the history."""

from typing import assert_never

from faro_table.game.guests import events as ev


def entry_in_words(entry: ev.CashierEvent) -> str:
    match entry:
        case ev.Counted(_, guest, None):
            return f"The count for {guest} is withdrawn."
        case ev.Counted(_, guest, chips):
            return f"The cashier counts {chips} for {guest}."
        case ev.TicketsHanded(_, guest, more):
            return f"Tickets handed to {guest}: {more}."
        case ev.Merged(_, guest, None):
            return f"{guest} is a separate guest again."
        case ev.Merged(_, guest, into):
            return f"{guest} is the same guest as {into}."
        case ev.RateSet(_, rate, starting):
            return f"Chips for one ticket: {rate}. Chips that each guest starts with: {starting}."
        case ev.EveningNamed(_, name):
            return f"The event is named {name}."
        case ev.PrizesShown(_, shown):
            return "The board shows the winners." if shown else "The board stops showing the winners."
        case ev.RaffleClosed():
            return "The raffle's list is closed."
        case ev.WinnerDrawn(guest=guest, again=again):
            return (
                f"The winner is absent, and the redraw gives {guest}."
                if again
                else f"The raffle draws {guest}."
            )
    assert_never(entry)
