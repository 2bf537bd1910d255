"""The lamps' step, by touch, looking at a strip that is not wired as the settings say."""

import pytest
from playwright.sync_api import expect

from faro_table.casekeeper.colours import DARK
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.devices.factory import Rig
from faro_table.sim.lamps import SimulatedLamps
from faro_table.sim.wled import SimulatedWled
from tests.browser import UPRIGHT, serious_violations, small_targets
from tests.casekeeper.bench import frame, what_is_seen
from tests.tables import wait_until
from tests.web.first_start.new_table import tap
from tests.web.test_views import Described

WIRED = CasekeeperSettings(
    type="apa102", rows=("K Q J 10 9 8", "A 2 3 4 5 6 7"), offset=1, colour_order="grb"
)


@pytest.fixture
def strip():
    return SimulatedLamps(WIRED)


def test_the_order_is_set_by_what_is_seen_across_a_restart(serve, browser, strip):
    served = serve(rig=Rig(header=strip.header))
    page = browser.open(served, "/settings/lamps", UPRIGHT)
    browser.expect_in_console("ERR_")

    def answer(about):
        """As a person does: look once the lamps have changed, and tap once the page has."""
        wait_until(lambda: strip.wire != shown[-1] and set(strip.leds) != {DARK})
        shown.append(strip.wire)
        tap(page.locator(f'[data-answer="{what_is_seen(strip, about)}"]'))

    shown = [b""]
    tap(page.get_by_label("A colour strip"))
    tap(page.get_by_role("button", name="Save"))
    tap(page.get_by_role("button", name="Set them by sight"))
    for _ in range(5):
        answer("place")
    expect(page.locator('[data-answer="10"]')).to_be_disabled()
    assert (serious_violations(page), small_targets(page)) == ([], [])

    tap(page.get_by_role("button", name="Cancel"))
    page.get_by_role("button", name="Go back").tap()
    served.restart()
    page.reload()
    for about in ["place"] * 9 + ["colour"] * 2:
        answer(about)
    expect(page.locator("#order-set")).to_be_visible()

    served.play("new; deal 3H QS 9D")
    assert strip.wait_for(lambda: strip.letters == frame({"3": "S", "Q": "L", "9": "W"}).lamps)


def test_lamps_that_have_failed_give_their_fault_and_no_advice_to_resolder(serve, browser, strip):
    strip.broken = True
    served = serve('[casekeeper]\ntype = "apa102"', rig=Rig(header=strip.header))
    api = Described(served)
    wait_until(lambda: "lamps" in served.table.snapshot.desk["devices"])
    assert "SPI transfer error" in served.dealer.post("/api/setup/walk", json={}).text
    assert "SPI transfer error" in api.post("lamps/order", answers=[])["error"]["message"]

    api.post("first-start", step="lamps")
    page = browser.open(served, "/first-start")
    expect(page.locator(".health")).to_contain_text("SPI transfer error")
    expect(page.locator("#walk")).to_be_hidden()
    strip.broken = False
    expect(page.locator("#walk")).to_be_visible()


def test_a_question_that_is_left_changes_nothing_and_gives_the_lamps_back(serve, strip):
    served = serve('[casekeeper]\ntype = "apa102"', rig=Rig(header=strip.header))
    api, before = Described(served), served.running.site.config
    assert "K" not in api.post("lamps/order", answers=["-", "K"])["question"]["choices"]
    assert strip.wait_for(lambda: "S" in strip.letters)
    assert api.post("lamps/order/stop") == {"answers": [], "question": None, "lit": False}
    assert strip.wait_for(lambda: "S" not in strip.letters)

    api.post("lamps/order", answers=["-"])
    served.play("new")
    assert api.get("lamps/order")["question"] is None
    assert "in progress" in api.post("lamps/order", answers=["-", "K"])["error"]["message"]
    assert served.running.site.config == before


def test_a_wled_strip_is_chosen_and_given_its_address(serve, browser):
    served = serve()
    page = browser.open(served, "/settings/lamps", UPRIGHT)
    browser.expect_in_console("status of 400")
    tap(page.get_by_label("A WLED strip"))
    tap(page.get_by_role("button", name="Save"))
    expect(page.locator(".health")).to_contain_text("no address")
    page.get_by_label("Strip’s address").fill("my strip")
    tap(page.get_by_role("button", name="Save"))
    expect(page.locator(".field .problem:visible", has_text="address")).to_contain_text("Strip’s address")
    with SimulatedWled() as strip:
        page.get_by_label("Strip’s address").fill(strip.settings.address)
        tap(page.get_by_role("button", name="Save"))
        tap(page.get_by_role("button", name="Walk the lamps"))
        assert strip.wait_for(lambda: set(strip.leds) != {DARK})
        page.reload()
        expect(page.get_by_label("Strip’s address")).to_have_value(strip.settings.address)
        assert (serious_violations(page), small_targets(page)) == ([], [])
