"""Bets that are entered, and paid with the table's real chips."""

from contextlib import suppress
from random import Random

import pytest

from faro_table import FaroError, Game
from faro_table.game.decide import decide
from faro_table.game.history import History
from faro_table.game.rules import OPTIONS, PRESETS, Rules
from faro_table.game.script import format_line, parse_line
from faro_table.table.orders import Admit, Seat, Sender
from faro_table.wording.moves import lines_of, on_the_list
from faro_table.wording.narrator import headline, rules_in_words
from tests.game.games import deal_until_left, dealing, refusal


def lines(table):
    return [f"{line['player']}: {line['words']}" for group in table.view["moves"] for line in group["lines"]]


@pytest.mark.parametrize(
    ("sizes", "stake", "odd_chip", "taken"),
    [
        ("25 100 500", 75, "player", 25),
        ("25 100 500", 75, "bank", 50),
        ("25 100 500", 25, "player", 0),
        ("25 100 500", 100, "bank", 50),
        ("25 40", 80, "player", 40),
        ("25 40", 65, "player", 25),
        ("25 40", 40, "bank", 40),
        ("1", 7, "player", 3),
    ],
)
def test_a_split_is_as_even_as_the_chips_allow(sizes, stake, odd_chip, taken):
    game = Game(odd_chip=odd_chip)
    game.play(f"buyin Ann 1000\nnew chips {sizes}\nbet Ann {stake} 9\ndeal 3H 9S 9D")
    assert game.bank == taken


@pytest.mark.parametrize("sizes", [(25, 100), (25, 40), (4, 6, 9)])
def test_no_list_asks_for_an_amount_that_the_chips_cannot_make(sizes):
    makeable = {0}
    for amount in range(20_000):
        makeable |= {amount + size for size in sizes} if amount in makeable else set()
    history, random, asked = History(), Random(1), 0
    script = ["buyin Ann 3600", f"new chips {' '.join(map(str, sizes))}"]
    for _ in range(900):
        chips, rank, at = (
            random.choice(sizes) + random.choice((0, 1, *sizes)),
            random.randint(2, 6),
            random.randint(1, 9),
        )
        card = random.choice([rank, random.choice("A789TJQK")])
        choices = [f"bet Ann {chips} {rank}", f"reduce Ann {chips} {rank}", f"deal {card}", "undo", script[1]]
        choices += [f"fix {at} {card} settle", f"insert {at} {card} settle", f"remove {at} settle", "void"]
        script += random.choices(choices, [30, 5, 25, 3, 5, 4, 4, 4, 1])
    for seq, line in enumerate(script):
        (command,) = parse_line(line)
        with suppress(FaroError):
            action = history.follow(seq, command, decide(history.state, command))
            for listed in lines_of(action) if on_the_list(action) else ():
                amounts = {int(word.strip(",")) for word in listed.words.split() if word[0].isdigit()}
                assert amounts | {transfer.chips for transfer in listed.transfers} <= makeable, (line, listed)
                asked += 1
    assert asked > 100


def test_a_deal_records_the_tables_chips_and_keeps_them(table):
    table.show_dealer(chip_sizes=[25, 100, 500])
    with pytest.raises(FaroError, match=r"cannot make 110\. The next that they make is 125"):
        table.play("buyin Ann 110")
    table.play("buyin Ann 500; new; bet Ann 75 9")
    with pytest.raises(FaroError, match="cannot make 30"):
        table.play("bet Ann 30 K")
    table.show_dealer(chip_sizes=[1])
    table.play("deal 3H 9S 9D")
    assert (lines(table), table.view["rules"]["smallest_chip"]) == (["Ann: take 25, leave 50"], 25)
    assert table.entries()[0].action == "new chips 25 100 500"
    table.restart()
    table.play("deal 9H 9C")
    assert table.view["bank"] == 50


def test_a_phones_chips_are_never_listed(table):
    token = table.ask_for_seat("Bo", "10.0.0.2")
    table.submit(Admit(table.desk["asking"][0]["request"], 100))
    assert lines(table) == []
    table.play("buyin Ann 100; new; deal 3H; bet Ann 10 9; bet Bo 20 9; bet Bo 5 Q; deal QS")
    with pytest.raises(FaroError, match="Only the dealer"):
        table.submit(*parse_line("late Bo 5 9"), Sender(token=token))
    table.play("deal 9D; cashout Bo")
    assert lines(table) == ["Ann: pay 10, leave 10"]


def test_a_late_bet_is_settled_and_called_late(table):
    table.play("buyin Ann 100; new; deal 3H QS")
    with pytest.raises(FaroError, match="Bets are closed"):
        table.play("bet Ann 10 9")
    table.play("late Ann 10 9; late Ann 5 Q")
    assert table.desk["undo"] == "Ann's 5 on Q is added late, after the loser."
    table.play("deal 9D")
    assert table.view["bank"] == -5
    with pytest.raises(FaroError, match="only between a loser and its winner"):
        table.play("late Ann 10 9")


def test_a_call_can_be_added_late():
    game = dealing()
    deal_until_left(game, "KS", "2D", "7C")
    game.play("deal KS\nlate Ann 10 K>2")
    assert refusal(game, "late Ann 10 K>3").code == "bad_call"
    game.deal("2D")
    assert game.bank == -40


@pytest.mark.parametrize(
    "seat", [Seat("Red", 100, rename=True), Seat("Rot", 100, rename=True), Seat("Red", 100)]
)
def test_a_seat_with_no_name_is_no_guest(table, seat):
    table.play("rate 100 200")
    table.submit(seat)
    table.submit(Seat("Brown", 100))
    table.play(f"buyin {seat.player} 50")
    assert [guest.name for guest in table.standings.guests] == ["Brown"]
    table.play(f"cashout {seat.player}; new; deal 3H")
    table.restart()
    assert [guest.name for guest in table.standings.guests] == ["Brown"]
    table.play(f"merge {seat.player} Ann")
    assert table.standings.find("Ann").tickets == 2


@pytest.mark.parametrize("line", ["new chips 25 40", "buyin Red 5 nameless", "late Ann 5 6-7 copper"])
def test_a_script_carries_it(line):
    assert format_line(*parse_line(line)) == line


@pytest.mark.parametrize("preset", PRESETS)
def test_no_house_option_is_told_by_its_key(preset):
    others = [Rules().options, Rules.of("parlour").options, Rules.of("stuss").options]
    others.append({"odd_chip": "bank", "high_card_pair": "push", "soda": "hidden", "bets": "simple"})
    others.append({"min_bet": 2, "max_bet": 9, "case_max_bet": 5, "cathop_pays": 1})
    assert {name for options in others for name in options} == set(OPTIONS)
    for options in others:
        assert "_" not in rules_in_words(Rules.of(preset, options))
    history = History()
    (command,) = parse_line("rules parlour stakes_stay=true")
    action = history.follow(1, command, decide(history.state, command))
    assert headline(action) == "The house chooses parlour rules (winning stakes stay down)."
