"""Naming a rank by earlier pictures from the same rig."""

from functools import cache

import cv2
import numpy as np
import pytest

from faro_table.game.cards import RANKS, Card, Rank
from faro_table.sim.camera_scene import Mount
from faro_table.vision.examples import Example, Examples
from faro_table.vision.ink import SIDE
from faro_table.vision.pictures import jpeg
from tests.filming import corner, photo


@cache
def example(view, name):
    return Example.of(jpeg(view(name), SIDE, quality=92))


def examples(view, names):
    return Examples((Card.parse(name.rstrip("?")).rank, example(view, name)) for name in names.split())


def spades(but=None, ending=""):
    return " ".join(f"{rank}S{ending}" for rank in RANKS if rank is not but)


def part_of_a_face(name, seed=0):
    """No index and no outline: only the upper pips."""
    return np.ascontiguousarray(photo(name, seed=seed)[70 + 3 * seed : 290 + 3 * seed, 200:440])


def test_one_corner_of_each_rank_teaches_the_other_suits():
    known = examples(corner, spades())
    assert [known.rank_of(corner(f"{rank}H", seed=1)) for rank in RANKS] == list(RANKS)


@pytest.mark.parametrize("blur", [1, 4, 7])
def test_a_rank_with_no_example_is_not_taken_for_its_look_alike(blur):
    def blurred(name, seed=0):
        return cv2.GaussianBlur(corner(name, seed), (0, 0), blur)

    for rank in (Rank.THREE, Rank.FIVE, Rank.SIX, Rank.EIGHT, Rank.NINE, Rank.TEN, Rank.QUEEN):
        assert examples(blurred, spades(but=rank)).rank_of(blurred(f"{rank}S", seed=1)) is None


@pytest.mark.parametrize("ending", ["", "?"], ids=["indexed", "period"])
def test_whole_cards_are_known_either_way_up_and_only_if_their_rank_was_shown(ending):
    for rank in (Rank.SIX, Rank.SEVEN, Rank.EIGHT, Rank.NINE, Rank.QUEEN):
        picture = photo(f"{rank}S{ending}", Mount(turn=184), seed=1)
        assert examples(photo, spades(ending=ending)).rank_of(picture) is rank
        assert examples(photo, spades(rank, ending)).rank_of(picture) is None


def test_any_other_view_is_known_by_all_its_ink():
    known = examples(part_of_a_face, "2S? 4S? 7S? 5H?")
    ranks = [known.rank_of(part_of_a_face(name, seed=1)) for name in ("2S?", "7S?", "5H?", "6S?")]
    assert ranks == [Rank.DEUCE, Rank.SEVEN, Rank.FIVE, None]


def test_one_letter_under_two_ranks_is_no_answer():
    known = Examples([(Rank.FIVE, example(corner, "5S")), (Rank.SIX, example(corner, "5D"))])
    assert known.rank_of(corner("5S", seed=1)) is None


@pytest.mark.parametrize("view", [corner, photo])
def test_an_empty_box_is_no_example_and_neither_it_nor_a_back_is_named(view):
    assert example(view, None) is None
    assert [examples(view, spades()).rank_of(view(name)) for name in (None, "back")] == [None, None]


def test_a_hidden_letter_is_not_named_by_its_pip():
    covered = cv2.rectangle(corner("5S"), (0, 0), (400, 135), (100, 130, 190), -1)
    assert examples(corner, "4S").rank_of(covered) is None
