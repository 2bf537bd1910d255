"""The Pi on a virtual clock, with the real table and journal. Each kind of shoe builds on it."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Callable

from faro_table.game.cards import Card
from faro_table.journal.writer import Journal
from faro_table.shoe.source import SHOE, Read, Seen, Verdict
from faro_table.table.table import Table


class Pi(ABC):
    table: Table

    def __init__(self, protocol: str, say: Callable[[str], None]) -> None:
        self.now = 1000.0
        self.protocol = protocol
        self.reported: set[Card] = set()
        """The cards whose reads have reached the table."""
        self.lookalikes = 0
        """Cards that the shoe cannot tell from the card before. It is right to ask about each."""
        self.wire_cut = self.unplugged = self.disk_full = False
        self._say = say
        self._db: sqlite3.Connection = Journal.in_memory()._db
        self._uptime_began = 0.0

    @abstractmethod
    def wait(self, seconds: float) -> None: ...

    @abstractmethod
    def present(self, card: Card) -> None: ...

    @abstractmethod
    def remove(self) -> None: ...

    @abstractmethod
    def sweep(self, card: Card) -> None:
        """A card is drawn in the usual way."""

    @abstractmethod
    def uncover(self, card: Card | None, face_down: bool = False) -> None:
        """This card is now on top of the box, or none is. Only a camera can tell."""

    @abstractmethod
    def new_deal(self) -> None: ...

    @abstractmethod
    def plug_in(self) -> None: ...

    @abstractmethod
    def restart(self, *, reboot: bool) -> None:
        """Everything that is not in the journal is lost. A reboot also restarts the clock and the shoe."""

    @property
    def has_habits(self) -> bool:
        """Whether the table has something to learn about this shoe."""
        return False

    def close(self) -> None:
        self.table.close()

    def fill_disk(self, full: bool) -> None:
        self.disk_full = full
        self._db.execute(f"PRAGMA query_only = {full}")
        self.table.tick()

    def unplug(self) -> None:
        self.unplugged = True
        self.health(SHOE, False, "The reader is unplugged.")

    # The shoe's lookout: the table, with a note of what reached it.

    def see(self, seen: Seen) -> Verdict:
        verdict = self.table.see(seen)
        if isinstance(seen, Read) and verdict is not Verdict.UNSAVED:
            self.reported.add(seen.card)
        if verdict is not Verdict.REPEAT or seen.age >= 1:
            self._say(
                f"    shoe: {getattr(seen, 'card', None) or seen}, {seen.age:.1f} s old: {verdict.name}"
            )
        return verdict

    def notice(self, message: str) -> None:
        self.table.notice(message)

    def health(self, device: str, ok: bool, message: str) -> None:
        self.table.health(device, ok, message)

    def _clock(self) -> float:
        return self.now - self._uptime_began

    def _start_table(self, reboot: bool = False) -> None:
        self._uptime_began = self.now - 30 if reboot else self._uptime_began
        self.table = Table(Journal(self._db), clock=self._clock)
