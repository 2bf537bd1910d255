"""Finding the reader while the table runs: one search at a time, on a thread of its own."""

import logging
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Literal

from faro_table.devices.contract import STOP_SECONDS
from faro_table.devices.settings import DeviceSettings
from faro_table.devices.supervisor import Supervisor
from faro_table.errors import FaroError
from faro_table.language.text import Text
from faro_table.shoe.detect import detect
from faro_table.shoe.ports import open_keyboard
from faro_table.shoe.protocols.base import Scan
from faro_table.shoe.protocols.keys import Keys
from faro_table.shoe.source import SHOE
from faro_table.table.table import Table

LISTEN_SECONDS = 60
KEYBOARDS = Path("/dev/input")
PAUSED = Text("The reader is paused while Settings listens to a port.")

Stage = Literal["idle", "opening", "listening", "found", "failed"]
Section = dict[str, str | int | None]
"""The keys of `[shoe]` for a reader."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Search:
    stage: Stage = "idle"
    port: str = ""
    words: str = ""
    """What to do now, or how it ended."""


class ReaderSearch:
    """The table's own reader may hold the port, so it is paused meanwhile. A live deal ends a search.

    `keep` is given the `[shoe]` keys for a reader that has been found.
    """

    def __init__(
        self,
        table: Table,
        supervisor: Supervisor,
        settings: Callable[[], DeviceSettings],
        keep: Callable[[Section], object],
    ) -> None:
        self.latest = Search()
        self._table, self._supervisor = table, supervisor
        self._settings, self._keep = settings, keep
        self._steering = Lock()
        self._stop = Event()
        self._thread: Thread | None = None

    def begin(self, port: str) -> None:
        """Begin a search, in place of any that is under way."""
        self._table.state.check_between_deals()
        with self._steering:
            self._end()
            self.latest = Search("opening", port, "Opening the port…")
            self._thread = Thread(target=self._run, args=[port], name="reader search", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        """When this returns, the table's own reader is running again."""
        with self._steering:
            self._end()
            self.latest = Search()

    def _end(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()
        self._stop.clear()

    def _run(self, port: str) -> None:
        has_reader = self._settings().shoe_kind.reads_codes
        try:
            with self._supervisor.paused(SHOE, PAUSED) if has_reader else nullcontext():
                ending = self._search(port)
        except FaroError as error:
            ending = Search("failed", port, error.message)
        except Exception:
            log.exception("The search for a reader crashed")
            ending = Search("failed", port, "The search crashed. The log says why.")
        self.latest = ending

    def _search(self, port: str) -> Search:
        deal_began = False

        def ask(words: str) -> None:
            self.latest = Search("listening", port, words)

        def stopped() -> bool:
            nonlocal deal_began
            deal_began |= self._table.state.dealing
            return deal_began or self._stop.is_set()

        listen = _listen_to_keyboard if Path(port).is_relative_to(KEYBOARDS) else _listen_to_serial
        section = listen(port, ask, stopped)
        if stopped():
            return Search("failed", port, "A deal began, which ended the search.") if deal_began else Search()
        if section is None:
            return Search("failed", port, "No card was read. Check the reader's wires, or try another port.")
        self._keep(section)
        return Search("found", port, "The reader is found, and in use. Take the card away.")


def _listen_to_serial(port: str, ask: Callable[[str], None], stopped: Callable[[], bool]) -> Section | None:
    found = detect(port, LISTEN_SECONDS, ask, stopped)
    return {"type": "serial", "port": port, **found.settings} if found else None


def _listen_to_keyboard(port: str, ask: Callable[[str], None], stopped: Callable[[], bool]) -> Section | None:
    """Nothing but a card tells a reader from a keyboard that people type on."""
    keys, end = Keys(), time.monotonic() + LISTEN_SECONDS
    with closing(open_keyboard(port)) as keyboard:
        ask("Present a card to the reader.")
        while not stopped() and time.monotonic() < end:
            data, now = keyboard.read(STOP_SECONDS), time.monotonic()
            due = not data and keys.deadline is not None and keys.deadline <= now
            if any(isinstance(event, Scan) for event in (keys.tick(now) if due else keys.feed(data, now))):
                return {"type": "keyboard", "port": port}
    return None
