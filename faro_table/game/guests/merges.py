"""Which names belong to one guest."""

from collections.abc import Iterable

from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.events import Merged
from faro_table.game.names import name_key


class Merges:
    def __init__(self, books: Iterable[GuestBook]) -> None:
        self._into: dict[str, str] = {}
        self.spellings: dict[str, str] = {}
        """Each name in a merge, by its key."""
        merges = (each for book in books for each in book.entries if type(each) is Merged)
        for merge in sorted(merges, key=lambda each: (each.stamp, each.guest, each.into or "")):
            key = name_key(merge.guest)
            self._into.pop(key, None)
            if merge.into is not None and self.key_of(merge.into) != key:  # two tables may merge both ways
                self._into[key] = name_key(merge.into)
                self.spellings.setdefault(key, merge.guest)
                self.spellings.setdefault(name_key(merge.into), merge.into)

    def key_of(self, name: str) -> str:
        """The same for all of one guest's names."""
        key = name_key(name)
        while key in self._into:
            key = self._into[key]
        return key
