"""A table that is slow to answer, or cannot be reached. The page says what did happen."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.web.dealer.screen import REFUSED, Screen, button, key, seat
from tests.web.room.phones import Phone

WAITING = "Waiting for the table to confirm: "


@pytest.fixture
def screen(served, browser):
    for expected in (REFUSED, "net::ERR_"):
        browser.expect_in_console(expected)
    served.play("buyin Bo 100; new; deal 3H")
    screen = Screen(browser, served)
    screen.page.clock.install()
    return screen


@contextmanager
def stalled(served):
    """As when the SD card hangs in a write."""
    with served.table._lock:
        yield


def tap_at_once(screen, *ranks):
    """With no real time between them, however busy the computer is."""
    click = "keys => keys.forEach((key) => document.querySelector(key).click())"
    screen.page.evaluate(click, [key(rank) for rank in ranks])


def after(page, seconds, words):
    page.clock.fast_forward(seconds * 1000)
    expect(page.locator("#banner p")).to_contain_text(words)


def test_the_dealer_is_told_to_wait_and_then_which_taps_counted(screen, served):
    with stalled(served):
        tap_at_once(screen, "Q", "9")
        after(screen.page, 3, f"{WAITING}the queen, the nine. Do not enter it again.")
        tap_at_once(screen, "Q", "4")
        after(screen.page, 3, "Not sent: the queen a second time, the four.")
    after(screen.page, 0, "Done: the queen, the nine. Not done: the queen a second time, the four.")
    screen.check_usable()
    assert screen.state["cards"] == ["3H", "Q", "9"]
    screen.do(key("4"))
    expect(screen["#banner"]).to_have_count(0)


def test_a_tap_that_cannot_get_through_is_withdrawn_with_those_behind_it(screen, served):
    screen.page.context.set_offline(True)
    tap_at_once(screen, "Q", "9")
    after(screen.page, 60, WAITING)
    screen.page.context.set_offline(False)
    after(screen.page, 0, "Not done: the queen, the nine.")
    assert screen.state["cards"] == ["3H"]
    screen.do(key("Q"))
    assert screen.state["cards"] == ["3H", "Q"]


def test_an_answer_that_is_lost_is_found_out_after_a_restart(screen, served):
    def lose_the_answer(route):
        served.dealer.post("/api/commands", json=route.request.post_data_json)
        route.abort()

    screen.page.route("**/commands?desk", lose_the_answer)
    screen.tap(key("Q"))
    expect(screen["#next-card"]).to_have_text("Next card wins")
    screen.page.route("**/commands?desk", lambda route: route.abort())  # The newer route comes first.
    served.stop()
    after(screen.page, 60, WAITING)
    served.start()
    screen.page.unroute_all()
    after(screen.page, 0, "Done: the queen.")
    assert screen.state["cards"] == ["3H", "Q"]


def test_an_open_sheet_shows_the_wait_and_a_second_try_buys_nothing_more(screen, served):
    screen.tap(seat("Bo"), "#open-player")
    screen["#top-up [name=chips]"].fill("7")
    with stalled(served):
        screen.tap("#top-up button")
        after(screen.page, 3, f"{WAITING}the buy-in for Bo.")
        expect(screen["#player #banner"]).to_be_in_viewport()
        screen.tap("#top-up button")
    expect(screen["body > #banner"]).to_contain_text("Done: the buy-in for Bo.")
    screen.tap(f"#banner {button('OK')}")
    assert screen.state["players"][0]["rack"] == 107


def test_a_phone_learns_what_became_of_its_bet_even_after_a_reload(served, browser):
    """On the real clock: a jump would drop the stream too, and that closes the slip."""
    browser.expect_in_console(REFUSED)
    served.play("new; deal 3H")
    ann = Phone(browser, served, "Ann").admitted()
    with stalled(served):
        ann.bet(10, "9")
        ann.shows("#banner", f"{WAITING}the bet on 9.")
    ann.shows("#banner", "Done: the bet on 9.")

    with stalled(served):
        ann.bet(5, "K")
        served.play("deal QS")
        ann.shows("#banner", WAITING)
    ann.shows("#banner", "Not done: the bet on K. A card has shown")

    served.play("deal 2D")
    ann.shows("#sign", "Bets open")
    ann.page.route("**/commands", lambda route: route.abort())
    browser.expect_in_console("net::ERR_")
    ann.bet(5, "K")
    ann.page.reload()
    ann.shows("#banner", f"{WAITING}the bet on K.")
    ann.page.unroute_all()
    ann.shows("#banner", "Not done: the bet on K.")
    ann.has_bets("10 chips on 9")
