"""It is plain which list of chips is done, and no slip or undo loses one that is not."""

import pytest

from faro_table.game.cards import DECK
from faro_table.shoe.source import Doubt, Gap
from faro_table.table.orders import Confirm

TURN_1 = "buyin Ann 100; new; deal 3H; bet Ann 10 9; deal QS 9D"
UP_TO_THE_LAST_TURN = " ".join(str(card) for card in DECK if str(card) not in ("QS", "9D", "2C"))
TURN_25 = f"buyin Ann 100; new; deal {UP_TO_THE_LAST_TURN}; bet Ann 10 9; deal QS 9D"


def lists(table, key="moves"):
    return [f"{group['title']}: {group['status']}" for group in table.view[key]]


def screen(table):
    return table.view | {"seq": None}


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ("bet Ann 1 K", ["Turn 1: due"]),
        ("deal 2C", ["Turn 1: done"]),
        ("deal 2C; buyin Ann 5", ["Turn 1: done", "Buy-in: due"]),
        ("deal 2C; undo", ["Turn 1: unsure"]),
        ("deal 2C 9C", ["Turn 2: due"]),
        ("deal 2C 9C; undo; undo", ["Turn 1: unsure", "Undo: turn 2: due"]),
        ("deal 2C; fix 3 8D settle", ["Correction: due"]),
        ("fix 3 8D settle", ["Turn 1: unsure", "Correction: due"]),
        ("fix 3 8D; undo", ["Turn 1: unsure"]),
        ("void", ["Turn 1: unsure", "Void: due"]),
        ("void; undo", ["Turn 1: due", "Undo: void: due"]),
        ("void; new; undo; undo", ["Turn 1: due", "Undo: void: due"]),
    ],
)
def test_each_list_says_whether_it_is_done(table, then, expected):
    table.play(f"{TURN_1}; {then}")
    assert lists(table) == expected
    table.restart()
    table.submit(Confirm())
    assert lists(table) == expected


def test_the_last_turn_stays_through_the_hock_and_new_deal_until_the_soda(table):
    table.play(f"{TURN_25}; deal 2C")
    assert lists(table) == ["Turn 25: due"]
    table.play("new")
    assert (lists(table), lists(table, "last_moves"), table.view["last_cloth"]["turn"]) == (
        [],
        ["Turn 25: due"],
        25,
    )
    table.play("deal 5C")
    assert (lists(table), lists(table, "last_moves"), table.view["last_cloth"]) == ([], [], None)


def test_new_deal_tells_of_the_turns_that_a_question_has_hidden(table):
    *early, loser, winner = UP_TO_THE_LAST_TURN.split()
    table.play(f"new; deal {' '.join(early)} {loser}")
    table.see(Gap("A blur."))
    table.play(f"deal {winner} QS 9D; new")
    assert ["may be unpaid" in notice["message"] for notice in table.desk["notices"]] == [True]
    table.play("undo")
    table.submit(Confirm())
    assert [step["turn"] for step in table.view["cloth_change"]["settle"]] == [24, 25]


def test_a_correction_reaches_the_cloth_after_new_deal_was_undone_into_a_question(table):
    table.play(f"new; deal {UP_TO_THE_LAST_TURN} QS")
    table.see(Gap("A blur."))
    table.play("deal 9D; new; undo")
    assert table.view["in_doubt"]
    table.play("swap 50 settle")
    table.submit(Confirm())
    assert [step["winner"] for step in table.view["cloth_change"]["settle"]] == ["Q"]


@pytest.mark.parametrize("passing", ["", "2C"])
@pytest.mark.parametrize("restart", [False, True])
def test_new_deal_and_its_undo_give_the_screen_as_it_was(table, passing, restart):
    table.play(TURN_25)
    before = screen(table)
    table.play("new")
    for card in passing.split():
        table.read(card)
        table.play("undo")
    if restart:
        table.restart()
    table.play("undo")
    assert screen(table) == before


def test_turns_that_a_question_hides_are_all_due_once_it_is_answered(table):
    table.play(f"{TURN_1}; deal 2C")
    table.see(Gap("A blur."))
    table.play("deal 9C 4C 9S 5C")
    assert table.view["in_doubt"]
    table.submit(Confirm())
    assert lists(table) == ["Turn 2: due", "Turn 3: due"]


def test_a_turn_that_was_undone_before_it_was_shown_has_nothing_to_put_back(table):
    table.play(f"{TURN_1}; deal 2C")
    table.see(Gap("A blur."))
    table.play("deal 9C; undo")
    table.submit(Confirm())
    assert (lists(table), table.view["cloth_change"]) == (["Turn 1: done"], None)


def test_a_held_loser_finishes_the_list_that_was_on_show_when_it_was_drawn(table):
    table.play(TURN_1)
    table.see(Doubt("Unread."))
    table.play("deal 2")
    assert lists(table) == ["Turn 1: done"]


def test_a_list_that_a_question_has_hidden_outlasts_a_fix_of_the_record_alone(table):
    table.play(TURN_1)
    table.see(Gap("A blur."))
    table.play("fix 2 KS")
    table.submit(Confirm())
    assert lists(table) == ["Turn 1: unsure"]
