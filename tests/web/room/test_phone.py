import pytest
from playwright.sync_api import expect

from tests.browser import serious_violations, small_targets
from tests.web.room.phones import Phone


@pytest.fixture
def ann(served, browser):
    served.play("new; deal 3H")
    return Phone(browser, served, "Ann").admitted()


def test_a_bet_is_placed_coppered_moved_barred_and_taken_down(ann, served):
    ann.bet(10, "9")
    ann.has_bets("10 chips on 9")
    ann.shows("#rack", "90")
    ann.tap("Copper")
    ann.shows("#bets", "Wins if the losing card is 9.")
    ann.tap("Move")
    ann.choose("K")
    ann.tap("Move 10 chips")
    ann.has_bets("10 chips on K coppered")
    ann.tap("Bar")
    ann.shows("#bets", "Barred")
    assert served.stranger.state()["players"][0]["bets"] == [
        {"spot": "K", "copper": True, "chips": 10, "barred": True, "dead": False}
    ]
    ann.tap("Unbar")
    ann.shows("#bets", "Wins if")
    ann.tap("Take down")
    ann.shows("#rack", "100")


def test_a_heeled_group_shows_its_chances_and_then_why_it_won(ann, served):
    ann.choose("other")
    for rank in ("10", "J", "5", "5"):
        ann.page.tap(f'#slip .keys [data-rank="{rank}"]')
    ann.page.get_by_text("What are my chances?").tap()
    ann.shows(".chances [data-outcome=split]", "6/425")
    ann.tap("Bet 5 chips")
    ann.has_bets("5 chips on 10-J heeled to 5")
    served.play("deal 5S 2D")
    ann.shows("#latest", "The five lost. You backed it to lose.")
    served.play("deal 4S 4D")
    ann.page.reload()
    ann.shows("#earlier", "Turn 1. The five lost.")


def test_the_slip_keeps_within_the_rack_and_the_limits(served, browser):
    served.play("rules max_bet=12; new; deal 3H 3S 3D 3C 9D")
    ann = Phone(browser, served, "Ann").admitted(16)
    ann.bet(10, "9")
    ann.has_bets("10 chips on 9")
    expect(ann.page.locator("#sizes button")).to_have_text(["1", "2", "5", "10"])
    ann.bet(10, "9")
    ann.has_bets("12 chips on 9")
    ann.bet(10, "K")
    ann.has_bets("12 chips on 9", "4 chips on K")
    for spot, why in (
        ("Q", "Ask the dealer for more chips"),
        ("3", "Dead: no card is left"),
        ("9", "at the house’s limit"),
    ):
        ann.choose(spot)
        expect(ann.page.get_by_role("button", name=why)).to_be_disabled()
        ann.tap("Cancel")


def test_an_open_slip_follows_the_cards_and_an_undo(served, browser):
    served.play("rules case_max_bet=3; new; deal 5S 5H 5D 6S 6H")
    ann = Phone(browser, served, "Ann").admitted()
    ann.choose("5")
    ann.page.get_by_text("Bet on several cards").tap()
    ann.page.tap('#slip .keys [data-rank="6"]')
    for script, words in (
        ("deal 6D", "Bets are closed for this turn"),
        ("deal KS", "Bet 3 chips"),
        ("undo; undo", "Bet 5 chips"),
    ):
        served.play(script)
        ann.shows("#place", words)
    ann.page.tap("#place")
    ann.has_bets("5 chips on 5-6")


def test_a_bet_can_be_made_though_the_slips_terms_never_come(ann):
    ann.page.route("**/api/seat/slip?*", lambda route: None)
    ann.bet(10, "9")
    ann.has_bets("10 chips on 9")


def test_a_double_tap_takes_down_one_bet(ann, served):
    served.play("bet Ann 1 9; bet Ann 2 K")
    ann.has_bets("1 chip on 9", "2 chips on K")
    button = ann.page.get_by_role("button", name="Take down").first
    button.evaluate("""(button) => button.addEventListener("click", () => {
        const { x, y } = button.getBoundingClientRect();
        window.underTheFinger = document.elementFromPoint(x + 20, y + 20).tagName;
    })""")
    button.tap()
    ann.has_bets("2 chips on K")
    assert ann.page.evaluate("underTheFinger") != "BUTTON"


def test_another_players_dead_bet_can_be_called(served, browser):
    served.play("rules parlour; buyin Bo 9; new; deal 3H 3S 3D 3C 9D; bet Bo 4 3")
    ann = Phone(browser, served, "Ann").admitted()
    ann.shows("#claims", "Bo’s 4 on 3")
    ann.tap("Call it")
    ann.shows("#rack", "104")
    ann.shows("#latest", "You called another player’s dead bet.")


def test_a_seat_outlives_a_restart_but_not_the_dealers_word(ann, served, browser):
    browser.expect_in_console("net::ERR_")
    served.stop()
    ann.shows("#sign", "Reconnecting")
    served.start()
    ann.shows("#sign", "Bets open")
    ann.bet(5, "9")
    ann.has_bets("5 chips on 9")

    served.dealer.do("phones", allowed=False)
    ann.shows("#phones-off", "Give your bets to the dealer")
    expect(ann.page.get_by_role("button", name="Take down")).to_be_disabled()
    served.dealer.do("phones", allowed=True)
    served.dealer.do("revoke", player="Ann")
    ann.shows("#joining-note", "no longer has a seat")


def test_a_phone_is_told_when_it_is_declined_and_when_it_is_cashed_out(served, browser):
    eve = Phone(browser, served, "<b>Eve</b>")
    served.dealer.do("decline", request=eve.page.inner_text("#request"))
    eve.shows("#joining-note", "has not seated you")
    eve.tap("Ask the dealer for a seat")
    expect(eve.page.locator("#waiting")).to_be_visible()
    eve.admitted(40).shows("#name", "<b>Eve</b>")
    served.dealer.do("cashout", player=eve.name)
    eve.shows("#joining-note", "cashed out with 40 chips")


def test_every_screen_fits_a_small_phone_and_can_be_read(served, browser):
    def check():
        assert (serious_violations(ann.page), small_targets(ann.page)) == ([], [])
        assert ann.page.evaluate("document.documentElement.scrollWidth") == 360

    ann = Phone(browser, served, "W" * 40, size=(360, 640))
    check()
    ann.admitted()
    served.play(f"new; bet {ann.name} 5 9; bet {ann.name} 5 A-2-3-4-5-6/J-Q-K; deal 3H 7S 9D")
    ann.shows("#latest", "Won")
    check()
    ann.choose("other")
    check()
