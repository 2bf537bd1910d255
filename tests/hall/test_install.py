"""`install --hall` under a scratch root, with a real Mosquitto on the files that it writes."""

import re
from pathlib import Path

import pytest

from faro_table.appliance import broker, parts, places
from faro_table.config import Config
from faro_table.devices.factory import DeviceFactory
from faro_table.journal.folder import DataFolder
from faro_table.settings.stored import with_stored
from faro_table.state_file import StateFile
from tests.hall.halls import ANN_WINS_10, Listener, broker_in, config_for, is_told, is_well, shows
from tests.scratch_pi import HOTSPOT, Pi
from tests.served import Served
from tests.tables import wait_until

PASSWORD = "sésame: #1 $x"


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path / "pi")


@pytest.fixture
def installed(pi, tmp_path):
    pi.install("--hall", "--hall-password", PASSWORD)
    config = pi.disk[parts.HALL_CONFIG].decode().replace(" /etc/", f" {pi.root}/etc/")
    assert "\nlistener 1883\n" in config
    # As root, Mosquitto would change to a user of its own, to whom only a real install gives the files.
    with broker_in(tmp_path, config.replace("listener 1883", "user root")) as running:
        yield running


def own_settings(pi):
    return with_stored(Config(), DataFolder(pi.file(places.DATA))).hall


def test_another_table_joins_with_the_password_and_nobody_without(pi, installed, serve, tmp_path):
    assert own_settings(pi).address == ("127.0.0.1", 1883)
    host = serve(config_for("A", installed, f'password = "{own_settings(pi).password}"'))
    host.play(ANN_WINS_10)
    with Served(tmp_path / "other", config_for("B", installed)) as other:
        is_told(other, "does not accept this password")
        for password, grade in ("wrong", "failed"), (PASSWORD, "ok"):
            other.dealer.post("/api/settings", json={"hall": {"password": password}}).raise_for_status()
            found = DeviceFactory(other.folder).check(other.running.site.config, None)
            assert [each.grade for each in found if each.name == "Hall"] == [grade]
        is_well(other)
        shows(other, tables=[("A", True), ("B", True)], guests=[("Ann", 10)])


def test_a_table_writes_only_its_own_topics(installed):
    with Listener(installed, "one", "table", PASSWORD) as one:
        for topic in "faro/two/summary", "faro/summary", "elsewhere", "faro/one/summary":
            one.publish(topic, b"x")
        assert wait_until(lambda: one.heard) == [("faro/one/summary", b"x")]


def test_the_password_is_printed_kept_and_private(pi):
    printed = pi.install("--hall", *HOTSPOT)
    password = re.search(r"the address 10\.42\.0\.1 and the password (\w+)", printed)[1]
    before = pi.disk
    pi.install()
    assert pi.disk == before and own_settings(pi).password == password
    assert {pi.mode(path) for path, data in before.items() if password.encode() in data} == {0o600}
    assert pi.mode(places.DATA) == 0o700
    assert "run     systemctl restart mosquitto" in printed and "apt install mosquitto" in printed


@pytest.mark.parametrize("option", ["--no-hall", "--undo"])
def test_it_can_be_taken_out(pi, option):
    pi.install("--hall")
    assert "try-restart mosquitto" in pi.install(option)
    assert not [path for path in pi.disk if "hall" in path.name]
    assert option == "--undo" or own_settings(pi).broker is None


@pytest.mark.parametrize("options", [("--hall", "--hall-password", "short"), ("--hall-password", PASSWORD)])
def test_a_bad_request_changes_nothing(pi, options):
    before = pi.disk
    assert pi.try_to_install(*options).exit_code != 0 and pi.disk == before


def test_the_stored_password_still_opens():
    fixture = Path(__file__).parents[1] / "fixtures/hall-password-format-1.json"
    assert StateFile(fixture, broker.HallPassword).read().password == "open sesame"
