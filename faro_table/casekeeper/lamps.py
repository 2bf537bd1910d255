"""The thread that keeps the lamps lit. The game hands it frames and never waits for it."""

from collections.abc import Callable, Sequence
from contextlib import closing
from math import inf
from threading import Event
from time import monotonic
from typing import Protocol

from faro_table.casekeeper.apa102 import Apa102
from faro_table.casekeeper.by_sight import Question
from faro_table.casekeeper.colours import (
    DARK,
    WALK_REMEDY,
    WALK_SECONDS,
    WLED_WALK_REMEDY,
    Colour,
    Light,
    in_colour,
    in_one_colour,
    quietly,
    walking,
)
from faro_table.casekeeper.frame import LAMPS, LampFrame
from faro_table.casekeeper.header import RETRY_SECONDS, STOP_SECONDS, Header, ReportHealth, fault
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.casekeeper.shift_register import ShiftRegister
from faro_table.casekeeper.wled import ERROR_SECONDS, Wled
from faro_table.errors import Unavailable
from faro_table.language.text import Text

REFRESH_SECONDS = 0.5
"""A strip cannot report a power loss or a lost frame, so the colours are sent again this often.

WLED goes back to its own effect after 2.5 seconds with no frame, which is then four lost in a row.
"""
DRIVEN = Text("The lamps are being driven. Only a lamp walk shows that they light.")
CRASHED = Text("The lamps' driver crashed. The log says why.")
HEAD_START_SECONDS = 0.003
"""The longest that the screens wait for the lamps."""


class Driver(Protocol):
    def write(self, colours: Sequence[Colour]) -> str | None:
        """Show a colour for each of a frame's lamps.

        A driver that raises is closed and made again. To stay open through a fault, it returns the fault.
        """

    def close(self) -> None: ...


Painter = Callable[[LampFrame, float], Light]

KINDS: dict[str, tuple[Callable[[CasekeeperSettings, Header], Driver], Painter]] = {
    "apa102": (Apa102, in_colour),
    "shift-register": (ShiftRegister, in_one_colour),
    "wled": (Wled, in_colour),
}


class Lamps:
    def __init__(self, settings: CasekeeperSettings, header: Header) -> None:
        self.settings = settings
        self.fault: str | None = None
        """Why they cannot be driven, for as long as that lasts."""
        self.question: Question | None = None
        """Lit in place of the frame."""
        networked = settings.type == "wled"
        self.walk_remedy = WLED_WALK_REMEDY if networked else WALK_REMEDY
        self.fault_delay = ERROR_SECONDS if networked else 0
        """How many seconds may pass before a fault is known."""
        self._header = header
        self._newest = LampFrame(), monotonic()
        self._walk_began = -inf
        self._changed = Event()
        self._lit = Event()
        self._head_start_ends = -inf

    def show(self, frame: LampFrame) -> None:
        """Returns at once. This frame replaces any earlier one that has not been shown yet."""
        if frame != self._newest[0]:
            self._newest = frame, monotonic()
            if self._lit.is_set():  # lamps that are stuck, failing or not fitted get no head start
                self._head_start_ends = monotonic() + HEAD_START_SECONDS
                self._lit.clear()
            self.ask(None)

    def wait_until_lit(self) -> None:
        """Let the newest frame out first: work on other threads would keep Python's lock from this one."""
        if (left := self._head_start_ends - monotonic()) > 0:
            self._lit.wait(left)

    def walk(self) -> None:
        """Begin the lamp walk, which lights each lamp in turn. The next card stops it.

        Raises their fault if they have one, so that nobody looks for it in the wiring.
        """
        if self.fault:
            raise Unavailable(self.fault)
        self.question, self._walk_began = None, monotonic()
        self._changed.set()

    def ask(self, question: Question | None) -> None:
        """Light a question about the wiring until the next card, or with None, light the frame again."""
        self.question, self._walk_began = question, -inf
        self._changed.set()

    def run(self, health: ReportHealth, stop: Event) -> None:
        """Drive the lamps until `stop`, and leave them dark. A fault is reported and tried again."""
        if self.settings.type == "none":
            stop.wait()
        while not stop.is_set():
            connect, paint = KINDS[self.settings.type]
            question = self.question
            try:
                with closing(connect((question or self).settings, self._header)) as driver:
                    self._drive(driver, quietly if self.settings.quiet else paint, question, health, stop)
                    driver.write([DARK] * LAMPS)
            except Exception as error:  # the pin libraries' errors have no common base
                self.fault = CRASHED  # unless the pins explain it
                self.fault = fault(error)
                health("lamps", False, self.fault)
                stop.wait(RETRY_SECONDS)

    def _drive(
        self, driver: Driver, paint: Painter, question: Question | None, health: ReportHealth, stop: Event
    ) -> None:
        """Until `stop`, or until another question needs a driver with other settings."""
        due = -inf
        while not stop.is_set() and self.question is question:
            if self._changed.wait(max(0, min(due - monotonic(), STOP_SECONDS))) or monotonic() >= due:
                self._changed.clear()
                frame, since = self._newest
                walk_began = self._walk_began
                now = monotonic()
                walked = now - walk_began
                light = walking(walked) if walked < WALK_SECONDS else paint(frame, now - since)
                found = driver.write((question.light if question else light).colours)
                self._lit.set()
                if due == -inf or found != self.fault:
                    self.fault = found
                    health("lamps", found is None, found or DRIVEN)
                due = now + min(light.lasts, REFRESH_SECONDS)
