import json
from functools import cache

import cv2
import numpy as np
import pytest

from faro_table.chip_camera import aiming
from faro_table.chip_camera.survey import BAD_TOUCHES, CUT_OFF, NOT_FOUND, find_layout
from faro_table.errors import Malformed, Refused
from faro_table.game.cards import RANKS, Rank
from faro_table.game.spots import PLACES, HighCard, Ranks, parse_spot
from hardware.layout import CARDS, HIGH_CARD, RINGS
from tests.chip_camera.views import DETAIL, cloth, laid, view

LEFT, BOTTOM, WIDTH, HEIGHT = HIGH_CARD
MIDDLES = {Ranks((rank,)): CARDS[rank] for rank in RANKS} | RINGS
MIDDLES[HighCard()] = (LEFT + WIDTH / 2, BOTTOM + HEIGHT / 2)


@cache
def usual():
    picture, pose = view(cloth())
    return picture, pose, find_layout(picture)


def base(layout, pose, place, height=0):
    """Where the layout puts a stack that truly stands at this place, from the pixel of its top."""
    return tuple(layout.pose.point(pose.pixel(place, height), height).tolist())


@pytest.mark.parametrize(
    ("palette", "elevation", "turn", "size"),
    [
        ("BAIZE", 35, 170, (1920, 1080)),
        ("BAIZE", 75, 15, (1280, 720)),
        ("PAPER", 50, -12, (1920, 1080)),
        ("PAPER", 60, 180, (2048, 1536)),
    ],
)
def test_every_place_of_the_printed_cloth_is_known_even_from_the_top_of_a_tall_stack(
    palette, elevation, turn, size
):
    picture, pose = view(cloth(palette), elevation, turn, size)
    layout = find_layout(picture)
    assert [layout.spots_at(base(layout, pose, MIDDLES[spot], 40))[0] for spot in PLACES] == list(PLACES)
    assert layout.pose.elevation(base(layout, pose, (420, 210))) == pytest.approx(elevation, abs=1.5)


@pytest.mark.parametrize(("mirror", "size"), [(1, (63.5, 88.9)), (-1, (57.2, 88.9))])
def test_real_cards_are_found_at_any_spacing_among_other_cards_and_as_a_mirror_image(mirror, size):
    shifts = np.random.default_rng(1).uniform(-4, 4, (13, 2))
    places = (
        (np.array([CARDS[rank] for rank in RANKS]) - (420, 200)) * (0.8 * mirror, 0.9) + (420, 200) + shifts
    )
    strays = [(Rank.NINE, (420 - mirror * 365, 200)), (Rank.DEUCE, (300, 370))]
    picture, pose = view(laid([*zip(RANKS, places, strict=True), *strays], size=size), 48, 190)
    layout = find_layout(picture)
    assert pose.point([layout.touches[str(rank)] for rank in RANKS]) == pytest.approx(places, abs=1.5)
    assert layout.spots_at(base(layout, pose, places[3:5].mean(axis=0), 30))[0] == parse_spot("4-5")
    assert layout.pose.elevation(base(layout, pose, (420, 210))) == pytest.approx(48, abs=1.5)


def test_a_stack_on_a_border_has_no_spot_and_one_beyond_the_edge_is_no_bet():
    _, pose, layout = usual()
    x, y = CARDS[Rank.NINE]
    spot, maybe = layout.spots_at(base(layout, pose, (x + 29, y)))
    assert (spot, list(map(str, maybe))) == (None, ["9", "8-9"])
    assert layout.spots_at(base(layout, pose, (x + 15, y)))[0] == parse_spot("9")
    assert layout.spots_at(base(layout, pose, (x + 15, y)), doubt=15)[0] is None
    call, help_text, rack = (base(layout, pose, place) for place in [(x, 41), (650, 373), (x, -20)])
    assert layout.spots_at(call) == layout.spots_at(help_text) == (None, ())
    assert layout.holds(call) and not layout.holds(rack)


def test_a_row_that_is_laid_the_wrong_way_round_is_refused():
    places = [CARDS[rank] for rank in (*RANKS[:7], *RANKS[:6:-1])]
    with pytest.raises(Refused, match="K Q J 10 9 8"):
        find_layout(view(laid(zip(RANKS, places, strict=True)))[0])


def test_two_cards_in_each_other_s_places_are_named():
    swapped = CARDS | {Rank.JACK: CARDS[Rank.QUEEN], Rank.QUEEN: CARDS[Rank.JACK]}
    with pytest.raises(Refused, match="The card Q lies in the place of the card J"):
        find_layout(view(laid(swapped.items()))[0])


def test_a_card_whose_edge_is_lost_in_glare_lies_where_the_others_put_it():
    drawing, (x, y) = cloth("PAPER").copy(), CARDS[Rank.FOUR]
    cv2.circle(drawing, (round(x * DETAIL), round((420 - y + 50) * DETAIL)), 110, drawing[5, 5].tolist(), -1)
    picture, pose = view(drawing)
    assert pose.point(find_layout(picture).touches["4"]) == pytest.approx((x, y), abs=1.5)


def test_a_missing_card_is_named():
    with pytest.raises(Refused, match="The card 4 is not in view"):
        find_layout(view(laid(card for card in CARDS.items() if card[0] is not Rank.FOUR))[0])


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 900, 3), (360, 640, 3)])
def test_a_picture_of_nothing_has_no_layout(shape):
    with pytest.raises(Refused) as refusal:
        find_layout(np.full(shape, 128, np.uint8))
    assert refusal.value.message == NOT_FOUND


def test_four_rough_touches_find_the_same_cards_and_the_bar_can_be_moved():
    picture, pose, found = usual()
    touches = {name: tuple(np.add(found.touches[name], (14, -11))) for name in "A68K"}
    touches |= {"high-ace": tuple(pose.pixel((100, 40))), "high-six": tuple(pose.pixel((600, 40)))}
    layout = find_layout(picture, touches)
    assert all(layout.touches[str(rank)] == pytest.approx(found.touches[str(rank)], abs=1) for rank in RANKS)
    assert layout.spots_at(base(layout, pose, (300, 40)))[0] == HighCard()
    stored = json.loads(json.dumps(layout.touches))
    assert np.allclose(list(find_layout(picture, stored).touches.values()), list(stored.values()), atol=0.3)


def test_touches_make_a_layout_where_no_card_can_be_seen():
    picture, pose, found = usual()
    layout = find_layout(np.full_like(picture, 90), {name: found.touches[name] for name in "A68K"})
    assert [layout.spots_at(base(layout, pose, MIDDLES[spot], 30))[0] for spot in PLACES] == list(PLACES)


def test_touches_that_make_no_layout_are_refused():
    picture, _, found = usual()
    touches = {name: found.touches[name] for name in "A68K"}
    with pytest.raises(Refused, match=BAD_TOUCHES):
        find_layout(picture, touches | {"A": touches["6"], "6": touches["A"]})
    with pytest.raises(Refused, match=CUT_OFF):
        find_layout(picture, touches | {"A": (float("nan"), 5)})
    for bad in ({"A": touches["A"]}, touches | {"joker": (1, 1)}, touches | {"high-ace": (1, 1)}):
        with pytest.raises(Malformed):
            find_layout(picture, bad)


@pytest.mark.parametrize(
    ("camera", "advice"),
    [
        ({"elevation": 85}, aiming.TOO_STEEP),
        ({"elevation": 28}, aiming.TOO_LOW),
        ({"size": (960, 540)}, aiming.SMALL),
        ({"aim": 250 + 210j, "distance": 900}, CUT_OFF),
    ],
)
def test_a_badly_aimed_camera_gets_advice(camera, advice):
    assert aiming.advise(view(cloth(), **camera)[0])[0] == advice


def test_poor_light_and_focus_get_advice():
    picture, _, layout = usual()
    glare = cv2.circle(np.zeros_like(picture), np.int32(layout.touches["4"]), 110, (150,) * 3, -1)
    assert aiming.advise(picture, layout) == []
    assert aiming.advise(picture // 4, layout) == [aiming.DIM]
    assert aiming.advise(picture // 16, layout) == [aiming.DARK]
    assert aiming.advise(cv2.GaussianBlur(picture, (0, 0), 3), layout) == [aiming.BLURRED]
    assert aiming.advise(cv2.add(picture, glare), layout) == [aiming.GLARE]
    assert aiming.advise(cv2.add(picture, picture), layout) == [aiming.WASHED_OUT]
