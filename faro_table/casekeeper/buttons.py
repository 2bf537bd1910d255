"""The dealer's buttons. They are debounced here, so that they act alike on every pin library."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from enum import StrEnum
from math import inf
from queue import Empty, SimpleQueue
from threading import Event
from time import monotonic

from gpiozero import InputDevice

from faro_table.casekeeper.header import Header, explaining_pins
from faro_table.casekeeper.settings import ButtonSettings
from faro_table.devices.contract import OPENING_SECONDS, STOP_SECONDS, Device, Finding, Grade, Helper, Witness
from faro_table.language.text import Text, joined
from faro_table.shoe.source import Lookout

STUCK_SECONDS = 15.0


class Press(StrEnum):
    """Each value is its button's key in `[buttons]`."""

    NEW_DEAL = "new_deal"
    UNDO = "undo"
    SHUTDOWN = "shutdown"

    @property
    def words(self) -> str:
        return self.replace("_", " ")


_STUCK = {
    Press.NEW_DEAL: Text("The new deal button is stuck down."),
    Press.UNDO: Text("The undo button is stuck down."),
    Press.SHUTDOWN: Text("The shutdown button is stuck down."),
}


@dataclass(slots=True)
class Switch:
    """One button's contact. A press counts after it stays closed for `hold`. Then it must stay open a while.

    So a bounce, a spike on a long wire and a button that was down from the start all count for nothing.
    """

    hold: float
    rest: float
    closed: bool
    since: float
    armed: bool = False
    presses: int = 0

    def move(self, closed: bool, now: float) -> None:
        if closed != self.closed:
            self.closed, self.since = closed, now

    @property
    def due(self) -> float:
        """The time at which `pressed` must next be called, if the contact does not change."""
        if self.closed != self.armed:
            return inf
        return self.since + (self.hold if self.closed else self.rest)

    def pressed(self, now: float) -> bool:
        """True once for each press."""
        if now < self.due:
            return False
        self.armed = not self.closed
        self.presses += self.closed
        return self.closed


class Buttons(Device):
    def __init__(self, settings: ButtonSettings, header: Header, on_press: Callable[[Press], None]) -> None:
        self.settings = settings
        self.pins: dict[Press, int] = {
            press: pin for press in Press if settings.enabled and (pin := getattr(settings, press))
        }
        self.fitted = bool(self.pins)
        self.switches: dict[Press, Switch] = {}
        self._header = header
        self._on_press = on_press
        self._trying_until = -inf
        self._edges: SimpleQueue[tuple[Press, bool, float]] = SimpleQueue()

    def try_out(self, seconds: float) -> None:
        """For `seconds`, count presses from zero but do not act on them."""
        self._trying_until = monotonic() + seconds
        for switch in self.switches.values():
            switch.presses = 0

    @property
    def trying(self) -> bool:
        return monotonic() < self._trying_until

    def run(self, lookout: Lookout, stop: Event) -> None:
        with ExitStack() as claimed:
            with explaining_pins():
                self.switches = {press: self._claim(press, claimed) for press in self.pins}
            self._watch(lookout, stop)

    def check(self, helper: Helper | None) -> Iterator[Finding]:
        if not self.fitted:
            yield Finding("Buttons", Grade.SKIPPED, "None is enabled.")
            return
        witness = Witness()
        with witness.watching(self):
            witness.wait_for(lambda: witness.ok is not None, OPENING_SECONDS)
            if witness.ok:
                for press in self.pins:
                    yield Finding(press.words.capitalize(), *self._check_button(press, witness, helper))
            else:
                yield witness.finding("Buttons")

    def _check_button(self, press: Press, witness: Witness, helper: Helper | None) -> tuple[Grade, str]:
        switch, pin = self.switches[press], self.pins[press]
        if switch.closed and not switch.presses:
            return Grade.FAILED, f"The button is down. {self._stuck_remedy(press)}"
        if helper is None:
            return Grade.OK, f"The button on GPIO {pin} is up."
        before = switch.presses
        verb = f"Hold for {switch.hold:g} seconds" if press is Press.SHUTDOWN else "Press"
        helper.tell(f"{verb}: the {press.words} button. It will do nothing.")
        if witness.wait_for(lambda: switch.presses > before, helper.wait_seconds):
            return Grade.OK, "The button works."
        return Grade.FAILED, f"No press came. Wire the button from GPIO {pin} to ground."

    def _claim(self, press: Press, claimed: ExitStack) -> Switch:
        def on_edge(ticks: float, level: int) -> None:
            self._edges.put((press, not level, monotonic()))

        button = InputDevice(self.pins[press], pull_up=True, pin_factory=self._header.factory())
        claimed.enter_context(button)
        button.pin.edges = "both"
        button.pin.when_changed = on_edge
        # gpiozero holds a callback only weakly, so the stack keeps it alive.
        claimed.callback(lambda kept: setattr(button.pin, "when_changed", None), on_edge)
        rest = self.settings.debounce_ms / 1000
        hold = self.settings.shutdown_hold_seconds if press is Press.SHUTDOWN else rest
        closed = button.is_active
        return Switch(hold, rest, closed, since=monotonic(), armed=not closed)

    def _watch(self, lookout: Lookout, stop: Event) -> None:
        while not stop.is_set():
            lookout.health("buttons", *self._condition())
            due = min(switch.due for switch in self.switches.values())
            try:
                press, closed, at = self._edges.get(timeout=max(0, min(due - monotonic(), STOP_SECONDS)))
            except Empty:
                self._act(monotonic())
            else:
                self._act(at)
                self.switches[press].move(closed, at)

    def _act(self, now: float) -> None:
        for press, switch in self.switches.items():
            # Use the time when the press began: a long press may end after the trial has.
            if switch.pressed(now) and switch.since >= self._trying_until:
                self._on_press(press)

    def _condition(self) -> tuple[bool, str]:
        for press, switch in self.switches.items():
            if switch.closed and monotonic() - switch.since > switch.hold + STUCK_SECONDS:
                return False, joined([_STUCK[press], self._stuck_remedy(press)])
        return True, Text("The buttons are being watched.")

    def _stuck_remedy(self, press: Press) -> str:
        return Text(
            "Look for a short from GPIO {pin} to ground, or a normally closed contact.", pin=self.pins[press]
        )
