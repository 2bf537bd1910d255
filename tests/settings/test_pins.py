"""The first PIN, the PINs that are chosen on the tablet, and what becomes of them when a file is lost."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from faro_table.cli import main
from faro_table.config import WebSettings
from faro_table.journal.folder import DataFolder
from faro_table.settings.pins import Pins
from faro_table.settings.stored import Role
from faro_table.state_file import StateFile
from tests.served import Served

FIXTURES = Path(__file__).parents[1] / "fixtures"
CHOSEN, ORGANISER = "tiger-1914", "770011"
PIN_FILES = ("pin", "pin-spare", "pins.json", "pins-spare.json")


class WithNoConfig(Served):
    def __enter__(self):
        self.start()
        self.first = self.folder.pin_file.read_text().strip()
        self.dealer = self.caller().log_in(self.first)
        return self

    def _settings(self, given):
        return given.listening_on("127.0.0.1", self._port_asked_for)

    def choose(self, **pins):
        return self.dealer.post("/api/settings", json={"web": pins})

    def admits(self, pin):
        return self.caller().post("/api/login", json={"pin": pin}).status_code == 200

    def files_with(self, *texts):
        files = filter(Path.is_file, self.folder.path.rglob("*"))
        return [file.name for file in files if any(text.encode() in file.read_bytes() for text in texts)]


@pytest.fixture
def table(tmp_path):
    with WithNoConfig(tmp_path) as table:
        yield table


def started(path, **config):
    pins = Pins(DataFolder(path), WebSettings(**config))
    pins.store()
    return pins


def damages(data):
    flipped = (
        data[:at] + bytes([data[at] ^ bit]) + data[at + 1 :]
        for at in (0, 3, len(data) // 2)
        for bit in (1, 128)
    )
    return [b"", b"\0" * len(data), data[:5], *flipped]


def test_chosen_pins_are_in_no_file_and_the_first_pin_is_gone(table):
    table.choose(pin=CHOSEN, organiser_pin=ORGANISER).raise_for_status()
    table.restart()
    assert [table.admits(pin) for pin in (CHOSEN, ORGANISER, table.first)] == [True, True, False]
    assert table.files_with(CHOSEN, ORGANISER, f"{table.first}\n", f'"{table.first}"') == []


def test_no_one_lost_or_damaged_file_brings_back_the_first_pin_or_locks_anyone_out(table):
    table.choose(pin=CHOSEN).raise_for_status()
    table.stop()
    for file in (table.folder.path / name for name in ("settings.json", "pins.json", "pins-spare.json")):
        for damaged in (*damages(whole := file.read_bytes()), None):
            file.unlink() if damaged is None else file.write_bytes(damaged)
            pins = started(table.folder.path)
            assert (pins.first, pins.is_right(Role.DEALER, CHOSEN)) == (None, True)
            assert file.name == "settings.json" or file.read_bytes() == whole


@pytest.mark.parametrize("name", PIN_FILES)
def test_a_damaged_copy_of_the_first_pin_is_mended_from_the_others(tmp_path, name):
    first = started(tmp_path).first
    whole = {name: (tmp_path / name).read_bytes() for name in PIN_FILES}
    for damaged in damages(whole[name]):
        (tmp_path / name).write_bytes(damaged)
        assert started(tmp_path).first == first
        assert {name: (tmp_path / name).read_bytes() for name in PIN_FILES} == whole
    assert [name for name in PIN_FILES if (tmp_path / name).stat().st_mode & 0o077] == []


@pytest.mark.parametrize("damaged", [b"\xb482913\n", b"582913\n", b"4829"])
def test_a_folder_with_only_pin_and_its_spare_is_mended_too(tmp_path, damaged):
    (tmp_path / "pin").write_bytes(damaged)
    (tmp_path / "pin-spare").write_text("482913\n")
    assert started(tmp_path).first == "482913" == (tmp_path / "pin").read_text().strip()


def test_deleting_pin_makes_a_new_one_and_a_pin_in_the_config_erases_it(tmp_path, monkeypatch):
    monkeypatch.setattr("faro_table.settings.pins.new_pin", iter(["1111", "2222", "3333"]).__next__)
    started(tmp_path)
    (tmp_path / "pin").unlink()
    assert started(tmp_path).first == "2222"
    assert started(tmp_path, pin="9999").first is None
    assert started(tmp_path).first == "3333"


def test_a_reset_makes_a_new_pin_and_ends_the_old_ones_with_their_logins(table, monkeypatch):
    table.choose(pin=CHOSEN, organiser_pin=ORGANISER).raise_for_status()
    monkeypatch.setattr("faro_table.settings.pins.new_pin", lambda: "5150")
    said = CliRunner().invoke(main, ["reset-pin", "--data", str(table.folder.path)]).output
    table.restart()
    assert "PIN is 5150" in said
    assert [table.admits(pin) for pin in ("5150", table.first, CHOSEN, ORGANISER)] == [True, *[False] * 3]
    assert table.dealer.get("/api/dealer/state").status_code == 401


def test_a_later_edit_of_the_config_wins_over_a_chosen_pin(table):
    table.choose(pin=CHOSEN).raise_for_status()
    table.restart('[web]\npin = "9999"')
    table.dealer.log_in("9999")
    assert not table.admits(CHOSEN)
    table.choose(pin=CHOSEN).raise_for_status()
    table.restart()
    assert (table.admits(CHOSEN), table.admits("9999")) == (True, False)


def test_the_dealer_cannot_keep_the_first_pin_or_be_left_with_none(table):
    assert table.choose(pin=table.first).json()["error"]["key"] == "web.pin"
    table.choose(pin=CHOSEN).raise_for_status()
    assert [table.choose(**pins).status_code for pins in ({"pin": None}, {"organiser_pin": CHOSEN})] == [
        400
    ] * 2


def test_plain_pins_of_settings_format_1_are_hashed_at_the_first_start(table):
    table.stop()
    for name in ("pins.json", "pins-spare.json"):
        (table.folder.path / name).unlink()
    settings = (FIXTURES / "settings-format-1.json").read_text()
    with_dealer = settings.replace('"in_force": {', f'"in_force": {{"web.pin": {{"value": "{CHOSEN}"}},')
    (table.folder.path / "settings.json").write_text(with_dealer.replace('"mock"', '"manual"'))
    table.start()
    assert [table.admits(pin) for pin in (CHOSEN, ORGANISER, table.first)] == [True, True, False]
    assert table.files_with(CHOSEN, ORGANISER) == []


@pytest.mark.parametrize(("fixture", "name"), [("pins-format-1", "pins"), ("settings-format-2", "settings")])
def test_the_stored_formats_open(tmp_path, fixture, name):
    shutil.copy(FIXTURES / f"{fixture}.json", tmp_path / f"{name}.json")
    pins = started(tmp_path)
    assert pins.is_right(Role.DEALER, CHOSEN) and pins.is_right(Role.ORGANISER, ORGANISER)


def test_a_power_cut_after_any_write_leaves_all_of_a_change_or_none(table, tmp_path, monkeypatch):
    save, cuts = StateFile.save, []

    def save_and_copy(file, content):
        save(file, content)
        cuts.append(shutil.copytree(table.folder.path, tmp_path / f"cut-{len(cuts)}"))

    with monkeypatch.context() as patched:
        patched.setattr(StateFile, "save", save_and_copy)
        table.dealer.post("/api/settings", json={"table": {"name": "Tiger"}, "web": {"pin": CHOSEN}})
    assert len(cuts) >= 4
    for cut in cuts:
        assert "Tiger" in (cut / "settings.json").read_text()
        assert started(cut).is_right(Role.DEALER, CHOSEN) and not (cut / "pin").exists()
