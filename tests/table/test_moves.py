"""The one list of chips to move."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faro_table import FaroError
from faro_table.game.cards import DECK
from faro_table.game.decide import decide
from faro_table.game.history import History
from faro_table.game.script import parse_line
from faro_table.table.lists import has_a_list
from faro_table.table.moves_view import MAX_GROUPS, lines_view
from faro_table.table.orders import Confirm
from faro_table.wording.moves import on_the_list
from tests.evenings import HOUSE_RULES, random_command

SEATED = "buyin Ann 100; buyin Bo 100; new; deal 3H"


def listed(table):
    """The title of each group that is due, followed by its lines."""
    return [
        words
        for group in table.view["moves"]
        if group["status"] == "due"
        for words in (group["title"], *("{player}: {words} | {detail}".format(**it) for it in group["lines"]))
    ]


def all_but(*left):
    return " ".join(str(card) for card in DECK if str(card) not in left)


def real_chips(state):
    chips = Counter({("rack", name): player.rack for name, player in state.players.items()})
    chips.update({("layout", b.player, str(b.place.spot), b.place.copper): b.chips for b in state.bets})
    chips.update({("bank",): state.bank, ("cashier",): state.cashed - state.bought})
    return chips


@settings(max_examples=25)
@given(HOUSE_RULES, st.integers(0, 2**32))
def test_following_the_list_turns_the_real_chips_into_the_recorded_ones(rules, seed):
    history, random = History(), Random(seed)
    (command,) = parse_line(rules)
    for seq in range(400):
        with suppress(FaroError):
            action = history.follow(seq, command, decide(history.state, command))
            lines = lines_view(action) if has_a_list(action) else []
            chips, taken_from = real_chips(action.before), Counter()
            for index, line in enumerate(lines):
                for transfer in line["transfers"]:
                    source, target = (tuple(transfer[end].values()) for end in ("from", "to"))
                    chips[source] -= transfer["chips"]
                    chips[target] += transfer["chips"]
                    assert transfer["chips"] > 0
                    assert str(transfer["chips"]) in line["words"] or len(line["transfers"]) > 1
                    if source[0] == "layout":
                        assert chips[source] >= 0 and taken_from.setdefault(source, index) == index
            assert chips == real_chips(action.after) if on_the_list(action) else not lines
            kinds = [line["kind"] for line in lines]
            assert "pay" not in kinds or "take" not in kinds[kinds.index("pay") :]
        command = random_command(random, history.state)


def test_a_turn_lists_takes_before_pays_and_bets_add_nothing(table):
    table.play(f"{SEATED}; bet Ann 10 9; bet Ann 2 6-7-8-9; bet Bo 4 Q; bet Bo 1 high; bet Bo 3 9-Q")
    assert listed(table) == []
    table.play("deal QS 9D; bet Bo 5 K")
    assert listed(table) == [
        "Turn 1",
        "Bo: take 5 | from the layout: Q, high card",
        "Ann: pay 12, leave 12 | to the rack, for 9, 6-7-8-9",
        "Bo: leave 3 | on the layout: 9-Q",
    ]
    assert table.view["moves"][0]["lines"][0]["transfers"][0] == {
        "chips": 4,
        "from": {"at": "layout", "player": "Bo", "spot": "Q", "copper": False},
        "to": {"at": "bank"},
    }


def test_a_correction_is_the_only_list_that_is_due_and_follows_an_undo_and_a_restart(table):
    table.play(f"{SEATED}; bet Ann 10 9; deal 9S QS; insert 2 8C settle")
    assert listed(table) == ["Correction", "Ann: pay 20 | to the rack, for 9"]
    assert table.view["settle"] == []
    before = table.view
    table.restart()
    assert table.view["moves"] == before["moves"]
    table.submit(Confirm())
    assert table.view == before | {"seq": before["seq"] + 1}
    table.play("undo")
    assert listed(table) == ["Undo: correction", "Ann: take 20 | from the rack"]
    assert [stake["words"] for stake in table.view["settle"]] == ["take 10"]


def test_after_a_fix_of_the_record_only_nothing_says_to_pay(table):
    table.play(f"{SEATED}; bet Ann 10 9; deal QS 9D; fix 3 8D")
    for script in ("bet Bo 1 K", "deal 2C 4C; undo; undo"):
        table.play(script)
        assert (listed(table), table.view["settle"]) == ([], [])
        assert table.view["call_lines"][0] == "Corrected: the queen lost, the eight won"
    table.play("deal KC 4C")
    assert table.view["call_lines"][0] == "Take the kings, pay the fours"
    assert [stake["words"] for stake in table.view["settle"]] == ["take 1"]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (
            "bet Ann 10 9; bet Bo 4 Q; deal QS 9D; undo",
            [
                "Undo: turn 1",
                "Ann: take 10 | from the rack",
                "Bo: put back 4 | from the bank to the layout: Q",
            ],
        ),
        ("bet Ann 10 9; undo", ["Undo: bet", "Ann: hand back 10 | from the layout: 9"]),
        ("bet Ann 10 9; move Ann 9 K; undo", ["Undo: bet", "Ann: move 10 | on the layout: from K to 9"]),
        ("bet Ann 10 Q; deal QS; insert 3 9D settle", ["Correction", "Ann: take 10 | from the layout: Q"]),
        (
            "bet Ann 10 9; deal QS 9D; swap 2 settle",
            ["Correction", "Ann: take 10 | from the layout: 9", "Ann: take 10 | from the rack"],
        ),
        ("bet Ann 10 9; bar Ann 9; undo", []),
        (
            "bet Ann 5 9; bet Ann 2 8-9; deal 9S 9D",
            [
                "Turn 1",
                "Ann: take 2, leave 3 | from the layout: 9",
                "Ann: take 1, leave 1 | from the layout: 8-9",
            ],
        ),
        ("bet Ann 10 9; void", ["Void", "Ann: hand back 10 | from the layout: 9"]),
        (
            "buyin Ann 5; goodwill Bo 3 spilt; undo",
            [
                *("Buy-in", "Ann: give 5 | to the rack"),
                *("Goodwill", "Bo: pay 3 | to the rack"),
                *("Undo: goodwill", "Bo: take 3 | from the rack"),
            ],
        ),
        (
            "buyin Ann 10; deal 2C 4C; bet Ann 10 9; cashout Ann 60",
            [
                "Cash-out",
                "Ann: hand back 10 | from the layout: 9",
                "Ann: cash out 110 | from the rack; 110 on record, 60 counted: 50 short",
            ],
        ),
        (
            "bet Ann 100 9; deal 9S 2C; cashout Ann 5",
            [
                *("Turn 1", "Ann: take 100 | from the layout: 9"),
                *("Cash-out", "Ann: cash out 0 | from the rack; 0 on record, 5 counted: 5 over"),
            ],
        ),
    ],
)
def test_every_action_that_moves_chips_says_which(table, script, expected):
    table.play(f"{SEATED}; {script}")
    assert listed(table) == expected


def test_a_claim_goes_from_the_dead_stake_to_the_callers_rack(table):
    table.play(f"rules parlour; {SEATED}; deal 3S 3C 3D 2C; bet Ann 10 3; claim Bo Ann 3; undo")
    assert listed(table) == [
        *("Claim", "Bo: give 10 | to the rack, from the layout: Ann’s bet on 3"),
        *("Undo: claim", "Bo: put back 10 | from the rack to the layout: Ann’s bet on 3"),
    ]


def test_a_stake_that_wins_on_the_last_turn_is_one_line(table):
    table.play(f"{SEATED}; deal {all_but('3H', 'QS', '9D', '2C')}; bet Ann 10 9; deal QS 9D")
    assert listed(table) == ["Turn 25", "Ann: pay 10, hand back 10 | to the rack, for 9"]
    assert [(stake["result"], stake["words"]) for stake in table.view["settle"]] == [
        ("won", "pay 10, hand back 10")
    ]


def test_the_list_keeps_its_newest_groups(table):
    table.play("; ".join(f"buyin Ann {chips}" for chips in range(1, MAX_GROUPS + 3)))
    words = [group["lines"][0]["words"] for group in table.view["moves"]]
    assert words == [f"give {chips}" for chips in range(3, MAX_GROUPS + 3)]
