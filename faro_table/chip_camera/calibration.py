"""The layout and the reader that a set-up's pictures give."""

from functools import lru_cache
from typing import NamedTuple

from faro_table.chip_camera.aiming import advise
from faro_table.chip_camera.layout import Layout
from faro_table.chip_camera.reader import ChipReader
from faro_table.chip_camera.setup import SetUp, Touches
from faro_table.chip_camera.stacks import FOR_AMOUNTS
from faro_table.chip_camera.survey import find_layout
from faro_table.errors import Refused
from faro_table.vision.pictures import decode_picture


def layout_of(setup: SetUp) -> Layout:
    if setup.empty is None:
        raise Refused("Show the empty layout first.")
    found = survey_of(setup.empty, setup.touches)
    if found.layout is None:
        raise Refused(" ".join(found.advice))
    return found.layout


class Survey(NamedTuple):
    size: tuple[int, ...]
    layout: Layout | None
    advice: list[str]
    """How to aim the camera better, or why there is no layout."""


def survey_of(empty: bytes, touches: Touches | None) -> Survey:
    """The set-up page asks for the same pictures over and over, so the answers are kept."""
    return _survey(empty, tuple(touches.items()) if touches else ())


@lru_cache(maxsize=2)
def _survey(empty: bytes, touches: tuple[tuple[str, tuple[float, float]], ...]) -> Survey:
    picture = decode_picture(empty)
    try:
        layout = find_layout(picture, dict(touches) or None)
    except Refused as error:
        return Survey(picture.shape[1::-1], None, [error.message] if touches else advise(picture))
    return Survey(layout.size, layout, advise(picture, layout))


def reader_for(setup: SetUp) -> ChipReader:
    assert setup.empty and setup.sample
    names = [colour.name for colour in setup.colours]
    return ChipReader(
        decode_picture(setup.empty), decode_picture(setup.sample), names, layout_of(setup), FOR_AMOUNTS
    )
