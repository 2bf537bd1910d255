"""Guests in a hall: right figures through an outage, a move and a restore, or words on what is not known."""

from dataclasses import replace

import pytest

from faro_table import FaroError, Game
from faro_table.game.book.commands import Sell
from faro_table.table.orders import Admit, Leave, Seat, Sender
from tests.reports.papers import exported, report_of
from tests.table.halls import WINS_50, Hall


@pytest.fixture
def hall(tmp_path):
    yield (hall := Hall(tmp_path))
    hall.close()


def refusal(action, *args, **keywords):
    with pytest.raises(FaroError) as raised:
        action(*args, **keywords)
    return raised.value.code


def racks(hall):
    return [(name, *seat) for name, table in hall.tables.items() for seat in seats(table)]


def seats(table):
    return [(player.name, player.rack) for player in table.state.players.values()]


@pytest.mark.parametrize(
    ("script", "chips", "result", "doubts"),
    [
        # A buy-in moves chips, and only the first makes any.
        (f"East: buyin Ann 500; {WINS_50}; cashout Ann / South: buyin ANN 550; cashout Ann 0", 0, -500, ""),
        ("cut North / North: buyin Bo 5; buyin Ann 500; cashout Ann / South: buyin Ann 500", 500, 0, ""),
        (
            "cut East / East: buyin Ann 500; cashout Ann / South: buyin Ann 200; cashout Ann 200",
            500,
            0,
            "first_buy_in",
        ),
        ("cut East / East: buyin Ann 100; cashout Ann / South: buyin Ann 130", 130, 0, "first_buy_in"),
        (
            f"cut East / East: buyin Ann 500; {WINS_50}; cashout Ann / South: buyin Ann 550",
            550,
            50,
            "first_buy_in",
        ),
        (
            "North: rate 1 500 / cut East / East: buyin Ann 100; cashout Ann / South: buyin Ann 300",
            500,
            0,
            "",
        ),
        ("East: buyin Ann 500 / South: buyin Ann 500", 500, 0, "two_racks"),
        ("East: buyin Ann 500 / South: buyin Ann 500 / East: cashout Ann", 500, 0, ""),
        ("East: buyin Ann 500 / South: buyin Ann 500; cashout Ann 400", 400, -100, ""),
        ("East: buyin Ann 500 / South: buyin Ann 600; cashout Ann", 500, 0, "overdrawn"),
        # What she brings beyond a count may have been won, so it is not taken for bought chips.
        ("North: rate 1 500; count Ann 443 / East: buyin Ann 459", 443, -57, "overdrawn"),
        ("North: rate 1 500; count Ann 443 / East: buyin Ann 459 / North: count Ann 459", 459, -41, ""),
        ("North: rate 1 500; count Ann 443 / East: buyin Ann 459 / North: sell Ann 16", 459, -57, ""),
        ("North: rate 1 500; count Ann 600 / East: buyin Ann 600", 600, 100, ""),
        # Chips that she pays for are a sale.
        ("East: buyin Ann 500; cashout Ann 0; buyin Ann 300; cashout Ann", 0, -500, "overdrawn"),
        (
            "East: buyin Ann 500; cashout Ann 0; buyin Ann 300; cashout Ann / North: sell Ann 300",
            300,
            -500,
            "",
        ),
        (
            "East: buyin Ann 500; cashout Ann / South: buyin Ann 800; cashout Ann / North: count Ann 800",
            800,
            300,
            "",
        ),
        ("North: sell Ann 300 / East: buyin Ann 300", 300, 0, ""),
        ("East: buyin Ann 500 / North: sell Ann 500", 1000, 0, ""),
        ("cut East / North: sell Ann 500 / East: buyin Ann 500", 500, 0, "first_buy_in"),
        ("cut East / North: sell Ann 100 / East: buyin Ann 500", 600, 0, ""),
        # A count is of what she had then.
        (
            f"East: buyin Ann 500; cashout Ann / North: count Ann 900 / South: buyin Ann 50; {WINS_50}",
            950,
            450,
            "",
        ),
        (f"East: buyin Ann 500 / North: count Ann 500 / East: {WINS_50}", 550, 50, "count_again"),
        (f"East: buyin Ann 500 / North: count Ann 500 / East: {WINS_50} / North: count Ann 550", 550, 50, ""),
        ("cut East / East: buyin Ann 500; cashout Ann 700 / North: count Ann 800", 800, 300, "count_again"),
        ("cut East / East: buyin Ann 500; cashout Ann / North: count Ann 800", 800, 300, ""),
        (
            "North: rate 1 500 / East: buyin Ann 100 / North: count Ann 700 / East: cashout Ann 100",
            700,
            200,
            "",
        ),
        ("East: buyin Ann 500; cashout Ann 5000 / North: uncount Ann", 500, 0, ""),
    ],
)
def test_a_figure_is_right_or_says_what_is_not_known(hall, script, chips, result, doubts):
    hall.play(f"{script} / mend")
    assert hall.guest() == (chips, result, doubts)
    assert len(hall.south.standings.warnings) == bool(doubts)


def test_the_dealer_is_told_of_chips_that_the_record_does_not_know(hall):
    hall.play("East: buyin Ann 500 / South: buyin Ann 500; buyin Bo 5; buyin Bo 5")
    ann, bo = (notice["message"] for notice in hall.south.desk["notices"])
    assert "still has a seat" in ann and "enter a sale" in bo


def test_a_table_that_is_out_of_touch_or_has_left_its_hall_says_so(hall):
    hall.play("East: buyin Ann 5 / cut East")
    assert [words.split(",")[0] for words in hall.north.standings.warnings] == ["East is out of touch"]
    for table in hall.north, hall.east:
        table.restart()
        assert "this table’s alone" in table.standings.warnings[0]
        assert report_of(table).warnings == table.standings.warnings


def test_only_the_head_writes_and_a_command_is_written_once_at_any_head(hall):
    for line in ("count Ann 5", "rate 10", "raffle Ann 1", "draw 7"):
        assert refusal(hall.south.play, line) == "not_head"
    from_east = Sender(id="c1", table=hall.east.life.table)
    hall.north.submit(Sell("Ann", 100), from_east)
    hall.north.submit(Sell("Ann", 7), Sender(id="c1"))
    hall.tell()
    hall.south.take_head()
    hall.south.submit(Sell("Ann", 100), from_east)
    hall.tell()
    assert (hall.guest(), refusal(hall.north.play, "rate 1")) == ((107, 0, ""), "not_head")


def test_two_heads_lose_nothing_and_every_table_says_what_to_check(hall):
    hall.play("North: rate 1; count Ann 5; count Bo 5; raffle / cut North / North: sell Ann 10; draw 1")
    hall.south.take_head()
    hall.play("South: sell Ann 1 / mend")
    for table in hall.tables.values():
        table.restart()
    hall.tell()
    assert (hall.guest(), len(hall.east.standings.raffles[0].draws)) == ((16, 5, ""), 1)
    assert "the sale to Ann" in hall.east.standings.warnings[0]


def test_an_entry_is_in_doubt_even_if_the_head_that_missed_it_has_written_more(hall):
    hall.play("North: rate 1 / cut East / North: sell Bo 1; sell Bo 2")
    for head in hall.east, hall.south:
        head.take_head()
    hall.play("South: count Ann 0 / East: sell Ann 300 / mend")
    assert "the sale to Ann" in hall.north.standings.warnings[0]


def test_any_tables_script_replays_the_draw(hall):
    hall.play("East: buyin Far 900; cashout Far / North: rate 1; count Near 1; raffle")
    hall.south.take_head()
    hall.play("mend / South: draw 7")
    for table in hall.south, hall.east:
        game = Game()
        game.play(exported(table, "script"))
        assert game.state.book.lines[-1].entries == table.state.book.lines[-1].entries


def test_new_guests_who_were_given_one_name_out_of_touch_stay_two(hall):
    hall.play("North: count Ann 1 / cut East")
    hall.order(hall.east, Seat("Ann", 100, rename=True))
    hall.order(hall.south, Seat("Ann", 300, rename=True))
    hall.play("mend")
    assert refusal(hall.north.play, 'count "Ann 2" 5') == "which_guest"
    hall.play('North: count "Ann 2 (East)" 150')
    assert hall.guest("Ann 2 (East)") == (150, 50, "same_name")
    assert hall.guest("Ann 2 (South)") == (300, 0, "same_name")


def test_a_newcomer_gets_no_earlier_guests_name_and_a_badge_gets_no_number(hall):
    hall.play('East: buyin "Red 2" 5 / North: buyin Red 100; cashout Red; count Ann 5; count 105 5')
    offered = [hall.ask(hall.north, name)[1]["free_name"] for name in ("ann", "105")]
    assert (hall.north.desk["next_name"], offered) == ("Red 3", ["ann 2", "105"])


def test_phone_chips_and_real_chips_are_two_purses(hall):
    token = hall.phone(hall.south, "Ann", 1000)
    hall.play(f"South: {WINS_50} / North: count Ann 400")
    assert hall.guest() == (1450, 450, "")
    hall.play("South: cashout Ann")
    assert "with 1,450 chips" in hall.south.seat_of(token)["left"]["words"]
    hall.play("East: buyin Ann 1450; cashout Ann / North: count Ann 1450")
    assert (hall.guest(), hall.north.standings.find("Ann").phone) == ((1450, 450, ""), 0)


def test_the_dealer_is_told_how_many_phone_chips_a_real_buy_in_changes(hall):
    hall.play("North: rate 1 500")
    hall.phone(hall.south, "Ann", 450)
    hall.play("South: cashout Ann / East: buyin Ann 450")
    assert "changes for real ones: 400." in hall.east.snapshot.desk["notices"][-1]["message"]
    assert hall.north.standings.find("Ann").phone == 50


def test_the_dealer_is_also_told_when_the_phone_chips_are_at_a_table_that_has_died(hall):
    hall.phone(hall.south, "Ann", 500)
    hall.play("cut South / East: buyin Ann 200")
    assert "changes for real ones: 200." in hall.east.desk["notices"][0]["message"]
    assert hall.north.standings.find("Ann").phone == 300


def test_no_later_count_clears_a_doubt_about_which_purse_paid(hall):
    hall.play("North: rate 1 500 / cut South / North: count Ann 500")
    hall.phone(hall.south, "Ann", 500)
    hall.play("South: cashout Ann / mend / East: buyin Ann 500; cashout Ann / North: count Ann 500")
    assert hall.guest()[2] == "purses"


def test_a_count_mends_a_phone_buy_in_that_was_paid_with_untyped_winnings(hall):
    hall.play("North: rate 1 500 / East: buyin Ann 100; cashout Ann")
    hall.phone(hall.south, "Ann", 700)
    assert hall.guest() == (500, 0, "overdrawn")
    hall.play("North: count Ann 0 / South: cashout Ann")
    assert hall.guest() == (700, 200, "")


def test_a_rack_that_a_guest_walked_off_with_is_not_taken_from_her_phone_chips(hall):
    hall.play("North: rate 1 500")
    hall.phone(hall.south, "Ann", 300)
    hall.play("South: cashout Ann / East: buyin Ann 200 / North: buyin Ann 200 / East: cashout Ann")
    hall.play("North: cashout Ann; count Ann 250")
    assert hall.guest() == (550, 50, "")


def test_a_rack_that_a_guest_walked_off_with_pays_for_her_phone_chips(hall):
    hall.play("North: rate 1 500 / cut South / South: buyin Ann 500 / North: count Ann 500")
    hall.phone(hall.east, "Ann", 500)
    hall.play("mend / South: cashout Ann / East: cashout Ann / North: count Ann 0")
    assert (hall.guest(), hall.north.standings.find("Ann").phone) == ((500, 0, "purses"), 500)


def test_a_cashed_out_phone_knows_nothing_of_the_next_evening(table):
    token = table.ask_for_seat("Ann", "phone", number="123")
    table.submit(Admit("123", 100))
    table.play("cashout Ann; event Next; count Ann 900")
    assert table.seat_of(token) == {"player": None, "request": None, "name": None, "left": None}


def test_a_new_evening_has_none_of_the_last_ones_guests(hall):
    hall.play("East: buyin Ann 500 / North: event Next; buyin Ann 20")
    assert [(guest.chips, guest.doubts) for guest in hall.north.standings.guests] == [(20, ())]


def ann_leaves(hall, table):
    """With 550 chips. Gives her phone's token."""
    token = hall.phone(table, "Ann")
    table.play(WINS_50)
    hall.order(table, Leave("Ann"))
    return token


def arrives(hall, table, name="ann", token=""):
    _, asking = hall.ask(table, name, token)
    hall.order(table, Admit(asking["request"], 1, handover=(handover := asking["arrival"]["handover"])))
    return handover


def test_a_rack_goes_along_once(hall):
    token = ann_leaves(hall, hall.north)
    assert "Your 550 chips go with you" in hall.north.seat_of(token)["left"]["words"]
    handover = arrives(hall, hall.south)
    assert (racks(hall), hall.guest()) == ([("South", "Ann", 550)], (550, 50, ""))
    assert refusal(hall.north.play, "undo") == "handed_over"
    hall.play("South: cashout Ann")
    assert refusal(hall.phone, hall.east, "Ann", handover=handover) == "no_rack"


def test_an_undone_move_leaves_the_rack_where_it_was(hall):
    token = ann_leaves(hall, hall.north)
    arrives(hall, hall.south)
    hall.play("South: undo")
    arrives(hall, hall.east)
    hall.play("East: undo / North: undo")
    assert (racks(hall), hall.north.seat_of(token)["player"]) == ([("North", "Ann", 550)], "Ann")


def test_a_guest_who_was_bought_in_by_hand_has_no_rack_to_take(hall):
    ann_leaves(hall, hall.north)
    hall.play("South: buyin Ann 550")
    arrival = hall.ask(hall.north, "Ann")[1]["arrival"]
    assert (arrival["handover"], "still has a seat at South" in arrival["words"]) == (None, True)
    assert refusal(hall.phone, hall.north, "Ann", rename=True) == "seated_elsewhere"
    assert (racks(hall), hall.guest()) == ([("South", "Ann", 550)], (550, 50, ""))


def test_the_second_ann_gets_her_own_rack(hall):
    hall.phone(hall.north, "Ann", 100)
    token = hall.phone(hall.north, "Ann", 300, rename=True)
    for name in ("Ann", "Ann 2"):
        hall.order(hall.north, Leave(name))
    unproven = hall.ask(hall.east, "Ann")[1]["arrival"]
    assert (unproven["handover"], [rack["name"] for rack in unproven["racks"]]) == (None, ["Ann", "Ann 2"])
    arrives(hall, hall.south, "Ann", token)
    assert racks(hall) == [("South", "Ann 2", 300)]


def test_who_may_leave_and_when(hall, table):
    token = hall.phone(hall.north, "Ann", 10)
    hall.phone(hall.north, "Bo")
    assert refusal(hall.north.submit, Leave("Bo"), Sender(token=token)) == "forbidden"
    hall.north.play("new; bet Ann 10 Q; deal 3H QS")
    assert refusal(hall.north.submit, Leave("Ann")) == "bets_closed"
    hall.north.play("deal 9D")
    assert refusal(hall.north.submit, Leave("Ann")) == "no_chips"
    table.play("buyin Cy 5")
    assert refusal(table.submit, Leave("Cy")) == "no_hall"


def test_a_restored_table_clears_a_seat_that_has_moved_since(hall):
    hall.play("East: buyin Ann 500; new")
    backup, done = hall.back_up(hall.east), hall.east.view["moves"]
    hall.play("East: bet Ann 50 9; deal 3H QS 9D; cashout Ann / South: buyin Ann 550")
    hall.restore(hall.east, backup)
    hall.tell()
    assert (racks(hall), hall.guest()) == ([("South", "Ann", 550)], (550, 50, ""))
    assert "Hand over no chips" in hall.east.desk["notices"][-1]["message"]
    assert hall.east.view["moves"] == done
    assert [doubt.kind for doubt in hall.north.standings.doubts] == ["restored"]


def test_a_rack_that_arrived_after_the_backup_waits_again(hall):
    backup = hall.back_up(hall.south)
    ann_leaves(hall, hall.north)
    arrives(hall, hall.south)
    hall.play(f"South: {WINS_50}")
    hall.restore(hall.south, backup)
    arrives(hall, hall.south)
    assert (racks(hall), hall.guest()) == ([("South", "Ann", 600)], (600, 100, ""))


@pytest.mark.parametrize("restored_first", [True, False])
def test_a_seat_that_is_lost_in_a_restore_does_not_change_how_phone_chips_were_paid(hall, restored_first):
    backup = hall.back_up(hall.east)
    hall.play("East: buyin Ann 500")
    if restored_first:
        hall.restore(hall.east, backup)
    hall.play("cut East")
    hall.phone(hall.south, "Ann", 594)
    if not restored_first:
        hall.restore(hall.east, backup)
    hall.play("mend / South: cashout Ann / North: count Ann 0")
    assert hall.guest() == (594, 94, "")


def test_what_each_life_of_a_table_won_counts_once(hall):
    hall.play(f"East: buyin Ann 500; {WINS_50}")
    backup = hall.back_up(hall.east)
    for _ in range(2):
        hall.play(f"East: {WINS_50}")
        hall.restore(hall.east, backup)
        hall.east.become(replace(hall.east.life, rank=len(hall.earlier_lives)))
    hall.play(f"East: {WINS_50}; cashout Ann")
    assert hall.guest() == (700, 200, "")
    assert [play.bank for play in hall.north.standings.plays if play.name == "East"] == [-200]
