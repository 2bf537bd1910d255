"""A visitor tries the Decks page in the demo."""

import re
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.browser import serious_violations, small_targets
from tests.processes import started
from tests.web.test_views import Described


def test_a_visitor_ends_the_deal_and_enrols_a_deck_by_touch(browser):
    with started("demo", "--seed", 1, "--betting", "entered") as demo:
        page = browser.open(demo, "/", dealer=False)
        expect(page.locator(".seat")).not_to_have_count(0)
        page.goto("/decks")
        page.get_by_role("button", name="Void this deal").tap()
        page.get_by_label("Name").fill("red")
        page.get_by_role("button", name="Enrol").tap()
        page.get_by_role("button", name="Next card").tap()
        expect(page.locator("#prompt")).to_have_text("Present the deuce of spades.")
        assert serious_violations(page) == small_targets(page) == []
        page.get_by_role("button", name="All the rest").tap()
        page.get_by_role("button", name="Done").tap()
        expect(page.locator("#decks")).to_contain_text("red")
        page.close()

        demo.caller.log_in(re.search(r"PIN is (\d+)", demo.printed)[1])
        api = Described(SimpleNamespace(stranger=demo.caller, dealer=demo.caller))
        assert api.post("demo/wait") == api.post("demo/draw") == {}
        assert api.post("demo/pause", paused=True) == {"paused": True}
        assert api.post("demo/pass", cards="next")["error"]["code"] == "refused"


def test_a_real_table_has_no_such_controls(served):
    assert "demo-cards" not in served.dealer.get("/decks").text
    assert served.dealer.post("/api/demo/pass", json={"cards": "next"}).status_code == 404
