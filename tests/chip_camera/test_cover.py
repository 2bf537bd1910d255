from functools import cache

import cv2
import numpy as np
import pytest

from faro_table.chip_camera.cover import EmptyLayout, Figure
from faro_table.chip_camera.survey import find_layout
from faro_table.game.cards import Rank
from hardware.layout import CARDS
from tests.chip_camera.views import cloth, view

SKINS = [(170, 190, 240), (110, 145, 200), (60, 90, 135), (28, 36, 55)]
CIRCLE = np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 24)])


@cache
def table(palette):
    picture, pose = view(cloth(palette), size=(1280, 720))
    return picture, pose, EmptyLayout(picture, find_layout(picture))


@pytest.fixture(params=["BAIZE", "PAPER"])
def seen(request):
    return table(request.param)


def with_disc(picture, pose, place, radius, colour):
    outline = pose.pixel(CIRCLE * radius + place)
    return cv2.fillConvexPoly(picture.copy(), outline.astype(np.int32), colour), outline


def is_clear(empty, picture, figures=()):
    pose = empty.follow(picture)
    return pose is not None and not empty.compare(picture, pose, figures).covers


@pytest.mark.parametrize("skin", SKINS)
def test_one_fingertip_of_any_colour_is_never_clear(seen, skin):
    picture, pose, empty = seen
    for place in (CARDS[Rank.DEUCE], CARDS[Rank.TEN], (140, 200), (300, 373), (790, 300)):
        assert not is_clear(empty, with_disc(picture, pose, place, 9, skin)[0]), place


def test_a_fingertip_of_the_card_s_colour_shows_by_its_tint_or_by_the_print_that_it_hides(seen):
    picture, pose, empty = seen
    blank, on_lines = np.add(CARDS[Rank.DEUCE], (20, 0)), np.add(CARDS[Rank.JACK], (17, 31))
    x, y = pose.pixel(blank).astype(int)
    assert not is_clear(empty, with_disc(picture, pose, blank, 9, (picture[y, x] + (-14, -6, 4)).tolist())[0])
    assert not is_clear(empty, with_disc(picture, pose, on_lines, 9, picture[y, x].tolist())[0])


def test_a_sleeve_of_the_cloth_s_own_colour_and_an_empty_glass_are_not_clear(seen):
    picture, pose, empty = seen
    x, y = pose.pixel((780, 300)).astype(int)
    assert not is_clear(empty, with_disc(picture, pose, (420, 200), 60, picture[y, x].tolist())[0])
    glass = cv2.circle(picture.copy(), (x - 30, y), 35, (160, 160, 160), 2)  # Only its rim shows.
    assert not is_clear(empty, cv2.addWeighted(picture, 0.5, glass, 0.5, 0))


def test_light_alone_leaves_the_layout_clear(seen):
    picture, _, empty = seen
    shadow = cv2.blur(
        cv2.circle(np.ones(picture.shape, np.float32), (600, 350), 170, (0.5,) * 3, -1), (70, 70)
    )
    noise = np.random.default_rng(0).normal(0, 6, picture.shape)
    for changed in (
        picture * 0.5,
        picture * 1.3,
        picture * (1.15, 1, 0.8),
        picture * shadow,
        picture + noise,
    ):
        assert is_clear(empty, changed.clip(0, 255).astype(np.uint8))


def test_a_stack_explains_itself_and_its_sharp_shadow_but_not_a_chip_beside_it(seen):
    picture, pose, empty = seen
    shadow = with_disc(np.ones(picture.shape, np.float32), pose, (435, 205), 20, (0.55,) * 3)[0]
    picture, outline = with_disc((picture * shadow).astype(np.uint8), pose, (420, 200), 20, (40, 40, 190))
    stack = Figure(outline, pose.pixel((420, 200)), pose.pixel((420, 200), 10))
    ace = Figure(pose.pixel(CIRCLE * 20 + CARDS[Rank.ACE]), *[pose.pixel(CARDS[Rank.ACE])] * 2)
    assert empty.compare(picture, empty.follow(picture), [stack, ace]) == ([True, False], [])
    assert not is_clear(empty, picture)
    assert not is_clear(empty, with_disc(picture, pose, (378, 200), 20, (170, 80, 40))[0], [stack])


@pytest.mark.parametrize("palette", ["BAIZE", "PAPER"])
def test_a_small_knock_is_followed_and_a_large_one_is_not(palette):
    picture, pose, empty = table(palette)
    knocked, now = view(cloth(palette), 52, 0.6, (1280, 720), aim=429 + 204j)
    place = empty.layout.pose.point(pose.pixel(CARDS[Rank.SEVEN]))
    assert empty.follow(knocked).pixel(place) == pytest.approx(now.pixel(CARDS[Rank.SEVEN]), abs=1)
    assert is_clear(empty, knocked)
    for pixels in (60, 120):  # The second is from one card to the next.
        assert empty.follow(np.roll(picture, pixels, axis=1)) is None
    assert empty.follow(np.zeros_like(picture)) is None
