"""The broker that a table runs itself, chosen on the tablet or by `install --hall`."""

import re
import shutil
import socket
from pathlib import Path

import pytest

from faro_table.appliance import parts, places
from faro_table.config import Config
from faro_table.devices.factory import DeviceFactory
from faro_table.hall import link
from faro_table.hall.broker import HALL_USER, LISTENER, Broker, listeners_password, secret_for
from faro_table.hall.settings import HallSettings
from faro_table.journal.folder import DataFolder
from faro_table.settings.stored import with_stored
from tests.hall.halls import ANN_WINS_10, Listener, config_for, is_told, is_well, need_mosquitto, shows
from tests.scratch_pi import HOTSPOT, Pi
from tests.served import Served
from tests.tables import wait_until
from tests.web.relay import Relay

PASSWORD = "sésame: #1 $x"
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path / "pi")


def own_settings(pi):
    return with_stored(Config(), DataFolder(pi.file(places.DATA))).hall


def test_the_tablet_starts_the_broker_and_only_the_password_lets_a_table_in(served, tmp_path):
    need_mosquitto()
    broker = Broker()  # It is never started, and only finds a free port.
    served.dealer.post("/api/settings", json={"hall": {"serve": True, "broker": broker.address}})
    is_told(served, "needs a password of 8")
    served.dealer.post("/api/settings", json={"hall": {"password": PASSWORD}}).raise_for_status()
    is_well(served)
    served.play(ANN_WINS_10)
    with Served(tmp_path / "other", config_for("B", broker)) as other:
        is_told(other, "does not accept this password")
        for password, grade in ("wrong", "failed"), (PASSWORD, "ok"):
            other.dealer.post("/api/settings", json={"hall": {"password": password}}).raise_for_status()
            found = DeviceFactory(other.folder).check(other.running.site.config, None)
            assert [finding.grade for finding in found if finding.name == "Hall"] == [grade]
        shows(other, tables=[("B", True), ("Faro Table", True)], guests=[("Ann", 10)])
        served.stop()
        is_told(other, "does not answer")


def test_a_listener_reads_only_the_cards_and_writes_nothing():
    need_mosquitto()
    with (
        Broker(PASSWORD) as broker,
        Listener(broker, "one", "table", PASSWORD) as table,
        Listener(broker, "two", LISTENER, listeners_password(PASSWORD)) as listener,
    ):
        for topic in "faro/two/hall", "faro/two/turn", "faro/one/turn":
            listener.publish(topic, b"from the listener")
        for topic in "faro/one/hall", "elsewhere", "faro/one/turn":
            table.publish(topic, b"x")
        assert wait_until(lambda: listener.received) == [("faro/one/turn", b"x")]
        wait_until(lambda: table.received == [("faro/one/hall", b"x"), ("faro/one/turn", b"x")])


def linked(port, name, own_brokers, password=PASSWORD):
    settings = HallSettings(broker=f"127.0.0.1:{port}", password=password)
    return link.MqttLink(settings, name, will=lambda _: b"", wake=lambda: None, own_brokers=own_brokers)


def test_what_is_overheard_on_the_wifi_is_not_the_password():
    need_mosquitto()
    overheard, known = secret_for(HALL_USER, PASSWORD), set()
    with Broker(PASSWORD) as broker, Relay(broker.port) as wifi, linked(wifi.port, "one", known) as one:
        wait_until(lambda: one.connection and b"faro/+/hall" in wifi.recorded)
        with linked(broker.port, "two", set()) as two:
            wait_until(lambda: two.connection)
            two.publish("hall", b"two\nlines")
            assert wait_until(lambda: [*one.received()])[0] == b"two\nlines"
        with linked(wifi.port, "three", known, "the next password") as early:
            wait_until(lambda: early.fault)
    assert overheard.encode() in wifi.recorded
    assert PASSWORD.encode() not in wifi.recorded and b"the next password" not in wifi.recorded


def test_a_broker_of_another_kind_still_gets_the_password_for_the_user_table(monkeypatch):
    need_mosquitto()
    monkeypatch.setattr("faro_table.hall.broker.HALL_USER", "somebody-else")
    with Broker(PASSWORD) as broker, linked(broker.port, "one", set()) as one:
        wait_until(lambda: one.connection or one.fault)
        assert one.fault is None


def test_the_broker_takes_the_next_port_if_another_program_has_its_own():
    need_mosquitto()
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        assert Broker(ports=(taken, 0)).port != taken


def test_the_password_is_printed_kept_and_private(pi):
    printed = pi.install("--hall", *HOTSPOT)
    password = re.search(r"give the password (\w+)", printed)[1]
    before = pi.disk
    pi.install()
    assert pi.disk == before and (own_settings(pi).serve, own_settings(pi).password) == (True, password)
    assert {pi.mode(path) for path, data in before.items() if password.encode() in data} == {0o600}
    assert listeners_password(password) in printed and "apt install mosquitto" in printed
    assert "systemctl disable --now mosquitto" in printed
    pi.install("--no-hall")
    assert not own_settings(pi).in_hall


def test_a_mosquitto_that_has_other_work_is_left_alone(pi):
    (theirs := pi.file(parts.HALL_CONFIG).with_name("home.conf")).parent.mkdir(parents=True)
    theirs.write_text("password_file /etc/mosquitto/passwd\n")
    printed = pi.install("--hall", *HOTSPOT)
    assert not re.search("systemctl .*mosquitto", printed) and "10.42.0.1:1884" in printed
    assert list(theirs.parent.iterdir()) == [theirs]


def test_the_broker_of_an_earlier_release_keeps_its_password(pi):
    for path in parts.HALL_CONFIG, places.HALL:
        pi.file(path).parent.mkdir(parents=True, exist_ok=True)
    pi.file(parts.HALL_CONFIG).write_text("listener 1883\n")
    shutil.copy(FIXTURES / "hall-password-format-1.json", pi.file(places.HALL))
    assert "systemctl disable --now mosquitto" in pi.install()
    assert (own_settings(pi).serve, own_settings(pi).password) == (True, "open sesame")
    assert not [path for path in pi.disk if "hall" in path.name]


@pytest.mark.parametrize("options", [("--hall", "--hall-password", "short"), ("--hall-password", PASSWORD)])
def test_a_bad_request_changes_nothing(pi, options):
    before = pi.disk
    assert pi.try_to_install(*options).exit_code != 0 and pi.disk == before
