from dataclasses import replace

import pypdfium2
import pytest
from playwright.sync_api import expect

from faro_table.game.commands import ChooseRules
from faro_table.game.rules import OPTIONS, Rules
from tests.browser import serious_violations, small_targets
from tests.served import PIN

OTHERWISE = {
    "split": "all",
    "odd_chip": "bank",
    "stakes_stay": False,
    "high_card_pair": "push",
    "call_pays": 6,
    "cathop_pays": 1,
    "dead_bet": "claim",
    "soda": "hidden",
    "min_bet": 2,
    "max_bet": 50,
    "case_max_bet": 25,
    "bets": "simple",
}


def test_every_house_option_is_on_the_form_and_changes_the_words_of_the_rules_card(served):
    def wording():
        return served.stranger.get("/rules").text.partition('class="columns"')[2].partition("<footer>")[0]

    classic, form = wording(), served.dealer.get("/house").text
    for option in OPTIONS:
        assert f'name="{option}"' in form
        served.table.submit(ChooseRules(replace(Rules(), **{option: OTHERWISE[option]})))
        assert wording() != classic, option


@pytest.mark.parametrize("path", ["/", "/house"])
def test_the_dealers_pages_are_closed_to_others(served, path):
    assert served.stranger.get(path).status_code == 401


def test_the_dealer_logs_in_chooses_rules_and_prints_them_on_one_page(served, browser):
    browser.expect_in_console("status of 400")
    page = browser.open(served, "/house", dealer=False)
    assert small_targets(page) == serious_violations(page) == []
    page.get_by_label("Dealer’s PIN").fill(PIN)
    page.get_by_role("button", name="Log in").tap()

    page.get_by_label("Parlour").tap()
    expect(page.get_by_label("The call pays, to 1")).to_have_value("5")
    page.get_by_label("Least bet").fill("5")
    page.get_by_label("Limit on one spot").fill("2")
    page.get_by_role("button", name="Use these rules").tap()
    expect(page.locator("#outcome")).to_contain_text("“Limit on one spot” 2 is below “Least bet” 5")
    page.get_by_label("Limit on one spot").fill("50")
    page.get_by_role("button", name="Use these rules").tap()
    expect(page.locator("#outcome")).to_contain_text("Saved")
    assert served.table.state.rules == Rules.of("parlour", {"min_bet": 5, "max_bet": 50})
    assert small_targets(page) == serious_violations(page) == []

    page.get_by_role("link", name="Rules card").tap()
    expect(page.locator("main")).to_contain_text("It pays 5 to 1")
    expect(page.locator("main")).to_contain_text("The least bet is 5. The most on one spot is 50.")
    assert small_targets(page) == serious_violations(page) == []
    for paper in ("A4", "Letter"):
        assert len(pypdfium2.PdfDocument(page.pdf(format=paper))) == 1


def test_house_rules_show_what_is_in_force_and_a_preset_keeps_the_limits(serve, browser):
    served = serve('[rules]\nmax_bet = 25\nsoda = "hidden"')
    page = browser.open(served, "/house")
    page.get_by_label("Stuss").tap()
    expect(page.locator("#outcome")).to_contain_text(
        "has changed “The call pays, to 1”, “On a split the bank takes”"
    )
    expect(page.get_by_label("Limit on one spot")).to_have_value("25")
    expect(page.get_by_label("The soda is")).to_have_value("hidden")
    page.get_by_role("link", name="Rules card").tap()
    page.get_by_role("button", name="Leave without them").tap()
    page.wait_for_url("**/rules")
    page.go_back()
    expect(page.get_by_label("Classic")).to_be_checked()
    expect(page.get_by_label("The call pays, to 1")).to_have_value("4")
    served.dealer.do("rules", preset="parlour")
    expect(page.get_by_label("Parlour")).to_be_checked()
    served.play("new")
    expect(page.get_by_label("Parlour")).to_be_disabled()
