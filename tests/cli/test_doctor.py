import re

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from faro_table.appliance import checks
from faro_table.casekeeper import lamps
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.mock_pins import MockPins
from faro_table.cli import doctor as command
from faro_table.cli import main
from faro_table.devices import factory
from faro_table.journal.folder import DataFolder
from faro_table.shoe.ports import PortInfo
from faro_table.sim.readers.reader import SimulatedReader

PINS = '[casekeeper]\ntype = "apa102"\n[buttons]\nenabled = true\nshutdown_hold_seconds = 0.5\n'


class Surgery:
    """Runs `doctor`. Whatever it asks for in words, `when_told` may do."""

    def __init__(self, folder):
        self.folder, self.when_told, self.sent = folder, {}, []
        self.pins = MockPins(self.sent.append)

    def tell(self, words):
        for cue, act in self.when_told.items():
            if cue in words:
                act()

    def __call__(self, toml, *options, answer=None):
        (self.folder / "table.toml").write_text(toml)
        places = ["--config", str(self.folder / "table.toml"), "--data", str(self.folder / "data")]
        result = CliRunner().invoke(main, ["doctor", *places, *options], answer, catch_exceptions=False)
        self.said = " ".join(result.output.split())
        self.grades = {
            name: grade for grade, name in re.findall(r"^(\w+)  +(\w+(?: \w+)*)  ", result.stdout, re.M)
        }
        return result.exit_code


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    surgery = Surgery(tmp_path)
    monkeypatch.setattr(command.Terminal, "tell", surgery.tell)
    monkeypatch.setattr(factory, "Header", lambda chip: Header(factory=surgery.pins))
    for module in (command, factory):
        monkeypatch.setattr(module, "serial_ports", list)
        monkeypatch.setattr(module, "keyboards", list)
    monkeypatch.setattr(checks, "COMMIT_SLOW", 60)  # this machine's disk is not under test
    monkeypatch.setattr(lamps, "WALK_SECONDS", 0.3)
    return surgery


def serial(port):
    return f'[shoe]\ntype = "serial"\nport = "{port}"\n'


def test_a_table_with_no_devices_has_its_disk_checked(doctor):
    assert doctor("") == 0
    assert (
        doctor.grades.items()
        >= {
            "Reader": "skipped",
            "Lamps": "skipped",
            "Buttons": "skipped",
            "Free disk": "ok",
            "Time to commit": "ok",
        }.items()
    )
    assert "Power" in doctor.grades


def test_a_whole_table_passes_with_someone_to_help(doctor):
    with SimulatedReader("line") as reader:
        doctor.when_told = {"Deal one card": lambda: reader.present("QD")} | {
            f"the {name} button": lambda pin=pin: doctor.pins.pin(pin).drive_low()
            for name, pin in (("new deal", 17), ("undo", 27), ("shutdown", 22))
        }
        assert doctor(serial(reader.port) + PINS, "--hands-on", answer="y\n") == 0
    assert "It read the queen of diamonds." in doctor.said
    assert [doctor.grades[name] for name in ("Lamps", "New deal", "Undo", "Shutdown")] == ["ok"] * 4
    assert len(set(doctor.sent)) > 1


def test_each_thing_that_the_helper_finds_wrong_has_its_remedy(doctor):
    with SimulatedReader("line") as reader:
        doctor.when_told = {"Deal one card": lambda: reader.present("0451")}
        toml = serial(reader.port) + PINS + "undo = false\nshutdown = false"
        assert doctor(toml, "--hands-on", "--wait", "1", answer="n\n") == 1
    for remedy in ('"0451" is in no deck', "colour_order", "from GPIO 17 to ground"):
        assert remedy in doctor.said
    assert doctor.said.endswith("To mend: reader, lamps, new deal.")


def test_a_missing_reader_fails_and_the_ports_there_are_are_listed(doctor, tmp_path, monkeypatch):
    monkeypatch.setattr(factory, "serial_ports", lambda: [PortInfo("/dev/serial/by-id/other", "CH340")])
    assert doctor(serial(tmp_path / "gone")) == 1
    assert doctor.grades["Reader"] == "failed"
    assert "Plug it in" in doctor.said
    assert "/dev/serial/by-id/other (CH340)" in doctor.said


def test_a_bad_deck_file_fails_the_reader_and_the_rest_is_still_checked(doctor, tmp_path):
    assert doctor(serial(tmp_path / "gone") + 'deck = "blue.csv"') == 1
    assert (doctor.grades["Reader"], doctor.grades["Free disk"]) == ("failed", "ok")
    assert "blue.csv" in doctor.said


def test_a_camera_passes_while_it_gives_pictures_and_fails_when_it_is_gone(doctor, tmp_path, monkeypatch):
    film = cv2.VideoWriter(str(tmp_path / "box.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (320, 240))
    for _ in range(90):
        film.write(np.full((240, 320, 3), 128, np.uint8))
    film.release()
    assert doctor('[shoe]\ntype = "camera"\n[camera]\ntype = "file"\nfile = "box.avi"') == 0, doctor.said
    assert doctor.grades["Camera"] == "ok"
    assert doctor(f'[shoe]\ntype = "camera"\n[camera]\ndevice = "{tmp_path}/gone"') == 1
    assert doctor.grades["Camera"] == "failed"


def test_lamps_that_cannot_be_driven_fail(doctor):
    def fail(data):
        raise OSError("SPI transfer error")

    doctor.pins.receive = fail
    assert doctor(PINS) == 1
    assert (doctor.grades["Lamps"], doctor.grades["Undo"]) == ("failed", "ok")


def test_a_shorted_button_fails_with_nobody_there(doctor):
    shorted = doctor.pins.pin(27)
    shorted.drive_high = shorted.drive_low  # no pull-up can lift it
    assert doctor(PINS) == 1
    assert "short from GPIO 27" in doctor.said


def test_a_running_table_s_devices_are_left_alone(doctor, tmp_path):
    with DataFolder(tmp_path / "data").locked():
        assert doctor(PINS) == 0
    assert (doctor.grades["Devices"], doctor.grades["Free disk"], doctor.sent) == ("skipped", "ok", [])


def test_detecting_gives_the_section_to_paste(doctor):
    with SimulatedReader("rdm6300") as reader:
        doctor.when_told = {"Present a card": lambda: reader.present("01C8F00800")}
        assert doctor("", "--detect", "--port", reader.port) == 0
    assert f'port = "{reader.port}" protocol = "rdm6300"' in doctor.said


def test_detecting_with_nothing_plugged_in(doctor):
    assert doctor("", "--detect") == 1
    assert "Plug it in" in doctor.said
