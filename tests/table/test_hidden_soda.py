"""A hidden soda passes a real reader, and nothing names it or takes it for another card."""

import json

import pytest

from faro_table.errors import Refused
from faro_table.game.cards import DECK, Card
from faro_table.table.orders import Confirm, Dismiss
from tests.table.shoes import Shoe, asked, cards


@pytest.mark.parametrize("seconds", [0.3, 6, 60])
@pytest.mark.parametrize(("answer", "record"), [(Dismiss(), "None QS 9D"), (Confirm(), "None 3H QS 9D")])
def test_the_first_read_after_burn_holds_unseen_until_the_dealer_says_what_it_was(
    shoe, table, seconds, answer, record
):
    table.play("rules classic soda=hidden; new; burn")
    shoe.wait(seconds)
    shoe.draw("3H")
    assert (cards(table), table.view["open"], table.desk["hold"]["dismiss"]) == (
        "None",
        False,
        "It was the soda",
    )
    assert "three" not in json.dumps(table.desk) and "3H" not in json.dumps(table.desk)
    shoe.draw("QS 9D")
    table.submit(answer)
    assert (cards(table), table.view["in_doubt"]) == (record, False)


def test_nothing_names_a_hidden_soda_that_comes_by_again(shoe, table):
    table.play("rules classic soda=hidden; new")
    shoe.swipe(Card.parse("3H"))
    table.play("deal 3; undo")  # a refusal here would tell the soda's rank
    shoe.draw("QS 3H")
    assert table.desk["notices"][-1]["message"] == "A card was read again, and was ignored."
    with pytest.raises(Refused) as refusal:
        table.play("deal 3H")
    assert "three" not in refusal.value.message + json.dumps(table.desk)


def test_a_card_drawn_before_the_burnt_soda_is_turned_up_waits_for_it(shoe, table):
    table.play("rules classic soda=hidden; new; burn; deal " + " ".join(map(str, DECK[1:49])))
    assert (table.desk["hold"]["title"], table.desk["hold"]["guesses"]) == ("Turn up the soda", list("AJQK"))
    shoe.wait(5)
    shoe.draw("JC")
    assert (table.view["cards"][0], table.view["held"]) == (None, True)
    table.play("deal A")
    assert (table.view["cards"][0], table.view["cards"][-1], table.view["held"]) == ("A", "JC", False)


def test_the_tap_that_names_a_burnt_soda_never_answers_a_dispute_that_waits_behind_it(shoe, table):
    table.play("rules classic soda=hidden; new; burn; deal " + " ".join(map(str, DECK[1:48])))
    shoe.wait(5)
    shoe.cut()
    shoe.draw("JC")
    table.play("deal 10")
    shoe.mend()
    assert table.desk["hold"]["title"] == "Turn up the soda"
    table.play("deal A")
    assert (table.view["cards"][0], table.view["cards"][48]) == ("A", "10")
    assert table.desk["hold"]["accounts"] == {"from": 49, "entered": ["10"], "shoe": ["JC"]}


def lay_the_soda_early(repeater, table):
    """It is read before it is drawn. The dealer takes that back, and it stays on the reader."""
    table.play("rules classic soda=hidden; new")
    repeater.present(Card.parse("3H"))
    repeater.wait(0.1)
    table.play("undo")
    repeater.wait(1.1)
    table.submit(Dismiss())


def test_a_soda_that_is_burnt_while_it_lies_on_the_reader_is_not_named(repeater, table):
    lay_the_soda_early(repeater, table)
    table.play("burn")
    repeater.wait(2)
    repeater.draw("QS")
    assert (cards(table), table.desk["hold"], "three" in json.dumps(table.desk)) == ("None QS", None, False)


def test_a_soda_that_lay_on_the_reader_is_remembered_when_its_burn_is_undone(repeater, table):
    lay_the_soda_early(repeater, table)
    table.play("burn; undo; burn")
    repeater.wait(2)
    repeater.draw("QS")
    table.submit(Dismiss())  # The soda did pass the reader, so the dealer may take this read for it.
    assert table.view["in_doubt"]


def test_a_hidden_soda_that_may_have_passed_unread_is_settled_before_the_next_card(shoe, table):
    table.play("rules classic soda=hidden; new")
    shoe.suffer("blur")
    shoe.draw("QS")
    assert (cards(table), "tap Burn" in table.desk["hold"]["ask"]) == ("", True)
    table.play("burn")
    assert cards(table) == "None QS"


def test_a_garbled_label_does_not_spell_the_hidden_soda(table, tmp_path):
    scanner = Shoe(table, tmp_path, "line")
    table.play("rules classic soda=hidden; new")
    scanner.send(b"Z5H\r\n")
    assert ("cannot be made out" in asked(table), "5H" in json.dumps(table.desk)) == (True, False)


def test_a_doubtful_line_does_not_offer_the_hidden_soda_as_a_guess(table, tmp_path):
    scanner = Shoe(table, tmp_path, "line")
    table.play("rules classic soda=hidden; new")
    scanner.send(b"The card is AH\r\n")
    assert table.desk["hold"] and "AH" not in json.dumps(table.desk)


@pytest.mark.parametrize("soda", ["8H", "5H"])
def test_a_soda_that_was_undone_and_then_burnt_is_not_compared_with_a_card_by_hand(shoe, table, soda):
    table.play("rules classic soda=hidden; new")
    shoe.draw(soda)
    table.play("undo; burn; deal 8")
    shoe.wait(3)
    shoe.draw("KS")
    assert asked(table) == "The shoe has read a card that is not on record."
