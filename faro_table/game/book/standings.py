"""An evening's guests, from its book and the play of its tables. Every screen and paper reads them here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from faro_table.game.book import entries as en
from faro_table.game.book.book import Book, Line
from faro_table.game.book.directory import Directory
from faro_table.game.book.doubts import (
    LASTING,
    WITHOUT_THE_HALL,
    Doubt,
    Kind,
    about_book,
    about_guest,
    about_table,
)
from faro_table.game.book.entries import GuestId
from faro_table.game.book.guest import Guest, guest_from
from faro_table.game.book.play import Play, one_for_each_table
from faro_table.game.book.raffle import Raffle, raffles_in

_NOT_THE_CASHIERS = en.HeadChosen, en.TableRetired, en.DoubtChecked, en.CarriedOver


@dataclass(frozen=True, slots=True)
class Others:
    """What a table knows of the rest of its hall."""

    name: str = ""
    """This table's own name."""
    plays: tuple[Play, ...] = ()
    out_of_touch: tuple[str, ...] = ()
    """The ids of those tables."""
    doubts: tuple[Doubt, ...] = ()
    lines: tuple[Line, ...] = ()
    """Lines of a past evening's book that this table's journal lacks. Only papers use them."""


class Standings(Directory):
    """Nothing is worked out until it is asked for, so one guest costs the same however many there are.

    `others` is None for a table in no hall. `chips_per_ticket` takes the place of the evening's own rate.
    With `earlier` standings, a list of all the guests adds up only those who have changed since.
    """

    def __init__(
        self,
        book: Book,
        own: Play,
        others: Others | None = None,
        chips_per_ticket: int | None = None,
        earlier: "Standings | None" = None,
    ) -> None:
        if earlier and own is earlier.own and others is earlier.others:
            super().__init__(book, earlier.plays)
        else:
            super().__init__(book, one_for_each_table([own, *(others.plays if others else ())]))
        self.own: Play = own
        self.others: Others | None = others
        rate = book.latest(en.RateSet) or en.RateSet(0, 0)
        self.chips_per_ticket = chips_per_ticket or rate.chips_per_ticket or None
        self.starting_chips = rate.starting_chips
        offer = book.latest(en.PrizesOffered) or en.PrizesOffered()
        self.one_ticket_each = offer.one_ticket_each and not chips_per_ticket
        self.checked = tuple(entry.words for entry in book.all(en.DoubtChecked))
        """The doubts that the organiser has ended."""
        self._guests: dict[GuestId, Guest | None] = {}
        self._last_listed: Standings | None = earlier and (earlier._last_listed or earlier)

    @cached_property
    def roster(self) -> tuple[Guest, ...]:
        """Every guest, with those who have not arrived."""
        if earlier := self._last_listed:
            self._guests = self._unchanged_since(earlier) | self._guests
            self._last_listed = None
        ids = {id: None for index in self._indexes for id in index.by_guest}
        owners = dict.fromkeys(map(self.book.owner, ids))
        return tuple(guest for id in owners if (guest := self._guest(id)))

    @cached_property
    def guests(self) -> tuple[Guest, ...]:
        """The guests who have arrived, with the best result first."""
        arrived = [guest for guest in self.roster if guest.arrived]
        arrived.sort(key=lambda guest: (-guest.result, -guest.chips, guest.came, guest.names[0]))
        places: dict[int, int] = {}
        ranked = enumerate(arrived, 1)
        return tuple(guest._replace(place=places.setdefault(guest.result, place)) for place, guest in ranked)

    def find(self, text: str) -> Guest | None:
        """The one guest with that id, name or number."""
        ids = self._ids_called(text)
        return self._guest(self.book.owner(ids[0])) if len(ids) == 1 else None

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """Why any guest's figure may be wrong."""
        others = self.others or Others(doubts=(WITHOUT_THE_HALL,) if self.own.in_hall else ())
        of_tables = (doubt for play in self.plays for doubt in about_table(play, others.out_of_touch))
        return self._unchecked((*of_tables, *about_book(self.book), *others.doubts))

    @property
    def warnings(self) -> list[str]:
        """All that is not known, of the evening and of each guest."""
        return list(self._kinds_by_words)

    @property
    def lasting_doubts(self) -> list[str]:
        return [words for words, kind in self._kinds_by_words.items() if kind in LASTING]

    @property
    def has_tickets(self) -> bool:
        return self.one_ticket_each or self.chips_per_ticket is not None

    @property
    def has_cashier(self) -> bool:
        return any(kind not in _NOT_THE_CASHIERS for kind in self.book.by_kind)

    @cached_property
    def raffles(self) -> tuple[Raffle, ...]:
        """Oldest first."""
        return raffles_in(self.book)

    @cached_property
    def _kinds_by_words(self) -> dict[str, Kind]:
        doubts = (*self.doubts, *(doubt for guest in self.roster for doubt in guest.doubts))
        return {doubt.words: doubt.kind for doubt in doubts}

    def _unchecked(self, doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
        return tuple(doubt for doubt in doubts if doubt.words not in self.checked)

    def _guest(self, owner: GuestId) -> Guest | None:
        if owner not in self._guests:
            self._guests[owner] = self._add_up(owner)
        return self._guests[owner]

    def _add_up(self, owner: GuestId) -> Guest | None:
        ids = list(self.book.ids_of(owner))
        played = (sitting for id in ids for sitting in self._sittings_of(id))
        named = (sitting for sitting in played if len(ids) > 1 or not sitting.nameless)
        sittings = tuple(sorted(named, key=attrgetter("began")))
        written = (entry for id in ids for entry in self.book.by_guest.get(id, ()))
        entries = tuple(sorted(written, key=attrgetter("mark")))
        ids[1:] = sorted(ids[1:], key=self._first_use)
        names = tuple(dict.fromkeys(filter(None, map(self.label, ids))))
        guest = guest_from(owner, names, sittings, entries, self.starting_chips, self.chips_per_ticket)
        if guest and self.one_ticket_each:
            guest = guest._replace(tickets=int(guest.arrived))
        if guest and names[0] != self._name_of(owner):
            guest = guest._replace(doubts=(*guest.doubts, about_guest(Kind.SAME_NAME, owner, names[0])))
        return guest._replace(doubts=self._unchecked(guest.doubts)) if guest and guest.doubts else guest

    def _first_use(self, id: GuestId) -> tuple[bool, object, str]:
        """It puts a guest's other names in order. A name that only a merge has mentioned comes last."""
        uses = [(mark, 0) for mark, _ in self.book.by_guest.get(id, ())]
        uses += (sitting.began for sitting in self._sittings_of(id))
        return not uses, min(uses, default=()), self._name_of(id)

    def _unchanged_since(self, earlier: "Standings") -> dict[GuestId, Guest | None]:
        if self._setting != earlier._setting:
            return {}
        changed = {*_differences(self.book.merged_into, earlier.book.merged_into)}
        for index, was in zip(self._indexes, earlier._indexes, strict=True):
            changed.update(_differences(index.by_guest, was.by_guest))
        guests = dict(earlier._guests)
        for standings in self, earlier:
            for id in changed:
                # A guest who comes or goes can change the label of a namesake.
                for touched in id, *standings._ids_spelt(standings._name_of(id)):
                    guests.pop(standings.book.owner(touched), None)
        return guests

    @property
    def _setting(self) -> object:
        """What any guest's standing may depend on."""
        return (
            self.chips_per_ticket,
            self.one_ticket_each,
            self.starting_chips,
            self.checked,
            [play.name for play in self.plays],
        )


def _differences(one: Mapping[GuestId, object], other: Mapping[GuestId, object]) -> Iterator[GuestId]:
    if one is not other:
        yield from (id for id, facts in one.items() if other.get(id) != facts)
        yield from other.keys() - one.keys()
