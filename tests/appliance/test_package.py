"""Installing, upgrading, rolling back and removing, called as dpkg calls them, on a scratch root."""

import os
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from faro_table.appliance import boot_config, parts, places
from faro_table.appliance.package import change, copies, releases
from faro_table.appliance.package.releases import PYTHON, run_release
from faro_table.appliance.package.rollback import Rollback
from faro_table.errors import Refused, Unavailable
from faro_table.journal import reader
from faro_table.journal.summary import summarise
from faro_table.journal.verify import verify
from tests.appliance.packaged import FORMAT_1, PIP, START, STOP, PackagedPi
from tests.scratch_pi import BOOT, HOTSPOT


@pytest.fixture
def pi(tmp_path):
    return PackagedPi(tmp_path)


@pytest.fixture
def packaged(pi):
    assert pi.apt_install("1")
    pi.faro_table(PYTHON, ["install", "--yes", "--uart", "--tv", "--hall", *HOTSPOT])
    pi.play("buyin Ann 100; new; deal 3H")
    return pi


@pytest.fixture
def taken_over(pi):
    pi.pip_install()
    assert pi.apt_install("1")
    return pi


def test_a_first_install_starts_the_service_and_tells_the_pin(pi):
    assert pi.apt_install("1")
    assert pi.releases.in_service() == PYTHON
    assert pi.file(places.DATA / "pin").read_text().strip() in "".join(pi.said)
    assert not pi.file(copies.FOLDER).exists()


def test_where_systemd_does_not_run_it_says_how_to_finish(pi):
    pi.file(Path("/run/systemd/system")).rmdir()
    assert pi.apt_install("1")
    assert pi.releases.in_service() is None and "sudo faro-table install" in pi.said[-1]


def test_an_upgrade_stops_the_table_backs_it_up_and_changes_no_setting(packaged):
    before, record = packaged.disk, summarise(packaged.journal)
    assert packaged.apt_install("2")
    assert packaged.commands == [STOP]
    assert packaged.copied("1-before-upgrade") == record
    assert {path for path, data in before.items() if packaged.disk[path] != data} == {
        PYTHON,
        releases.VERSION,
    }


def test_with_no_room_for_the_backup_the_old_release_carries_on(packaged, capsys):
    with patch.object(copies, "execute", side_effect=Unavailable("No space left on device")):
        assert not packaged.apt_install("2")
    assert packaged.releases.version == "1" and packaged.commands == [STOP, START]
    assert "no upgrade without a backup" in capsys.readouterr().err
    assert packaged.names(copies.FOLDER) == []


def test_a_damaged_journal_is_copied_as_it_is(packaged):
    packaged.journal.write_bytes(b"damaged")
    assert packaged.apt_install("2")
    assert packaged.disk[copies.FOLDER / "1-before-upgrade/data/journal.sqlite3"] == b"damaged"


def test_a_bad_config_fails_the_upgrade_but_the_table_starts_to_say_so(packaged, capsys):
    packaged.put(places.CONFIG, "[shoe]\ntyp = 1\n")
    assert not packaged.apt_install("2")
    assert packaged.commands[-1] == START and "typ" in capsys.readouterr().err
    packaged.put(places.CONFIG)
    assert packaged.dpkg("configure", "1") == 0


def test_an_upgrade_does_not_start_a_service_that_was_disabled(packaged):
    packaged.file(releases.ENABLED).unlink()
    assert packaged.apt_install("2")
    assert not packaged.releases.service_is_wanted


def test_old_copies_go_but_never_one_from_a_rollback(packaged):
    packaged.apt_install("2")
    packaged.roll_back()
    for version in "3456":
        assert packaged.apt_install(version)
    assert packaged.names(copies.FOLDER) == ["2-before-rollback", *(f"{n}-before-upgrade" for n in "456")]
    assert packaged.names(releases.FOLDER.parent) == ["faro-table", "faro-table-5"]
    assert not os.path.lexists(packaged.file(releases.LOCAL_COMMAND))


def test_it_takes_over_from_pip_with_the_data_config_pin_and_hotspot(pi):
    pi.pip_install()
    kept = (places.CONFIG, places.HOTSPOT, places.HOTSPOT_PROFILE, places.DATA / "pin", PIP)
    before = pi.disk
    assert pi.apt_install("1")
    assert pi.releases.in_service() == PYTHON and not os.path.lexists(pi.file(releases.LOCAL_COMMAND))
    assert [pi.disk[path] for path in kept] == [before[path] for path in kept]
    assert summarise(pi.journal) == pi.copied("1-before-upgrade") == summarise(FORMAT_1)


def test_a_rollback_keeps_the_play_that_the_older_release_can_read(packaged):
    packaged.apt_install("2")
    packaged.apt_install("2")  # a reinstall must not become the release to go back to
    record, before = packaged.play("deal QS 9D"), packaged.disk
    assert "no play will be missing" in packaged.roll_back()
    python = packaged.releases.in_service()
    assert packaged.file(python).read_text() == "1"
    assert packaged.file(releases.LOCAL_COMMAND).readlink() == python.with_name("faro-table")
    assert summarise(packaged.journal) == record and parts.TV.is_in(packaged.machine)
    assert all(packaged.disk[path] == before[path] for path in (places.HOTSPOT_PROFILE, boot_config.CONFIG))
    with pytest.raises(Refused, match="already runs"):
        packaged.roll_back()


def test_a_rollback_to_an_older_format_names_what_is_missing_and_keeps_it(taken_over):
    record = taken_over.play("buyin Newcomer 100")
    assert "Newcomer buys in" in taken_over.roll_back()
    assert taken_over.releases.in_service() == PIP
    assert taken_over.journal.read_bytes() == FORMAT_1.read_bytes()
    assert taken_over.copied("2-before-rollback") == record

    assert taken_over.apt_install("1")
    *_, kept = next(line for line in taken_over.said if "--restore" in line).split()
    restore = ["backup", "--data", str(places.DATA), "--restore", str(taken_over.file(Path(kept)))]
    taken_over.faro_table(PYTHON, restore)
    assert verify(taken_over.journal, record.hash).rows == record.rows + 1


def test_a_config_that_the_older_release_refuses_goes_back_too(taken_over):
    before = taken_over.disk[places.CONFIG]
    taken_over.put(places.CONFIG, '[table]\nname = "Long Branch"\n')
    taken_over.pip_refuses = ["--dry-run"]
    assert "the config and the Wi-Fi will go back" in taken_over.roll_back()
    assert taken_over.disk[places.CONFIG] == before
    assert b"Long Branch" in taken_over.disk[copies.FOLDER / "2-before-rollback/settings/table.toml"]


def test_play_during_the_question_stops_the_rollback(taken_over):
    planned = Rollback.plan(taken_over.releases)
    record = taken_over.play("buyin Newcomer 100")
    with pytest.raises(Refused, match="nothing has changed"):
        planned.carry_out()
    assert summarise(taken_over.journal) == record and taken_over.commands[-1] == START


def test_a_rollback_that_is_cut_short_starts_no_table_and_can_be_repeated(taken_over):
    record = taken_over.play("buyin Newcomer 100")
    with (
        patch.object(copies.Copy, "put_back", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        taken_over.roll_back()
    assert taken_over.releases.in_service() is None
    shutil.rmtree(taken_over.file(places.DATA))  # as between the two renames
    taken_over.roll_back()
    assert summarise(taken_over.journal) == summarise(FORMAT_1)
    assert taken_over.copied("2-before-rollback") == record


def test_a_rollback_with_nothing_to_go_back_to_changes_nothing(pi):
    with pytest.raises(Refused, match="No upgrade"):
        pi.roll_back()
    pi.pip_install()
    pi.apt_install("1")
    pi.file(PIP).unlink()
    with pytest.raises(Refused, match=r"/opt/faro-table, is gone.*1-before-upgrade"):
        pi.roll_back()
    assert pi.releases.in_service() == PYTHON


def test_an_older_package_says_that_it_cannot_open_the_journal(packaged):
    record = summarise(packaged.journal)
    with patch.object(reader, "FORMAT", 1):
        assert packaged.apt_install("0")
    assert "cannot open the journal" in "".join(packaged.said)
    assert summarise(packaged.journal) == record


def test_removing_keeps_the_settings_so_that_installing_again_gives_the_same_table(packaged):
    packaged.put(places.VENUE_PROFILE, "the venue's")
    before = packaged.disk
    packaged.apt_remove()
    assert packaged.names(parts.UNITS, "faro*") == [] and packaged.disk[boot_config.CONFIG] == BOOT
    assert places.HOTSPOT_PROFILE not in packaged.disk
    assert packaged.apt_install("1")
    assert {path: packaged.disk.get(path) for path in before} == before


def test_removing_after_a_rollback_takes_the_kept_release_too(packaged):
    packaged.apt_install("2")
    packaged.roll_back()
    packaged.apt_remove()
    assert packaged.releases.in_service() is None
    assert packaged.names(releases.FOLDER.parent) == packaged.names(releases.LOCAL_COMMAND.parent) == []


def test_removing_takes_what_a_power_cut_left_of_a_change(packaged):
    packaged.releases.copy_program(releases.PYTHON, change.PROGRAM)
    packaged.apt_remove()
    assert packaged.names(releases.FOLDER.parent) == []


def test_removing_leaves_a_service_that_is_pips(taken_over):
    taken_over.roll_back()
    taken_over.apt_remove()
    assert taken_over.releases.in_service() == PIP and taken_over.releases.service_is_wanted


def test_a_release_that_does_not_run_is_a_refusal(tmp_path):
    with pytest.raises(Refused, match="Cannot run"):
        run_release(tmp_path / "python", ["--version"])
