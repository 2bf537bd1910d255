import pytest

from faro_table import FaroError
from faro_table.game.cards import DECK
from faro_table.reports.history import tell_deal
from tests.reports.papers import exported, report_of
from tests.tables import TestTable

NO_NINES = [str(card) for card in DECK if card.rank != 9]


@pytest.fixture
def table(tmp_path):
    table = TestTable(tmp_path / "journal.sqlite3")
    yield table
    table.close()


def history(table):
    return tell_deal(table.entries())[1]


@pytest.mark.parametrize(
    ("fix", "corrected"),
    [
        (
            "fix 3 J settle",
            ["Turn 1, corrected: the nine loses and the jack wins.", "Ann's 10 on 9 loses: take 10."],
        ),
        (
            "fix 3 J",
            [
                "Turn 1, corrected on the record alone: the nine loses and the jack wins. "
                "Its bets were not settled again."
            ],
        ),
    ],
)
def test_a_corrected_turn_is_told_with_its_real_cards(table, fix, corrected):
    table.play(f"buyin Ann 100; new; deal 3; bet Ann 10 9; deal 9 9 2 4; {fix}")
    loser, winner = (each for each in history(table) if each.superseded)
    assert (loser.corrected, winner.turn, winner.corrected) == ([], 1, corrected)
    assert set(corrected) < set(history(table)[-1].lines)
    table.play("undo")
    assert not any(each.superseded or each.corrected for each in history(table))


@pytest.mark.parametrize(
    "script",
    [
        "deal 9S 2C 4C; fix 1 9D",
        "deal 9S 2C 4C; swap 1; undo",
        "deal 9S 2C 4C; swap 1; swap 1; void",
        "deal 9S 2C 4C; insert 1 5D settle; undo",
        "deal 2C 9S 4C 5C; remove 1",
        "deal 2C 4C 9S; swap 2; swap 1",
        "deal 9S 2C; void; new; undo",
        f"deal 9S {' '.join(NO_NINES)}; undo",
        f"deal 9S {' '.join(NO_NINES)}; remove 20",
        f"burn; deal {' '.join(NO_NINES)} 9S; undo; undo",
    ],
    ids=lambda script: script[-30:],
)
def test_nothing_told_names_a_soda_that_is_hidden_now(table, script):
    table.play(f"rules soda=hidden; new; {script}")
    lines = [line for each in history(table) for line in (*each.lines, *each.corrected)]
    assert "nine" not in " ".join([*lines, *report_of(table).deals[0].corrections, table.desk["undo"]])
    assert "9S" not in exported(table, "script")


def test_the_script_hides_the_soda_of_a_deal_that_undo_can_still_reopen(table):
    table.play("rules soda=hidden; new; deal 9S 2C; void; new")
    assert "9S" not in exported(table, "script")
    table.play("deal 4C")
    assert "9S" not in exported(table, "script")
    table.play("void; new; deal 4C")
    assert "9S" in exported(table, "script")


def test_one_sentence_refuses_any_card_that_is_out_while_the_soda_is_hidden(table):
    table.play("rules soda=hidden; new; deal 9S 9H 9D 9C 2C 4C")
    refusals = set()
    for attempt in ("deal 9S", "deal 9", "deal 2C", "fix 5 9S", "fix 5 9", "insert 2 4C"):
        with pytest.raises(FaroError) as refused:
            table.play(attempt)
        refusals.add((refused.value.code, refused.value.message))
    ((code, message),) = refusals
    assert code == "card_dealt" and message.startswith("That card is already in this deal.")


@pytest.mark.parametrize("winner", ["deal 9S", "insert 51 9S settle"])
def test_a_win_on_the_last_turn_is_told_once(table, winner):
    first = " ".join(str(card) for card in DECK if str(card) not in ("2S", "9S", "KS"))
    table.play(f"buyin Ann 100; new; deal {first}; bet Ann 10 9; bet Ann 5 K; deal 2S; {winner}")
    assert [line for line in history(table)[-1].lines if line.startswith("Ann's 1") or " 5 on " in line] == [
        "Ann's 10 on 9 wins: pay 10, hand back 10.",
        "Ann's 5 on K is undecided: hand back 5.",
    ]
