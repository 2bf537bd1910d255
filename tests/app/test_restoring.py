"""Downloading a backup and the logs, and restoring a backup, from Settings."""

import io
import logging
import socket
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from faro_table.appliance.hotspot import Hotspot
from faro_table.journal import portable
from faro_table.journal.backups import Backups
from faro_table.journal.folder import DataFolder
from faro_table.journal.verify import verify
from faro_table.web.restoring import Restoring
from tests.browser import UPRIGHT, serious_violations, small_targets
from tests.served import PIN
from tests.service import ORGANISER_PIN
from tests.tables import wait_until

FIXTURES = Path(__file__).parents[1] / "fixtures"
DECK = (FIXTURES / "deck-format-1.csv").read_bytes()
TWO_PINS = f'[web]\norganiser_pin = "{ORGANISER_PIN}"\n'


@pytest.fixture
def restorable(served):
    """A table in this process. It goes as far as being due for its restart."""
    served.running.site.restoring = Restoring(served.folder)
    served.play("buyin Ann 100; new; deal 3H; void")
    return served


def upload(served, data):
    return served.dealer.post("/api/restore/check", content=data)


def with_deck(folder):
    (folder.path / "decks").mkdir(exist_ok=True)
    (deck := folder.path / "decks/Red.csv").write_bytes(DECK)
    return deck


def test_a_backup_is_the_whole_journal_as_of_now_and_only_the_organiser_s(serve, tmp_path):
    served = serve(f'{TWO_PINS}[rules]\nsoda = "hidden"')
    served.play("buyin Ann 100; new; deal QS")
    for caller, status in ((served.stranger, 401), (served.phone("Bo"), 403), (served.dealer, 403)):
        assert {caller.get(f"/api/{path}").status_code for path in ("backup", "logs")} == {status}
        assert {caller.post(f"/api/{path}").status_code for path in ("restore", "restore/check")} == {status}
    backup = served.caller().log_in(ORGANISER_PIN).get("/api/backup").content
    (file := tmp_path / "download").write_bytes(backup)
    assert verify(file).state == served.table.state
    assert not [
        secret
        for secret in (PIN, ORGANISER_PIN, served.folder.cookie_key_file.read_text().strip())
        if secret.encode() in backup
    ]


def test_the_organiser_restores_a_backup_and_every_screen_follows(service, browser, tmp_path):
    browser.expect_in_console("Failed to load resource")
    dealer = service.start().dealer.log_in()
    deck = with_deck(service.folder)
    dealer.do("buyin", player="Ann", chips=100)
    setup = browser.open(service, "/settings/backups", UPRIGHT)
    with setup.expect_download() as saved:
        setup.get_by_role("button", name="Download a backup").tap()
    saved.value.save_as(file := tmp_path / saved.value.suggested_filename)

    deck.unlink()
    dealer.do("buyin", player="Bodie", chips=50)
    dealer.do("new")
    screens = [browser.open(service, path) for path in ("/board", "/")]
    setup.locator("#backup-file").set_input_files(file)
    expect(setup.get_by_text("A deal is under way. Finish it")).to_be_visible()
    dealer.do("void")
    for screen in screens:
        expect(screen.locator("body")).to_contain_text("Bodie")
    setup.locator("#backup-file").set_input_files(file)
    expect(setup.get_by_role("dialog")).to_contain_text(
        "This would be missing: deal 1; 1 buy-in or cash-out."
    )
    assert (serious_violations(setup), small_targets(setup)) == ([], [])
    setup.get_by_role("button", name="Restore it").tap()
    expect(setup.locator("#restored")).to_contain_text("is kept in replaced-1")

    assert [player["name"] for player in service.table()["players"]] == ["Ann"]
    for screen in screens:
        expect(screen.get_by_text("Bodie").filter(visible=True)).to_have_count(0)
    assert "Bodie" in verify(service.folder.path / "replaced-1/journal.sqlite3").state.players
    assert deck.read_bytes() == DECK
    service.stop()
    assert service.start().table()["seq"] == 1


@pytest.mark.parametrize("name", ["journal-format-1.sqlite3", "backup-decks-1.sqlite3"])
def test_backups_of_each_format_are_restored(restorable, name):
    token = upload(restorable, (FIXTURES / name).read_bytes()).json()["upload"]
    restorable.dealer.post("/api/restore", json={"upload": token}).raise_for_status()
    site = restorable.running.site
    restorable.stop()
    site.restoring.carry_out(site.table, Backups(site.folder))
    restorable.start()
    assert restorable.table.state.players == verify(FIXTURES / name).state.players
    assert (restorable.folder.path / "decks/Red.csv").exists() == ("decks" in name)
    assert restorable.dealer.get("/api/backup").status_code == 200


def altered(data, sql):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(data)
        db.executescript(sql)
        return db.serialize()


def test_a_wrong_file_gets_a_clear_error_and_changes_nothing(restorable):
    with_deck(restorable.folder)
    good, before = restorable.dealer.get("/api/backup").content, sorted(restorable.folder.path.glob("[.jr]*"))
    wrong = {
        "not a backup": [
            *(b"", DECK, altered(good, "DROP TABLE head")),
            altered(good, "CREATE TRIGGER t AFTER INSERT ON entries BEGIN DELETE FROM head; END"),
        ],
        "damaged or cut short": [
            *(good[:cut] for cut in (50, 4096, len(good) // 2, -4096, -700)),
            altered(good, "UPDATE entries SET action = 'buyin Ann 900' WHERE seq = 1"),
            altered(good, "UPDATE decks_1 SET name = 'decks/../pin'"),
            altered(good, "UPDATE decks_1 SET data = x'00'"),
        ],
        "newer Faro Table": [altered(good, "PRAGMA user_version = 99")],
    }
    for says, files in wrong.items():
        for number, data in enumerate(files):
            assert says in upload(restorable, data).text, number
    assert sorted(restorable.folder.path.glob("[.jr]*")) == before
    assert restorable.dealer.post("/api/restore", json={"upload": ""}).status_code == 409
    large = altered(good, "CREATE TABLE padding AS SELECT zeroblob(3000000)")
    assert upload(restorable, large).json()["missing"] == "No deal would be missing."


@pytest.mark.parametrize("when", ["before it is confirmed", "before the table stops"])
def test_what_is_played_after_the_check_is_never_lost_unsaid(restorable, when):
    token = upload(restorable, restorable.dealer.get("/api/backup").content).json()["upload"]
    if when == "before it is confirmed":
        restorable.play("buyin Bo 5")
        assert "was played after" in restorable.dealer.post("/api/restore", json={"upload": token}).text
    else:
        restorable.dealer.post("/api/restore", json={"upload": token}).raise_for_status()
        restorable.play("buyin Bo 5")
    site = restorable.running.site
    restorable.stop()
    site.restoring.carry_out(site.table, Backups(site.folder))
    assert "Bo" in verify(restorable.folder.journal).state.players


def test_a_large_body_is_refused_before_it_is_sent(serve):
    served = serve(TWO_PINS)
    organiser = served.caller().log_in(ORGANISER_PIN)
    for caller, size, says in (
        (served.stranger, 70_000, b"64 KiB"),
        (served.dealer, 70_000, b"64 KiB"),
        (organiser, portable.MAX_BYTES + 1, b"64 MiB for a backup"),
    ):
        cookie = caller.cookies.get("faro_dealer", "")
        head = (
            f"Host: 127.0.0.1\r\nCookie: faro_dealer={cookie}\r\nContent-Length: {size}\r\nConnection: close"
        )
        with socket.create_connection(("127.0.0.1", served.port), 30) as line:
            line.sendall(f"POST /api/restore/check HTTP/1.1\r\n{head}\r\n\r\n".encode())
            with line.makefile("rb") as answer:
                assert says in answer.read()


def test_the_command_restores_a_download_with_its_decks_and_its_logo(tmp_path):
    folder = DataFolder(tmp_path / "new card")
    for kind in "decks", "logos":
        Backups(folder).restore(FIXTURES / f"backup-{kind}-1.sqlite3")
    assert (folder.path / "decks/Red.csv").read_bytes() == DECK
    logo = f"logos-1/{verify(folder.journal).state.face.logo}.jpg"
    assert (folder.path / logo).read_bytes() == (FIXTURES / logo).read_bytes()


def test_the_bundle_has_the_logs_and_no_secret(serve, monkeypatch):
    served = serve(f'{TWO_PINS}[rules]\nsoda = "hidden"\n[shoe]\nseed = 918273')
    monkeypatch.setattr(Hotspot, "load", lambda path: Hotspot("Faro", "wifi-password", "US"))
    served.play("new; deal QS")
    phone, organiser = served.phone("Ann"), served.caller().log_in(ORGANISER_PIN)
    known = [PIN, ORGANISER_PIN, served.folder.cookie_key_file.read_text().strip(), "wifi-password"]
    log = logging.getLogger("faro_table.test")
    served.folder.log_files[1].write_text("certifi [secret].10.19\n")
    for pin in (f"{PIN} ", ORGANISER_PIN, PIN * 20):
        organiser.post("/api/settings", json={"web": {"pin": pin}})
        served.stranger.post("/api/login", json={"pin": pin, "more": pin})
    log.error("A careless line", exc_info=KeyError("QS, the queen of spades"))

    def bundle():
        archive = zipfile.ZipFile(io.BytesIO(organiser.get("/api/logs").content))
        return "".join(archive.read(name).decode() for name in archive.namelist())

    text = wait_until(lambda: "A careless line" in (text := bundle()) and text)
    cookies = [value for caller in (phone, served.dealer, organiser) for value in caller.cookies.values()]
    assert [
        secret for secret in (*known, *cookies, "QS", "queen", "918273", "[secret]") if secret in text
    ] == []
    assert all(words in text.lower() for words in ("python 3.", "flask 3.", "faro-table 0.", "shoe.type"))
