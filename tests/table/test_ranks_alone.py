"""A camera may be sure of a rank and not of its suit. Such a card is dealt like any other."""

import pytest

from faro_table.game.cards import DECK
from faro_table.shoe.source import Doubt, Verdict
from faro_table.table.orders import Dismiss


def sight(table, names, **how):
    return [table.read(name, certain=True, **how) for name in names.split()]


def cards(table):
    return " ".join(card or "?" for card in table.view["cards"])


def asked(table):
    return bool(table.desk["hold"] or table.desk["question"])


@pytest.mark.parametrize("split", ["6 6", "6H 6", "6 6H"])
@pytest.mark.parametrize("behind_a_hold", [False, True])
def test_a_split_is_two_cards(table, split, behind_a_hold):
    table.play("new")
    if behind_a_hold:
        table.see(Doubt("Unread."))
        sight(table, split)
        table.play("deal 3")
    else:
        sight(table, f"3 {split}")
    assert (cards(table), asked(table)) == (f"3 {split}", False)


def test_a_fifth_of_a_rank_holds(table):
    table.play("new")
    assert sight(table, "6 6 6H 6 6")[-2:] == [Verdict.DEALT, Verdict.HELD]


def test_a_hock_of_the_last_winners_rank_is_read(table):
    table.play("new")
    sight(table, " ".join(str(card.rank) for card in sorted(DECK, key=lambda card: card.rank)))
    assert (len(table.view["cards"]), table.desk["notices"], asked(table)) == (52, [], False)


@pytest.mark.parametrize(("entered", "read"), [("6H", "6"), ("6", "6"), ("6", "6H")])
def test_a_card_that_the_dealer_has_just_entered_counts_once(table, entered, read):
    table.play(f"new; deal 3 {entered}")
    assert (sight(table, read), cards(table)) == ([Verdict.REPEAT], f"3 {entered}")


@pytest.mark.parametrize(("before", "after"), [("6H", "6"), ("6", "6"), ("6", "6H")])
def test_after_a_restart_a_card_like_the_last_is_the_dealers_to_decide(table, before, after):
    table.play("new")
    sight(table, f"3 {before}")
    table.restart()
    assert sight(table, after, was_there=True) == [Verdict.HELD]
    table.submit(Dismiss())
    sight(table, "6")
    assert cards(table) == f"3 {before} 6"


def test_after_a_restart_a_hidden_soda_is_neither_named_nor_shown(table):
    table.play("rules classic soda=hidden; new")
    sight(table, "6", picture="1.jpg")
    table.restart()
    sight(table, "6", picture="2.jpg", was_there=True)
    assert (table.desk["hold"]["guesses"], table.desk["hold"]["picture"]) == ([], None)


def test_a_card_of_the_hidden_sodas_rank_is_dealt_in_the_last_turn(table):
    table.play("rules classic soda=hidden; new")
    ranks = [str(card.rank) for card in DECK]
    sight(table, " ".join(["J", *ranks[:10], *ranks[11:49], "J"]))
    assert (len(table.view["cards"]), asked(table)) == (50, False)


def test_undo_and_corrections_work_on_a_rank(table):
    table.play("new")
    sight(table, "3 6 6")
    table.play("undo; deal 6; fix 2 9")
    assert (cards(table), asked(table)) == ("3 9 6", False)
