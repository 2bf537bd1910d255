"""The event's guests as one table knows them: its own, and those of the hall's other tables."""

import threading
from functools import lru_cache

from faro_table.game.guests.book import GuestBook, Move, book_of
from faro_table.game.guests.chain import Chain
from faro_table.game.guests.events import CashierEvent
from faro_table.game.guests.standings import Standings, standings
from faro_table.game.names import name_key
from faro_table.game.state import State


class Guests:
    """Any thread may call."""

    def __init__(self) -> None:
        self.others: tuple[GuestBook, ...] = ()
        """The books of the other tables, as last received."""
        self._known_elsewhere: frozenset[str] = frozenset()
        self._lock = threading.Lock()
        self._books: tuple[GuestBook, ...] = ()
        self._standings = Standings()

    def receive(self, others: tuple[GuestBook, ...]) -> None:
        if [(book.moves, book.entries) for book in others] != [
            (book.moves, book.entries) for book in self.others
        ]:
            self._known_elsewhere = frozenset().union(*(book.name_keys for book in others))
        self.others = others

    def standings(self, state: State) -> Standings:
        """The standings are worked out once for each change, however many screens ask."""
        books = state.book, *self.others
        with self._lock:
            if books != self._books:
                self._books, self._standings = books, standings(books)
            return self._standings

    def know(self, state: State, name: str) -> bool:
        """Whether a guest of this event has had the name. It is quick, so the table's lock may be held."""
        key = name_key(name)
        return key in self._known_elsewhere or key in _known_here(state.moves, state.entries)


@lru_cache(maxsize=4)
def _known_here(moves: Chain[Move], entries: Chain[CashierEvent]) -> frozenset[str]:
    return book_of(moves, entries, ()).name_keys
