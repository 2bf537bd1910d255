import random
from collections import Counter
from fractions import Fraction

import pytest

from faro_table.game.cards import RANKS
from faro_table.reports.splits import chances_in_a_deal, compare_splits


@pytest.fixture(scope="module")
def shuffled():
    """The splits in each of 24,000 shuffled decks."""
    shuffler, deck, found = random.Random(1), [*RANKS] * 4, []
    for _ in range(24_000):
        shuffler.shuffle(deck)
        found.append(sum(loser == winner for loser, winner in zip(deck[1:51:2], deck[2::2], strict=True)))
    return found


def test_the_chances_make_a_whole_and_average_25_in_17():
    assert sum(chances_in_a_deal()) == 1
    assert sum(splits * chance for splits, chance in enumerate(chances_in_a_deal())) == Fraction(25, 17)


def test_shuffled_decks_split_as_the_formula_says(shuffled):
    counts = Counter(shuffled)
    for splits, chance in enumerate(chances_in_a_deal()):
        assert counts[splits] / len(shuffled) == pytest.approx(float(chance), abs=0.01)


def test_the_usual_range_holds_19_honest_evenings_in_20_and_many_crooked_ones(shuffled):
    honest = [sum(shuffled[start : start + 6]) for start in range(0, len(shuffled), 6)]
    usual = compare_splits(9, 6)
    assert 0.95 <= sum(usual.fewest <= each <= usual.most for each in honest) / len(honest) < 0.99
    passing = sum(each + 3 <= usual.most for each in honest) / len(honest)
    assert passing == pytest.approx(usual.crook_passes, abs=0.02)


def test_many_deals_prove_more():
    assert compare_splits(1, 1).crook_passes > 0.9 and compare_splits(350, 240).crook_passes < 0.01
    assert compare_splits(350, 240).usual and not compare_splits(470, 240).usual
