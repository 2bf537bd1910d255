"""What the state says to do on the real cloth, with no bet entered."""

import json
import re

import pytest
from click.testing import CliRunner

from faro_table.cli import main
from faro_table.game import cloth
from faro_table.game.cards import DECK
from faro_table.shoe.source import Doubt
from faro_table.table import cloth_view
from faro_table.table.orders import Confirm
from tools.simulation.cloth import play_cloth_evening

TAKE, PAY = {"plain": "take", "copper": "pay"}, {"plain": "pay", "copper": "take"}
LEAVE = {"plain": "leave", "copper": "leave"}


def all_but(*left):
    return " ".join(str(card) for card in DECK if str(card) not in left)


def test_every_place_of_a_turn_is_told(table):
    table.play("new; deal 3H 4S")
    assert table.view["cloth"] is None
    table.play("deal 5S")
    assert table.view["cloth"]["spots"] == {
        **dict.fromkeys(["4", "3-4", "4-10", "3-4-10-J"], TAKE),
        **dict.fromkeys(["5", "5-6", "5-9", "5-6-8-9", "high"], PAY),
        **dict.fromkeys(["4-5", "4-5-9-10"], LEAVE),
    }
    assert table.view["call"] == (
        "Take the fours, pay the fives. The same for chips that touch them. Chips that touch both stay. "
        "Pay high card. Coppers go the other way"
    )
    assert table.view["cloth"]["due"]
    table.play("deal KS")
    assert (table.view["cloth"]["due"], table.view["call"]) == (False, "The king loses. Bets are closed")


@pytest.mark.parametrize(
    ("rules", "rank", "high", "words"),
    [
        ("classic", "half", "half", "The player keeps an odd chip"),
        ("parlour high_card_pair=push", "half", "leave", "Hand back the other half"),
        ("stuss", "take", "take", "Split: take all of the sevens"),
    ],
)
def test_a_split_treats_coppers_alike(table, rules, rank, high, words):
    table.play(f"rules {rules}; new; deal 3H 7S 7D")
    spots = table.view["cloth"]["spots"]
    assert [set(spots[spot].values()) for spot in ("7", "6-7-8", "high")] == [{rank}, {rank}, {high}]
    assert words in table.view["call_lines"]


@pytest.mark.parametrize(("rules", "key"), [("classic", "hand_back"), ("parlour", "claim")])
def test_dead_places_are_listed(table, rules, key):
    table.play(f"rules {rules}; new; deal 3H 4 5 4 5 4 5 4 5")
    assert table.view["cloth"][key] == ["4", "5", "4-5"]
    assert "The fives are dead" in table.view["call"]


def test_the_last_turn_stays_in_view_until_the_next_soda(table):
    table.play(f"new; deal {all_but('KS', '2D', '7C')} KS 2D")
    last = table.view["cloth"]
    assert (last["call"], last["call_pays"], last["all_back"]) == ("K>2", 4, True)
    assert "The call king then deuce pays 4 to 1" in table.view["call"]
    table.play("deal 7C; new")
    assert (table.view["cloth"], table.view["last_cloth"]) == (None, last)
    table.play("undo")
    assert table.view["cloth"] == last
    table.play("new; deal 3H")
    assert table.view["last_cloth"] is None


def test_a_correction_and_an_undo_say_what_changes(table):
    table.play("new; deal 3H KS 2D; fix 3 9D settle")
    change = table.view["cloth_change"]
    assert change["words"][1:3] == ["Turn 1, get the winnings back: deuces", "Turn 1, pay: nines"]
    assert not {"K", "high"} & {*change["put_back"][0]["spots"], *change["settle"][0]["spots"]}
    assert (table.view["cloth"]["due"], table.view["cloth"]["unsure"]) == (False, True)
    assert "If turn 1 is not paid yet. Take the kings, pay the nines" in table.view["call"]
    table.play("undo")
    assert table.view["cloth_change"]["words"][1:3] == [
        "Turn 1, get the winnings back: nines",
        "Turn 1, pay: deuces",
    ]
    table.play("undo")
    assert table.view["cloth"] is None
    assert "Turn 1, give the stakes back: kings, high card" in table.view["call_lines"]


def test_no_slip_loses_a_turn_that_is_not_paid(table):
    table.play("new; deal 3H KS 2D")
    unpaid = table.view["cloth"]
    table.play("void; undo")
    assert table.view["cloth"] == unpaid
    assert "go down again" in table.view["call"]
    table.play("deal 5C; undo")
    assert table.view["cloth"] == unpaid | {"due": False, "unsure": True}


def test_a_fix_of_the_record_alone_moves_no_chips(table):
    table.play("new; deal 3H KS 2D; fix 3 9D")
    assert (table.view["cloth_change"], table.view["cloth"]["due"]) == (None, False)


def test_nothing_says_take_or_pay_in_a_hold_and_the_call_waits_for_a_question(table):
    def says_what_to_move(text):
        return re.search(r"(?i)\b(take|pay)\b", text)

    table.play("buyin Ann 10; new; bet Ann 5 2; deal 3H KS 2D")
    before = table.view
    table.restart()
    assert table.view["in_doubt"] and not says_what_to_move(table.view["call"])
    assert [table.view[key] for key in ("cloth", "settle")] == [before["cloth"], before["settle"]]
    table.submit(Confirm())
    assert says_what_to_move(table.view["call"]) and table.view["cloth"]["due"]
    table.see(Doubt("Blurred."))
    assert not says_what_to_move(table.snapshot.json.decode())


def test_a_hidden_soda_is_not_given_away_by_a_dead_rank(table):
    table.play("rules classic soda=hidden; new; deal 4H 4 5 4 5 4 6")
    assert (table.view["cloth"]["hand_back"], "dead" in table.view["call"]) == ([], False)


def test_replay_gives_the_cloth(tmp_path):
    (script := tmp_path / "deal.faro").write_text("new\ndeal 3H 4S 5S\n")
    state = json.loads(CliRunner().invoke(main, ["replay", "--json", str(script)]).stdout)
    assert (state["cloth"]["spots"]["5"], state["cloth"]["call"]) == (PAY, None)


def violations(evenings):
    return filter(None, (play_cloth_evening(seed).violation for seed in range(evenings)))


def test_guests_end_with_what_the_rules_give_when_the_dealer_obeys_the_map():
    assert list(violations(12)) == []


@pytest.mark.parametrize(
    ("module", "name", "fault"),
    [
        (cloth, "Mark", lambda plain, copper, real=cloth.Mark: real(plain, plain)),
        (cloth, "PLACES", cloth.PLACES[:14]),
        (cloth, "_places_within", lambda ranks: ()),
        (cloth.Cloth, "call", None),
        (cloth_view, "_change_view", lambda *_: None),
        (cloth_view, "_last_turn_before", lambda *_: None),
    ],
    ids=["coppers", "between cards", "dead ranks", "the call", "corrections", "New deal"],
)
def test_the_simulation_finds_a_fault_that_is_put_back(monkeypatch, module, name, fault):
    monkeypatch.setattr(cloth, "_marks", cloth._marks.__wrapped__)
    monkeypatch.setattr(cloth, "_places_within", cloth._places_within.__wrapped__)
    monkeypatch.setattr(module, name, fault)
    assert next(violations(12), None)
