"""Who is offered first start, who may use it, and what it remembers."""

import shutil

import pytest

from tests.released.outside import FIXTURES
from tests.served import PIN, Served
from tests.web.first_start.new_table import NewTable
from tests.web.test_views import Described

OFFER = 'href="/first-start"'


class Unconfigured(Served):
    """Its PIN is the one in the data folder, as on a table that has no config."""

    def _settings(self, given):
        self.folder.path.mkdir(exist_ok=True)
        (self.folder.path / "pin").write_text(PIN)
        return given.listening_on("127.0.0.1", self._port_asked_for)


@pytest.fixture
def new(tmp_path):
    with Unconfigured(tmp_path) as served:
        yield served


def offered(served):
    screen = served.dealer.get("/")
    assert screen.status_code == 200 and 'id="new-deal"' in screen.text
    assert served.dealer.get("/api/first-start").json()["offered"] == (OFFER in screen.text)
    return OFFER in screen.text


def test_only_the_printed_pin_claims_a_new_table_and_no_page_gives_it_away(tmp_path):
    with NewTable(tmp_path / "data") as table:
        caller = table.start().dealer
        assert caller.post("/api/settings", json={"web": {"pin": "1111"}}).status_code == 401
        assert caller.post("/api/first-start/finish", json={}).status_code == 401
        assert "faro-table-pin.txt" in caller.get("/login").text
        for path in ("/login", "/board", "/join", "/rules", "/api/state", "/api/join"):
            assert table.printed_pin not in caller.get(path).text

        caller.log_in(table.printed_pin)
        assert table.printed_pin not in caller.get("/setup/table-card.svg").text
        assert offered(table)
        assert caller.do("new")["phase"] == "soda"


def test_the_login_page_stops_pointing_to_the_first_pin_once_another_is_chosen(new):
    new.dealer.post("/api/settings", json={"web": {"pin": "1881"}}).raise_for_status()
    assert "first PIN" not in new.stranger.get("/login").text


def test_a_table_that_has_been_used_is_not_offered_it(new):
    new.restart()
    assert offered(new)
    new.play("buyin Ann 10")
    assert not offered(new)


def test_a_configured_table_is_not_offered_it(new):
    new.restart("[casekeeper]\nbrightness = 0.3")
    assert not offered(new)


def test_a_data_folder_of_the_first_release_is_not_offered_it_but_can_run_it(tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(FIXTURES / "journal-format-1.sqlite3", tmp_path / "data/journal.sqlite3")
    with Unconfigured(tmp_path) as served:
        assert not offered(served)
        assert served.dealer.get("/first-start").status_code == 200
        before = served.dealer.state()
        assert "Fair" in str(Described(served).post("first-start/event", name="Fair")["steps"])
        after = served.dealer.state()
        assert (after["players"], after["bank"], after["deal"]) == (
            before["players"],
            before["bank"],
            before["deal"],
        )


def test_it_resumes_after_a_restart_until_it_is_finished_and_can_be_run_again(new):
    api = Described(new)
    api.post("first-start", step="lamps")
    new.play("buyin Ann 10")
    new.restart()
    assert offered(new) and api.get("first-start")["step"] == "lamps"
    api.post("first-start/finish")
    new.restart()
    assert not offered(new) and api.get("first-start")["step"] == "pin"
    assert api.post("first-start", step="deck")["offered"]


def test_the_first_event_is_named_once_however_often_it_is_sent(new):
    api = Described(new)
    assert "empty" in api.post("first-start/event", name=" ")["error"]["message"]
    for _ in range(2):
        api.post("first-start/event", name='<b>"Fair" & Co')
    api.post("first-start", step="ready")
    assert "&lt;b&gt;&#34;Fair&#34; &amp; Co" in new.dealer.get("/first-start").text
    assert new.dealer.state()["seq"] == 1
    assert new.dealer.get("/api/export?event=2").status_code == 409


def test_an_event_that_has_only_a_colour_is_named_and_keeps_it(new):
    new.dealer.do("accent", value="#aa0000")
    Described(new).post("first-start/event", name="Fair")
    branding = new.dealer.state()["face"]
    assert (branding["name"], branding["accent"]["colour"]) == ("Fair", "#aa0000")


def test_the_steps_are_those_that_the_bets_and_the_shoe_need(new):
    api = Described(new)
    assert api.post("first-start/next", step="lamps")["step"] == "ready"
    new.dealer.post("/api/settings", json={"table": {"betting": "phones"}}).raise_for_status()
    assert api.post("first-start/next", step="lamps")["step"] == "wifi"
    shoe = {"type": "serial", "port": str(new.folder.path.with_name("no-such-port"))}
    new.dealer.post("/api/settings", json={"shoe": shoe}).raise_for_status()
    assert api.post("first-start/next", step="lamps")["step"] == "deck"


def test_a_volunteer_with_the_dealers_pin_cannot_run_it(serve):
    served = serve('[web]\norganiser_pin = "1914"')
    routes = ("first-start", "first-start/finish", "first-start/event", "reader/search", "lamps/order")
    assert {served.dealer.post(f"/api/{route}", json={}).status_code for route in routes} == {403}


def test_its_file_of_each_format_opens_and_a_damaged_one_loses_only_the_place(new):
    api, file = Described(new), new.folder.path / "first-start.json"
    shutil.copy(FIXTURES / "first-start-format-1.json", file)
    assert (api.get("first-start")["step"], api.get("lamps/order")["answers"]) == ("lamps", ["A", "-", "2<"])
    shutil.copy(FIXTURES / "first-start-format-2.json", file)
    assert api.get("first-start")["step"] == "game"
    file.write_bytes(bytes(64))
    assert offered(new) and api.get("first-start")["step"] == "pin"
