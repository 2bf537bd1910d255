"""An event's standings, from the books of all its tables. A table alone has one book."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from faro_table.game.guests.book import GuestBook, Move
from faro_table.game.guests.events import Counted, PrizesShown, RateSet, TicketsHanded
from faro_table.game.guests.figure import figure_of, tickets_for
from faro_table.game.guests.merges import Merges
from faro_table.game.guests.raffle import Raffle, raffles_of
from faro_table.game.guests.stamps import NEVER, Stamp
from faro_table.game.names import guest_number, name_key, tidy_name

Setting = TypeVar("Setting", RateSet, PrizesShown)


@dataclass(frozen=True, slots=True)
class Guest:
    names: tuple[str, ...]
    """Their own, then each name or number that was merged into it."""
    bought: int
    chips: int
    """The guest's one figure: the count, or else what the record leaves them."""
    recorded: int
    counted: bool
    seated: bool
    tickets: int | None
    """None if the event has no rate."""
    handed: int
    """The tickets that they have been given."""
    place: int = 0
    """From 1. Guests with equal results share a place."""

    @property
    def name(self) -> str:
        return next((name for name in self.names if guest_number(name) is None), self.names[0])

    @property
    def number(self) -> int | None:
        return next((number for number in map(guest_number, self.names) if number is not None), None)

    @property
    def result(self) -> int:
        """The chips won."""
        return self.chips - self.bought


@dataclass(frozen=True)
class Standings:
    guests: tuple[Guest, ...] = ()
    """The best result first."""
    chips_per_ticket: int | None = None
    starting_chips: int = 0
    raffles: tuple[Raffle, ...] = ()
    """Oldest first."""
    prizes_shown: bool | None = None
    """None until the organiser shows or hides them, or closes a raffle."""

    def find(self, name: str) -> Guest | None:
        return self._by_key.get(name_key(name))

    @cached_property
    def _by_key(self) -> dict[str, Guest]:
        return {name_key(name): guest for guest in self.guests for name in guest.names}


@dataclass(slots=True)
class _Account:
    """What all the books say of one guest."""

    spellings: list[tuple[Stamp, str]] = field(default_factory=list)
    steps: list[Move | Counted] = field(default_factory=list)
    racks: list[int] = field(default_factory=list)
    handed: int = 0


def standings(books: Sequence[GuestBook], chips_per_ticket: int | None = None) -> Standings:
    """The same for the books in any order. `chips_per_ticket` is for an event that has no rate of its own."""
    rate = _latest(books, RateSet) or RateSet(NEVER, 0, 0)
    chips_per_ticket = rate.chips_per_ticket or chips_per_ticket
    guests = []
    for key, account in _accounts(books).items():
        bought, chips, recorded, counted = figure_of(account.steps, sum(account.racks), rate.starting_chips)
        played = account.racks or any(type(step) is Move for step in account.steps)
        if played or counted or account.handed:
            tickets = tickets_for(chips, chips_per_ticket) if chips_per_ticket else None
            names, seated = _names(key, account.spellings), bool(account.racks)
            guests.append(Guest(names, bought, chips, recorded, counted, seated, tickets, account.handed))
    raffles = sorted((each for book in books for each in raffles_of(book)), key=lambda r: (r.stamp, repr(r)))
    shown = _latest(books, PrizesShown)
    if raffles and (shown is None or shown.stamp <= raffles[-1].stamp):
        shown = PrizesShown(raffles[-1].stamp, shown=True)
    return Standings(
        _ranked(guests), chips_per_ticket, rate.starting_chips, tuple(raffles), shown.shown if shown else None
    )


def _accounts(books: Sequence[GuestBook]) -> dict[str, _Account]:
    merges, accounts = Merges(books), defaultdict[str, _Account](_Account)
    last = max((book.latest for book in books), default=NEVER)[0] + 1, 0

    def account(name: str, stamp: Stamp) -> _Account:
        found = accounts[merges.key_of(name)]
        found.spellings.append((stamp, name))
        return found

    for book in books:
        for move in book.moves:
            account(move.guest, move.stamp).steps.append(move)
        for entry in book.entries:
            if type(entry) is Counted:
                account(entry.guest, entry.stamp).steps.append(entry)
            elif type(entry) is TicketsHanded:
                account(entry.guest, entry.stamp).handed += entry.more
        for name, chips in book.racks:
            account(name, last).racks.append(chips)
    for name in merges.spellings.values():
        account(name, last)
    return accounts


def _names(own_key: str, spellings: list[tuple[Stamp, str]]) -> tuple[str, ...]:
    """Each name as it was first written."""
    first: dict[str, str] = {}
    for _, name in sorted(spellings):
        first.setdefault(name_key(name), name)
    return tuple(tidy_name(name) or name for name in (first.pop(own_key), *first.values()))


def _ranked(guests: list[Guest]) -> tuple[Guest, ...]:
    guests.sort(key=lambda guest: (-guest.result, -guest.chips, name_key(guest.names[0])))
    places: dict[int, int] = {}
    return tuple(replace(each, place=places.setdefault(each.result, n)) for n, each in enumerate(guests, 1))


def _latest(books: Iterable[GuestBook], kind: type[Setting]) -> Setting | None:
    found = (each for book in books for each in book.entries if isinstance(each, kind))
    return max(found, key=lambda each: (each.stamp, repr(each)), default=None)
