"""Measuring a stack by the seams between its chips, for a picture whose camera is unknown.

The top network only guesses how thick a chip is, and how its rim curves. From close by, the seams show both.
"""

import cv2
import numpy as np

from faro_table.chip_camera.stack_networks import Numbers, sampled
from faro_table.chip_camera.stack_shape import Column, Shape
from faro_table.vision.pictures import Picture
from faro_table.vision.places import Pyramid

_LEAST_STEP = 4.0  # In pixels. Seams that are closer than this do not show.
_ANOTHER_PITCH, _CLEAR = 0.17, 0.8  # A pitch that differs by the first share must fit worse by the second.

# Lengths down the stack are in guessed steps, from the top's guessed rim.
_ROWS_A_STEP, _SEAMS = 9, 5
_DOWN = np.arange(-2 * _ROWS_A_STEP, 9 * _ROWS_A_STEP) / _ROWS_A_STEP
_TILTS, _BENDS = np.linspace(-1.2, 1.2, 17), np.linspace(-1.4, 2.8, 10)
_PITCHES, _STARTS = np.geomspace(0.45, 1.6, 64), np.linspace(-0.7, 0.7, 29)

_ACROSS = np.linspace(-0.85, 0.85, 48)
_FORWARD = np.sqrt(1 - _ACROSS**2)


def between_seams(pyramid: Pyramid, guess: Column) -> Column | None:
    """The column whose chips lie between the seams, if they are clear. Its top may be a chip or two out."""
    if abs(guess.step) < _LEAST_STEP:
        return None
    top, step = guess.top, guess.step
    forward, across = top.offsets(guess.front * np.array([1, -1j])).tolist()
    pixels = top.middle + forward * _FORWARD + across * _ACROSS + step * _DOWN[:, None]
    tilt, bend, edges = _straightest(sampled(pyramid, pixels, abs(step) / _ROWS_A_STEP))
    if (rhythm := _rhythm(edges)) is None:
        return None
    start, pitch = rhythm
    middle = top.middle + step * (start - bend * float(_FORWARD.mean()))
    return Column.straight(Shape.spanned(middle, forward + bend * step, across + tilt * step), pitch * step)


def _straightest(side: Picture) -> tuple[float, float, Numbers]:
    """The tilt and bend of the curves that follow the seams best, and how much of an edge each curve is."""
    levels = cv2.GaussianBlur(np.log(side + np.float32(25)), (3, 3), 0.6)
    edges = np.sqrt(np.linalg.norm(cv2.Sobel(levels, -1, 0, 1), axis=2))
    edges -= cv2.blur(edges, (1, 7))
    curves = _TILTS[:, None, None] * _ACROSS + _BENDS[:, None] * (_FORWARD - _FORWARD.mean())
    rows = (np.arange(len(_DOWN))[:, None] + _ROWS_A_STEP * curves[:, :, None]).astype(np.float32)
    columns = np.broadcast_to(np.arange(len(_ACROSS), dtype=np.float32), rows.shape)
    x, y = (each.reshape(-1, len(_ACROSS)) for each in (columns, rows))
    sums = cv2.remap(edges, x, y, cv2.INTER_LINEAR).mean(axis=1).reshape(rows.shape[:3])
    sharpness = (sums[..., (_DOWN > 0) & (_DOWN < _SEAMS)].clip(0) ** 2).sum(axis=2)
    tilt, bend = np.unravel_index(sharpness.argmax(), sharpness.shape)
    # No stack is quite tidy, so each seam may follow a slightly different curve.
    near = sums[max(tilt - 1, 0) : tilt + 2, max(bend - 1, 0) : bend + 2]
    return float(_TILTS[tilt]), float(_BENDS[bend]), near.max(axis=(0, 1))


def _rhythm(edges: Numbers) -> tuple[float, float] | None:
    """The start and the pitch that put an edge on each seam, and none in the middle of a chip."""
    pitches = _PITCHES[:, None, None]
    seams = _STARTS[:, None] + pitches * np.arange(1, _SEAMS + 1)
    fits = (np.interp(seams, _DOWN, edges) - np.interp(seams - pitches / 2, _DOWN, edges)).mean(axis=2)
    pitch, start = np.unravel_index(fits.argmax(), fits.shape)
    rivals = fits[abs(np.log(_PITCHES / _PITCHES[pitch])) > _ANOTHER_PITCH]
    return (float(_STARTS[start]), float(_PITCHES[pitch])) if rivals.max() < _CLEAR * fits.max() else None
