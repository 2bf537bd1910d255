"""The book: everything that the cashier and the organiser have entered in one evening.

Only the head table writes in it, and every other table keeps a copy. The book is a set of lines in a fixed
order. So if two tables have each acted as the head, their books join into one, and no line is lost.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from faro_table.game.book.commands import Closing
from faro_table.game.book.entries import (
    AboutGuest,
    BookEntry,
    ClosingCalled,
    EveningNamed,
    FaceSet,
    GuestId,
    HeadChosen,
    Merged,
    Removed,
)
from faro_table.game.book.index import Index
from faro_table.game.branding import Face
from faro_table.game.names import name_key

Kind = TypeVar("Kind")
Mark = tuple[int, int]
"""A line's term and number, which give its place in the book."""
START: Mark = (0, 0)
Groups = dict[Any, tuple[Kind, ...]] | Index[tuple[Kind, ...]]


@dataclass(frozen=True, slots=True)
class Line:
    """The entries that one command made."""

    term: int
    """It rises when the writer changes. It is 0 while the evening has no id."""
    number: int
    """One more than the highest number that the writer knew."""
    id: str
    writer: str
    """The id of the life of the table that wrote it."""
    script: str
    """The command as a line of a deal script."""
    entries: tuple[BookEntry, ...]

    @property
    def mark(self) -> Mark:
        return self.term, self.number


class Marked(NamedTuple):
    mark: Mark
    entry: AboutGuest


class Book:
    """It never changes: `with_lines` gives another. Its indexes spare each question a search of the lines."""

    def __init__(self, evening: str = "", begun_by: str = "", begun_as: str = "") -> None:
        self.evening = evening
        """The evening's id. A table's first evening has none until it is a part of a hall."""
        self.begun_by, self.begun_as = begun_by, begun_as
        """The id of the table that began the evening, and the name that it gave."""
        self.lines: tuple[Line, ...] = ()
        self.ids = Index[Mark]()
        """Each line's place, by its id."""
        self.highest = 0
        """The highest number of any line."""
        self.face = Face(begun_as)
        self.by_kind: dict[type, tuple[Any, ...]] = {}
        self.by_guest = Index[tuple[Marked, ...]]()
        self.by_name = Index[tuple[GuestId, ...]]()
        """By `name_key`."""
        self.names = Index[tuple[Mark, str]]()
        """Each guest's name, with the place where it was first written."""
        self.merged_into: dict[GuestId, GuestId] = {}
        self._merged_from: dict[GuestId, tuple[GuestId, ...]] = {}

    @property
    def begun(self) -> bool:
        return bool(self.begun_as)

    @property
    def head(self) -> str:
        """The id of the head table. It is empty while the evening has no id."""
        chosen = self.latest(HeadChosen)
        return chosen.table if chosen else self.begun_by

    @property
    def closing(self) -> Closing:
        called = self.latest(ClosingCalled)
        return called.closing if called else Closing.OPEN

    @property
    def closes_tables(self) -> bool:
        return self.closing in (Closing.CLOSED, Closing.STOPPED)

    @property
    def end(self) -> Mark:
        return self.lines[-1].mark if self.lines else START

    def all(self, kind: type[Kind]) -> tuple[Kind, ...]:
        """Oldest first."""
        return self.by_kind.get(kind, ())

    def latest(self, kind: type[Kind]) -> Kind | None:
        return next(reversed(self.all(kind)), None)

    def owner(self, guest: GuestId) -> GuestId:
        """The id that stands for this guest and for all who were merged with them."""
        while guest in self.merged_into:
            guest = self.merged_into[guest]
        return guest

    def ids_of(self, guest: GuestId) -> Iterator[GuestId]:
        """This id, and then each that was merged into it."""
        yield guest
        for merged in self._merged_from.get(guest, ()):
            yield from self.ids_of(merged)

    def next_line(self, id: str, writer: str, script: str, entries: tuple[BookEntry, ...]) -> Line:
        is_new_writer = not self.lines or self.lines[-1].writer != writer
        term = max(1, self.end[0] + is_new_writer) if self.evening else 0
        return Line(term, self.highest + 1, id, writer, script, entries)

    def with_lines(self, lines: Iterable[Line]) -> "Book":
        """The lines may come in any order, and the book may have some of them already.

        If two head tables were sent the same command, the earlier of their lines stands.
        """
        newest_first = sorted(lines, key=_in_order, reverse=True)
        new = sorted({line.id: line for line in newest_first}.values(), key=_in_order)
        if new and self.lines and _in_order(new[0]) <= _in_order(self.lines[-1]):
            return Book(self.evening, self.begun_by, self.begun_as).with_lines([*new, *self.lines])
        book = copy(self)
        indexes = ((name, index) for name, index in vars(self).items() if type(index) in (dict, Index))
        vars(book).update({name: index.copy() for name, index in indexes})
        book.lines, book.highest = (*self.lines, *new), max([self.highest, *(line.number for line in new)])
        for line in new:
            book.ids[line.id] = line.mark
            for entry in line.entries:
                book._enter(line.mark, entry)
        return book

    def overlooked(self) -> Iterator[Line]:
        """The lines that a later writer may not have known of, newest first.

        A writer knew a line of each lower number. If two lines have one number, it may have known either.
        """
        lines_with = Counter(line.number for line in self.lines)
        lowest, writers = self.highest + 1, set()
        for line in reversed(self.lines):
            writers.add(line.writer)
            if line.number >= lowest or (lines_with[line.number] > 1 and len(writers) > 1):
                yield line
            lowest = min(lowest, line.number)

    def _enter(self, mark: Mark, entry: BookEntry) -> None:
        _add(self.by_kind, type(entry), entry)
        match entry:
            case EveningNamed(name):
                self.face = replace(self.face, name=name)
            case FaceSet(part, value):
                self.face = replace(self.face, **{part.value: value})
            case Removed(guest, name):
                self.by_guest.discard(guest)
                self.names.discard(guest)
                _remove(self.by_name, name_key(name), guest)
            case Merged(guest, name, into, into_name):
                self._name(mark, guest, name)
                _remove(self._merged_from, self.merged_into.pop(guest, ""), guest)
                if into and self.owner(into) != guest:  # Two heads may have merged one pair, each way.
                    self._name(mark, into, into_name)
                    self.merged_into[guest] = into
                    _add(self._merged_from, into, guest)
            case AboutGuest(guest, name):
                self._name(mark, guest, name)
                _add(self.by_guest, guest, Marked(mark, entry))

    def _name(self, mark: Mark, guest: GuestId, name: str) -> None:
        if guest not in self.names:
            self.names[guest] = mark, name
            _add(self.by_name, name_key(name), guest)


def _in_order(line: Line) -> tuple[int, int, str]:
    return line.term, line.number, line.id


def _add(index: Groups[Kind], key: Any, item: Kind) -> None:
    index[key] = (*index.get(key, ()), item)


def _remove(index: Groups[GuestId], key: str, guest: GuestId) -> None:
    index[key] = tuple(other for other in index.get(key, ()) if other != guest)
