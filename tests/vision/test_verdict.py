import numpy as np

from faro_table.game.cards import RANKS, Card, Rank
from faro_table.vision.network import FOREIGN, MIRRORED
from faro_table.vision.places import IndexPlace
from faro_table.vision.verdict import Index, Reading, decide

NEAR, FAR, BESIDE = IndexPlace(0, 0, 0, 30), IndexPlace(200, 280, 0, -30), IndexPlace(200, 0, 0, 30)
SPADE, CLUB, BLACK = (1, 0, 0, 0), (0, 0, 0, 1), (0.93, 0, 0, 0.07)
EIGHT = RANKS.index(Rank.EIGHT)


def index(place, meaning, suits):
    ranks = np.full(MIRRORED + 1, 1e-4)
    ranks[meaning] = 1
    suits = np.array(suits) + 1e-4
    return Index(place, 0.99, ranks / ranks.sum(), suits / suits.sum())


def test_a_sure_suit_is_named():
    reading = decide([index(NEAR, EIGHT, SPADE)])
    assert (reading.card, reading.answer, reading.rank) == (Card.parse("8S"), Card.parse("8S"), Rank.EIGHT)


def test_a_suit_that_is_only_likely_leaves_the_rank_alone():
    reading = decide([index(NEAR, EIGHT, BLACK)])
    assert (reading.card, reading.answer, reading.rank) == (None, Card.parse("8"), Rank.EIGHT)
    assert reading.confidence > 0.98 and [str(guess.card) for guess in reading.guesses] == ["8S", "8C"]


def test_a_corner_that_leans_to_another_suit_takes_the_suit_away():
    for place in (FAR, BESIDE):
        reading = decide([index(NEAR, EIGHT, SPADE), index(place, EIGHT, (0.04, 0, 0, 0.96))])
        assert reading.answer == Card.parse("8") and not reading.conflict


def test_two_sure_suits_are_two_cards():
    for place in (FAR, BESIDE):
        reading = decide([index(NEAR, EIGHT, SPADE), index(place, EIGHT, CLUB)])
        assert reading.conflict and reading.answer is None


def test_a_foreign_or_mirrored_letter_is_no_answer_and_says_why():
    foreign, mirrored = (decide([index(NEAR, meaning, SPADE)]) for meaning in (FOREIGN, MIRRORED))
    assert foreign == Reading(where=(NEAR,), foreign=True)
    assert mirrored == Reading(where=(NEAR,), mirrored=True)


def test_a_far_end_that_is_foreign_stops_a_lookalike_rank():
    assert decide([index(NEAR, EIGHT, SPADE), index(FAR, FOREIGN, SPADE)]).answer is None


def test_a_reading_made_from_a_card_has_its_rank():
    assert Reading(Card.parse("QH")).rank is Rank.QUEEN


def test_a_letter_that_is_only_likely_needs_the_other_end():
    near, far = (index(place, EIGHT, SPADE) for place in (NEAR, FAR))
    for end in (near, far):
        end.ranks[[EIGHT, 0]] = 0.95, 0.05
    assert decide([near]).rank is None and decide([near, far]).rank is Rank.EIGHT
