from dataclasses import replace
from itertools import permutations

import cv2
import numpy as np
import pytest

from faro_table.chip_camera.stacks import FOR_AMOUNTS, FOR_COUNTS, StackFinder
from faro_table.errors import Malformed, Unavailable
from faro_table.game.cards import RANKS, Rank
from faro_table.sim.chip_scene import CARD, CARDS, ChipScene, Pile, sample
from hardware import layout as printed

SCENE = ChipScene(elevation=45, turn=172)
COLOURS = ["red", "blue", "white", "black"]


def taught(piles=None, names=COLOURS, scene=SCENE, care=FOR_COUNTS):
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * CARD / 2
    cards = [scene.pose.pixel(corners + CARDS[rank]) for rank in RANKS]
    finder = StackFinder(names, care=care)
    finder.learn(scene.picture(piles or sample(COLOURS)), scene.pose, cards[: len(names)], cards[-1])
    return finder


@pytest.fixture(scope="module")
def finder():
    return taught()


def sightings(finder, piles, scene=SCENE, posed=True):
    """What was seen of each pile. Nothing else may be taken for a stack."""
    found = [each for each in finder.find(scene.picture(piles), scene.pose if posed else None) if each.sure]
    assert len(found) == len(piles)
    places = scene.pose.point([each.base for each in found])
    return [found[np.linalg.norm(places - (pile.x, pile.y), axis=1).argmin()] for pile in piles]


def test_the_drawn_cloth_is_the_printed_one():
    assert np.allclose([CARDS[rank] for rank in RANKS], [printed.CARDS[rank] for rank in RANKS])


def test_each_stack_has_its_base_colour_copper_and_count(finder):
    piles = [Pile(*CARDS[RANKS[n]], COLOURS[n % 4], n % 8 + 1, copper=n % 3 == 0) for n in range(13)]
    seen = sightings(finder, piles)
    for pile, each in zip(piles, seen, strict=True):
        assert np.linalg.norm(SCENE.pose.point(each.base) - (pile.x, pile.y)) < 4
        assert (each.colour, each.copper) == (pile.colour, pile.copper)
        assert each.chips in (pile.chips, None)
    assert sum(each.chips is not None for each in seen) >= 10


def test_a_mixed_stack_has_no_count(finder):
    pairs = permutations(COLOURS, 2)
    piles = [Pile(*CARDS[RANKS[n]], top, 2 + n % 5, under=under) for n, (top, under) in enumerate(pairs)]
    assert [each.chips for each in sightings(finder, piles)] == [None] * 12


def test_like_colours_in_one_stack_have_no_count():
    likes = [("red", "orange"), ("orange", "yellow"), ("blue", "purple"), ("white", "grey"), ("pink", "red")]
    pairs = likes + [(under, top) for top, under in likes]
    names = list(dict.fromkeys(top for top, _ in pairs))
    piles = [Pile(*CARDS[RANKS[n]], top, 2 + n % 3, under=under) for n, (top, under) in enumerate(pairs)]
    finder = taught(sample(names), names)
    assert [each.chips for each in sightings(finder, piles)] == [None] * 10
    plain = [replace(pile, under=None) for pile in piles]
    assert sum(each.chips is not None for each in sightings(finder, plain)) >= 8


def test_a_colour_that_is_not_in_the_sample_has_no_name(finder):
    piles = [Pile(300, 200, "green", 2), Pile(500, 200, "yellow", 3)]
    assert [each.colour for each in sightings(finder, piles)] == [None, None]


def test_a_stack_that_is_too_tall_has_no_count(finder):
    (tall,) = sightings(finder, [Pile(200, 200, "red", 26)])
    assert tall.chips is None


@pytest.mark.parametrize("chips", [2, 3, 6, 9])
def test_a_stack_has_no_count_while_another_hides_its_foot(finder, chips):
    behind, _ = sightings(finder, [Pile(420, 180, "blue", chips), Pile(423, 228, "red", 3)])
    assert behind.chips is None


@pytest.mark.parametrize(("elevation", "has_amounts"), [(48, True), (64, False)])
def test_there_is_no_amount_where_a_chip_could_easily_hide_another(elevation, has_amounts):
    scene, piles = ChipScene(elevation=elevation), [Pile(300 + 60 * n, 210, "red", 1) for n in range(5)]
    for care, has_counts in (FOR_COUNTS, True), (FOR_AMOUNTS, has_amounts):
        assert (
            any(each.chips for each in sightings(taught(scene=scene, care=care), piles, scene)) is has_counts
        )


def test_from_overhead_stacks_are_found_but_not_counted():
    scene = ChipScene(elevation=89, distance=1100)
    (seen,) = sightings(StackFinder(), [Pile(420, 200, "red", 4)], scene)
    assert (seen.colour, seen.chips) == ("red", None)


def test_with_no_pose_and_no_sample_colours_have_their_plain_names():
    scene = ChipScene((640, 480), elevation=30, aim=(420, 40), distance=260)
    piles = [Pile(370, 30, "yellow", 3), Pile(420, 40, "blue", 4), Pile(475, 30, "red", 2)]
    seen = sightings(StackFinder(), piles, scene, posed=False)
    assert [each.colour for each in seen] == ["yellow", "blue", "red"]
    assert all(each.chips in (pile.chips, None) for each, pile in zip(seen, piles, strict=True))
    seen = sightings(StackFinder(["red", "blue"]), piles, scene, posed=False)
    assert [each.colour for each in seen] == [None, "blue", "red"]


@pytest.mark.parametrize("stretch", [0.75, 1, 1.25])
def test_with_no_pose_the_seams_count_chips_of_any_thickness(stretch):
    scene = ChipScene((640, 480), elevation=25, aim=(420, 40), distance=200)
    picture = scene.picture([Pile(372, 30, "red", 3), Pile(420, 40, "blue", 6), Pile(468, 30, "green", 5)])
    seen = StackFinder().find(cv2.resize(picture, None, fx=1, fy=stretch))
    assert {each.colour: each.chips for each in seen if each.sure} == {"red": 3, "blue": 6, "green": 5}


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (480, 640)])
def test_noise_of_any_size_has_no_stack(finder, shape):
    noise = np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)
    assert not any(each.sure for each in finder.find(noise))


@pytest.mark.parametrize(
    ("piles", "complaint"),
    [
        (sample(["red"]), "no stack on the deuce"),
        ([*sample(["red", "blue"])[:2], Pile(*CARDS[Rank.KING], "red")], "no copper on the king"),
        ([*sample(["red"]), Pile(*CARDS[Rank.DEUCE], "blue", 5, copper=True)], "a copper on the deuce"),
        ([*sample(["red"]), Pile(*CARDS[Rank.DEUCE], "blue", 9)], "does not count 5 .*blue chips"),
        ([Pile(p.x, p.y, p.colour, 4, p.copper) for p in sample(["red", "blue"])], "does not count 5"),
        (sample(["red", "red"]), "look alike"),
    ],
)
def test_a_wrong_sample_is_refused(piles, complaint):
    with pytest.raises(Malformed, match=complaint):
        taught(piles, ["red", "blue"])


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(Unavailable, match=r"finder\.onnx is missing"):
        StackFinder(model=tmp_path)
