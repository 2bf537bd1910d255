"""What tracked bets cost the dealer. The model crowd is in tools/taps/."""

from random import Random
from statistics import median

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE
from tests.web.dealer.screen import REFUSED, Screen, button, seat, spot
from tools.taps.__main__ import MAX_TAPS_IN_A_DEAL, MAX_TAPS_IN_A_TURN, two_deals
from tools.taps.crowd import REGULARS, Crowd
from tools.taps.dealer import Dealer


def test_six_players_with_two_bets_each_cost_at_most_12_taps_a_turn_and_100_a_deal(served, browser):
    """The second deal of an evening a little busier than the median, with a shoe.

    A bet is made again three times in four, and otherwise goes elsewhere, as every dead one must. Of new
    bets 15% are coppered, 10% are groups and 10% change the stake. All six call the turn. After each turn's
    taps, the model checks the record against what the players put down.
    """
    crowd, shuffle = Crowd(1, *REGULARS), Random(1)
    dealer = Dealer(served.table, lambda step: served.table.submit(step.order))
    dealer.deal(crowd, shuffle)
    screen = Screen(browser, served)
    screen.tap("#use-grid")

    def by_touch(step):
        screen.catch_up()
        screen.do(*step.taps)

    dealer.perform = by_touch
    turns = dealer.deal(crowd, shuffle)
    assert sum(turns) + 1 == screen.taps <= MAX_TAPS_IN_A_DEAL
    assert max(turns) <= MAX_TAPS_IN_A_TURN


@pytest.mark.slow
def test_the_median_evening_keeps_to_the_same_figures():
    deals = [two_deals(seed, REGULARS)[1] for seed in range(9)]
    assert median(map(max, deals)) <= MAX_TAPS_IN_A_TURN
    assert max(map(sum, deals)) <= MAX_TAPS_IN_A_DEAL


def test_each_player_has_their_own_stake_and_bets_again_from_the_list(served, browser):
    browser.expect_in_console(REFUSED)
    served.play("buyin Ann 100; buyin Bo 30; new; deal 3H; bet Ann 10 Q; bet Bo 25 Q; deal QS 9D")
    screen = Screen(browser, served)
    screen.do('[data-again="Ann"]')
    expect(screen['[data-again="Ann"]']).to_be_disabled()
    screen.tap("#all-again")
    expect(screen["#toast"]).to_contain_text("Not placed: Bo’s 25 on Q. Bo has 5 in the rack")

    screen.tap(seat("Ann"))
    expect(screen["#prompt"]).to_have_text("Ann: tap a spot to bet 10")
    for _ in range(3):
        screen.do(spot("K"))
    screen.do('#sizes [data-key="2"]', seat("Bo"), spot("K"))
    screen.do(seat("Ann"), spot("4"))
    assert (screen.bets("Ann"), screen.bets("Bo")) == (["10 on 4", "10 on Q", "30 on K"], ["2 on K"])
    expect(screen["#settle li"].last).to_be_in_viewport(ratio=0.99)

    screen.tap("#use-grid")
    screen.page.reload()
    screen.do('#grid [data-player="Bo"] [data-cell="high"]')
    assert screen.bets("Bo") == ["2 on K", "2 on high"]
    screen.check_usable()


def test_a_table_for_novices_shows_only_its_own_bets(served, browser):
    page = browser.open(served, "/house")
    page.get_by_label("Players may make").select_option("simple")
    page.get_by_role("button", name="Use these rules").tap()
    expect(page.locator("#outcome")).to_contain_text("Saved")

    page.close()
    served.play("buyin Ann 100; new; deal 3H")
    page = browser.open(served, "/rules")
    expect(page.locator(".spot:visible")).to_have_count(14)
    expect(page.locator(".stake:visible")).to_have_count(2)
    expect(page.locator("main")).not_to_contain_text("heeled")
    page.goto("/board")
    expect(page.locator(".spot:visible")).to_have_count(14)
    page.goto("/")
    expect(page.locator("button.spot:visible")).to_have_count(14)

    phone = browser.open(served, "/join", PHONE, dealer=False)
    phone.locator("#my-name").fill("Bo")
    phone.locator("#ask").tap()
    page.goto("/")
    page.locator(button("Admit")).tap()
    expect(phone.locator(".spot:visible")).to_have_count(14)
    phone.locator(spot("9")).tap()
    expect(phone.locator("#place")).to_have_text("Bet 5 chips")
    expect(phone.get_by_text("Bet on several cards")).to_be_hidden()
