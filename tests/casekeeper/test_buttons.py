from queue import SimpleQueue

import pytest
from gpiozero import LED
from hypothesis import given
from hypothesis import strategies as st

from faro_table.casekeeper import buttons as module
from faro_table.casekeeper.buttons import Buttons, Press, Switch
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.mock_pins import MockPins
from faro_table.casekeeper.settings import ButtonSettings
from tests.casekeeper.bench import running

bounces = st.lists(st.tuples(st.integers(1, 39), st.integers(1, 39)), max_size=8)


def presses(spells, hold=40, closed=False):
    """The presses in spells of so many milliseconds, each the opposite of the one before."""
    switch, now, count = Switch(hold, rest=40, closed=closed, since=0), 0, 0
    for spell in spells:
        now += spell
        count += switch.pressed(now)
        switch.move(not switch.closed, now)
    return count


def flat(pairs):
    return [spell for pair in pairs for spell in pair]


@given(bounces, bounces)
def test_a_press_counts_once_however_it_bounces(closing, opening):
    press = [*flat(closing), 200, *flat(opening), 500]
    assert presses([500, *press]) == 1
    assert presses([500, *press, *press]) == 2


@given(bounces)
def test_spikes_on_the_wire_are_no_press(spikes):
    assert presses([500, *flat(spikes)]) == 0


def test_shutting_down_takes_one_unbroken_hold():
    assert presses([500, 2900, 100, 2900, 100], hold=3000) == 0
    assert presses([500, 60_000, 100], hold=3000) == 1


def test_a_button_that_is_down_from_the_start_must_be_let_go_first():
    assert presses([60_000], hold=3000, closed=True) == 0
    assert presses([60_000, 100, 3000], hold=3000, closed=True) == 1


class Panel:
    def __init__(self, **keys):
        self.pins, self.presses = MockPins(), SimpleQueue()
        settings = ButtonSettings(enabled=True, shutdown_hold_seconds=0.5, **keys)
        self.buttons = Buttons(settings, Header(factory=self.pins), self.presses.put)

    def push(self, pin):
        for _ in range(5):
            self.pins.pin(pin).drive_low()
            self.pins.pin(pin).drive_high()
        self.pins.pin(pin).drive_low()


@pytest.mark.parametrize(("pin", "press"), [(17, Press.NEW_DEAL), (27, Press.UNDO), (22, Press.SHUTDOWN)])
def test_each_button_is_heard_once_through_its_pin(pin, press):
    panel = Panel()
    with running(panel.buttons) as health:
        health.hears(True)
        panel.push(pin)
        assert panel.presses.get(timeout=20) is press
    assert panel.presses.empty()


def test_a_button_being_tried_out_is_counted_and_does_nothing():
    panel = Panel()
    with running(panel.buttons) as health:
        health.hears(True)
        panel.buttons.try_out(60)
        panel.push(22)
        health.until(lambda: panel.buttons.switches[Press.SHUTDOWN].presses == 1)
    assert panel.presses.empty()


def test_a_hold_that_outlasts_the_trial_shuts_nothing_down():
    panel = Panel()
    with running(panel.buttons) as health:
        health.hears(True)
        panel.buttons.try_out(60)
        panel.push(22)
        panel.buttons.try_out(0)
        health.until(lambda: not panel.buttons.switches[Press.SHUTDOWN].armed)
    assert panel.presses.empty()


def test_a_stuck_button_is_reported_with_its_pin(monkeypatch):
    monkeypatch.setattr(module, "STUCK_SECONDS", 0)
    panel = Panel(shutdown=False)
    with running(panel.buttons) as health:
        health.hears(True)
        panel.push(27)
        assert "undo button is stuck down. Look for a short from GPIO 27" in health.hears(False)
        panel.pins.pin(27).drive_high()
        health.hears(True)


def test_a_pin_in_use_is_reported_and_claimed_once_it_is_free(monkeypatch):
    monkeypatch.setattr(Buttons, "retry_seconds", 0.02)
    panel = Panel()
    other = LED(27, pin_factory=panel.pins)
    with running(panel.buttons) as health:
        assert "GPIO27 is already in use" in health.hears(False)
        other.close()
        health.hears(True)
