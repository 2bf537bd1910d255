"""Runs each device on a thread of its own: starts, stops, replaces and restarts it, and logs its health."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Lock, Thread
from typing import Any

from faro_table.devices.contract import Device
from faro_table.errors import FaroError, Unavailable
from faro_table.language.text import Text
from faro_table.shoe.source import Lookout, Seen, Verdict
from faro_table.table.snapshot import Snapshot
from faro_table.table.table import Table

FIRST_RESTART_SECONDS = 0.5
MAX_RESTART_SECONDS = 10.0
MAX_STOP_SECONDS = 1.0
"""If a device takes longer than this to stop, its thread is abandoned."""

log = logging.getLogger(__name__)


def keep_trying(name: str, device: Device, lookout: Lookout, stop: Event) -> None:
    """Run a device until `stop`. After each fault that it expects, report the fault and run it again."""
    while not stop.is_set():
        try:
            return device.run(lookout, stop)
        except Unavailable as fault:
            lookout.health(name, False, fault.message)
            stop.wait(device.retry_seconds)
    return None


class _Run:
    """One call of a device's `run`, and the table as that call sees it."""

    def __init__(self, name: str, table: Lookout, began: float) -> None:
        self.name = name
        self.began = began
        self.stop = Event()
        self.thread: Thread | None = None
        self.reported = False
        self.left_behind = False
        """Its thread has been stopped or abandoned, so any later call from it is ignored."""
        self._table = table

    @property
    def alive(self) -> bool:
        return self.thread is not None and self.thread.is_alive()

    def see(self, seen: Seen) -> Verdict:
        return Verdict.UNSAVED if self.left_behind else self._table.see(seen)

    def notice(self, message: str) -> None:
        if not self.left_behind:
            self._table.notice(message)

    def health(self, device: str, ok: bool, message: str) -> None:
        if not self.left_behind:
            self.reported |= device == self.name
            self._table.health(device, ok, message)


@dataclass
class _Slot:
    device: Device
    lookout: Lookout
    run: _Run | None = None
    crash: Exception | None = None
    """An unexpected exception that `tick` has not yet dealt with."""
    restart_at: float | None = None
    restart_seconds: float = FIRST_RESTART_SECONDS
    unproven: bool = False
    """The device is shown as failing after a crash or a change of settings, until it has run a while."""


class Supervisor:
    """A fault that a device expects is retried on the device's thread. After a crash, `tick` restarts it.

    Any thread may call the supervisor, except a device's own.
    """

    def __init__(self, table: Table, clock: Callable[[], float] = time.monotonic) -> None:
        self._table = table
        self._clock = clock
        self._slots: dict[str, _Slot] = {}
        self._managing = Lock()
        self._feeding = Lock()
        """Taken under the table's lock, so whoever holds it must not call the table."""
        self._snapshot = table.snapshot
        self._healths: Mapping[str, Any] = {}
        table.watch(self._on_snapshot)

    def start(self, **devices: Device) -> None:
        """Run each device under its name, in place of any that has that name.

        All the old ones stop before a new one starts, so a port or a pin can pass from one to another.
        """
        with self._managing:
            new = {name: _Slot(device, self._table) for name, device in devices.items()}
            old = {name: self._slots[name] for name in new if name in self._slots}
            with self._feeding:  # no snapshot falls between the old and the new
                self._slots = self._slots | new
                for name, slot in new.items():
                    self._feed(name, slot)
            self._halt(old.values())
            for name, slot in new.items():
                if not slot.device.fitted:
                    self._table.forget(name)
                    continue
                if name in self._table.snapshot.desk["devices"]:
                    slot.unproven = True
                    self._table.health(name, False, Text("It is starting with new settings."))
                slot.lookout = slot.device.join(self._table)
                self._launch(name, slot)

    def stop(self, *names: str, seconds: float = MAX_STOP_SECONDS) -> None:
        """Stop the named devices, or with no names, all of them."""
        with self._managing:
            leaving = {name: self._slots[name] for name in names or self._slots}
            with self._feeding:
                self._slots = {name: slot for name, slot in self._slots.items() if name not in leaving}
            self._halt(leaving.values(), seconds)

    def restart(self, name: str) -> None:
        self.start(**{name: self._slots[name].device})

    @contextmanager
    def paused(self, name: str, why: str) -> Iterator[None]:
        """The device lets go of its hardware, and runs again afterwards unless it has been replaced."""
        with self._managing:
            slot = self._slots[name]
            self._halt([slot])
            slot.run = slot.crash = slot.restart_at = None
            self._table.health(name, False, why)
        try:
            yield
        finally:
            with self._managing:
                if self._slots.get(name) is slot:
                    slot.unproven = True
                    self._relaunch(name, slot)

    def tick(self) -> None:
        """Call a few times a second."""
        with self._managing:
            now = self._clock()
            for name, slot in self._slots.items():
                if slot.restart_at is not None:
                    if now >= slot.restart_at:
                        self._relaunch(name, slot)
                elif slot.crash:
                    self._crashed(name, slot, slot.crash, now)
                elif slot.unproven and slot.run and now - slot.run.began >= slot.device.starting_seconds:
                    slot.unproven = False
                    if not slot.run.reported:
                        self._table.health(name, True, Text("It has been started again."))

    def _launch(self, name: str, slot: _Slot) -> None:
        def work() -> None:
            try:
                keep_trying(name, slot.device, run, run.stop)
            except Exception as error:
                log.exception("The %s crashed", name)
                if not run.stop.is_set():
                    slot.crash = error

        slot.run = run = _Run(name, slot.lookout, self._clock())
        run.thread = Thread(target=work, name=name, daemon=True)
        run.thread.start()

    def _relaunch(self, name: str, slot: _Slot) -> None:
        with self._feeding:
            slot.crash = slot.restart_at = None
            self._feed(name, slot)
        if not slot.crash:
            self._launch(name, slot)

    def _crashed(self, name: str, slot: _Slot, error: Exception, now: float) -> None:
        if slot.run and now - slot.run.began > MAX_RESTART_SECONDS:
            slot.restart_seconds = FIRST_RESTART_SECONDS
        self._halt([slot])
        slot.run, slot.unproven, slot.restart_at = None, True, now + slot.restart_seconds
        slot.restart_seconds = min(2 * slot.restart_seconds, MAX_RESTART_SECONDS)
        # The words of an unexpected error might name a hidden soda.
        cause = (
            error.message
            if isinstance(error, FaroError)
            else Text("The log has the {error}.", error=type(error).__name__)
        )
        self._table.health(name, False, Text("It crashed, and will be started again. {cause}", cause=cause))
        self._table.notice(Text("The {name} crashed. {cause}", name=name, cause=cause))

    def _halt(self, slots: Iterable[_Slot], seconds: float = MAX_STOP_SECONDS) -> None:
        runs = [slot.run for slot in slots if slot.run]
        for run in runs:
            run.stop.set()
        deadline = time.monotonic() + seconds  # threads wait in real time, whatever the clock
        for run in runs:
            if run.thread:
                run.thread.join(max(0, deadline - time.monotonic()))
            run.left_behind = True
            if run.alive:
                log.warning("The %s did not stop, and is left behind", run.name)

    def _on_snapshot(self, now: Snapshot) -> None:
        with self._feeding:
            self._snapshot = now
            for name, slot in self._slots.items():
                self._feed(name, slot)
        before, self._healths = self._healths, now.dealer.devices
        for name in before.keys() - self._healths.keys():
            log.info("%s: removed.", name)
        for name, health in self._healths.items():
            if health != before.get(name):
                level, word = (logging.INFO, "ok") if health["ok"] else (logging.WARNING, "failing")
                log.log(level, "%s: %s. %s", name, word, health["message"])

    def _feed(self, name: str, slot: _Slot) -> None:
        try:
            slot.device.on_snapshot(self._snapshot)
        except Exception as error:
            log.exception("The %s crashed", name)
            slot.crash = error
