"""An event's standings, from the books of all its tables. A table alone has one book."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

from faro_table.game.guests.book import GuestBook, Move
from faro_table.game.guests.commands import Entrants
from faro_table.game.guests.events import Counted, PrizesShown, RateSet, TicketsHanded
from faro_table.game.guests.figure import figure_of, in_order, tickets_for
from faro_table.game.guests.merges import Merges
from faro_table.game.guests.raffle import Raffle, raffles_of
from faro_table.game.guests.stamps import NEVER, Stamp
from faro_table.game.names import guest_number, name_key, tidy_name

Setting = TypeVar("Setting", RateSet, PrizesShown)
Spelling = tuple[Stamp, str]
"""A name as it was written, and when."""

_LAST: Stamp = (2**63, 0)
"""For a spelling that has no stamp of its own."""


class Guest(NamedTuple):
    names: tuple[str, ...]
    """Their own, then each name or number that was merged into it."""
    bought: int
    chips: int
    """The guest's one figure: the count, or else what the record leaves them."""
    recorded: int
    counted: bool
    seated: bool
    tickets: int | None
    """None if the event has no rate. A guest who is still playing has none until their chips are counted."""
    handed: int
    """The tickets that they have been given."""
    holding: int
    """By the record, in racks and on layouts now."""
    moves: tuple[Move, ...]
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

    @property
    def over_count(self) -> int | None:
        """Chips counted less chips recorded, for a guest who sat down and was counted."""
        gap = self.chips - self.recorded
        return gap if self.moves and (self.counted or gap) else None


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
    has_cashier: bool = False
    """Whether any book has a cashier's entry."""

    @property
    def entrants(self) -> Entrants:
        """Who would be on a raffle's list if it were closed now."""
        drawn = {self.find(draw.guest) for raffle in self.raffles for draw in raffle.draws}
        entrants = [(each.name, each.tickets) for each in self.guests if each.tickets and each not in drawn]
        return tuple(sorted(entrants, key=lambda each: name_key(each[0])))

    def find(self, name: str) -> Guest | None:
        return self._by_key.get(name_key(name))

    @cached_property
    def _by_key(self) -> dict[str, Guest]:
        return {name_key(name): guest for guest in self.guests for name in guest.names}


@dataclass(slots=True)
class _Account:
    """What all the books say of one guest."""

    spellings: list[Spelling] = field(default_factory=list)
    steps: list[Move | Counted] = field(default_factory=list)
    racks: list[int] = field(default_factory=list)
    handed: int = 0

    def guest(self, key: str, chips_per_ticket: int | None, starting_chips: int) -> Guest:
        facts = tuple(self.spellings), tuple(self.steps), tuple(self.racks), self.handed
        return _guest(key, *facts, chips_per_ticket, starting_chips)


@lru_cache(maxsize=4096)  # a turn changes only a few of an event's guests
def _guest(
    key: str,
    spellings: tuple[Spelling, ...],
    steps: tuple[Move | Counted, ...],
    racks: tuple[int, ...],
    handed: int,
    chips_per_ticket: int | None,
    starting_chips: int,
) -> Guest:
    ordered, holding, seated = sorted(steps, key=in_order), sum(racks), bool(racks)
    bought, chips, recorded, counted = figure_of(ordered, holding, starting_chips)
    final = chips if counted or not seated else 0
    return Guest(
        names=_names(key, spellings),
        bought=bought,
        chips=chips,
        recorded=recorded,
        counted=counted,
        seated=seated,
        tickets=tickets_for(final, chips_per_ticket) if chips_per_ticket else None,
        handed=handed,
        holding=holding,
        moves=tuple(step for step in ordered if isinstance(step, Move)),
    )


def standings(books: Sequence[GuestBook], chips_per_ticket: int | None = None) -> Standings:
    """The same for the books in any order. `chips_per_ticket` takes the place of the event's own rate."""
    rate = _latest(books, RateSet) or RateSet(NEVER, 0, 0)
    chips_per_ticket = chips_per_ticket or rate.chips_per_ticket or None
    named = (each.guest(key, chips_per_ticket, rate.starting_chips) for key, each in _accounts(books).items())
    guests = [each for each in named if each.moves or each.seated or each.counted or each.handed]
    raffles = sorted((each for book in books for each in raffles_of(book)), key=lambda r: (r.stamp, repr(r)))
    shown = _latest(books, PrizesShown)
    if raffles and (shown is None or shown.stamp <= raffles[-1].stamp):
        shown = PrizesShown(raffles[-1].stamp, shown=True)
    return Standings(
        _ranked(guests),
        chips_per_ticket,
        rate.starting_chips,
        tuple(raffles),
        shown.shown if shown else None,
        has_cashier=any(book.entries for book in books),
    )


def _accounts(books: Sequence[GuestBook]) -> dict[str, _Account]:
    merges, accounts = Merges(books), defaultdict[str, _Account](_Account)

    def account(name: str, stamp: Stamp) -> _Account:
        found = accounts[merges.key_of(name)]
        found.spellings.append((stamp, name))
        return found

    for book in books:
        seated, nameless = set[str](), set[str]()  # A seat with no name is no guest, until a merge names it.
        for move in book.moves:
            if move.brought and move.guest not in seated:
                is_nameless = move.nameless and name_key(move.guest) not in merges.spellings
                (nameless.add if is_nameless else nameless.discard)(move.guest)
            (seated.add if move.brought else seated.discard)(move.guest)
            if move.guest not in nameless:
                account(move.guest, move.stamp).steps.append(move)
        for entry in book.entries:
            if type(entry) is Counted:
                account(entry.guest, entry.stamp).steps.append(entry)
            elif type(entry) is TicketsHanded:
                account(entry.guest, entry.stamp).handed += entry.more
        for name, chips in book.racks:
            if name not in nameless:
                account(name, _LAST).racks.append(chips)
    for name in merges.spellings.values():
        account(name, _LAST)
    return accounts


def _names(own_key: str, spellings: Iterable[Spelling]) -> tuple[str, ...]:
    """Each name as it was first written."""
    first: dict[str, str] = {}
    for _, name in sorted(spellings):
        first.setdefault(name_key(name), name)
    return tuple(tidy_name(name) or name for name in (first.pop(own_key), *first.values()))


def _ranked(guests: list[Guest]) -> tuple[Guest, ...]:
    def order(guest: Guest) -> tuple[int, int, Stamp, str]:
        return -guest.result, -guest.chips, guest.moves[0].stamp if guest.moves else NEVER, guest.names[0]

    guests.sort(key=order)
    places: dict[int, int] = {}
    return tuple(each._replace(place=places.setdefault(each.result, n)) for n, each in enumerate(guests, 1))


def _latest(books: Iterable[GuestBook], kind: type[Setting]) -> Setting | None:
    found = (each for book in books for each in book.entries if isinstance(each, kind))
    return max(found, key=lambda each: (each.stamp, repr(each)), default=None)
