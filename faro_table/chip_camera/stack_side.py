"""The network that counts a stack's chips, and the view that it is shown.

The view is the stack's side, unrolled so that each chip is a level band. The far rim of the top comes first,
since it shows where the top is when the near rim does not. Each band answers as if it were the lowest chip.
The network was trained with the numbers in this file. To change one, train it again.
"""

import cmath
from collections.abc import Sequence
from math import log
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from faro_table.chip_camera.stack_networks import MODEL, Numbers, run, sampled
from faro_table.chip_camera.stack_shape import SPAN, Column, Shape
from faro_table.vision.network import load, softmax
from faro_table.vision.pictures import Picture
from faro_table.vision.places import Pyramid

MAX_CHIPS = 20
LEAST_STEP = 1.0  # In pixels. From higher up than this, a stack shows too little of its side.
WIDTH, ROWS_A_CHIP, PLANES = 24, 3, 8
FAR_BANDS, TOP_BAND = 3, 6  # So many bands show the far rim, and so many come before the top chip's.

# The outputs for each band. Lengths are in steps, and a pair is down the stack and across it.
LOWEST = 0  # The score for this band's being the lowest chip. The last band stands for all that are lower.
BASE, DOUBT, PITCH, MIXED = slice(1, 3), 3, 4, 5  # The pitch only helps it learn.
# The top chip's band also says how the column should be corrected.
MOVE, GROWTH, SQUASH, STRETCH = slice(6, 8), 8, slice(9, 11), slice(11, 13)
ACROSS = [pair.stop - 1 for pair in (BASE, MOVE, SQUASH, STRETCH)]  # In a mirror, these change their sign.
STRETCH_UNIT = 0.15  # The pitch and the stretch are logarithms, in this unit.

_USUAL_BANDS, _MAYBE_TALLER = 12, 0.02  # A longer view costs more, so it is taken only at this chance.
_SHIFTS = (-0.1, 0.1)  # In steps.
_STRETCHES = (1, 0.7, 1.15, 0.85)

_ACROSS = np.linspace(-1.15, 1.15, 2 * WIDTH)
_NEAR_RIM = np.sqrt((1 - _ACROSS**2).clip(0)) - 1j * _ACROSS
_RIMS = np.array([_NEAR_RIM, -_NEAR_RIM.conj()])
_LEVELS = 1.5 * np.log(np.arange(256, dtype=np.float32) + 25)


class SideLook(NamedTuple):
    column: Column
    """As it should have been."""
    counts: Numbers
    """The chance of one chip, of two, and so on. The last is that of more than `MAX_CHIPS`."""
    base: complex
    doubt: float
    mixed: float


class SideNetwork:
    def __init__(self, model: Path = MODEL) -> None:
        self._network = load(model / "side.onnx")

    def look(self, pyramid: Pyramid, column: Column, measured: bool, closely: bool = False) -> SideLook:
        """A close look is the mean of some views, from a little higher and lower.

        A guessed step is stretched instead, so that a count is sure only if the seams show it.
        """
        if not closely:
            views = [column]
        elif measured:
            views = [column.shifted(shift * column.step) for shift in _SHIFTS]
        else:
            views = [column.stretched(stretch) for stretch in _STRETCHES]
        for bands in (_USUAL_BANDS, MAX_CHIPS + 1):
            outputs = self._outputs(pyramid, views, measured, bands)
            if outputs[:, LOWEST, -1].mean() < _MAYBE_TALLER:
                break
        columns, *facts = zip(*map(_side_look, views, outputs), strict=True)
        return SideLook._make([columns[0], *(sum(fact) / len(views) for fact in facts)])

    def _outputs(self, pyramid: Pyramid, columns: Sequence[Column], measured: bool, bands: int) -> Numbers:
        """Those for the bands of chips, with the first as chances. Every other view is in a mirror."""
        views = [side_view(pyramid, each, bands)[:, :: -1 if n % 2 else 1] for n, each in enumerate(columns)]
        outputs = run(self._network, side_planes(views, columns, [measured] * len(views)))[:, :, 0, TOP_BAND:]
        outputs[1::2, ACROSS] *= -1
        outputs[:, LOWEST] = softmax(outputs[:, LOWEST])
        return outputs


def _side_look(column: Column, said: Numbers) -> SideLook:
    top, chances, step, radius = said[:, 0].tolist(), said[LOWEST], column.step, column.top.radius
    squash = complex(*top[SQUASH]) * step**2 / abs(step) / radius
    stretch = cmath.exp(complex(*top[STRETCH]) * STRETCH_UNIT)
    corrected = column.reshaped(1 + top[GROWTH] * abs(step) / radius, squash).stretched(stretch)
    bases = np.arange(1, len(chances) + 1) + (1, 1j) @ said[BASE]
    base = complex(chances @ bases)
    return SideLook(
        column=corrected.shifted(complex(*top[MOVE]) * step),
        counts=np.pad(chances, (0, MAX_CHIPS + 1 - len(chances))),
        base=column.top.middle + step * base,
        # Three times the mean error is seldom exceeded.
        doubt=3 * abs(step) * float(chances @ np.hypot(np.exp(said[DOUBT]), abs(bases - base))),
        mixed=float(chances @ (0.5 + 0.5 * np.tanh(said[MIXED] / 2))),
    )


def depths(bands: int) -> Numbers:
    """How many steps each row of a view lies under the top's near rim, if it has so many bands of chips."""
    return (np.arange(-TOP_BAND * ROWS_A_CHIP, bands * ROWS_A_CHIP, dtype=np.float32) + 0.5) / ROWS_A_CHIP


def side_view(pyramid: Pyramid, column: Column, bands: int) -> Picture:
    (near, far), (foot, _) = (
        (each.middle + each.offsets(column.front * _RIMS)).astype(np.complex64) for each in column
    )
    down, far_rows = depths(bands)[:, None], FAR_BANDS * ROWS_A_CHIP
    pixels = near + (foot - near) / SPAN * down
    pixels[:far_rows] = far + column.step * (down[:far_rows] + TOP_BAND - FAR_BANDS / 2)
    wide = sampled(pyramid, pixels, abs(column.step) / ROWS_A_CHIP)
    return np.asarray(cv2.resize(wide, (WIDTH, len(wide)), interpolation=cv2.INTER_AREA), np.uint8)


def edges(pyramid: Pyramid, top: Shape, base: complex, chips: int) -> Picture:
    """Pixels from the front of each chip's edge: a row for each chip, from the top down."""
    view = side_view(pyramid, Column.straight(top, (base - top.middle) / chips), chips)
    return view[TOP_BAND * ROWS_A_CHIP + 1 :: ROWS_A_CHIP, WIDTH // 6 : -WIDTH // 6]


def side_planes(views: Sequence[Picture], columns: Sequence[Column], measured: Sequence[bool]) -> Numbers:
    """The network's input: each view's colours and faint lines, and four planes that say how it was taken.

    A column is `measured` if a sample or the seams gave its step. The stack lies along the last axis,
    because the network is then much faster.
    """
    inputs = np.empty((len(views), WIDTH, len(views[0]), PLANES), np.float32)
    rim = np.s_[3:-3, (TOP_BAND - 1) * ROWS_A_CHIP : (TOP_BAND + 1) * ROWS_A_CHIP]
    for own, view, column, known in zip(inputs, views, columns, measured, strict=True):
        levels, step = cv2.LUT(cv2.transpose(view), _LEVELS), abs(column.step)
        light = cv2.cvtColor(levels, cv2.COLOR_BGR2GRAY)
        slenderness, flatness = 2 * log(column.top.radius / step / 10), 4 * abs(column.top.squash) - 1
        own[..., :3] = levels - np.float32(cv2.mean(light[rim])[0])
        own[..., 3] = np.tanh(8 * (light - cv2.blur(light, (5, 1))))
        own[..., 4:] = known - 0.5, log(min(step, 8) / 3.5), slenderness, flatness
    return inputs.transpose(0, 3, 1, 2)
