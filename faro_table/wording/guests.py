"""The book's entries in plain words, for the history."""

from collections.abc import Sequence
from typing import assert_never

from faro_table.game.book import entries as ev
from faro_table.game.book.book import Book
from faro_table.game.book.commands import Closing
from faro_table.language.text import Text

CARRIED_OVER = Text("The guests’ chips are carried over from the earlier version.")


def closing_sign(book: Book, *, dealing: bool) -> Text | None:
    """What every screen says about the end of play."""
    if book.closing is Closing.OPEN:
        return None
    return Text("Table closed") if book.closes_tables and not dealing else Text("Last deal")


def entries_in_words(entries: Sequence[ev.BookEntry]) -> Text:
    """What one command did. Its first entry tells that, unless it changed many names on the guest list."""
    if (listed := sum(isinstance(entry, ev.Listed) for entry in entries)) > 1:
        return Text("Names put on the guest list: {count}.", count=listed)
    if (removed := sum(isinstance(entry, ev.Removed) for entry in entries)) > 1:
        return Text("Names taken off the guest list: {count}.", count=removed)
    return _in_words(entries[0])


def _in_words(entry: ev.BookEntry) -> Text:
    if isinstance(entry, ev.GuestEntry):
        return _about_guest(entry)
    if isinstance(entry, ev.PrizeEntry):
        return _about_prizes(entry)
    match entry:
        case ev.RateSet(rate, starting):
            return Text("Chips for one ticket: {rate}. Starting chips: {chips}.", rate=rate, chips=starting)
        case ev.EveningNamed(name):
            return Text("The event is named {name}.", name=name)
        case ev.HeadChosen():
            return Text("Another table becomes the head table.")
        case ev.TableRetired():
            return Text("The hall stops waiting for a table.")
        case ev.DoubtChecked():
            return Text("The organiser has checked a warning.")
        case ev.FaceSet():
            return Text("The event’s logo, colour or thanks are changed.")
        case ev.SettingShared(key):
            return Text("The setting {key} is set for every table.", key=key)
        case ev.ClosingCalled(Closing.OPEN):
            return Text("The tables are open.")
        case ev.ClosingCalled(Closing.LAST_DEAL):
            return Text("The last deal is announced.")
        case ev.ClosingCalled():
            return Text("The tables are closed.")
        case ev.PutAway():
            return Text("The earlier events are put away.")
    assert_never(entry)


def _about_prizes(entry: ev.PrizeEntry) -> Text:
    match entry:
        case ev.PrizesOffered():
            return Text("The prizes are named.")
        case ev.BestRevealed(()):
            return Text("The best players’ prizes are taken back.")
        case ev.BestRevealed(winners, shown):
            return Text(
                "{name} wins a prize: {prize}.", name=winners[-shown].name, prize=winners[-shown].prize
            )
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


def _about_guest(entry: ev.GuestEntry) -> Text:
    match entry:
        case ev.Listed(_, name):
            return Text("{name} is put on the guest list.", name=name)
        case ev.CheckedIn(_, name, True):
            return Text("{name} has arrived.", name=name)
        case ev.CheckedIn(_, name):
            return Text("{name} has not arrived after all.", name=name)
        case ev.Removed(_, name):
            return Text("{name} is taken off the guest list.", name=name)
        case ev.Sold(_, name, chips) if chips > 0:
            return Text("The cashier sells {chips} to {name}.", chips=chips, name=name)
        case ev.Sold(_, name, chips):
            return Text("The sale of {chips} to {name} is taken back.", chips=-chips, name=name)
        case ev.Counted(_, name, None) | ev.CountsWithdrawn(_, name):
            return Text("The count for {name} is withdrawn.", name=name)
        case ev.Counted(_, name, chips):
            return Text("The cashier counts {chips} for {name}.", chips=chips, name=name)
        case ev.CarriedOver():
            return CARRIED_OVER
        case ev.TicketsHanded(_, name, more):
            return Text("Tickets handed to {name}: {tickets}.", name=name, tickets=more)
        case ev.Merged(_, name, None):
            return Text("{name} is a separate guest again.", name=name)
        case ev.Merged(_, name, _, into):
            return Text("{name} is the same guest as {other}.", name=name, other=into)
    assert_never(entry)
