"""The shape of the letter in a corner index, found with no network, so that it can be learnt in place.

A letter is made of strokes, and has a solid pip of about its own size just below it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from faro_table.vision.look import Look

SHORTEST = 14
"""A letter of fewer pixels than this is too small to be told from a similar one."""

_SHAPE = (18, 26)  # width and height
_REACH = 2.3  # of a shape, in standard deviations of its ink
_MOST_MARKS = 40
_THICKEST_STROKE = 0.3  # of the letter's length
_AROUND_A_STROKE = np.ones((9, 9), np.uint8)
_NEAR = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, slots=True, eq=False)
class Letter:
    shape: NDArray[np.float32]
    """Upright and of a standard size. The product of two shapes is 1 if they are the same."""
    height: float
    width: float
    down: complex
    """The direction of its pip in the picture, with a length of 1."""

    def distance(self, other: "Letter") -> float:
        """0 for the same letter in the same type, and about 1 for nothing alike."""
        sizes = np.log([self.height / other.height, self.width / other.width])
        return 1 - float(self.shape @ other.shape) if abs(sizes).max() < 0.3 else 1


@dataclass(frozen=True, slots=True)
class _Mark:
    number: int
    middle: complex
    length: float
    thickness: float
    darkness: float
    whole: bool
    """None of it is hidden."""


def find_letters(look: Look, down: complex | None = None) -> list[Letter]:
    """If it is known which way is `down`, a letter is found even with its pip out of the picture."""
    numbers, marks = _marks(look)
    strokes = [mark for mark in marks if mark.length >= max(SHORTEST, mark.thickness / _THICKEST_STROKE)]
    letters = []
    for group in dict.fromkeys(tuple(each for each in strokes if _beside(mark, each)) for mark in strokes):
        if all(mark.whole for mark in group) and (step := down or _step_to_pip(group, marks)):
            where = np.isin(numbers, [mark.number for mark in group]).view(np.uint8)
            letters.append(_letter(cv2.multiply(look.ink, cv2.dilate(where, _NEAR)), step))
    return [letter for letter in letters if letter]


def _step_to_pip(letter: Sequence[_Mark], marks: Sequence[_Mark]) -> complex | None:
    """A big pip of the card's face may lie as near as the index's own, so a small one is preferred."""
    middle = sum(mark.middle for mark in letter) / len(letter)
    pips = [(pip.middle - middle, pip.length) for pip in marks if _is_pip_of(letter[0], pip)]
    near = [(step, length) for step, length in pips if 0.6 < abs(step) / letter[0].length < 1.5]
    return min(near, key=lambda pip: abs(pip[0]) * pip[1])[0] if near else None


def _marks(look: Look) -> tuple[NDArray[np.int32], list[_Mark]]:
    """Each pixel's mark, by number, and the largest marks."""
    darkest = cv2.dilate(look.ink, _AROUND_A_STROKE)
    inked = np.asarray((look.ink > darkest * 0.55) & (look.ink > max(15, 0.4 * look.contrast))).view(np.uint8)
    _, numbers, boxes, middles = cv2.connectedComponentsWithStats(inked)
    depths = cv2.distanceTransform(inked, cv2.DIST_L2, 3)
    marks = []
    for number in 1 + np.argsort(-boxes[1:, cv2.CC_STAT_AREA])[:_MOST_MARKS]:
        left, top, width, height, area = boxes[number]
        box = np.s_[top : top + height, left : left + width]
        own = numbers[box] == number
        if area >= 20:
            length = max(cv2.minAreaRect(cv2.findNonZero(own.view(np.uint8)))[1]) + 1
            thickness, whole = 2 * float(depths[box][own].max()) - 1, bool(look.core[box][own].all())
            darkness = float(look.ink[box][own].mean())
            marks.append(_Mark(int(number), complex(*middles[number]), length, thickness, darkness, whole))
    return np.asarray(numbers, np.int32), marks


def _beside(one: _Mark, other: _Mark) -> bool:
    """Whether they belong to one letter, as the two digits of a ten do."""
    alike = 0.8 < one.length / other.length < 1.25 and 0.7 < one.darkness / other.darkness < 1.43
    return alike and abs(one.middle - other.middle) < 0.6 * one.length


def _is_pip_of(letter: _Mark, pip: _Mark) -> bool:
    solid = pip.thickness > max(1.3 * letter.thickness, 0.25 * pip.length)
    return solid and 0.35 < pip.length / letter.length < 1.3 and pip.darkness > 0.7 * letter.darkness


def _letter(ink: MatLike, step: complex) -> Letter | None:
    """None for a shape that no letter has, such as the edge of a card."""
    rows, columns = np.nonzero(ink)
    darkness = np.clip(ink / np.percentile(ink[rows, columns], 85) * 1.4 - 0.4, 0, 1).astype(np.float32)
    weights, down = darkness[rows, columns], step / abs(step)
    middle = np.average(columns + 1j * rows, weights=weights)
    upright = (columns + 1j * rows - middle) / down * 1j
    (across, both), (_, along) = np.cov(upright.real, upright.imag, aweights=weights)
    slant, height = both / along, np.sqrt(along)
    width = np.sqrt(across - slant * both)
    if not 0.2 < width / height < 1.3 or abs(slant) > 0.6:
        return None
    # It is cut at twice the size and then halved, so that no stroke falls between two samples.
    size = (2 * _SHAPE[0], 2 * _SHAPE[1])
    right = -1j * down * 2 * _REACH * width / size[0]
    below = (1 - 1j * slant) * down * 2 * _REACH * height / size[1]
    axes = np.array([right, below, middle - right * (size[0] - 1) / 2 - below * (size[1] - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(darkness, np.array([axes.real, axes.imag]), size, flags=flags)
    shape = np.asarray(cv2.pyrDown(cv2.GaussianBlur(cut, (5, 5), 0)), np.float32).ravel()
    if (shape > shape.max() / 2).mean() > 0.6:  # a blot, or a letter so blurred that it might be any
        return None
    shape -= shape.mean()
    return Letter(shape / np.linalg.norm(shape), float(height), float(width), down)
