from contextlib import closing

import pytest
from gpiozero import Device
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from faro_table.casekeeper.apa102 import Apa102
from faro_table.casekeeper.colours import DARK, HUES, WHITE, Colour, in_colour
from faro_table.casekeeper.header import Header
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.casekeeper.shift_register import ShiftRegister
from faro_table.errors import Unavailable
from faro_table.sim.lamps import SimulatedLamps
from tests.casekeeper.bench import frame
from tests.casekeeper.chips import BitByBit, Chain, Strip

ACE, SEVEN, EIGHT, KING = 0, 24, 28, 48


@pytest.fixture
def pins(monkeypatch):
    factory = BitByBit()
    monkeypatch.setattr(Device, "pin_factory", factory)  # the stock mock bus looks for a default
    return factory


def driving(driver, pins, **keys):
    return closing(driver(CasekeeperSettings(**keys), Header(factory=pins)))


def only(colours):
    return [colours.get(n, DARK) for n in range(52)]


@pytest.mark.parametrize("chip", ["apa102", "sk9822"])
def test_the_furthest_led_shows_each_frame_at_once(pins, chip):
    strip = Strip(pins, 152, chip)
    with driving(Apa102, pins, offset=100, brightness=1) as driver:
        for colour in (Colour(1, 0, 0), Colour(0, 0.2, 1)):
            driver.write(only({KING: colour}))
            assert strip.light(151) == approx(colour, abs=0.005)


@pytest.mark.parametrize("order", ["bgr", "grb", "rgb"])
def test_colours_come_out_right_in_any_colour_order(pins, order):
    strip = Strip(pins, 52, order=order)
    with driving(Apa102, pins, colour_order=order.upper(), brightness=0.5) as driver:
        driver.write(only({ACE: Colour(1, 0.5, 0.1)}))
    assert strip.light(0) == approx((0.5, 0.25, 0.05), abs=0.005)


@pytest.mark.parametrize(
    ("keys", "leds"),
    [
        ({}, [0, 24, 31, 51]),
        ({"serpentine": False}, [0, 24, 48, 28]),
        ({"offset": 3, "rank_gap": 1, "row_gap": 5}, [3, 33, 45, 70]),
        ({"rows": ["6 5 4 3 2 A", "7", "8, 9, 10, j, q, k"]}, [20, 27, 28, 48]),
    ],
)
def test_a_rank_s_first_lamp_is_where_the_strip_order_says(pins, keys, leds):
    strip = Strip(pins, CasekeeperSettings(**keys).length)
    colours = [Colour(1, 0, 0), Colour(0, 1, 0), Colour(0, 0, 1), WHITE]
    with driving(Apa102, pins, brightness=1, **keys) as driver:
        driver.write(only(dict(zip((ACE, SEVEN, EIGHT, KING), colours, strict=True))))
    assert strip.lit == sorted(leds)
    assert [strip.light(n) for n in leds] == colours


def test_a_white_strip_is_dimmed_to_the_cap(pins):
    strip = Strip(pins, 52)
    with driving(Apa102, pins, brightness=1, max_milliamps=500) as driver:
        driver.write([WHITE] * 52)
    assert 490 < strip.milliamps <= 500


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from(list(HUES.values())), min_size=52, max_size=52),
    st.floats(0.05, 1),
    st.integers(104, 3000),
    st.booleans(),
)
def test_no_frame_draws_more_than_the_cap(colours, brightness, cap, fine):
    keys = {"brightness": brightness, "max_milliamps": cap, "fine_dimming": fine}
    strip = SimulatedLamps(CasekeeperSettings(type="apa102", **keys))
    Apa102(strip.settings, strip.header).write(colours)
    assert sum(1 + 20 * sum(led) for led in strip.leds) <= cap + 1e-9


@pytest.mark.parametrize("brightness", [0.05, 0.2, 0.5, 1])
@pytest.mark.parametrize("closed", [False, True])
def test_a_dim_strip_shows_every_lamp_without_the_level_that_makes_an_apa102_flicker(brightness, closed):
    shown = frame({"A": "SLWH", "2": "LWLc"}, newest=(6,), closed=closed)
    strip = SimulatedLamps(CasekeeperSettings(type="apa102", brightness=brightness))
    Apa102(strip.settings, strip.header).write(in_colour(shown, 0).colours)
    assert set(strip.wire[4 : 4 + 4 * 52 : 4]) == {0xFF}
    assert strip.letters == shown.lamps


def test_the_simulated_strip_sees_what_the_chip_model_sees(pins):
    colours = [hue.dimmed(0.3) for hue in HUES.values()] * 8 + [WHITE] * 4
    keys = {"colour_order": "gbr", "offset": 2, "type": "apa102"}
    model, simulated = Strip(pins, 54, order="gbr"), SimulatedLamps(CasekeeperSettings(**keys))
    with driving(Apa102, pins, **keys) as driver:
        driver.write(colours)
    Apa102(simulated.settings, simulated.header).write(colours)
    assert simulated.leds == [approx(light) for light in model.lights]


def test_shift_registers_light_just_the_lamps_asked_for(pins):
    chain = Chain(pins)
    with driving(ShiftRegister, pins, brightness=0.6) as driver:
        driver.write(only(dict.fromkeys((ACE, ACE + 1, SEVEN, EIGHT, KING), WHITE)))
        assert chain.lit == [0, 1, 24, 31, 51]
        assert chain.duty == approx(0.6)
        driver.write(only({}))
        assert chain.lit == []


def test_shift_registers_are_dimmed_before_they_could_pass_the_cap(pins):
    chain = Chain(pins)
    with driving(ShiftRegister, pins, brightness=1, led_milliamps=10, max_milliamps=130) as driver:
        driver.write(only({ACE: WHITE}))
        assert chain.duty == 1
        driver.write([WHITE] * 52)
        assert chain.duties_at_latch[-1] == approx(0.24)
        driver.write(only({ACE: WHITE}))
        assert (chain.duties_at_latch[-1], chain.duty) == (approx(0.24), 1)


def test_undimmable_shift_registers_are_refused_a_cap_that_they_cannot_keep(pins):
    with pytest.raises(Unavailable, match="416 mA"):
        driving(ShiftRegister, pins, dimmer_pin=False, max_milliamps=400)
