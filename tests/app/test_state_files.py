"""Whichever small file is damaged, and however, the table starts, keeps the file, and tells the dealer."""

import json
import shutil
import socket
from pathlib import Path

import pytest

from faro_table.config import WebSettings
from faro_table.journal.folder import STATE_FILES, DataFolder
from faro_table.settings.pins import Pins, first_pin
from faro_table.settings.stored import Role
from faro_table.sim.readers.reader import SimulatedReader
from tests.processes import started
from tests.tables import wait_until

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAMPLES = {
    "settings.json": "settings-format-2.json",
    "last-good-config.json": "last-good-config-format-1.json",
    "in-force.json": "in-force-format-1.json",
    "first-start.json": "first-start-format-1.json",
    "losses.json": "losses-format-1.json",
    "logins.json": "logins-format-1.json",
    "certificate.json": "certificate-format-2.json",
    "hall.json": "hall-format-1.json",
    "console.json": "console-format-1.json",
    "reader.json": "reader-format-1.json",
    "enrolment.json": "enrolment-format-1.json",
    "camera/aim.json": "aim-format-2.json",
    "chip-camera.json": "chip-camera-format-1.json",
    "camera/taught.deck": "format-1.deck",
    "camera/lesson/lesson.json": "lesson-format-1/lesson.json",
    "camera/learnt/learnt.json": "learnt-format-1/learnt.json",
}
WITH_A_CAMERA = [name for name in STATE_FILES if "camera" in name or "spare" in name]
WITH_A_READER = [name for name in STATE_FILES if name not in WITH_A_CAMERA and "*" not in name]


def with_top_bit_set(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] | 0x80]) + data[middle + 1 :]


def from_a_newer_release(data):
    """A file of one line has no format, so a newer release could only put something else there."""
    fields = json.loads(data) if data.startswith(b"{") else {}
    return json.dumps(fields | {"format": 99}, indent=1).encode()


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "one bit": with_top_bit_set,
    "newer": from_a_newer_release,
    "a folder": lambda data: None,
}


@pytest.fixture
def devices(names):
    if names is WITH_A_CAMERA:
        video = 'type = "file"\nfile = "none.avi"'
        yield f'[shoe]\ntype = "camera"\n[camera]\n{video}\n[chip_camera]\n{video}'
        return
    with SimulatedReader("line") as reader, socket.socket() as no_broker:
        no_broker.bind(("127.0.0.1", 0))
        hall = f'[hall]\nbroker = "127.0.0.1:{no_broker.getsockname()[1]}"'
        yield f'[shoe]\ntype = "serial"\nprotocol = "line"\nport = "{reader.port}"\n{hall}'


def test_a_damaged_hash_in_the_settings_never_replaces_a_good_pin(tmp_path):
    pins = Pins(folder := DataFolder(tmp_path), WebSettings())
    with pins.taking(pins.chosen_after({"web.pin": "2026"})):
        (tmp_path / "settings.json").write_text(
            '{"format": 2, "new_pins": {"dealer": {"hash": "$argon2id"}}}'
        )
    assert Pins(folder, WebSettings()).is_right(Role.DEALER, "2026")


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("names", [WITH_A_READER, WITH_A_CAMERA], ids=["reader", "camera"])
def test_each_unusable_file_is_kept_and_told_of_and_locks_nobody_out(tmp_path, devices, names, damage):
    (data := tmp_path / "data").mkdir()
    pin = first_pin(DataFolder(data))
    (data / "cookie-key").write_text("0a" * 32)
    for key in (keys := ("hall-key", "raffle-key")):
        (data / key).write_bytes(b"k" * 32)
    if damage == "one bit":  # any 32 bytes are a key
        names = [name for name in names if name not in keys]
    for name in SAMPLES.keys() & names:
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FIXTURES / SAMPLES[name], data / name)
    spoilt = {name: DAMAGE[damage]((data / name).read_bytes()) for name in names}
    for name, content in spoilt.items():
        (data / name).unlink()
        (data / name).mkdir() if content is None else (data / name).write_bytes(content)
    (config := tmp_path / "table.toml").write_text(devices)

    with started("run", "--config", config, "--data", data, "--host", "127.0.0.1") as table:
        dealer = table.caller.log_in(pin)

        def told():
            losses = dealer.get("/api/dealer/state").json()["desk"]["losses"]
            return {loss["id"].rsplit(".", 2)[0]: loss for loss in losses}

        wait_until(lambda: len(told()) >= len(names))
        assert told().keys() == set(names)
        for number, (name, loss) in enumerate(told().items(), 1):
            has_format = "." in name
            cause = "is from a newer Faro Table" if damage == "newer" and has_format else "is damaged"
            assert loss["words"] == f"The file {name} {cause}. {STATE_FILES[name]}"
            dealer.post("/api/losses/seen", json={"id": loss["id"]}).raise_for_status()
            kept = data / f"replaced-{number}" / Path(loss["id"]).name
            assert (None if kept.is_dir() else kept.read_bytes()) == spoilt[name]
        assert told() == {}
        assert dealer.do("new")["dealing"]
