"""A short run of the simulation of the real table, and proof that it can fail.

Each fault below is one that the table once had. It is put back, and the simulation must catch it.
"""

from collections import Counter
from dataclasses import replace

import pytest

from faro_table.game import commands as do
from faro_table.shoe import finder, keymap, mentions
from faro_table.shoe.camera import reporter
from faro_table.shoe.protocols import faro
from faro_table.shoe.protocols.base import Scan
from faro_table.table import intake, ledger, lists
from faro_table.table.reconcile import dealer, rulings, shoe
from faro_table.table.reconcile.log import Step
from faro_table.table.reconcile.rulings import Entered
from faro_table.vision import still_runs, tracker
from faro_table.wording import moves
from tools.simulation import faults
from tools.simulation.evening import play_evening

SEEDS = range(60)
CAMERA_SEEDS = range(8)
ONCE_WRONG = {
    "a fifth seven is tapped, and the fourth is a hidden soda": 8006111,
    "a hidden soda and a later card are garbled alike": 9004609,
    "a soda is burnt on the reader, and the burn is undone": 11002162,
}


def test_the_record_never_parts_from_the_real_table_in_silence():
    outcomes = [play_evening(seed) for seed in SEEDS]
    outcomes += [play_evening(seed, camera=True) for seed in CAMERA_SEEDS]
    assert [outcome.violation for outcome in outcomes if outcome.violation] == []
    counts = sum((outcome.counts for outcome in outcomes), Counter())
    assert counts["deals with no fault"] > 30
    assert [fault.__name__ for fault, _ in faults.FAULTS if not counts[f"fault: {fault.__name__}"]] == []


@pytest.mark.parametrize("seed", ONCE_WRONG.values(), ids=ONCE_WRONG)
def test_an_evening_that_once_went_wrong_is_right(seed):
    assert play_evening(seed).violation is None


def test_a_seed_replays_the_same_evening():
    first, second = [], []
    play_evening(3, first.append)
    play_evening(3, second.append)
    assert first == second and len(first) > 400


def wrap(patch, owner, name, wrapper):
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *args, **kwargs: wrapper(real, *args, **kwargs))


def only(patch, fault, reader="faro"):
    """For what is rare among all the faults, so that a short run meets it."""
    patch.setattr("tools.simulation.evening.READERS", {reader: 1})
    patch.setattr("tools.simulation.evening.FAULTS", [(fault, ())])


def two_tags_hold_for_one_card(patch):
    patch.setitem(faro._MISHAPS, "MISS two", replace(faro._MISHAPS["MISS two"], cards=1))


def late_reads_that_differ_are_dealt_as_new(patch):
    patch.setattr(rulings, "_dispute", lambda *_: None)
    patch.setattr("faro_table.table.table.SHOE", None)  # or the dead link alone would raise a question
    only(patch, faults.wire_cut)


def a_bet_after_its_cards_is_paid_without_a_word(patch):
    patch.setattr(intake, "changes_since", lambda *_: ())
    only(patch, faults.bet_on_a_seen_card)


def a_burnt_soda_is_read_as_the_first_loser(patch):
    patch.setattr(shoe, "READER_LAG_SECONDS", -1e9)  # or a read just after the tap would raise a question
    wrap(
        patch,
        rulings,
        "_among_taps",
        lambda real, draw, log, deal: None if deal.cards == (None,) else real(draw, log, deal),
    )


def the_first_read_after_burn_is_taken_for_the_soda(patch):
    def guess(real, *args):
        ruling = real(*args)
        return Entered(0, "It was the soda.", unsure=True) if getattr(ruling, "maybe_burnt", 0) else ruling

    wrap(patch, rulings, "_among_taps", guess)


def only_a_read_that_is_a_second_old_makes_a_bet_late(patch):
    wrap(patch, intake.Intake, "_late_bets", lambda real, self, draw: real(self, draw) if draw.late else ())
    only(patch, faults.bet_on_a_seen_card)


def an_undo_forgets_the_list_before(patch):
    patch.setattr(lists, "_after_undo", lambda *_: ())
    only(patch, faults.slips_before_paying)


def a_replugged_reader_raises_no_question(patch):
    patch.setattr("faro_table.table.table.SHOE", None)
    only(patch, faults.unplugged, "id12")


def a_code_among_words_is_dropped(patch):
    def drop(real, self, line, *args, **kwargs):
        return ([], "dropped") if "5" in line else real(self, line, *args, **kwargs)

    wrap(patch, finder.CodeFinder, "find", drop)
    only(patch, faults.chatters, "wordy line")


def any_name_in_a_line_is_a_card(patch):
    patch.setattr(mentions.Mention, "is_plainly_a_card", True)
    only(patch, faults.chatters, "line")


def every_keyboard_is_american(patch):
    patch.setattr(keymap.KeymapFinder, "read", lambda self, readings, _: [Scan(readings["us"])])
    only(patch, faults.restarts, "keyboard")


def a_notice_names_the_hidden_soda(patch):
    patch.setattr(rulings, "in_words", lambda card, *_: f"the {card.words}")
    only(patch, faults.returns)


def a_soda_before_new_deal_is_forgotten(patch):
    wrap(patch, dealer, "for_another_deal", lambda real, log, was: real(log, replace(was, loose=None)))


def an_undone_card_on_the_reader_is_skipped(patch):
    def forget(real, log, command, *rest):
        log = real(log, command, *rest)
        return replace(log, loose=None) if isinstance(command, do.Undo) else log

    wrap(patch, dealer, "record_changed", forget)


def a_void_drops_the_hold(patch):
    def drop(real, log, command, *rest):
        return real(replace(log, waiting=()) if isinstance(command, do.Void) else log, command, *rest)

    wrap(patch, dealer, "record_changed", drop)


def a_restart_forgets_what_was_heard(patch):
    def forget(real, *args):
        stored = real(*args)
        return replace(stored, shoe=replace(stored.shoe, heard=()))

    wrap(patch, ledger, "load_side_state", forget)


def reads_from_before_the_deal_are_dealt(patch):
    wrap(patch, shoe, "receive", lambda real, log, *rest: real(replace(log, began=-1e9), *rest))


def a_card_that_may_have_passed_is_only_a_notice(patch):
    wrap(
        patch,
        shoe,
        "receive",
        lambda real, log, deal, draw, bets: Step(log) if draw.cards == 0 else real(log, deal, draw, bets),
    )


def an_undo_lists_no_chips(patch):
    patch.setattr(
        "faro_table.table.moves_view.lines_of", lambda action: [] if action.undone else moves.lines_of(action)
    )


def a_claim_lists_no_chips(patch):
    patch.setattr(
        "faro_table.table.lists.on_the_list",
        lambda action: moves.on_the_list(action) and not isinstance(action.command, do.Wager),
    )


def only_the_last_of_several_turns_is_listed(patch):
    patch.setattr(lists, "_is_open", lambda listed, seen: listed.done_by is None)


def new_deal_cannot_be_undone(patch):
    def final(real, self, command, *rest):
        action = real(self, command, *rest)
        return (
            replace(action, after=replace(action.after, before=None, depth=0))
            if command == do.NewDeal()
            else action
        )

    wrap(patch, ledger.Ledger, "decide", final)


@pytest.mark.parametrize(
    ("put_back", "violation"),
    [
        (two_tags_hold_for_one_card, "Nobody is told"),
        (late_reads_that_differ_are_dealt_as_new, "Nobody is told"),
        (a_bet_after_its_cards_is_paid_without_a_word, "A bet came after its cards"),
        (a_burnt_soda_is_read_as_the_first_loser, "Nobody is told"),
        (the_first_read_after_burn_is_taken_for_the_soda, "bets are still open"),
        (only_a_read_that_is_a_second_old_makes_a_bet_late, "A bet came after its cards"),
        (an_undo_forgets_the_list_before, "lost a list"),
        (a_replugged_reader_raises_no_question, "Nobody is told"),
        (a_code_among_words_is_dropped, "Nobody is told"),
        (any_name_in_a_line_is_a_card, "Chatter was taken"),
        (every_keyboard_is_american, "Nobody is told"),
        (a_notice_names_the_hidden_soda, "the hidden soda"),
        (a_soda_before_new_deal_is_forgotten, "Nobody is told"),
        (an_undone_card_on_the_reader_is_skipped, "Nobody is told"),
        (a_void_drops_the_hold, "lost in a void"),
        (a_restart_forgets_what_was_heard, "holds the table twice"),
        (reads_from_before_the_deal_are_dealt, "from before the deal"),
        (a_card_that_may_have_passed_is_only_a_notice, "Nobody is told"),
        (an_undo_lists_no_chips, "The real chips are"),
        (a_claim_lists_no_chips, "The real chips are"),
        (only_the_last_of_several_turns_is_listed, "chips"),
        (new_deal_cannot_be_undone, "cannot be undone"),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_the_simulation_catches_a_fault_that_is_put_back(monkeypatch, put_back, violation):
    put_back(monkeypatch)
    assert any(violation in (play_evening(seed).violation or "") for seed in SEEDS)


def only_the_last_cards_place_is_read(patch):
    patch.setattr(still_runs.StillRuns, "_second_card", lambda *_: None)
    only(patch, faults.two_cards_in_view)


def a_picture_too_poor_to_count_is_trusted(patch):
    patch.setattr(tracker, "flaw_of_light", lambda *_: None)
    patch.setattr(still_runs, "flaw_of_card", lambda *_: None)
    only(patch, faults.picture_too_poor)


def a_read_like_the_last_unsaved_one_is_a_resend(patch):
    def drop(real, unsaved, draw):
        return unsaved if unsaved and replace(unsaved[-1], at=draw.at) == draw else real(unsaved, draw)

    wrap(patch, shoe, "queued", drop)
    only(patch, faults.disk_full)


def a_stall_leaves_no_trace(patch):
    wrap(
        patch,
        reporter.SightingReporter,
        "sighted",
        lambda real, self, sighting, *rest: real(self, replace(sighting, lost_for=0), *rest),
    )
    only(patch, faults.frames_lost)


@pytest.mark.parametrize(
    "put_back",
    [
        only_the_last_cards_place_is_read,
        a_picture_too_poor_to_count_is_trusted,
        a_read_like_the_last_unsaved_one_is_a_resend,
        a_stall_leaves_no_trace,
    ],
)
def test_the_simulation_catches_a_cameras_fault_that_is_put_back(monkeypatch, put_back):
    put_back(monkeypatch)
    assert any("Nobody is told" in (play_evening(seed, camera=True).violation or "") for seed in SEEDS)
