import cv2
import numpy as np
import pytest
import zxingcpp
from playwright.sync_api import expect

from faro_table.journal.verify import verify
from tests.tables import FOSTER

ADDRESS = "http://10.42.0.1:8000/join"


@pytest.fixture
def served(serve):
    return serve('table.betting = "phones"')


@pytest.fixture
def board(served, browser):
    return lambda size=(960, 540): browser.open(served, "/board", size, dealer=False)


@pytest.fixture
def on_wifi(monkeypatch):
    monkeypatch.setattr("faro_table.web.pages.room.join_address", lambda *_: ADDRESS)


def test_the_code_can_be_scanned_off_the_screen_until_phones_are_turned_off(on_wifi, served, board):
    page = board()
    page.wait_for_function("() => document.getElementById('code').naturalWidth")
    screen = cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert [code.text for code in zxingcpp.read_barcodes(screen)] == [ADDRESS]
    served.dealer.do("phones", allowed=False)
    expect(page.locator("#join")).to_be_hidden()


def test_it_teaches_the_game_and_says_why_phones_cannot_join(served, board):
    served.play("rules stuss")
    page = board()
    expect(page.locator("#lesson")).to_contain_text("The bank takes all")
    expect(page.locator("#join")).to_contain_text("listens on this computer only")
    served.play("new")
    expect(page.locator("#lesson")).to_be_hidden()


def test_leaders_are_ranked_by_what_they_have_won(served, board):
    served.play("buyin <i>Rich 900; buyin Ann 10; new; bet Ann 5 9; bet <i>Rich 2 Q; deal 3H QS 9D")
    page = board()
    for listed in ("#leaders li", "#results li"):
        expect(page.locator(listed)).to_have_text(["Ann+5", "<i>Rich−2"])


def test_a_finished_deal_is_accounted_for_with_a_hash_that_verify_finds(served, board):
    page = board()
    served.play(FOSTER.replace("deal 7S", "take Ann 8\ndeal 7S"))
    straight = page.locator("#audit")
    expect(straight).to_contain_text("All 52 cards accounted for")
    expect(straight).to_contain_text("No corrections.")
    served.play("fix 51 8S settle")
    expect(straight).to_contain_text("not the deuce of spades. The difference was settled.")
    assert verify(served.folder.journal, page.inner_text("#hash")).noted_row == served.stranger.state()["seq"]
    served.play("new; deal 3H; void")
    expect(straight).to_contain_text("Void after 1 card")


def test_chances_are_shown_on_request_and_keep_up_with_the_cards(served, board):
    served.play("new; deal 9S")
    page = board()
    page.tap('#layout [data-spot="9"]')
    expect(page.locator("[data-outcome=split]")).to_contain_text("1/425")
    served.play("deal 9H 9D")
    expect(page.locator(".chances")).to_contain_text("neither side has an edge")


def test_it_speaks_each_call_once_when_asked_to(served, board):
    served.play("buyin Ann 9; new; deal 3H")
    page = board()
    page.evaluate("() => { window.said = []; speechSynthesis.speak = ({ text }) => said.push(text); }")
    expect(page.locator("#sign")).to_have_text("Bets open")
    page.get_by_role("button", name="Speak").tap()
    for script, words in (("bet Ann 1 9; deal QS", "The queen loses"), ("deal 9D", "Take the queens")):
        served.play(script)
        expect(page.locator("#call")).to_contain_text(words)
    assert page.evaluate("said") == [
        "The soda is the three. Place your bets",
        "The queen loses. Bets are closed",
        "Take the queens, pay the nines. The same for chips that touch them. Take high card. "
        "Coppers go the other way",
    ]
