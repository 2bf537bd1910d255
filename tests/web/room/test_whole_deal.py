"""The dealer, the board and three phones, each in a browser of its own, from the soda to the hock."""

import re

from playwright.sync_api import expect

from faro_table import Game
from faro_table.game.cards import RANKS
from tests.web.dealer.screen import Screen, button, key
from tests.web.room.phones import Phone

FIRST, LAST = ["3", "Q", "9", "5", "5"], ["K", "2", "7"]
MIDDLE = [str(rank) for copy in range(4) for rank in RANKS if copy >= (FIRST + LAST).count(str(rank))]


def test_a_whole_deal_with_a_bet_that_races_the_losing_card(served, browser):
    browser.expect_in_console("409")
    dealer, board = Screen(browser, served), browser.open(served, "/board", (960, 540), dealer=False)
    ann, bo, cy = phones = [Phone(browser, served, name) for name in ("Ann", "Bo", "Cy")]
    for phone in phones:
        dealer.tap(f'li:has-text("{phone.name} asks") {button("Admit")}')
        phone.shows("#rack", "100")

    def deal(*ranks):
        for rank in ranks:
            dealer.catch_up()
            dealer.do(key(rank))

    dealer.tap("#new-deal")
    expect(board.locator("#sign")).to_have_text("Bets open")
    deal("3")
    ann.shows("#call", "The soda is the three")
    ann.bet(10, "9")
    ann.has_bets("10 chips on 9")
    bo.bet(5, "Q", copper=True)
    expect(board.locator("#layout .stake")).to_have_count(2)

    def overtaken_by_the_loser(bet_on_the_air):
        served.play("deal Q")
        bet_on_the_air.continue_()

    cy.page.route("**/api/commands", overtaken_by_the_loser, times=1)
    cy.bet(25, "9")
    told = re.compile("Too late|Not done: the bet on 9. A card has shown")  # the second, after a slow answer
    expect(cy.page.get_by_role("alert").filter(has_text=told)).to_be_visible()
    expect(dealer["#call"]).to_contain_text("The queen loses")
    for page in (board, *(phone.page for phone in phones)):
        expect(page.locator("#sign")).to_have_text("Bets closed")
    expect(ann.page.get_by_role("button", name="Take down")).to_be_disabled()

    deal("9")
    ann.shows("#latest", "The nine won. You backed it to win.")
    bo.shows("#latest", "The queen lost. You backed it to lose.")
    expect(board.locator("#results li")).to_have_text(["Ann+10", "Bo+5"])
    ann.shows("#stays", "Your stake stays down")
    ann.shows("#me", "and 10 on the layout")
    for phone in (ann, bo):
        phone.tap("Take down")
        phone.has_bets()

    cy.bet(10, "5")
    cy.has_bets("10 chips on 5")
    deal("5", "5")
    cy.shows("#latest", "Two fives made a split. The bank takes half.")
    cy.tap("Take down")
    cy.has_bets()

    served.play(f"deal {' '.join(MIDDLE[:-2])}")
    expect(dealer["#keys .lamp:is([data-fate=L], [data-fate=W])"]).to_have_count(46)
    deal(*MIDDLE[-2:])
    for phone, call in ((ann, "K then 2"), (bo, "2 then K")):
        phone.tap(call)
        phone.page.tap("#place")
    expect(board.locator(".call-box .stake")).to_have_count(2)
    deal("K", "2")

    for phone, rack in ((ann, "150"), (bo, "100"), (cy, "95")):
        expect(phone.page.locator("#rack")).to_have_text(rack)
    expect(board.locator("#leaders li")).to_have_text(["Ann+50", "Bo0", "Cy−5"])
    expect(board.locator("#audit")).to_contain_text("All 52 cards accounted for")
    replayed = Game()
    replayed.play(served.dealer.get("/api/export?format=script").text)
    assert replayed.state == served.table.state
