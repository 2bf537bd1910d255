"""The WLED driver, over real UDP sockets on this computer. Names are looked up by a stand-in."""

import socket
from contextlib import closing
from threading import Event

import pytest
from pydantic import ValidationError

from faro_table.casekeeper import lamps as worker
from faro_table.casekeeper import wled
from faro_table.casekeeper.by_sight import Question, work_out
from faro_table.casekeeper.colours import DARK, WHITE, Colour
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.devices.contract import Grade
from faro_table.sim.wled import REALTIME_TIMEOUT_SECONDS, SimulatedWled
from tests.casekeeper.bench import frame, lamps_on, running, what_is_seen
from tests.tables import wait_until

TURN = frame({"3": "S", "Q": "LWLc", "9": "WH"}, newest=(46, 32))


@pytest.fixture
def strip():
    with SimulatedWled() as strip:
        yield strip


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(worker, "REFRESH_SECONDS", 0.02)
    monkeypatch.setattr(worker, "ERROR_SECONDS", 0.2)
    monkeypatch.setattr(wled, "ASK_SECONDS", 0.2)
    monkeypatch.setattr(wled, "ERROR_SECONDS", 0.2)


def by_name(strip):
    address = strip.settings.address.replace("127.0.0.1", "wled-faro.local")
    return lamps_on(CasekeeperSettings(type="wled", address=address), Header())


def test_a_frame_is_one_ddp_packet_in_rgb_whatever_the_colour_order():
    with socket.create_server(("127.0.0.1", 0)) as api, socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(api.getsockname())
        listener.settimeout(20)
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        settings = CasekeeperSettings(type="wled", address=address, brightness=1, colour_order="grb")
        with closing(wled.Wled(settings, Header())) as driver:
            wait_until(lambda: driver.write([Colour(1, 0.2, 0), *[DARK] * 51]) is None)
        assert listener.recv(2000) == bytes.fromhex("41 00 0b 01 00000000 009c ff3300") + bytes(153)


def test_a_long_strip_takes_two_packets_and_only_the_last_is_pushed():
    assert [packet[:10].hex() for packet in wled.packets(bytes(1500))] == [
        "40000b010000000005a0",
        "41000b01000005a0003c",
    ]
    rows = tuple("A 2 3 4 5 6 7 8 9 10 J Q K".split())  # noqa: SIM905
    with SimulatedWled(rows=rows, row_gap=40) as strip, running(lamps := lamps_on(strip.settings, Header())):
        lamps.show(shown := frame({"A": "S", "K": "LW"}))
        assert strip.settings.length > 480
        assert strip.wait_for(lambda: strip.letters == shown.lamps)


def test_wled_is_kept_from_its_own_effect_through_three_lost_packets():
    assert 4 * worker.REFRESH_SECONDS < REALTIME_TIMEOUT_SECONDS


def test_a_white_strip_is_dimmed_to_the_cap():
    with SimulatedWled(brightness=1, max_milliamps=500) as strip:
        with closing(wled.Wled(strip.settings, Header())) as driver:
            wait_until(lambda: driver.write([WHITE] * 52) is None and strip.wire)
        assert 490 < sum(1 + 20 * sum(led) for led in strip.leds) <= 500


def test_a_dead_strip_is_one_steady_fault_until_it_is_back(strip, monkeypatch):
    now = 0
    monkeypatch.setattr(wled, "monotonic", lambda: now)
    with closing(wled.Wled(strip.settings, Header())) as driver:
        wait_until(lambda: driver.write([WHITE] * 52) is None)
        strip.unplug()
        wait_until(lambda: driver.write([WHITE] * 52))
        for _ in range(1000):
            now += worker.REFRESH_SECONDS
            assert f"cannot be reached at {strip.settings.address}" in driver.write([WHITE] * 52)
        strip.plug_in()
        driver.write([WHITE] * 52)
        now += wled.ERROR_SECONDS + 1
        assert driver.write([WHITE] * 52) is None
        assert strip.wait_for(lambda: DARK not in strip.leds)


def test_a_lookup_that_hangs_is_a_fault_and_does_not_hold_up_the_stop(strip, monkeypatch):
    freed, asked = Event(), []
    monkeypatch.setattr(socket, "gethostbyname", lambda name: asked.append(name) or (freed.wait(60) and None))
    with running(by_name(strip)) as health:
        assert "wled-faro.local" in health.hears(False)
    assert asked == ["wled-faro.local"]
    freed.set()


def test_a_name_is_looked_up_until_it_is_found_and_again_when_the_strip_moves(strip, hurried, monkeypatch):
    def look_up(name):
        if not known:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return "127.0.0.1"

    known = False
    monkeypatch.setattr(socket, "gethostbyname", look_up)
    with running(lamps := by_name(strip)) as health:
        lamps.show(TURN)
        health.hears(False)
        known = True
        health.hears(True)
        assert strip.wait_for(lambda: strip.letters == TURN.lamps)
        asked_again = Event()
        monkeypatch.setattr(socket, "gethostbyname", lambda name: asked_again.set() or "127.0.0.1")
        strip.unplug()
        assert asked_again.wait(20)


@pytest.mark.parametrize(
    ("setting", "wrong", "words"),
    [
        ("dmx_address", 7, "along the strip, by 2"),
        ("realtime_offset", -3, "along the strip, by -3"),
        ("overridden", True, "not showing"),
        ("count", 30, "too few LEDs"),
        ("frozen", True, "cannot be reached"),
    ],
)
def test_a_controller_that_shows_the_wrong_lamps_or_none_is_a_fault_until_it_is_mended(
    strip, hurried, setting, wrong, words
):
    driver = wled.Wled(strip.settings, Header())
    with closing(driver):
        wait_until(lambda: driver.write([WHITE] * 52) is None and driver._status)
        right = getattr(strip, setting)
        setattr(strip, setting, wrong)
        wait_until(lambda: words in (driver.write([WHITE] * 52) or ""))
        setattr(strip, setting, right)
        wait_until(lambda: driver.write([WHITE] * 52) is None)


def test_each_packet_leaves_from_the_address_that_the_pi_has_at_that_moment(strip):
    with closing(wled.Wled(strip.settings, Header())) as driver:
        wait_until(lambda: driver.write([WHITE] * 52) is None and strip.wire)
        assert driver._socket.getsockname()[0] == "0.0.0.0"


def test_the_order_is_set_by_sight_with_no_question_about_colours():
    with SimulatedWled(rows=("K Q J 10 9 8", "A 2 3 4 5 6 7"), offset=1) as strip:
        settings, answers = CasekeeperSettings(type="wled", address=strip.settings.address), []
        with running(lamps := lamps_on(settings, Header())):
            while isinstance(asked := work_out(settings, answers), Question):
                lamps.ask(asked)
                led = asked.settings.offset
                assert strip.wait_for(lambda led=led: strip.leds[led] != DARK)
                answers.append(what_is_seen(strip, asked.about))
        assert CasekeeperSettings(**asked.as_settings()).positions == strip.settings.positions


def test_doctor_tells_a_dead_strip_from_a_live_one(strip, hurried):
    with running(lamps_on(CasekeeperSettings(type="wled"), Header())) as health:
        assert "no address" in health.hears(False)
    assert next(lamps_on(strip.settings, Header()).check(None)).grade is Grade.OK
    strip.unplug()
    assert next(lamps_on(strip.settings, Header()).check(None)).grade is Grade.FAILED


def test_the_game_goes_on_without_the_strip_and_it_catches_up(serve, strip, hurried):
    served = serve()
    lamps = {"type": "wled", "address": strip.settings.address}
    assert served.dealer.post("/api/settings", json={"casekeeper": lamps}).status_code == 200
    served.restart()
    assert strip.wait_for(lambda: strip.live)
    strip.unplug()
    served.play("new; deal 3H QS 9D")
    wait_until(lambda: "cannot be reached" in str(served.table.snapshot.desk["devices"]))
    strip.plug_in()
    assert strip.wait_for(lambda: strip.letters.replace(".", "") == "SWL")
    wait_until(lambda: served.table.snapshot.desk["devices"]["lamps"]["ok"])


@pytest.mark.parametrize(
    ("typed", "kept"),
    [(" http://WLED-Faro.local/ ", "wled-faro.local"), ("10.42.0.50:4049", "10.42.0.50:4049"), (" ", None)],
)
def test_an_address_is_taken_as_people_paste_it(typed, kept):
    assert CasekeeperSettings(address=typed).address == kept


@pytest.mark.parametrize(
    "typed", ["my strip", "a..b", "wled:0", "wled:70000", "wled/json", "é", "a" * 64, "a." * 200]
)
def test_what_cannot_be_an_address_is_refused(typed):
    with pytest.raises(ValidationError):
        CasekeeperSettings(address=typed)
