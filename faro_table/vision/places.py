"""Where a corner index lies in a picture, and how to cut it out upright.

Two points fix an index: the middle of its rank and the middle of its pip. The way from one to the other
is its *step*, which gives size and rotation at once. In bulk, places are rows of two complex numbers,
`(rank, step)`, because turning and scaling are then one multiplication.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.vision.pictures import Picture

Places = NDArray[np.complex128]

MIDDLE = 0.45  # The middle of a whole index is this many steps from its rank.
_HALF_A_PIXEL = 0.5 + 0.5j  # A picture is scaled about its first pixel's corner, not its middle.
_LARGE = 3 * 300 * 300  # In bytes. A larger picture is quicker to scale in parts than whole.


class IndexPlace(NamedTuple):
    """The middle of a rank, and the step from there to the middle of its pip, in pixels."""

    x: float
    y: float
    dx: float
    dy: float

    def corners(self) -> NDArray[np.float64]:
        """The outline of the index, as four rows of x and y."""
        in_steps = np.array([-0.7 + 0.6j, -0.7 - 0.6j, 1.5 - 0.6j, 1.5 + 0.6j])
        points = complex(self.x, self.y) + complex(self.dx, self.dy) * in_steps
        return np.column_stack([points.real, points.imag])


def pack(places: Iterable[IndexPlace]) -> Places:
    return np.array(list(places), np.float64).reshape(-1, 4).view(np.complex128)


def unpack(row: Places) -> IndexPlace:
    rank, step = complex(row[0]), complex(row[1])
    return IndexPlace(rank.real, rank.imag, step.real, step.imag)


def moved(places: Places, moves: Places) -> Places:
    """Shift each place's rank and step by so much of its own step."""
    return places + places[:, 1:] * moves


def distances(these: Places, those: Places) -> NDArray[np.float64]:
    """How far each place in `these` is from each place in `those`, measured in the steps of `those`."""
    apart = these[:, None] - those[None]
    furthest = np.maximum(np.abs(apart[..., 0]), np.abs(apart.sum(axis=2)))
    return np.asarray(furthest / np.abs(those[:, 1]))


def distinct(places: Places, within: float) -> NDArray[np.intp]:
    """The numbers of the places that are not within so many steps of an earlier one."""
    repeats = np.tril(distances(places, places) < within, -1)
    return np.flatnonzero(~repeats.any(axis=1))


def from_level(places: Places, level: int) -> Places:
    """Places in a picture that was halved `level` times, as places in the whole one."""
    scale = 2.0**level
    return np.asarray(places * scale + np.array([(scale - 1) * _HALF_A_PIXEL, 0]))


class Pyramid:
    """A picture at every scale: level 1 is half the size, level -1 double. Each is made when first used."""

    def __init__(self, picture: Picture) -> None:
        self._levels = {0: picture}

    def __getitem__(self, level: int) -> Picture:
        if level not in self._levels:
            self._levels[level] = _halve(self[level - 1]) if level > 0 else _double(self[level + 1])
        return self._levels[level]

    def fill(self, crop: Picture, level: int, warp: NDArray[np.float64]) -> None:
        """`warp` leads from the crop's pixels to the level's. A large picture is scaled only there."""
        size, pyramid = crop.shape[1::-1], self
        if level not in self._levels and self[0].size > _LARGE:
            half = np.divide(size, 2)
            middle, reach = warp @ (*half, 1), np.abs(warp[:, :2]) @ half + 2
            start, end = np.maximum([middle - reach, middle + reach], 0).astype(int)
            (left, top), (right, bottom) = start << level, end << level
            if (part := self[0][top:bottom, left:right]).size:
                pyramid, warp = Pyramid(part), np.column_stack([warp[:, :2], warp[:, 2] - start])
        cv2.warpAffine(pyramid[level], warp, size, crop, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _halve(picture: Picture) -> Picture:
    height, width = max(picture.shape[0] // 2, 1), max(picture.shape[1] // 2, 1)
    even = picture[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))


def _double(picture: Picture) -> Picture:
    return np.asarray(cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC))


@dataclass(frozen=True)
class Window:
    """The crop that a network sees: its size, and how long a step is in it, in pixels."""

    width: int
    height: int
    step: float
    stretch: float = 1
    """How much it widens things. A narrow spade differs from a narrow club only across."""

    def cut(self, pyramids: Iterable[Pyramid], places: Places) -> Picture:
        """A crop for each place, from its own pyramid: rank above pip, and black outside the picture."""
        finest = 0.85 * self.step * self.stretch**0.5
        levels = [int(math.log2(max(abs(step) / finest, 1))) for step in places[:, 1].tolist()]
        scales = np.array([[2.0**level] for level in levels])
        columns = np.add(places, (_HALF_A_PIXEL, 0)) @ self._to_columns / scales - [0, 0, _HALF_A_PIXEL]
        warps = columns.view(np.float64).reshape(-1, 3, 2).transpose(0, 2, 1).copy()
        crops = np.empty((len(places), self.height, self.width, 3), np.uint8)
        for crop, level, warp, pyramid in zip(crops, levels, warps, pyramids, strict=False):
            pyramid.fill(crop, level, warp)
        return crops

    @cached_property
    def _to_columns(self) -> NDArray[np.complex128]:
        """Turns a place into its crop's warp: one pixel right, one pixel down, and the first pixel."""
        down = 1 / self.step
        right = -1j * down / self.stretch
        origin = MIDDLE - right * (self.width - 1) / 2 - down * (self.height - 1) / 2
        return np.array([[0, 0, 1], [right, down, origin]])
