"""The raffle draw. It has no randomness of its own, so anyone can work it out again from the report."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from faro_table.game.guests.book import GuestBook
from faro_table.game.guests.commands import Entrants
from faro_table.game.guests.events import RaffleClosed, WinnerDrawn
from faro_table.game.guests.stamps import Stamp


@dataclass(frozen=True)
class Raffle:
    """A closed list, and the draws made from it."""

    stamp: Stamp
    entrants: Entrants
    draws: tuple[WinnerDrawn, ...] = ()

    @cached_property
    def text(self) -> str:
        return "".join(f"{tickets} {name}\n" for name, tickets in self.entrants)

    @cached_property
    def fingerprint(self) -> str:
        return _sha256(self.text)

    @property
    def left(self) -> Entrants:
        """A guest is drawn once at most, present or not."""
        drawn = {draw.guest for draw in self.draws}
        return tuple(each for each in self.entrants if each[0] not in drawn)

    def absent(self, index: int) -> bool:
        """Whether the guest of that draw, counted from 0, lost the prize to a redraw."""
        return any(draw.again for draw in self.draws[index + 1 : index + 2])

    def draw(self, stamp: Stamp, words: str, *, again: bool) -> WinnerDrawn:
        """Somebody must be left."""
        names, tickets = zip(*self.left, strict=True)
        ticket = int(_sha256(f"{self.fingerprint} {len(self.draws) + 1} {words}"), 16) % sum(tickets) + 1
        guest = next(name for name, last in zip(names, accumulate(tickets), strict=True) if ticket <= last)
        return WinnerDrawn(stamp, words, again, ticket, sum(tickets), guest)


def raffles_of(book: GuestBook) -> Iterator[Raffle]:
    """Oldest first."""
    raffle = None
    for entry in book.entries:
        if type(entry) is RaffleClosed:
            yield from [raffle] if raffle else []
            raffle = Raffle(entry.stamp, entry.entrants)
        elif type(entry) is WinnerDrawn and raffle:
            raffle = replace(raffle, draws=(*raffle.draws, entry))
    yield from [raffle] if raffle else []


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
