import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faro_table.config import WebSettings
from faro_table.errors import FaroError, Malformed, Refused
from faro_table.journal.entry import FIRST_HASH, Damaged, Entry
from faro_table.journal.folder import DataFolder
from faro_table.journal.verify import verify
from faro_table.journal.writer import Journal
from faro_table.settings.pins import Pins
from faro_table.table.orders import Confirm
from faro_table.web.auth.access import Access
from tests.evenings import HOUSE_RULES, random_command
from tests.tables import FOSTER, TestTable


@settings(max_examples=15)
@given(rules=HOUSE_RULES, seed=st.integers(0, 2**32))
def test_reloading_the_journal_gives_the_live_state(tmp_path_factory, rules, seed):
    table, random = TestTable(tmp_path_factory.mktemp("data") / "journal"), Random(seed)
    table.play(rules)
    for step in range(1, 241):
        with suppress(FaroError):
            table.submit(random_command(random, table.state))
        if step % 40 == 0:
            table.submit(Confirm())
            live = table.state, table.view | {"seq": 0}, table.desk["undo"]
            table.restart()
            table.submit(Confirm())  # Nothing says take or pay until the dealer has checked the cards.
            assert (table.state, table.view | {"seq": 0}, table.desk["undo"]) == live
    assert verify(table.path).state == table.state
    table.close()


def test_a_restart_between_loser_and_winner_resumes_on_the_same_card(table):
    table.play("buyin Ann 100; new; deal 3H; bet Ann 10 9; deal QS")
    table.restart()
    assert (table.view["phase"], table.view["in_doubt"]) == ("winner", True)
    table.play("deal 9D")
    assert table.view["bank"] == -10


@pytest.fixture
def stored(table):
    """The path of Foster's deal, then the start of another."""
    table.play(FOSTER + "new\ndeal 2C")
    table.close()
    return table.path


def tamper(path, sql, *, rehash=False):
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(sql)
        digest = FIRST_HASH
        for entry in map(Entry._make, db.execute("SELECT * FROM entries").fetchall() if rehash else ()):
            digest = entry.digest(digest)
            db.execute("UPDATE entries SET hash = ? WHERE seq = ?", (digest, entry.seq))
            db.execute("UPDATE head SET hash = ?", (digest,))


@pytest.mark.parametrize(
    ("sql", "says"),
    [
        ("UPDATE entries SET events = replace(events, '200', '900') WHERE seq = 1", "Row 1 .* changed"),
        ("UPDATE entries SET action = 'deal 2S' WHERE seq = 9", "Row 9 .* changed"),
        ("UPDATE entries SET who = 'shoe' WHERE seq = 9", "Row 9 .* changed"),
        ("DELETE FROM entries WHERE seq = 20", "Row 20 .* removed"),
        ("DELETE FROM entries WHERE seq > 60", "ends at row 60"),
        ("DELETE FROM head", "newest row"),
        ("UPDATE head SET desk = '{x'", "holds and seats"),
        ("DROP TABLE entries", "damaged"),
        (
            "UPDATE entries SET seq = -seq WHERE seq IN (5, 6);"
            "UPDATE entries SET seq = 11 + seq WHERE seq < 0",
            "Row 5 .* moved",
        ),
    ],
)
def test_tampering_is_found_and_the_file_is_left_alone(stored, sql, says):
    tamper(stored, sql)
    before = stored.read_bytes()
    for check in (verify, Journal.open):
        with pytest.raises(Damaged, match=says):
            check(stored)
    assert stored.read_bytes() == before


def test_chips_that_do_not_follow_are_found_even_under_a_rebuilt_chain(stored):
    tamper(stored, "UPDATE entries SET events = replace(events, '200', '900') WHERE seq = 1", rehash=True)
    with pytest.raises(Damaged, match="other chips"):
        verify(stored)


def test_a_noted_hash_exposes_a_rebuilt_chain(table):
    table.play(FOSTER)
    seal = table.view["seal"]
    table.play("new")
    assert table.view["seal"] is None
    assert verify(table.path, f"{seal[:4]} {seal[4:12]}".upper()).noted_row == table.view["seq"] - 1
    table.close()
    tamper(table.path, "UPDATE entries SET who = 'shoe' WHERE seq = 9", rehash=True)
    assert verify(table.path).deals == 2
    with pytest.raises(Damaged, match="No row has the hash"):
        verify(table.path, seal)
    with pytest.raises(Malformed):
        verify(table.path, seal[:3])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"not a database" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * 8192 + data[12288:],
    ],
)
def test_a_damaged_file_is_never_overwritten(stored, spoil):
    stored.write_bytes(damaged := spoil(stored.read_bytes()))
    with pytest.raises(Damaged):
        Journal.open(stored)
    assert stored.read_bytes() == damaged


def test_a_journal_from_a_later_release_is_refused_and_not_called_damaged(stored):
    tamper(stored, "PRAGMA user_version = 99")
    with pytest.raises(Refused, match="Upgrade"):
        Journal.open(stored)


def test_secrets_are_made_once_and_kept_private(tmp_path):
    folder = DataFolder(tmp_path / "data")
    with folder.locked():
        Journal.open(folder.journal).close()
        (pins := Pins(folder, WebSettings())).store()
        cookie = Access.to(folder, pins).cookie()
        assert Access.to(folder, Pins(folder, WebSettings())).is_dealer(cookie)
    assert len(pins.first) == 6
    assert [path for path in (folder.path, *folder.path.iterdir()) if path.stat().st_mode & 0o077] == []


def test_a_log_whose_header_was_torn_by_a_cut_is_no_damage(table, tmp_path):
    table.play("buyin Ann 100")
    table.restart()
    log = Path(f"{table.path}-wal").read_bytes()
    torn = [log[:size] for size in (0, 20, 31, 32, 33, 100)]
    torn += [log[:at] + bytes([log[at] ^ 0x55]) + log[at + 1 :] for at in range(32)]
    for number, data in enumerate([*torn, Random(1).randbytes(32), Random(1).randbytes(9000)]):
        journal = Path(shutil.copy(table.path, tmp_path / f"cut-{number}"))
        Path(f"{journal}-wal").write_bytes(data)
        Path(f"{journal}-shm").write_bytes(bytes(32768))
        assert verify(journal).rows == 1
