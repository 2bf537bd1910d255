"""The staff's PIN and login are not readable on the Wi-Fi."""

import shutil
import socket
import ssl
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest
from cryptography import x509
from playwright.sync_api import expect

from faro_table.appliance.places import SECOND_PORT_VARIABLE
from faro_table.journal.folder import DataFolder
from faro_table.web.auth.certificate import Certificate
from faro_table.web.failures import Trouble, WayOut
from faro_table.web.server import connection
from tests.browser import HOST, serious_violations, small_targets
from tests.served import PIN, Caller
from tests.web.relay import Relay

FIXTURE = Path(__file__).parents[1] / "fixtures/certificate-format-2.json"
TROUBLE = Trouble("disk", "The disk is full", (), WayOut("again", "Try again", "Nothing is lost.", print))
AS_A_PAGE = {"Accept": "text/html"}
COUNT_WAKE_LOCKS = """
    window.locks = [];
    if (navigator.wakeLock)
        navigator.wakeLock.request = async () => locks[locks.push({released: false}) - 1];"""


@pytest.fixture
def wifi(served):
    with Relay(served.port) as relay:
        yield relay


@pytest.fixture
def by_https(served):
    with Caller(f"https://127.0.0.1:{served.port}") as caller:
        yield caller


def go_through_the_warning(page):
    with page.expect_event("requestfailed", lambda request: request.is_navigation_request()):
        page.get_by_role("link", name="Continue to the warning").tap()
    page.get_by_role("button", name="Advanced").click()
    page.get_by_role("link", name="Proceed").click()


def shown_by(served):
    return ssl.get_server_certificate(("127.0.0.1", served.port))


def test_a_recording_of_the_dealers_tablet_has_neither_pin_nor_login(served, wifi, browser):
    browser.expect_in_console("net::ERR_")
    browser.prepare = lambda context: context.add_init_script(COUNT_WAKE_LOCKS)
    page = browser.open(wifi, dealer=False)
    expect(page.locator("input")).to_have_count(0)
    assert serious_violations(page) == small_targets(page) == []
    go_through_the_warning(page)
    page.locator("#pin").fill(PIN)
    page.get_by_role("button", name="Log in").tap()
    expect(page.locator("body")).to_have_attribute("data-link", "live")
    logins = [cookie["value"] for cookie in page.context.cookies()]

    assert page.evaluate("locks.length") == 1
    page.evaluate("locks[0].released = true; document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate("locks.length") == 2

    served.restart()
    served.play("new")
    expect(page.locator("body")).to_have_attribute("data-seq", "1")
    board = page.get_by_role("link", name="The board", include_hidden=True).get_attribute("href")
    assert board == f"http://{HOST}:{wifi.port}/board"
    page.goto(board)

    page.goto("/settings/pins")  # by the plain address, and with no second warning
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")
    page.get_by_label("New dealer’s PIN").fill("905172")
    assert page.url == f"https://{HOST}:{wifi.port}/settings/pins"
    with page.expect_response("**/api/settings*"):
        page.get_by_role("button", name="Save").tap()
    logins += [cookie["value"] for cookie in page.context.cookies()]
    page.goto("/join")

    assert len(set(logins)) == 2
    assert b"GET /board" in wifi.recorded and b"GET /join" in wifi.recorded
    assert [
        secret for secret in (PIN, "905172", "faro_dealer", *logins) if secret.encode() in wifi.recorded
    ] == []


def test_a_program_logs_in_by_plain_http_from_another_device(wifi):
    with Caller(f"http://127.0.0.1:{wifi.port}") as program:
        assert program.log_in().do("new")["seq"] == 1
        assert program.get("/setup/table-card.svg").status_code == 200
    assert PIN.encode() in wifi.recorded


@pytest.mark.parametrize(
    ("path", "headers"), [("/board", AS_A_PAGE), ("/api/dealer/state", {"Referer": "http://faro.local/"})]
)
def test_a_login_that_a_browser_sends_in_the_clear_is_ended(served, wifi, path, headers):
    with Caller(f"http://127.0.0.1:{wifi.port}") as tablet:
        tablet.cookies = served.dealer.cookies
        tablet.get(path, headers=headers)
        assert not tablet.cookies
    assert served.dealer.get("/api/dealer/state").status_code == 401


def test_a_login_page_from_a_time_without_https_gets_no_login(wifi):
    with Caller(f"http://127.0.0.1:{wifi.port}") as tablet:
        answer = tablet.post("/api/login", json={"pin": PIN}, headers={"Referer": "http://faro.local/login"})
        assert (answer.json()["error"]["code"], len(tablet.cookies)) == ("in_the_clear", 0)


def test_port_80_serves_https_too_and_guests_get_plain_addresses(serve, monkeypatch):
    monkeypatch.setenv(SECOND_PORT_VARIABLE, "0")
    with Relay(serve().running.site.best_port) as wifi:
        with Caller(f"http://127.0.0.1:{wifi.port}") as tablet:
            page = tablet.get("/login?next=/door", headers=AS_A_PAGE | {"Host": "faro.local"})
            assert 'href="https://faro.local:80/login?next=/door"' in page.text
        with Caller(f"https://127.0.0.1:{wifi.port}") as tablet:
            tablet.headers["Host"] = "table.lan:80"
            assert 'href="http://table.lan/join"' in tablet.get("/login", headers=AS_A_PAGE).text
            assert ">table.lan/join<" in tablet.log_in().get("/setup/table-card.svg").text


def test_the_pin_is_asked_for_plainly_only_on_the_tables_own_computer_or_by_choice(served, wifi):
    def has_field(caller):
        return 'name="pin"' in caller.get("/login", headers=AS_A_PAGE).text

    with Caller(f"http://127.0.0.1:{wifi.port}") as tablet:
        assert has_field(served.stranger) and not has_field(tablet)
    served.restart("[web]\nhttps = false")
    with Caller(f"http://127.0.0.1:{wifi.port}") as tablet:
        assert has_field(tablet)


def test_a_table_that_cannot_start_asks_for_the_pin_by_https(served, wifi):
    served.running.site.trouble = TROUBLE
    for scheme, has_field in (("http", False), ("https", True)):
        with Caller(f"{scheme}://127.0.0.1:{wifi.port}") as tablet:
            page = tablet.get("/", headers=AS_A_PAGE).text
            assert TROUBLE.title in page and ('name="pin"' in page) is has_field


def test_large_bodies_pass_both_ways_and_hold_no_key(served, by_https):
    served.play("\n".join(f"buyin {'n' * 38}{n} 1000" for n in range(64)))
    backup = by_https.log_in().get("/api/backup").content
    assert len(backup) > 1 << 16 and by_https.post("/api/restore/check", content=backup).status_code == 200
    assert Certificate(served.folder).pem.splitlines()[2].encode() not in backup


def test_the_certificate_suits_every_browser_at_any_date_and_is_this_tables_own(served, tmp_path):
    signed = x509.load_pem_x509_certificate(shown_by(served).encode())
    assert signed.not_valid_before_utc < datetime(2019, 7, 1, tzinfo=UTC)
    assert signed.not_valid_after_utc.year == 9999
    kinds = {type(extension.value) for extension in signed.extensions}
    assert kinds == {x509.SubjectAlternativeName, x509.ExtendedKeyUsage}
    other = x509.load_pem_x509_certificate(Certificate(DataFolder(tmp_path)).pem.encode())
    assert other.serial_number != signed.serial_number and other.public_key() != signed.public_key()


def test_a_certificate_of_format_2_is_kept_and_one_wrong_letter_is_noticed(served):
    shutil.copy(FIXTURE, file := served.folder.path / "certificate.json")
    served.restart()
    assert (shown := shown_by(served)).replace("\n", "\\n") in FIXTURE.read_text()
    file.write_text(FIXTURE.read_text().replace("MIIB", "MIIC"))
    served.restart()
    assert shown_by(served) != shown and "certificate.json.1.damaged" in served.folder.unusable_files()


def test_a_certificate_that_cannot_be_saved_lasts_while_the_process_runs(tmp_path):
    (tmp_path / "a file").touch()
    folder = DataFolder(tmp_path / "a file/data")
    assert Certificate(folder).pem == Certificate(folder).pem


@pytest.fixture
def stall(served):
    """Opens a connection that sends the first bytes of a handshake, and then nothing more."""
    with ExitStack() as stack:

        def stall(data=b"\x16\x03\x01\x02\x00\x01"):
            caller = stack.enter_context(socket.create_connection(("127.0.0.1", served.port), timeout=30))
            caller.sendall(data)
            return caller

        yield stall


def test_a_stalled_or_broken_handshake_is_cut_off(stall, monkeypatch, caplog):
    stall(b"\x16 is no handshake").makefile("rb").read()
    monkeypatch.setattr(connection, "STALL_SECONDS", 0.05)
    assert stall().recv(1) == b""
    assert not caplog.records


def test_stalled_handshakes_make_way_for_the_dealer(served, by_https, stall, monkeypatch):
    monkeypatch.setattr(connection, "MAX_UNSERVED", 5)
    monkeypatch.setattr(connection, "STALL_SECONDS", 600)
    with by_https.log_in().stream("GET", "/api/stream") as stream:
        stalled = [stall() for _ in range(20)]
        assert by_https.do("new")["seq"] == 1
        assert any('"seq":1' in line for line in stream.iter_lines())
    with suppress(ConnectionResetError):  # if the table had not read it yet
        assert stalled[0].recv(1) == b""
