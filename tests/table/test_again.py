"""Betting again in one action, and the stakes that the table remembers."""

import pytest

from faro_table.errors import FaroError, Refused
from faro_table.game.script import format_line, parse_line
from faro_table.shoe.source import Doubt
from faro_table.table.orders import Admit, BetAgain, Sender

OPENED = "buyin Ann 100; buyin Bo 100; new; deal 3H; bet Ann 10 Q; bet Ann 5 9 copper; bet Bo 20 Q"


def bets(table):
    return [f"{bet.player} {bet.chips} {bet.place}" for bet in table.state.bets]


def offered(table):
    return {
        each["player"]: [f"{bet['chips']} {bet['spot']}" for bet in each["bets"]]
        for each in table.desk["again"]
        if not each["used"]
    }


def usual(table):
    return {each["player"]: each["chips"] for each in table.desk["usual_stakes"]}


def test_all_the_losers_bet_again_in_one_action_and_one_undo(table):
    table.play(f"{OPENED}; deal QS 9D")
    table.restart()
    assert offered(table) == {"Ann": ["10 Q", "5 9"], "Bo": ["20 Q"]}
    listed = table.view["moves"]
    table.submit(BetAgain())
    assert bets(table) == ["Ann 10 Q", "Ann 5 9 copper", "Bo 20 Q"]
    assert table.entries()[-1].action == "bets Ann 10 Q and Ann 5 9 copper and Bo 20 Q"
    assert (offered(table), table.view["moves"]) == ({}, listed)
    with pytest.raises(Refused, match="nothing to bet again"):
        table.submit(BetAgain())  # as from a second screen

    table.restart()
    table.play("undo")
    assert (bets(table), table.state.players["Ann"].rack) == ([], 85)
    table.submit(BetAgain("bo"))
    assert (bets(table), list(offered(table))) == (["Bo 20 Q"], ["Ann"])


def test_a_player_who_bets_elsewhere_or_has_a_phone_is_left_alone(table):
    table.play(f"{OPENED}; buyin Cy 50; bet Cy 5 Q; deal QS 2D; bet Bo 20 K")
    token = table.ask_for_seat("Cy", "10.0.0.2")
    table.submit(Admit(table.seat_of(token)["request"], 1, "Cy"))
    with pytest.raises(FaroError, match="Only the dealer"):
        table.submit(BetAgain(), Sender(token=token))
    table.submit(BetAgain())
    assert bets(table) == ["Ann 5 9 copper", "Ann 10 Q", "Bo 20 K"]


@pytest.mark.parametrize(
    ("rules", "before", "chips", "why"),
    [
        ("classic", "deal 2H 2S", 60, "Ann has 40 in the rack, not 60"),
        ("classic case_max_bet=10", "deal QH QD", 20, "The limit is 10 on a case"),
    ],
)
def test_what_cannot_be_placed_is_left_out_and_named(table, rules, before, chips, why):
    table.play(f"rules {rules}; buyin Ann 100; buyin Bo 100; new; deal 3H; {before}")
    table.play(f"bet Ann {chips} Q; bet Bo 5 Q; deal QS 9D")
    with pytest.raises(Refused, match=why):
        table.submit(BetAgain("Ann"))
    table.submit(BetAgain())
    assert bets(table) == ["Bo 5 Q"]
    assert table.desk["notices"][-1]["message"].startswith(f"Not placed: Ann’s {chips} on Q. {why}")


def test_a_dead_bet_is_not_put_back_even_where_the_rules_would_take_it(table):
    table.play("rules parlour; buyin Ann 100; new; deal QC QH QD; bet Ann 5 Q; bet Ann 5 9; deal QS 9D")
    assert offered(table) == {"Ann": ["5 9"]}
    table.submit(BetAgain())
    assert bets(table) == ["Ann 5 9"]
    assert table.desk["notices"][-1]["message"].startswith("Not placed: Ann’s 5 on Q. Q is dead")


def test_it_is_refused_when_stale_or_held(table):
    table.play(f"{OPENED}; deal QS 2D")
    seen = table.view["seq"]
    table.play("deal 9S 9D")
    with pytest.raises(Refused, match="A card has shown"):
        table.submit(BetAgain(), Sender(seen=seen))
    table.play("undo; undo")
    table.see(Doubt("A card passed unread."))
    with pytest.raises(Refused, match="named the card"):
        table.submit(BetAgain())


def test_last_deals_first_bets_and_each_stake_outlast_a_misdeal_and_a_restart(table):
    table.play(f"{OPENED}; deal 2S 4D; bet Bo 7 K; buyin Cy 9; bet Cy 3 A; deal 5S 6D; void")
    table.play("new; deal 2H; void; new; deal 3H")
    table.restart()
    assert offered(table) == {"Ann": ["10 Q", "5 9"], "Bo": ["20 Q"], "Cy": ["3 A"]}
    assert usual(table) == {"Ann": 5, "Bo": 7, "Cy": 3}
    table.play("cashout Bo; buyin Bo 100")
    assert list(offered(table)) == list(usual(table)) == ["Ann", "Cy"]
    table.play("undo; undo")
    table.submit(BetAgain())
    assert table.desk["undo"] == "4 bets are placed at once."
    table.play("void; rules classic min_bet=5 max_bet=10; new")
    assert usual(table) == {"Ann": 5}


def test_a_correction_counts_two_bets_placed_together_as_new_chips(table):
    table.play("buyin Ann 100; new; deal 3H 2S 4D; bets Ann 10 Q and Ann 5 9; deal KS JD; fix 5 QD settle")
    assert (table.state.players["Ann"].result, bets(table)) == (10, ["Ann 10 Q", "Ann 5 9"])


def test_several_bets_are_placed_whole_or_not_at_all(table):
    table.play("buyin copper 10; buyin and 10; new")
    with pytest.raises(Refused, match="has 4 in the rack"):
        table.play("bets and 5 9 and copper 6 9 and copper 6 K")
    assert bets(table) == []
    line = "bets and 5 9 and copper 3 9 copper and copper 3 9 copper"
    table.play(line)
    assert bets(table) == ["copper 6 9 copper", "and 5 9"]
    assert format_line(*parse_line(line)) == line
