"""The one interface of every device, as the supervisor and `doctor` use it."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from threading import Condition, Event, Thread
from typing import Protocol

from faro_table.errors import FaroError
from faro_table.shoe.source import Doubt, Gap, Lookout, Read, Seen, Verdict
from faro_table.table.snapshot import Snapshot

STOP_SECONDS = 0.25
"""The longest that a device should wait before it looks at `stop` again."""
OPENING_SECONDS = 10.0
"""How long `doctor` waits for a device to open. A camera may take eight seconds over its first picture."""

log = logging.getLogger(__name__)


class Grade(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    """One line of what `doctor` prints."""

    name: str
    grade: Grade
    message: str


class Helper(Protocol):
    """Someone at the table, to present a card, watch the lamps and press the buttons."""

    wait_seconds: float

    def tell(self, words: str) -> None: ...

    def ask(self, question: str) -> bool: ...


class Device(ABC):
    """A part of the table that works on a thread of its own. Only `run` has to be written.

    Making a device opens no hardware, because the device that it replaces may still be running.
    """

    fitted = True
    """False if the settings say that the table has no such device. It is then never run."""
    retry_seconds = 1.0
    """How long the supervisor waits after a fault before it calls `run` again."""
    starting_seconds = 2.0
    """A restarted device that has reported no health counts as working once it has run for this long."""

    @abstractmethod
    def run(self, lookout: Lookout, stop: Event) -> None:
        """Open the hardware, work until `stop` is set, and let go of the hardware within half a second.

        On a fault, raise `Unavailable`. The dealer reads its words, and the supervisor calls `run` again.
        """

    def on_snapshot(self, now: Snapshot) -> None:  # noqa: B027
        """Called before `run` and after every change. It must neither wait nor call the table."""

    def join(self, table: Lookout) -> Lookout:
        """Called once before `run`, and only at a running table. Returns the lookout to give to `run`."""
        return table

    def check(self, helper: Helper | None) -> Iterable[Finding]:
        """Try the hardware for `doctor`, with no table running."""
        return ()


class Job(Device):
    """Background work with no hardware, such as the demo's dealer."""

    def __init__(self, work: Callable[[Event], None]) -> None:
        self._work = work

    def run(self, lookout: Lookout, stop: Event) -> None:
        self._work(stop)


class Witness:
    """Stands in for the table while a device is checked, and keeps what the device reports."""

    def __init__(self) -> None:
        self.ok: bool | None = None
        """None until the device has reported its health."""
        self.message = "It has said nothing. Unplug it, plug it in and try again."
        self.seen: list[Read | Doubt] = []
        self.notices: list[str] = []
        self._ended = False
        self._told = Condition()

    def see(self, seen: Seen) -> Verdict:
        if isinstance(seen, Gap):
            return Verdict.STRAY  # as between deals, so that the shoe gives its reason as a notice
        with self._told:
            self.seen.append(seen)
            self._told.notify_all()
        return Verdict.DEALT

    def notice(self, message: str) -> None:
        self.notices.append(message)

    def health(self, device: str, ok: bool, message: str) -> None:
        with self._told:
            self.ok, self.message = ok, message
            self._told.notify_all()

    def wait_for(self, condition: Callable[[], object], seconds: float) -> bool:
        """Wait until `condition` is true. The wait ends early if the device fails."""
        with self._told:
            self._told.wait_for(lambda: self._ended or condition(), seconds)
            return bool(condition())

    def finding(self, name: str) -> Finding:
        return Finding(name, Grade.OK if self.ok else Grade.FAILED, self.message)

    @contextmanager
    def watching(self, device: Device) -> Iterator[None]:
        """Run the device once, on a thread of its own. It is not tried again after a fault."""

        def work() -> None:
            try:
                device.run(self, stop)
                return
            except FaroError as error:
                fault = error.message
            except Exception as error:
                log.exception("The device crashed")
                fault = repr(error)
            with self._told:
                self._ended = True
                self.health("", False, fault)

        stop = Event()
        thread = Thread(target=work, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(OPENING_SECONDS)
