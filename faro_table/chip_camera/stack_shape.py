"""How a stack of chips looks from a camera: an ellipse for its top, swept down to its base.

A pixel is a complex number here, with x as its real part. So is a place on the cloth, in millimetres.
"""

from math import sqrt, tau
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.chip_camera.pose import Pose

SPAN = 10  # In chips. Perspective changes a stack evenly enough over twice this height.

_MAX_SQUASH = 0.97
_CIRCLE = np.exp(1j * np.linspace(0, tau, 24, endpoint=False))


def pixel_of(pose: Pose, place: complex, height: float = 0) -> complex:
    x, y, depth = (pose.matrix @ (place.real, place.imag, height, 1)).tolist()
    return complex(x, y) / float(depth)


def place_of(pose: Pose, pixel: complex, height: float = 0) -> complex:
    return complex(*pose.point((pixel.real, pixel.imag), height))


def slopes_at(pose: Pose, place: complex, height: float = 0) -> NDArray[np.float64]:
    """How far a pixel moves for a millimetre along x, along y and upwards: a column for each."""
    seen = pose.matrix @ (place.real, place.imag, height, 1)
    return np.asarray((pose.matrix[:2, :3] - seen[:2, None] / seen[2] * pose.matrix[2, :3]) / seen[2])


class Shape(NamedTuple):
    """The ellipse of a chip's face: the points `middle + size * (z + squash * conj(z))`, where |z| is 1."""

    middle: complex
    size: float
    """The mean of its longest and shortest radius."""
    squash: complex
    """Zero for a circle, and nearly 1 for a level face that is seen from very low."""

    @staticmethod
    def of(pose: Pose, place: complex, height: float, diameter: float) -> "Shape":
        radii = (1, 1j) @ slopes_at(pose, place, height)[:, :2] * diameter / 2
        return Shape.spanned(pixel_of(pose, place, height), *radii.tolist())

    @staticmethod
    def spanned(middle: complex, one: complex, other: complex) -> "Shape":
        """From the way in which two radii are seen, which are at a right angle on the chip."""
        size = sqrt(abs(one) ** 2 + abs(other) ** 2 + 2 * abs((one * other.conjugate()).imag)) / 2
        return Shape(middle, size, (one * one + other * other) / (4 * size * size))

    @property
    def radius(self) -> float:
        """The longest."""
        return self.size * (1 + abs(self.squash))

    def offsets(self, points: NDArray[np.inexact]) -> NDArray[np.complex128]:
        """How far from the middle these points of the unit circle are seen."""
        return np.asarray(self.size * (points + self.squash * points.conj()))

    def within(self, offset: complex) -> complex:
        """The inverse of `offsets`. The result is in the unit circle if the offset is on the face."""
        return (offset - self.squash * offset.conjugate()) / (self.size * (1 - abs(self.squash) ** 2))

    def outline(self, base: complex) -> NDArray[np.float32]:
        """The convex polygon that the face covers on its way to another pixel."""
        rim = self.offsets(_CIRCLE)
        points = np.concatenate([rim + self.middle, rim + base]).astype(np.complex64)
        return np.asarray(cv2.convexHull(points.view(np.float32).reshape(-1, 2))[:, 0], np.float32)


class Column(NamedTuple):
    """Where the chips under a top would be seen, however many there are."""

    top: Shape
    foot: Shape
    """The face that lies `SPAN` chips lower."""

    @staticmethod
    def of(pose: Pose, place: complex, height: float, diameter: float, thickness: float) -> "Column":
        return Column(*(Shape.of(pose, place, at, diameter) for at in (height, height - SPAN * thickness)))

    @staticmethod
    def straight(top: Shape, step: complex) -> "Column":
        """A column without perspective, for a picture whose camera is unknown."""
        return Column(top, top._replace(middle=top.middle + SPAN * step))

    @property
    def step(self) -> complex:
        """From the middle of one chip to that of the chip under it."""
        return (self.foot.middle - self.top.middle) / SPAN

    @property
    def front(self) -> complex:
        """The point of the unit circle that is nearest to the camera."""
        towards = self.top.within(self.step)
        return towards / abs(towards)

    @property
    def hiding_overhang(self) -> float:
        """How far a chip must jut out towards the camera to hide the one under it, in radii."""
        return abs(self.top.within(self.step))

    def stretched(self, by: complex) -> "Column":
        """The column of chips that are so many times as thick. A factor that is not real also turns it."""
        return Column(self.top, self.foot._replace(middle=self.top.middle + SPAN * by * self.step))

    def shifted(self, by: complex) -> "Column":
        return Column(*(shape._replace(middle=shape.middle + by) for shape in self))

    def reshaped(self, growth: float, squash: complex) -> "Column":
        """The column whose faces are so many times as wide, and have this added to their squash."""
        shapes = []
        for middle, size, old in self:
            new = (old + squash) / max(abs(old + squash) / _MAX_SQUASH, 1)
            shapes.append(Shape(middle, growth * size * (1 + abs(old)) / (1 + abs(new)), new))
        return Column(*shapes)
