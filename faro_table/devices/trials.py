"""Trying each device with no table running. The same objects are used as at a running table."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition, Event, Thread
from time import sleep

from faro_table.casekeeper.buttons import Buttons, Press
from faro_table.casekeeper.colours import WALK_SECONDS, WALK_WORDS
from faro_table.casekeeper.lamps import Lamps
from faro_table.devices.contract import Finding, Grade, Helper
from faro_table.errors import FaroError
from faro_table.shoe.source import Doubt, Gap, Read, Seen, Shoe, Verdict

OPENING_SECONDS = 6.0
"""An Arduino ignores input for two seconds after its port opens, and a camera takes about as long."""


@dataclass
class HealthReport:
    ok: bool
    message: str


class Recorder:
    """A stand-in for the table, which records what a device reports."""

    def __init__(self) -> None:
        self.report: HealthReport | None = None
        self.seen: list[Read | Doubt] = []
        self.notices: list[str] = []
        self._told = Condition()

    def see(self, seen: Seen) -> Verdict:
        if isinstance(seen, Gap):
            return Verdict.STRAY  # as between deals, so the shoe gives its reason as a notice
        with self._telling():
            self.seen.append(seen)
        return Verdict.DEALT

    def notice(self, message: str) -> None:
        with self._telling():
            self.notices.append(message)

    def health(self, device: str, ok: bool, message: str) -> None:
        with self._telling():
            self.report = HealthReport(ok, message)

    def wait_for(self, condition: Callable[[], object], seconds: float) -> bool:
        with self._told:
            return bool(self._told.wait_for(condition, seconds))

    @property
    def well(self) -> bool:
        return self.report is not None and self.report.ok

    def finding(self, name: str) -> Finding:
        report = self.report or HealthReport(
            False, "It has said nothing. Unplug it, plug it in and try again."
        )
        return Finding(name, Grade.OK if report.ok else Grade.FAILED, report.message)

    @contextmanager
    def running(self, work: Callable[[Event], None]) -> Iterator[None]:
        def guarded() -> None:
            try:
                work(stop)
            except Exception as error:
                logging.getLogger(__name__).exception("The device crashed")
                self.health("", False, error.message if isinstance(error, FaroError) else repr(error))

        stop = Event()
        thread = Thread(target=guarded, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(OPENING_SECONDS)

    @contextmanager
    def _telling(self) -> Iterator[None]:
        with self._told:
            yield
            self._told.notify_all()


def try_shoe(name: str, shoe: Shoe, helper: Helper | None, no_card_remedy: str) -> Finding:
    recorder = Recorder()
    with recorder.running(lambda stop: shoe.run(recorder, stop)):
        if not (recorder.wait_for(lambda: recorder.well, OPENING_SECONDS) and helper):
            return recorder.finding(name)
        helper.tell("Deal one card from the shoe.")
        recorder.wait_for(lambda: recorder.seen, helper.wait_seconds)
    match recorder.seen:
        case [Read(card), *_]:
            return Finding(name, Grade.OK, f"It read the {card.words}.")
        case [Doubt(reason), *_]:
            return Finding(name, Grade.FAILED, f"{reason} {no_card_remedy}")
    if not recorder.well:
        return recorder.finding(name)
    heard = recorder.notices[-1] if recorder.notices else "It is there, but read no card."
    return Finding(name, Grade.FAILED, f"{heard} {no_card_remedy}")


def try_lamps(lamps: Lamps, helper: Helper | None) -> Finding:
    """Lamps cannot answer, so only a person can tell that they are wired."""
    recorder = Recorder()
    with recorder.running(lambda stop: lamps.run(recorder.health, stop)):
        recorder.wait_for(lambda: recorder.report, OPENING_SECONDS)
        sleep(lamps.fault_delay)
        if not (recorder.well and helper):
            return recorder.finding("Lamps")
        helper.tell(f"Watch the lamps. {WALK_WORDS}")
        lamps.walk()
        if recorder.wait_for(lambda: not recorder.well, WALK_SECONDS):
            return recorder.finding("Lamps")
    if helper.ask("Is that what they did?"):
        return Finding("Lamps", Grade.OK, "The lamp walk looked right.")
    return Finding("Lamps", Grade.FAILED, lamps.walk_remedy)


def try_buttons(buttons: Buttons, helper: Helper | None) -> Iterator[Finding]:
    recorder = Recorder()
    with recorder.running(lambda stop: buttons.run(recorder.health, stop)):
        recorder.wait_for(lambda: recorder.report, OPENING_SECONDS)
        if not recorder.well:
            yield recorder.finding("Buttons")
            return
        for press in buttons.pins:
            yield _try_button(press, buttons, recorder, helper)


def _try_button(press: Press, buttons: Buttons, recorder: Recorder, helper: Helper | None) -> Finding:
    name, switch, pin = press.words.capitalize(), buttons.switches[press], buttons.pins[press]
    if switch.closed and not switch.presses:
        return Finding(name, Grade.FAILED, f"The button is down. {buttons.stuck_remedy(press)}")
    if helper is None:
        return Finding(name, Grade.OK, f"The button on GPIO {pin} is up.")
    before = switch.presses
    verb = f"Hold for {switch.hold:g} seconds" if press is Press.SHUTDOWN else "Press"
    helper.tell(f"{verb}: the {press.words} button. It will do nothing.")
    if recorder.wait_for(lambda: switch.presses > before, helper.wait_seconds):
        return Finding(name, Grade.OK, "The button works.")
    return Finding(name, Grade.FAILED, f"No press came. Wire the button from GPIO {pin} to ground.")
