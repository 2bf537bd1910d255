"""The thread that keeps the lamps lit. The game hands it frames and never waits for it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from math import inf
from threading import Event
from time import monotonic, sleep
from typing import Protocol

from faro_table.casekeeper.by_sight import Question
from faro_table.casekeeper.colours import (
    DARK,
    WALK_REMEDY,
    WALK_SECONDS,
    WALK_WORDS,
    WLED_WALK_REMEDY,
    Colour,
    in_colour,
    in_one_colour,
    quietly,
    walking,
)
from faro_table.casekeeper.frame import LAMPS, LampFrame
from faro_table.casekeeper.header import explaining_pins
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.casekeeper.wled import ERROR_SECONDS
from faro_table.devices.contract import OPENING_SECONDS, STOP_SECONDS, Device, Finding, Grade, Helper, Witness
from faro_table.errors import Unavailable
from faro_table.language.text import Text
from faro_table.shoe.source import Lookout
from faro_table.table.snapshot import Snapshot

REFRESH_SECONDS = 0.5
"""A strip cannot report a power loss or a lost frame, so the colours are sent again this often.

WLED goes back to its own effect after 2.5 seconds with no frame, which is then four lost in a row.
"""
DRIVEN = Text("The lamps are being driven. Only a lamp walk shows that they light.")
CRASHED = Text("The lamps' driver crashed. The log says why.")


class Driver(Protocol):
    def write(self, colours: Sequence[Colour]) -> str | None:
        """Show a colour for each of a frame's lamps.

        A driver that raises is closed and made again. To stay open through a fault, it returns the fault.
        """

    def close(self) -> None: ...


class Lamps(Device):
    """`connect` opens a driver for the given wiring. It is None at a table that has no lamps."""

    def __init__(
        self,
        settings: CasekeeperSettings,
        connect: Callable[[CasekeeperSettings], Driver] | None,
        coloured: bool = False,
    ) -> None:
        self.settings = settings
        self.fitted = connect is not None
        self.fault: str | None = None
        """Why the lamps cannot be driven, for as long as that lasts."""
        self.question: Question | None = None
        """A question about the wiring, which is lit in place of the frame."""
        self.walk_remedy = WLED_WALK_REMEDY if settings.type == "wled" else WALK_REMEDY
        self._connect = connect
        self._paint = quietly if settings.quiet else in_colour if coloured else in_one_colour
        self._newest = LampFrame(), monotonic()
        self._walk_began = -inf
        self._changed = Event()

    def on_snapshot(self, now: Snapshot) -> None:
        self.show(now.public.frame)

    def show(self, frame: LampFrame) -> None:
        """Returns at once. This frame replaces any earlier one that has not been shown yet."""
        if frame != self._newest[0]:
            self._newest = frame, monotonic()
            self.ask(None)

    def walk(self) -> None:
        """Begin the lamp walk, which lights each lamp in turn. The next card stops it.

        If the lamps have a known fault, that is raised, so that nobody looks for it in the wiring.
        """
        if self.fault:
            raise Unavailable(self.fault)
        self.question, self._walk_began = None, monotonic()
        self._changed.set()

    def ask(self, question: Question | None) -> None:
        """Light a question about the wiring until the next card, or with None, light the frame again."""
        self.question, self._walk_began = question, -inf
        self._changed.set()

    def run(self, lookout: Lookout, stop: Event) -> None:
        """Drive the lamps until `stop`, and leave them dark."""
        try:
            while self._connect and not stop.is_set():
                question = self.question
                with explaining_pins(), closing(self._connect((question or self).settings)) as driver:
                    self._drive(driver, question, lookout, stop)
                    driver.write([DARK] * LAMPS)
        except Exception as error:
            self.fault = error.message if isinstance(error, Unavailable) else CRASHED
            raise

    def check(self, helper: Helper | None) -> Iterator[Finding]:
        """Lamps cannot answer, so only a person can tell that they are wired."""
        if not self.fitted:
            yield Finding("Lamps", Grade.SKIPPED, 'casekeeper.type is "none".')
            return
        witness = Witness()
        with witness.watching(self):
            witness.wait_for(lambda: witness.ok is not None, OPENING_SECONDS)
            sleep(ERROR_SECONDS if self.settings.type == "wled" else 0)
            if witness.ok and helper:
                helper.tell(f"Watch the lamps. {WALK_WORDS}")
                self.walk()
                witness.wait_for(lambda: not witness.ok, WALK_SECONDS)
        if not (witness.ok and helper):
            yield witness.finding("Lamps")
        elif helper.ask("Is that what they did?"):
            yield Finding("Lamps", Grade.OK, "The lamp walk looked right.")
        else:
            yield Finding("Lamps", Grade.FAILED, self.walk_remedy)

    def _drive(self, driver: Driver, question: Question | None, lookout: Lookout, stop: Event) -> None:
        """Write frames until `stop`, or until another question needs a driver with other settings."""
        due = -inf
        while not stop.is_set() and self.question is question:
            if self._changed.wait(max(0, min(due - monotonic(), STOP_SECONDS))) or monotonic() >= due:
                self._changed.clear()
                frame, since = self._newest
                walk_began = self._walk_began
                now = monotonic()
                walked = now - walk_began
                light = walking(walked) if walked < WALK_SECONDS else self._paint(frame, now - since)
                found = driver.write((question.light if question else light).colours)
                if due == -inf or found != self.fault:
                    self.fault = found
                    lookout.health("lamps", found is None, found or DRIVEN)
                due = now + min(light.lasts, REFRESH_SECONDS)
