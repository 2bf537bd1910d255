"""A cashier's command in, its one event out, or a refusal. None of them touches the game."""

from collections.abc import Sequence
from typing import assert_never

from faro_table.errors import Malformed, Refused, quote
from faro_table.game.branding import check_part
from faro_table.game.commands import check_chips, check_name, check_words
from faro_table.game.guests import commands as do
from faro_table.game.guests import events as ev
from faro_table.game.guests.book import MAX_ENTRIES, GuestBook, counts_under
from faro_table.game.guests.merges import Merges
from faro_table.game.guests.raffle import raffles_of
from faro_table.game.guests.stamps import Stamp, next_entry
from faro_table.game.guests.standings import standings
from faro_table.game.names import name_key, tidy_name

MAX_ENTRANTS = 5_000
MAX_RAFFLES = 20
MAX_DRAWS = 200
"""From one list."""


def at_the_cashier(books: Sequence[GuestBook], command: do.CashierCommand) -> ev.CashierEvent:
    """This table's book comes first, then those of the hall's other tables."""
    if len(books[0].entries) >= MAX_ENTRIES:
        raise Refused(f"The limit is {MAX_ENTRIES:,} cashier's entries an event. Begin a new one.", "limit")
    stamp = next_entry(max(book.latest for book in books))
    match command:
        case do.Count(guest, chips):
            merges, guest = Merges(books), _name(guest)
            key = merges.key_of(guest)
            held = sum(chips for book in books for name, chips in book.racks if merges.key_of(name) == key)
            chips = None if chips is None else check_chips(chips, least=0)
            return ev.Counted(stamp, guest, chips, held, counts_under(guest, books))
        case do.HandTickets(guest, tickets):
            more = check_chips(tickets, least=0) - _handed(books, guest)
            return ev.TicketsHanded(stamp, _name(guest), more)
        case do.Merge(guest, into):
            return _merge(Merges(books), stamp, _name(guest), _name(into))
        case do.Unmerge(guest):
            return ev.Merged(stamp, _name(guest), None)
        case do.SetRate(rate, starting):
            return ev.RateSet(stamp, check_chips(rate, least=0), check_chips(starting, least=0))
        case do.NameEvening(name):
            return ev.EveningNamed(stamp, _name(name))
        case do.SetFace(part, value):
            return ev.FaceSet(stamp, part, check_part(part, value))
        case do.ShowPrizes(shown):
            return ev.PrizesShown(stamp, shown)
        case do.CloseRaffle(entrants):
            if len(list(raffles_of(books[0]))) >= MAX_RAFFLES:
                raise Refused(f"The limit is {MAX_RAFFLES} lists an event. Draw from the last.", "limit")
            return ev.RaffleClosed(stamp, _checked(entrants or _entrants(books)))
        case do.DrawWinner(words, again):
            return _draw(books, stamp, tidy_name(check_words(words)), again=again)
    assert_never(command)


def _name(name: str) -> str:
    return tidy_name(check_name(name))


def _handed(books: Sequence[GuestBook], guest: str) -> int:
    merges = Merges(books)
    key, handed = merges.key_of(guest), (e for b in books for e in b.entries if type(e) is ev.TicketsHanded)
    return sum(each.more for each in handed if merges.key_of(each.guest) == key)


def _merge(merges: Merges, stamp: Stamp, guest: str, into: str) -> ev.Merged:
    key = merges.key_of(guest)
    if key == merges.key_of(into):
        raise Refused(f"{quote(guest)} and {quote(into)} are the same guest already.", "same_guest")
    if key != name_key(guest):
        raise Refused(f"{quote(guest)} belongs to {merges.spellings[key]}. Part them first.", "merged")
    return ev.Merged(stamp, guest, into)


def _entrants(books: Sequence[GuestBook]) -> do.Entrants:
    now = standings(books)
    if now.chips_per_ticket is None:
        raise Refused("There are no tickets yet. Set the chips that buy one ticket first.", "no_rate")
    if not (entrants := now.entrants):
        raise Refused("No guest who could be drawn has a ticket. Count their chips first.", "no_tickets")
    return entrants


def _checked(entrants: do.Entrants) -> do.Entrants:
    if len(entrants) > MAX_ENTRANTS:
        raise Refused(f"The limit is {MAX_ENTRANTS:,} guests in a raffle.", "limit")
    if len({name_key(name) for name, _ in entrants}) < len(entrants) or min(n for _, n in entrants) < 1:
        raise Malformed("A raffle's list names each guest once, with at least one ticket.")
    return tuple((_name(name), tickets) for name, tickets in entrants)


def _draw(books: Sequence[GuestBook], stamp: Stamp, words: str, *, again: bool) -> ev.WinnerDrawn:
    """From the newest list, which is the one that every board shows."""
    if not (raffles := standings(books).raffles):
        raise Refused("The raffle's list is not closed. Close it first.", "no_raffle")
    if (raffle := raffles[-1]) not in raffles_of(books[0]):
        raise Refused("The list was closed at another table. Draw there, or close a new one.", "no_raffle")
    if again and not raffle.draws:
        raise Refused("Nobody has been drawn from this list, so there is no redraw.", "no_draw")
    if not raffle.left:
        raise Refused("Every guest on the list has been drawn.", "no_tickets")
    if len(raffle.draws) >= MAX_DRAWS:
        raise Refused(f"The limit is {MAX_DRAWS} draws from one list. Close the list again.", "limit")
    return raffle.draw(stamp, words, again=again)
