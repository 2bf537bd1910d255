"""The cashier beside a live deal, through undo, a restart and an export."""

import random
from contextlib import suppress

import pytest

from faro_table import FaroError, Game
from faro_table.game.commands import Undo
from faro_table.game.guests.standings import standings
from faro_table.journal.verify import verify
from faro_table.reports.history import tell_deal
from faro_table.table.orders import Admit, Sender
from tests.evenings import random_command
from tests.reports.papers import exported, report_of, sheet


def test_undo_passes_over_the_cashier_and_is_not_stale_because_of_them(table):
    table.play("buyin Ann 100; new; bet Ann 10 9; deal 3H QS 9D")
    seen, moves, undo = table.view["seq"], table.view["moves"], table.desk["undo"]
    table.play("count Bo 70; rate 10; tickets Bo 7")
    assert table.view["moves"] == moves
    table.restart()
    assert table.desk["undo"] == undo
    table.submit(Undo(), Sender(seen=seen))
    assert (table.view["cards"], table.standings.find("Bo").handed) == (["3H", "QS"], 7)
    assert ["The cashier counts 70 for Bo."] in [row.lines for row in tell_deal(table.entries())[1]]
    assert [(row["what"], row["counted"]) for row in sheet(table, "ledger")] == [
        ("buy-in", ""),
        ("count", "70"),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_any_evening_has_the_same_guests_live_restarted_reported_and_replayed(table, seed):
    chance = random.Random(seed)
    lines = (
        "count Ann 9;count 7 30;uncount Ann;merge 7 Bo;unmerge 7;tickets Bo 2;rate 3;raffle;draw 1;redraw 2"
    )
    table.play("count Old 5; event Fair")
    for step in range(400):
        with suppress(FaroError):
            if chance.random() < 0.2:
                table.play(chance.choice([*lines.split(";"), "undo", "void", "new"]))
            else:
                table.submit(random_command(chance, table.state))
        if step % 40 == 0:
            live = table.standings
            table.restart()
            assert table.standings == live == report_of(table).standings
    game = Game()
    game.play(exported(table, "script"))
    assert standings([game.state.book]) == table.standings
    assert verify(table.path).state.book == table.state.book


def test_a_raffle_over_several_tables_replays_from_one_tables_script(table):
    other, game = Game(), Game()
    other.play("count Far 900")
    table.receive_books((other.state.book,))
    table.play("rate 1; count Near 1; raffle; draw 7")
    game.play(exported(table, "script"))
    (raffle,) = standings([game.state.book]).raffles
    assert [each.guest for each in raffle.draws] == ["Far"]


def test_a_newcomer_is_not_offered_the_name_of_an_earlier_guest(table):
    other = Game()
    other.play('buyin "Red 2" 5')
    table.receive_books((other.state.book,))
    table.play("buyin Red 100; cashout Red; count Ann 5")
    table.ask_for_seat("ann", "phone")
    assert (table.desk["next_name"], table.desk["asking"][0]["free_name"]) == ("Red 3", "ann 2")


def test_a_phone_is_told_the_cashiers_count(table):
    token = table.ask_for_seat("Ann", "phone", number="123")
    table.submit(Admit("123", 100))
    table.play("cashout Ann; count Ann 250")
    table.restart()
    assert "with 250 chips, as counted. The record had 100." in table.seat_of(token)["left"]["words"]
