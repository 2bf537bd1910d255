import resource
import signal
from contextlib import contextmanager

import pytest

from faro_table.errors import Refused, Unavailable
from faro_table.game.commands import BuyIn, Undo
from faro_table.game.rules import Rules
from faro_table.game.script import parse_line
from faro_table.journal.verify import verify
from faro_table.shoe.source import Doubt, Gap, Verdict
from faro_table.table.orders import Confirm, Sender
from faro_table.table.reconcile.shoe import MAX_WAITING

(BET,) = parse_line("bet Ann 10 9")


def test_nothing_is_shown_before_it_is_on_disk(table):
    seen = []
    table.watch(lambda now: seen.append((now.public.seq, verify(table.path).rows)))
    table.play("buyin Ann 100; new; deal 3H")
    assert seen == [(0, 0), (1, 1), (2, 2), (3, 3)]


def test_a_repeated_id_does_nothing_also_after_a_restart(table):
    for _ in range(2):
        table.submit(BuyIn("Ann", 100), Sender(id="c1"))
        table.submit(BuyIn("Ann", 100), Sender(id="c1"))
        table.restart()
    assert (table.view["seq"], table.state.bought) == (1, 100)


def test_a_tap_from_a_screen_that_is_a_card_behind_is_refused(table):
    table.play("buyin Ann 100; new; deal 3H")
    seen = table.view["seq"]
    table.play("buyin Bo 100")
    table.submit(BET, Sender(seen=seen))
    with pytest.raises(Refused, match="nothing was undone"):
        table.submit(Undo(), Sender(seen=seen))
    table.play("deal QS 2D")
    table.restart()
    with pytest.raises(Refused, match="A card has shown"):
        table.submit(BET, Sender(seen=seen))
    assert table.state.players["Ann"].staked == 10


def test_the_dealer_confirms_the_card_after_a_restart_mid_deal_only(table):
    table.restart()
    assert not table.desk["question"]
    table.play("new; deal 3H")
    table.restart()
    table.read("QS")
    assert table.desk["question"]
    table.submit(Confirm())
    assert not table.desk["question"]


def test_the_dealers_choice_of_rules_lasts_until_the_config_changes(table):
    table.restart(Rules.of("parlour"))
    assert table.view["rules"]["preset"] == "parlour"
    table.play("rules stuss; new")
    table.restart(Rules.of("parlour"))
    table.play("void; new")
    assert table.view["rules"]["preset"] == "stuss"
    table.restart(Rules.of("classic"))
    assert table.view["rules"]["preset"] == "stuss"
    table.play("void; new")
    assert table.view["rules"]["preset"] == "classic"


def test_the_lamps_mark_fates_cases_and_the_newest_turn(table):
    table.play("new; deal AS AH 2C AD")
    frame = table.snapshot.public.frame
    assert (frame.lamps[:9], frame.newest, frame.closed) == ("SLLcW....", (2,), True)
    table.play("deal 2D")
    assert table.snapshot.public.frame.newest == (2, 5)


@contextmanager
def full_disk():
    """The kernel refuses every write to a file."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_refuses_tells_the_dealer_and_recovers_with_no_card_lost(table):
    table.play("buyin Ann 100; new; deal 3H")
    before = table.view
    with full_disk():
        with pytest.raises(Unavailable, match="Free some space"):
            table.submit(BET)
        assert [table.read(card) for card in ("QS", "QS", "9D")] == [Verdict.UNSAVED] * 3
        table.tick()
    assert (table.view, table.desk["devices"]["disk"]["ok"]) == (before, False)
    table.tick()
    assert (table.view["cards"], table.desk["devices"]["disk"]["ok"]) == (["3H", "QS", "9D"], True)
    assert table.read("9D") is Verdict.REPEAT
    assert verify(table.path).state == table.state


def test_an_undo_does_not_lose_the_configs_rules(table):
    table.play("buyin Ann 100")
    table.restart(Rules.of("parlour"))
    table.play("undo")
    assert (table.view["players"], table.view["rules"]["preset"], table.desk["undo"]) == ([], "parlour", None)
    with pytest.raises(Refused, match="nothing to undo"):
        table.play("undo")


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    "slips", ["void; undo; undo", "void; new; undo; undo; undo", "void; undo; void; undo; undo"]
)
def test_undo_passes_over_the_organisers_rules(table, slips, restart):
    table.play("new; deal 3H QS")
    table.choose_rules(Rules(max_bet=25))
    for slip in slips.split(";"):
        table.play(slip)
        if restart:
            table.restart()
    assert (table.view["cards"], table.view["rules"]["max_bet"], table.chosen_rules.max_bet) == (
        ["3H"],
        0,
        25,
    )
    table.play("void")
    assert table.view["rules"]["max_bet"] == 25
    assert verify(table.path).state == table.state


def test_the_dealer_can_undo_a_rules_command_and_gets_the_organisers_rules_back(table):
    table.choose_rules(Rules(max_bet=25))
    table.play("rules stuss; undo")
    assert table.chosen_rules == table.state.rules == Rules(max_bet=25)


def test_an_undo_that_takes_back_the_house_rules_on_its_way_to_a_void_says_so(table):
    table.play("new; deal 3H QS; void; rules classic max_bet=25; undo; undo")
    assert ["house rules" in notice["message"] for notice in table.desk["notices"]] == [True]


def test_no_read_that_waits_for_the_disk_is_taken_for_a_resend(table):
    table.play("new; deal 3H")
    table.clock.advance(5)
    with full_disk():
        for card in ("9", "9", "KS", "4D"):
            table.read(card, certain=True)
        for _ in range(2):
            table.see(Doubt("Unread."))
    table.tick()
    assert (table.view["cards"], table.desk["hold"]["behind"]) == (["3H", "9", "9", "KS", "4D"], 1)


def test_a_camera_is_told_that_a_card_came_between_deals_even_if_the_disk_fails(table):
    with full_disk():
        assert table.read("3H", certain=True) is Verdict.STRAY
    table.play("new")
    assert table.view["cards"] == []


def test_reads_beyond_the_limit_of_a_failing_disk_hold_the_table(table):
    table.play("new")
    with full_disk():
        for number in range(MAX_WAITING):
            table.see(Gap(f"Noise {number}."))
        table.read("3H")
        table.read("QS")
    table.tick()
    assert ("disk was failing" in table.desk["hold"]["reason"], table.desk["hold"]["behind"]) == (True, 0)


def test_each_decision_about_a_read_is_logged_and_none_names_a_hidden_soda(table, caplog):
    table.play("rules classic soda=hidden")
    with caplog.at_level("INFO", "faro_table.table"):
        table.read("3H", id="early 3H")
        table.play("new")
        for card in ("3H", "QS", "QS", "3H"):
            table.read(card)
        table.see(Doubt("Unread."))
    assert [message.partition(": ")[2] for message in caplog.messages] == [
        "STRAY: no deal is in progress",
        "DEALT: it is a new card",
        "DEALT: it is a new card",
        "REPEAT: it is the last card again",
        "STRAY: A card was read again, and was ignored.",
        "HELD: Unread.",
    ]
    assert ("QS" in caplog.text, "3H" in caplog.text, "three" in caplog.text) == (True, False, False)


def test_a_table_starts_on_a_full_disk_and_says_so(table):
    table.play("buyin Ann 100")
    table.close()
    with full_disk():
        table.restart()
    assert (list(table.state.players), table.desk["devices"]["disk"]["ok"]) == (["Ann"], False)
    table.tick()
    table.play("new")
    assert verify(table.path).rows == 2
