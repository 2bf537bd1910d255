"""Holds and questions on the dealer's screen."""

import time

import pytest
from playwright.sync_api import expect

from faro_table.game.cards import DECK, Card
from faro_table.shoe.source import Gap, Read
from tests.browser import LANDSCAPE, UPRIGHT
from tests.tables import wait_until
from tests.web.dealer.screen import Screen, button, key


@pytest.mark.parametrize("size", [LANDSCAPE, UPRIGHT])
def test_two_accounts_are_shown_and_one_tap_takes_the_shoes_and_mends_the_chips(served, browser, size):
    served.play("buyin Ann 100; new; bet Ann 10 Q")
    drawn = time.monotonic()
    time.sleep(0.2)
    served.play("deal 3 K 9")
    for card in ("3H", "QS", "9D", "5C"):
        served.table.see(Read(Card.parse(card), age=time.monotonic() - drawn - 0.01))
    screen = Screen(browser, served, size)
    expect(screen['[data-account="shoe"] .card']).to_have_count(3)
    expect(screen['[data-account="entered"] .card >> nth=0']).to_have_accessible_name("king")
    screen.check_usable()
    assert screen.scrolling() == []
    screen.do('#guesses button:has([aria-label="queen of spades"])')
    expect(screen["#settle"]).to_contain_text("take 10")
    assert screen.state["cards"] == ["3", "QS", "9", "5C"]


@pytest.mark.parametrize("size", [LANDSCAPE, UPRIGHT])
def test_the_burnt_soda_takes_the_place_of_the_turn_and_of_the_keys(served, browser, size):
    served.play("rules classic soda=hidden; buyin Ann 100; new; burn; bet Ann 5 high")
    served.play("deal " + " ".join(map(str, DECK[1:49])))
    screen = Screen(browser, served, size)
    expect(screen["#hold-title"]).to_have_text("Turn up the soda")
    expect(screen[key("J")]).to_be_disabled()
    screen.check_usable()
    assert screen.scrolling() == []
    screen.do('#guesses button:has([aria-label="ace"])')
    expect(screen[key("J")]).to_be_enabled()


def test_a_question_outlasts_a_reload_and_one_answer_clears_both_screens(served, browser):
    served.play("buyin Ann 100; new; bet Ann 5 9; deal 3H")
    served.table.see(Gap("The shoe could not read a card. If it is not on the screen, pass it again slowly."))
    served.play("deal QS 9D")
    screen, other = Screen(browser, served), Screen(browser, served, UPRIGHT)
    screen.page.reload()
    expect(screen[".message"]).to_contain_text("Were the last cards drawn 3♥, Q♠, 9♦")
    screen.check_usable()
    screen.tap(button("Yes"))
    wait_until(lambda: other[".message"].count() == 0)


@pytest.mark.parametrize(("answer", "rack"), [("#confirm", 110), ("#dismiss", 100)])
def test_a_bet_that_may_have_followed_its_card_is_settled_in_one_tap(served, browser, answer, rack):
    served.play("buyin Ann 100; new; deal 3H")
    drawn = time.monotonic()
    time.sleep(0.2)
    served.play("bet Ann 10 9")
    for card in ("QS", "9D"):
        served.table.see(Read(Card.parse(card), age=time.monotonic() - drawn))
    screen = Screen(browser, served)
    expect(screen["#hold"]).to_contain_text("Ann")
    screen.check_usable()
    screen.do(answer)
    expect(screen["#hold"]).to_be_hidden()
    (ann,) = screen.state["players"]
    assert ann["rack"] + ann["staked"] == rack


@pytest.mark.parametrize(("answer", "phase"), [("#confirm", "winner"), ("#dismiss", "loser")])
def test_a_read_that_may_be_the_burnt_soda_is_settled_in_one_tap(served, browser, answer, phase):
    served.play("rules classic soda=hidden; new; burn")
    served.table.see(Read(Card.parse("QS")))
    screen = Screen(browser, served)
    screen.do(answer)
    expect(screen["#hold"]).to_be_hidden()
    assert screen.state["phase"] == phase
