"""A short run of the simulation of a hall, and proof that it can fail.

Each fault below is one that the table once had. It is put back, and the simulation must catch it.
"""

from collections import Counter
from dataclasses import replace

import pytest

from faro_table.game.book import figure, guest, prizes, purses, standings
from faro_table.game.book.entries import Counted, Sold, WinnerDrawn
from faro_table.hall import outlook
from faro_table.table import arrivals, table
from tests.test_simulation import wrap
from tools.simulation.hall import faults
from tools.simulation.hall.evening import play_evening

SEEDS = range(30)
RARE_SEEDS = [
    100176,
    100213,
    100618,
    302557,
    501438,
    502442,
    600775,
    801106,
    903664,
    905587,
    1000216,
    2002488,
]


@pytest.mark.parametrize("seed", RARE_SEEDS)
def test_evenings_with_rare_coincidences(seed):
    assert play_evening(seed).violation is None


def test_every_figure_is_right_or_is_said_to_be_in_doubt():
    outcomes = [play_evening(seed) for seed in SEEDS]
    assert [outcome.violation for outcome in outcomes if outcome.violation] == []
    counts = sum((outcome.counts for outcome in outcomes), Counter())
    met = ["evenings with no fault", "spares that were the head", "older selves that came back", "draws"]
    assert [
        what for what in (*met, *(f"fault: {one.__name__}" for one in faults.FAULTS)) if not counts[what]
    ] == []
    assert counts["figures after closing up: exact"] > 10 * counts["figures after closing up: excused"]


def test_a_seed_replays_the_same_evening():
    first, second = [], []
    play_evening(5, first.append)
    play_evening(5, second.append)
    assert first == second and len(first) > 30


def a_buy_in_out_of_touch_makes_new_chips(patch):
    def each_makes_chips(real, sittings, entries, starting_chips):
        made, unsure_by = real(sittings, entries, starting_chips)
        again = sum([one.buy_ins[0].chips for one in sittings if one.buy_ins[0].known == 0][1:])
        return made + again, unsure_by

    wrap(patch, figure, "_made_by_first_buy_in", each_makes_chips)


def a_namesake_gets_the_other_guests_rack(patch):
    patch.setattr(arrivals, "proven_guest", lambda *_: None)
    patch.setattr(arrivals, "_may_be_called", str.__eq__)


def a_restored_table_counts_twice(patch):
    def apart(real, plays):
        return tuple(one for life in plays for one in real([life]))

    wrap(patch, standings, "one_for_each_table", apart)


def a_restore_drops_the_play_of_the_older_life(patch):
    def newest_only(real, plays):
        ranked = sorted(plays, key=lambda one: (one.life.rank, one.life.id))
        return real([*{one.life.table: one for one in ranked}.values()])

    wrap(patch, standings, "one_for_each_table", newest_only)


def a_guest_who_has_won_stays_on_the_next_list(patch):
    patch.setattr(prizes.Prizes, "_out", lambda _: set())


def a_mistyped_name_outlasts_its_count(patch):
    def never_withdrawn(real, sittings, entries, starting_chips):
        was_counted = any(isinstance(entry, Counted) for _, entry in entries)
        found = real(sittings, entries, starting_chips)
        return found._replace(counted=found.counted or was_counted)

    wrap(patch, guest, "figure_of", never_withdrawn)


def what_is_won_after_a_count_is_lost(patch):
    patch.setattr(purses.Count, "gain_in", lambda self, sitting, otherwise=0: sitting.won)


def a_count_replaces_phone_chips_too(patch):
    def one_purse(real, self, count):
        self.pockets[purses.REAL] += self.pockets[purses.PHONE]
        self.pockets[purses.PHONE] = 0
        real(self, count)

    wrap(patch, purses.Purses, "_count", one_purse)


def chips_that_were_sold_are_winnings(patch):
    def not_bought(real, sittings, entries, starting_chips):
        found = real(sittings, entries, starting_chips)
        sold = sum(entry.chips for _, entry in entries if isinstance(entry, Sold))
        return found._replace(bought=found.bought - sold)

    wrap(patch, guest, "figure_of", not_bought)


def an_older_count_wins(patch):
    def first_only(real, *args):
        sittings, counts = real(*args)
        return sittings, counts[:1]

    wrap(patch, figure, "_without_withdrawn_counts", first_only)


def a_restore_erases_a_draw(patch):
    def without_draws(real, self, lines):
        def emptied(line):
            return replace(
                line, entries=tuple(one for one in line.entries if not isinstance(one, WinnerDrawn))
            )

        real(self, [emptied(line) if self.life.rank and self.is_head else line for line in lines])

    wrap(patch, table.Table, "receive_lines", without_draws)


def no_paper_tells_of_a_restore(patch):
    wrap(patch, standings, "about_table", lambda real, one, *rest: real(replace(one, restores=()), *rest))


def nobody_is_told_of_a_table_out_of_touch(patch):
    wrap(patch, standings, "about_table", lambda real, one, *rest: real(one, ()))


def an_older_self_plays_on(patch):
    patch.setattr(outlook, "is_replaced", lambda *_: False)


def every_figure_is_in_doubt(patch):
    """This was never a fault of the table. It shows that a doubt with no cause excuses nothing."""
    wrap(patch, standings, "about_table", lambda real, one, *rest: real(one, [one.life.table]))


PUT_BACK = [
    (a_buy_in_out_of_touch_makes_new_chips, "but they have", 1),
    (a_namesake_gets_the_other_guests_rack, "another guest's name", 4),
    (a_restored_table_counts_twice, "gives", 5),
    (a_restore_drops_the_play_of_the_older_life, "gives", 5),
    (a_guest_who_has_won_stays_on_the_next_list, "win twice", 14),
    (a_mistyped_name_outlasts_its_count, "Jhon", 0),
    (what_is_won_after_a_count_is_lost, "but they have", 16),
    (a_count_replaces_phone_chips_too, "but they have", 18),
    (chips_that_were_sold_are_winnings, "as bought", 0),
    (an_older_count_wins, "but they have", 0),
    (a_restore_erases_a_draw, "lost the draw", 47),
    (no_paper_tells_of_a_restore, ", but the", 12),
    (nobody_is_told_of_a_table_out_of_touch, "Doubts: []", 8),
    (an_older_self_plays_on, "wrong one is in use", 0),
    (every_figure_is_in_doubt, "no true cause", 0),
]
"""Each with a part of the violation's words, and the seed at which the search for it begins."""


@pytest.mark.parametrize(
    ("put_back", "violation", "first"), PUT_BACK, ids=[one[0].__name__ for one in PUT_BACK]
)
def test_the_simulation_catches_a_fault_that_is_put_back(monkeypatch, put_back, violation, first):
    put_back(monkeypatch)
    found = (play_evening(seed).violation for seed in range(first, first + 300))
    assert any(words and violation in words for words in found)
