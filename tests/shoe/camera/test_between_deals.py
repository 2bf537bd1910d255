"""The end of one deck and the start of the next."""

import pytest

from faro_table.game.cards import DECK
from faro_table.shoe.camera.reporter import HOCK_OR_SODA, UNREAD
from tests.filming import art

LAST_WINNER, HOCK = "QC", "KC"


@pytest.fixture
def last_winner(dealer, table):
    """The deal is over, and its last winner lies on the hock. Most of it was entered by hand."""
    dealer.new_deal()
    table.play("deal " + " ".join(map(str, DECK[:49])))
    dealer.load("JC")
    dealer.slide(LAST_WINNER)
    assert table.view["phase"] == "over"


def test_a_soda_that_is_already_on_the_box_is_read_when_the_deal_begins(dealer):
    dealer.load("3H")
    dealer.new_deal()
    dealer.slide("QS")
    assert dealer.cards == "3H QS"


def test_a_soda_that_has_left_the_box_is_not(dealer):
    dealer.load("3H")
    dealer.empty()
    dealer.new_deal()
    assert dealer.cards == ""
    dealer.load("QS")
    assert (dealer.cards, dealer.hold) == ("QS", None)


def test_the_old_hock_is_not_the_next_soda(dealer, last_winner):
    dealer.slide(HOCK)
    dealer.new_deal()
    dealer.wait(1)
    assert dealer.cards == ""
    dealer.empty()
    dealer.load("3H")
    assert (dealer.cards, dealer.hold) == ("3H", None)


def test_nor_is_a_hock_that_is_uncovered_after_the_new_deal_has_begun(dealer, last_winner):
    dealer.new_deal()
    dealer.slide(HOCK)
    assert dealer.cards == ""
    assert "king of clubs was taken for the last deal's hock" in dealer.notices
    dealer.empty()
    dealer.load("3H")
    assert (dealer.cards, dealer.hold) == ("3H", None)


def test_the_next_deck_may_go_in_before_the_new_deal(dealer, last_winner):
    dealer.slide(HOCK)
    dealer.empty()
    dealer.load("3H")
    dealer.new_deal()
    dealer.slide("QS")
    assert (dealer.cards, dealer.hold) == ("3H QS", None)


@pytest.mark.parametrize("tap_first", [True, False])
def test_a_soda_that_is_the_same_card_as_the_old_hock_is_a_question(dealer, table, last_winner, tap_first):
    dealer.slide(HOCK)
    dealer.empty()
    for step in (dealer.new_deal, lambda: dealer.load(HOCK))[:: 1 if tap_first else -1]:
        step()
    assert (dealer.hold["reason"], dealer.hold["guesses"]) == (HOCK_OR_SODA, [HOCK])
    table.play(f"deal {HOCK}")
    dealer.slide("QS")
    assert (dealer.cards, dealer.hold) == (f"{HOCK} QS", None)


def test_the_next_card_of_a_voided_deal_is_not_the_soda(dealer, table):
    dealer.begin("3H")
    table.play("void")
    dealer.slide("QS")
    dealer.new_deal()
    assert dealer.cards == ""


def test_a_face_down_soda_is_neither_a_read_nor_a_doubt(dealer, table):
    table.play("rules classic soda=hidden")
    dealer.load("back", 3)
    dealer.new_deal()
    dealer.wait(3)
    assert (table.view["cards"], dealer.hold) == ([], None)
    table.play("burn")
    dealer.slide("QS 9D")
    assert (table.view["cards"], dealer.hold) == ([None, "QS", "9D"], None)


def test_an_unreadable_soda_is_not_passed_over(dealer):
    dealer.begin("8S?")
    dealer.slide("QS")
    assert (dealer.cards, dealer.hold["reason"]) == ("", UNREAD)


def test_an_empty_box_with_a_hand_in_it_is_no_card(dealer):
    dealer.new_deal()
    dealer.empty()
    dealer.film(dealer.scene.reach(2))
    dealer.load("3H")
    assert (dealer.cards, dealer.hold) == ("3H", None)


def test_a_restart_in_mid_deal_goes_on_from_the_showing_card(dealer, table):
    dealer.begin("3H")
    dealer.slide("QS 9D")
    table.restart()
    dealer.restart()
    dealer.wait(1)
    dealer.film(dealer.scene.slide(art("2C")))
    dealer.wait(0.5)
    assert (dealer.cards, dealer.hold) == ("3H QS 9D 2C", None)


@pytest.mark.parametrize("tap_first", [True, False])
def test_after_a_restart_the_old_decks_card_is_not_taken_for_the_soda(dealer, table, tap_first):
    def restart():
        table.restart()
        dealer.restart()
        dealer.wait(1)

    dealer.begin("3H")
    dealer.slide("QS 9D")
    table.play("void")
    for step in (dealer.new_deal, restart)[:: 1 if tap_first else -1]:
        step()
    assert (dealer.cards, dealer.hold["reason"]) == ("", HOCK_OR_SODA)
    table.play("undo")
    table.play("undo")
    dealer.shoe.take_back_deal()
    dealer.slide("2C")
    assert dealer.cards == "3H QS 9D 2C"


def test_after_a_restart_a_card_that_had_left_the_old_deck_is_the_soda(dealer, table, last_winner):
    dealer.restart()
    dealer.load("3H")
    dealer.new_deal()
    assert (dealer.cards, dealer.hold) == ("3H", None)
