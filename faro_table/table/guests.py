"""The standings, worked out once for each change however many screens ask."""

import threading

from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.standings import Standings, standings


class StandingsCache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._books: tuple[GuestBook, ...] = ()
        self._standings = Standings()

    def of(self, books: tuple[GuestBook, ...]) -> Standings:
        with self._lock:
            if books != self._books:
                self._books, self._standings = books, standings(books)
            return self._standings
