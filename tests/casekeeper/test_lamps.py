from threading import Event

import pytest

from faro_table.casekeeper import lamps as worker
from faro_table.casekeeper.colours import DARK, LAMPLIGHT, WHITE
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.mock_pins import MockPins
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.sim.lamps import SimulatedLamps
from tests.casekeeper.bench import frame, lamps_on, running

TURN = frame({"3": "S", "Q": "LWLc", "9": "WH"}, newest=(46, 32))


def simulated(**keys):
    strip = SimulatedLamps(CasekeeperSettings(**{"type": "apa102"} | keys))
    return strip, lamps_on(strip.settings, strip.header)


def test_a_frame_is_lit_and_the_lamps_are_left_dark():
    strip, lamps = simulated()
    with running(lamps) as health:
        health.hears(True)
        lamps.show(TURN)
        assert strip.wait_for(lambda: strip.letters == TURN.lamps)
    assert set(strip.leds) == {DARK}


def test_a_stuck_bus_holds_nobody_up_and_then_gets_only_the_newest_frame():
    strip, lamps = simulated()
    pins, stuck, freed, shown = strip.header.factory(), Event(), Event(), []
    receive = pins.receive

    def slowly(data):
        stuck.set()
        freed.wait(20)
        receive(data)
        shown.append(strip.letters)

    pins.receive = slowly
    with running(lamps):
        assert stuck.wait(20)
        for shown_meanwhile in (frame({"A": "S"}), frame({"A": "SL"}), TURN):
            lamps.show(shown_meanwhile)
        assert not shown
        freed.set()
        assert strip.wait_for(lambda: strip.letters == TURN.lamps)
    assert set(shown) == {"." * 52, TURN.lamps}


def test_a_fault_is_reported_and_the_lamps_catch_up_when_it_clears(monkeypatch):
    monkeypatch.setattr(worker.Lamps, "retry_seconds", 0.02)
    strip, lamps = simulated()
    with running(lamps) as health:
        health.hears(True)
        strip.broken = True
        lamps.show(TURN)
        assert "SPI transfer error" in health.hears(False)
        strip.broken = False
        health.hears(True)
        assert strip.letters == TURN.lamps


def test_a_strip_that_lost_power_is_lit_again_without_a_new_card(monkeypatch):
    monkeypatch.setattr(worker, "REFRESH_SECONDS", 0.02)
    strip, lamps = simulated()
    lamps.show(TURN)
    with running(lamps) as health:
        health.hears(True)
        strip.wire = b""
        assert strip.wait_for(lambda: strip.letters == TURN.lamps)


def test_the_next_card_cuts_the_walk_short():
    strip, lamps = simulated(type="shift-register")
    with running(lamps):
        lamps.walk()
        assert strip.wait_for(lambda: strip.leds.count(WHITE) == 1 and strip.leds[0] == DARK)
        lamps.show(frame({"A": "SLW"}))
        assert strip.wait_for(lambda: strip.leds[:4] == [WHITE, WHITE, WHITE, DARK])


def test_quiet_mode_reaches_the_strip():
    strip, lamps = simulated(quiet=True, brightness=1)
    lamps.show(frame({"A": "W"}))
    with running(lamps) as health:
        health.hears(True)
        assert strip.leds[0] == pytest.approx(LAMPLIGHT, abs=0.005)


def test_a_table_without_lamps_touches_no_pin():
    sent = []
    lamps = lamps_on(CasekeeperSettings(), Header(factory=MockPins(sent.append)))
    with running(lamps) as health:
        lamps.show(TURN)
    assert (sent, health.ok, lamps.fitted) == ([], None, False)
