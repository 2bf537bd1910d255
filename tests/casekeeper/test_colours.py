from itertools import combinations, product
from math import inf

import numpy as np
import pytest
from daltonlens.convert import linearRGB_from_sRGB, sRGB_from_linearRGB
from daltonlens.simulate import Deficiency, Simulator_Brettel1997

from faro_table.casekeeper.apa102 import Apa102
from faro_table.casekeeper.colours import DARK, WALK_SECONDS, in_colour, in_one_colour, quietly, walking
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.sim.lamps import SimulatedLamps
from tests.casekeeper.bench import frame

XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
EYES = [None, *Deficiency]
APART = 0.06
"""In CIE u'v', where about 0.004 is a difference that can just be noticed."""


def as_seen(colour, eyes):
    """Chromaticity (u', v') and luminance, by Brettel, Viénot and Mollon's 1997 model of dichromacy."""
    scale = 2 * max(colour)  # the simulator works in 8 bits, and clips at white
    linear = np.array([[colour]]) / scale
    if eyes:
        pixel = np.round(sRGB_from_linearRGB(linear) * 255).astype(np.uint8)
        linear = linearRGB_from_sRGB(Simulator_Brettel1997().simulate_cvd(pixel, eyes, 1.0) / 255)
    x, y, z = XYZ @ linear[0, 0]
    return np.array([4 * x, 9 * y]) / (x + 15 * y + 3 * z), y * scale


def hue_distance(one, other, eyes):
    return np.linalg.norm(as_seen(one, eyes)[0] - as_seen(other, eyes)[0])


def on_the_strip(shown, brightness, fine):
    strip = SimulatedLamps(CasekeeperSettings(type="apa102", brightness=brightness, fine_dimming=fine))
    Apa102(strip.settings, strip.header).write(in_colour(shown, 0).colours)
    return strip.leds


def lit(light):
    return [n for n, colour in enumerate(light.colours) if colour != DARK]


@pytest.mark.parametrize("eyes", EYES)
@pytest.mark.parametrize("fine", [False, True])
@pytest.mark.parametrize("brightness", [0.05, 0.5, 1])
@pytest.mark.parametrize("closed", [False, True])
def test_the_fates_differ_in_hue_for_every_kind_of_eye(eyes, brightness, closed, fine):
    soda, lost, won, hock, *_ = on_the_strip(frame({"A": "SLWH"}, closed=closed), brightness, fine)
    for one, other in combinations((soda, lost, won, hock), 2):
        assert hue_distance(one, other, eyes) > APART
    assert hue_distance(lost, won, eyes) > 3 * APART


@pytest.mark.parametrize("eyes", EYES)
@pytest.mark.parametrize(
    ("brightness", "closed", "fine"),
    [*product([0.05, 0.5, 1], [False, True], [True]), *product([0.3, 0.4, 0.5, 0.6, 1], [False], [False])],
)
def test_a_case_is_much_fainter_than_any_fate(eyes, brightness, closed, fine):
    """Without fine dimming a case cannot go below one step of 255, so the rest must be bright enough."""
    *fates, case = on_the_strip(frame({"A": "SLWH", "2": "c"}, closed=closed), brightness, fine)[:5]
    for fate in fates:
        assert as_seen(fate, eyes)[1] > 3 * as_seen(case, eyes)[1]


def test_the_same_measure_fails_red_and_green():
    assert hue_distance((1, 0, 0), (0, 1, 0), None) > APART
    assert hue_distance((1, 0, 0), (0, 1, 0), Deficiency.DEUTAN) < APART


def test_the_newest_turn_is_brightest_and_closed_bets_dim_the_rest():
    tab = {"A": "LW", "2": "L"}
    open_, closed = (in_colour(frame(tab, newest=(4,), closed=shut), 0) for shut in (False, True))
    assert closed.colours[4] == open_.colours[4]
    assert open_.colours[4].red > 2 * open_.colours[0].red > 4 * closed.colours[0].red > 0
    assert open_.lasts == closed.lasts == inf


@pytest.mark.parametrize("paint", [in_colour, in_one_colour])
@pytest.mark.parametrize("tab", [{}, {"A": "SL"}])
def test_a_held_table_flashes_its_unlit_lamps_even_before_the_soda(paint, tab):
    held = frame(tab, held=True)
    flash = paint(held, 0)
    rest = paint(held, flash.lasts)
    assert len(lit(flash)) == 52
    assert lit(rest) == lit(paint(frame(tab), 0))
    assert flash.lasts + rest.lasts == 1


def test_plain_leds_blink_the_newest_turn_and_then_wink_the_cases():
    turn = frame({"A": "SLWc"}, newest=(1, 2))
    assert [lit(in_one_colour(turn, age)) for age in (0, 0.3, 3.05, 3.3)] == [
        [0, 1, 2],
        [0],
        [0, 1, 2, 3],
        [0, 1, 2],
    ]
    assert in_one_colour(frame({"A": "SLW"}, newest=(1, 2)), 3).lasts == inf


def test_plain_leds_blink_the_loser_for_as_long_as_bets_are_closed():
    closed = frame({"A": "SL"}, newest=(1,), closed=True)
    assert [lit(in_one_colour(closed, age)) for age in (60, 60.3)] == [[0, 1], [0]]


def test_quiet_lamps_are_one_steady_hue_with_no_marks():
    tab = {"A": "SLWc"}
    light = quietly(frame(tab, newest=(1,), closed=True, held=True), 0)
    assert light == quietly(frame(tab), 9)
    assert (lit(light), light.lasts) == ([0, 1, 2], inf)
    assert light.colours[1] == light.colours[2].dimmed(0.25)


def test_the_walk_visits_each_lamp_in_turn_and_then_each_colour():
    steps, age = [], 1e-6
    while age < WALK_SECONDS:
        steps.append(walking(age))
        age += steps[-1].lasts + 1e-6
    assert [lit(step) for step in steps[:52]] == [[n] for n in range(52)]
    assert [set(step.colours) for step in steps[52:]] == [{(1, 0, 0)}, {(0, 1, 0)}, {(0, 0, 1)}]
