"""Setting the lamps' order as a person would: looking at a strip that is wired in some other way."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faro_table.casekeeper.by_sight import Question, work_out
from faro_table.casekeeper.settings import CasekeeperSettings
from faro_table.devices.registry import kinds
from faro_table.errors import Malformed, Refused, Unavailable
from faro_table.game.cards import RANKS
from faro_table.sim.lamps import SimulatedLamps
from tests.casekeeper.bench import frame, lamps_on, running, what_is_seen

IN_ORDER = [str(rank) for rank in RANKS]


@st.composite
def wirings(draw):
    words = [f"{'- ' * draw(st.integers(0, 2))}{rank}{draw(st.sampled_from(['', '<']))}" for rank in RANKS]
    words, cut = draw(st.permutations(words)), draw(st.integers(1, 12))
    return CasekeeperSettings(
        type=draw(st.sampled_from(["apa102", "shift-register"])),
        rows=(" ".join(words[:cut]), " ".join(words[cut:])),
        serpentine=draw(st.booleans()),
        offset=draw(st.integers(0, 10)),
        rank_gap=draw(st.integers(0, 2)),
        row_gap=draw(st.integers(0, 30)),
        colour_order="".join(draw(st.permutations("rgb"))),
    )


@given(wirings())
def test_any_wiring_is_found_from_what_the_real_drivers_light(real):
    strip, believed, answers = SimulatedLamps(real), CasekeeperSettings(type=real.type), []
    while isinstance(asked := work_out(believed, answers), Question):
        driver = kinds()["casekeeper"][real.type].make(asked.settings, strip.header)
        driver.write(asked.light.colours)
        driver.close()
        answers.append(what_is_seen(strip, asked.about))
    found = CasekeeperSettings(type=real.type, **asked.as_settings())
    assert found.positions == real.positions
    assert found.colour_order == (real.colour_order if real.type == "apa102" else "bgr")


@pytest.mark.parametrize(
    "answers", [["A", "A<"], ["red"], ["B"], [*IN_ORDER, "red", "red"], [*IN_ORDER, "-"]]
)
def test_an_answer_that_cannot_be_is_refused(answers):
    with pytest.raises(Malformed, match="no answer to that question"):
        work_out(CasekeeperSettings(type="apa102"), answers)


def test_lamps_that_never_light_end_the_questions():
    with pytest.raises(Refused, match="wiring"):
        work_out(CasekeeperSettings(type="apa102"), ["-"] * 101)


def test_a_card_ends_a_question():
    strip = SimulatedLamps()
    lamps, soda = lamps_on(strip.settings, strip.header), frame({"9": "S"})
    with running(lamps):
        lamps.ask(work_out(strip.settings, ["A"]))
        assert strip.wait_for(lambda: strip.letters == frame({"2": "S"}).lamps)
        lamps.show(soda)
        assert strip.wait_for(lambda: strip.letters == soda.lamps)


def test_lamps_that_have_failed_are_not_walked_until_they_work():
    strip = SimulatedLamps()
    lamps, strip.broken = lamps_on(strip.settings, strip.header), True
    with running(lamps) as health:
        health.hears(False)
        with pytest.raises(Unavailable, match="SPI transfer error"):
            lamps.walk()
        strip.broken = False
        health.hears(True)
        lamps.walk()
        assert strip.wait_for(lambda: strip.letters.count("S") == 1)
