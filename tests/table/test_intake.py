import pytest

from faro_table.errors import Refused
from faro_table.shoe.source import Doubt, Verdict
from faro_table.table.orders import Dismiss
from tests.tables import FOSTER

UNSURE = Doubt("The camera is unsure.")


@pytest.fixture(autouse=True)
def _soda(table):
    table.play("buyin Ann 100; new")
    table.read("3H")


def cards(table):
    return " ".join(table.view["cards"][1:])


def test_a_repeat_is_ignored_without_a_word(table):
    assert [table.read("QS"), table.read("QS")] == [Verdict.DEALT, Verdict.REPEAT]
    table.play("deal 9")
    assert table.read("QS") is Verdict.REPEAT
    assert (cards(table), table.desk["notices"]) == ("QS 9", [])


def test_an_old_card_is_a_notice_and_changes_nothing(table):
    table.read("QS")
    before = table.state
    assert table.read("3H") is Verdict.STRAY
    assert table.state is before
    assert "three of hearts" in table.desk["notices"][-1]["message"]


def test_a_card_between_deals_is_never_the_next_soda(table):
    table.play("void")
    assert [table.read("QS", certain=True), table.see(UNSURE)] == [Verdict.STRAY, Verdict.STRAY]
    assert table.view["phase"] == "over"


def test_the_hock_may_be_read(table):
    table.play("void\n" + FOSTER)
    assert [table.read("2C", certain=True), table.read("8S"), table.read("8S")] == [
        Verdict.STRAY,
        Verdict.DEALT,
        Verdict.REPEAT,
    ]
    assert (table.view["phase"], len(table.view["cards"])) == ("over", 52)


def test_later_reads_wait_in_order_behind_a_doubt_even_through_a_restart(table):
    table.see(UNSURE)
    assert [table.read(card) for card in ("9D", "9D", "2C")] == [Verdict.HELD, Verdict.REPEAT, Verdict.HELD]
    table.restart()
    assert (cards(table), table.view["held"], table.desk["hold"]["behind"]) == ("", True, 2)
    with pytest.raises(Refused, match="Bets are closed"):
        table.play("bet Ann 1 9")
    table.play("deal 9")
    assert (cards(table), table.view["held"]) == ("9 9D 2C", False)


def test_a_dismissed_doubt_lets_the_reads_through_up_to_the_next(table):
    table.see(UNSURE)
    table.read("9D")
    table.see(Doubt("Another."))
    table.submit(Dismiss())
    assert (cards(table), table.desk["hold"]["reason"]) == ("9D", "Another.")


def test_a_duplicate_from_the_camera_holds_until_the_earlier_misread_is_fixed(table):
    table.read("QS")
    table.read("9D")
    assert table.read("QS", certain=True) is Verdict.HELD
    assert "already in this deal" in table.desk["hold"]["reason"]
    table.play("fix 2 QC")
    assert (cards(table), table.view["held"]) == ("QC 9D QS", False)


def test_a_void_drops_the_hold(table):
    table.see(UNSURE)
    table.read("9D")
    table.play("void; new")
    assert (table.view["cards"], table.view["held"]) == ([], False)


def test_a_card_entered_by_hand_and_then_read_counts_once(table, clock):
    table.play("deal 9")
    assert table.read("9H") is Verdict.REPEAT
    clock.advance(60)
    assert [table.read("9H"), table.read("9S")] == [Verdict.REPEAT, Verdict.DEALT]
    assert cards(table) == "9 9S"


@pytest.mark.parametrize(("same", "record"), [(True, "9"), (False, "9 9H")])
def test_long_after_a_hand_entry_the_dealer_is_asked(table, clock, same, record):
    table.play("deal 9")
    clock.advance(5)
    assert [table.read("9H"), table.read("9H")] == [Verdict.HELD, Verdict.REPEAT]
    table.submit(Dismiss()) if same else table.play("deal 9H")
    assert (table.read("9H"), cards(table)) == (Verdict.REPEAT, record)


def test_a_card_read_and_then_tapped_counts_once(table, clock):
    table.read("9H")
    with pytest.raises(Refused, match="just read"):
        table.play("deal 9")
    clock.advance(1.5)
    table.play("deal 9")
    assert cards(table) == "9H 9"


def test_reads_that_waited_in_the_shoe_are_matched_to_the_hand_entries(table, clock):
    clock.advance(2)
    table.play("deal Q 9 9")
    clock.advance(60)
    verdicts = [table.read(card, age=61) for card in ("QS", "9H", "9S", "9D")]
    assert verdicts == [Verdict.REPEAT] * 3 + [Verdict.DEALT]
    assert cards(table) == "Q 9 9 9D"


def test_an_undone_card_can_be_read_again(table):
    table.read("QS")
    table.play("undo")
    assert table.read("QS") is Verdict.DEALT


def test_a_lagging_reader_is_matched_to_several_hand_entries_with_a_notice(table):
    table.play("deal 5 6")
    assert [table.read("5D"), table.read("6D"), table.read("5S")] == [Verdict.REPEAT] * 2 + [Verdict.DEALT]
    assert "taken for the six" in table.desk["notices"][-1]["message"]


def test_a_card_matched_to_a_hand_entry_is_still_known_after_a_correction(table):
    table.play("deal J")
    table.read("JS")
    table.read("KD")
    table.play("insert 2 2C")
    assert (table.read("JS"), cards(table)) == (Verdict.STRAY, "2C J KD")


def test_a_misread_that_comes_again_after_its_fix_is_asked_about_once(table):
    table.read("6S", id="first")
    table.play("fix 2 9S")
    assert table.read("6S", id="second") is Verdict.HELD
    table.restart()
    table.submit(Dismiss())
    verdicts = [table.read("6S", id="second"), table.read("KD"), table.read("6S")]
    assert verdicts == [Verdict.REPEAT] + [Verdict.DEALT] * 2
