"""Places where an index may be: dark marks on a paler ground, paired as a rank and its pip.

No card outline is needed, so a whole card and a bare corner are found alike. Most of these places are
nothing; they only have to be cheap, and to have the real ones somewhere near the top.
"""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.vision.places import Places, Pyramid, from_level, moved

Scores = NDArray[np.float64]

WORKING_SIZE = 600  # the longest side for a full search, in pixels
SMALLEST_SIZE = 40  # the longest side at which it ends
MOST_MARKS = 140  # at one level

_FEW_PIXELS = 250_000  # too few for 65,536 marks, so that short labels will do, which are quicker
_WIDER_THAN_A_MARK = np.ones((13, 13), np.uint8)
_ACROSS_A_STROKE = np.ones((7, 7), np.uint8)
_AROUND_A_MARK = np.ones((25, 25), np.uint8)


class Marks(NamedTuple):
    """The marks at one level of a pyramid, in that level's pixels."""

    level: int
    middles: NDArray[np.complex128]
    lengths: Scores
    solidity: Scores  # the share of a square of its length that a mark fills
    boldness: Scores  # how like ink on paper it is; 0 at best


def first_level(pyramid: Pyramid, size: int = WORKING_SIZE) -> int:
    return max(int(np.ceil(np.log2(max(pyramid[0].shape[:2]) / size))), 0)


def survey(pyramid: Pyramid, size: int = WORKING_SIZE) -> list[Marks]:
    """The marks at every level whose longest side is at most this."""
    first = first_level(pyramid, size)
    last = int(np.log2(max(pyramid[0].shape[:2]) / SMALLEST_SIZE))
    return [find_marks(pyramid, level) for level in range(first, max(first, last) + 1)]


def find_marks(pyramid: Pyramid, level: int) -> Marks:
    """Ink is whatever is at least half as dark, against the paper, as the darkest point near it."""
    blue, green, _ = cv2.split(pyramid[level])  # red ink is pale in the red plane
    grey = cv2.addWeighted(green, 0.85, blue, 0.15, 0)
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _WIDER_THAN_A_MARK)
    depth = cv2.subtract(paper, grey)
    darkness = cv2.divide(depth, paper, scale=255)  # as a share of the paper, so a shadow does not change it
    darkest = cv2.dilate(darkness, _ACROSS_A_STROKE)
    ink = cv2.bitwise_and(
        cv2.compare(darkness, cv2.convertScaleAbs(darkest, alpha=0.45), cv2.CMP_GT),
        cv2.compare(depth, cv2.convertScaleAbs(paper, alpha=0.06, beta=2), cv2.CMP_GT),  # more than noise
    )
    labels = cv2.CV_16U if ink.size < _FEW_PIXELS else cv2.CV_32S
    boxes = np.asarray(cv2.connectedComponentsWithStats(ink, connectivity=8, ltype=labels)[2][1:], np.int64)
    lengths = boxes[:, 2:4].max(axis=1)
    fitting = (lengths >= 4) & (lengths <= 80) & (boxes[:, 4] >= 8)
    left, top, width, height, area = boxes[fitting].T
    at = (top + height // 2, left + width // 2)
    ground = paper[at] + 1.0
    brightest = cv2.dilate(paper, _AROUND_A_MARK)[at] + 1.0
    contrast = np.minimum((darkest[at] + 1.0) / 128, 1)
    boldness = np.log(contrast) + 1.5 * np.log(ground / brightest) + np.log(ground / 256)
    best = np.argsort(-boldness, kind="stable")[:MOST_MARKS]
    middles = left + (width - 1) / 2 + 1j * (top + (height - 1) / 2)
    length = lengths[fitting].astype(np.float64)
    return Marks(level, middles[best], length[best], (area / length**2)[best], boldness[best])


def boldest(levels: list[Marks]) -> list[Marks]:
    """Only the marks that are nearly as like ink on paper as the best."""
    least = max(marks.boldness.max(initial=-np.inf) for marks in levels) - 0.35
    return [Marks(marks.level, *(each[marks.boldness > least] for each in marks[1:])) for marks in levels]


def pairs(levels: Iterable[Marks]) -> Places:
    """Each mark taken as a rank, with each neighbour that could be its pip; the likeliest first."""
    return _best_first(map(_pairs, levels))


def _pairs(marks: Marks) -> tuple[Places, Scores]:
    steps = marks.middles[None, :] - marks.middles[:, None]
    spacing = 2 * np.abs(steps) / (marks.lengths[None, :] + marks.lengths[:, None])
    ratio = marks.lengths[:, None] / marks.lengths[None, :]
    ranks, pips = np.nonzero(
        (spacing > 0.7) & (spacing < 2.1) & (ratio > 0.6) & (ratio < 2.8) & (marks.solidity > 0.2)
    )
    scores = (
        marks.boldness[ranks]
        + marks.boldness[pips]
        - (np.log(spacing[ranks, pips] / 1.25) / 0.35) ** 2
        - (np.log(ratio[ranks, pips] / 1.3) / 0.55) ** 2
        - (np.maximum(0.42 - marks.solidity[pips], 0) / 0.15) ** 2
        - (np.maximum(7 - marks.lengths[ranks], 0) / 2) ** 2
    )
    return from_level(np.column_stack([marks.middles[ranks], steps[ranks, pips]]), marks.level), scores


def singles(levels: Iterable[Marks]) -> Places:
    """Each mark taken as a pip, as a rank and as both run together, in every direction; boldest first.

    These find an index of which one half has merged with the other, with the art or with the card's edge.
    """
    return _best_first(map(_singles, levels))


def _singles(marks: Marks) -> tuple[Places, Scores]:
    compass = np.exp(2j * np.pi * np.arange(8) / 8)
    solid = marks.solidity > 0.36
    roles = (  # which marks, the step in lengths of the mark, and the mark's middle in steps from the rank
        (solid & (marks.lengths >= 5), 1.5, 1.0),
        (~solid & (marks.lengths >= 8), 1.05, 0.0),
        (~solid & (marks.lengths >= 12), 0.55, 0.42),
    )
    places, scores = [], []
    for chosen, step, offset in roles:
        steps = (marks.lengths[chosen, None] * step * compass).ravel()
        places.append(np.column_stack([marks.middles[chosen].repeat(len(compass)) - offset * steps, steps]))
        scores.append(marks.boldness[chosen].repeat(len(compass)))
    return from_level(np.concatenate(places), marks.level), np.concatenate(scores)


def around(places: Places) -> Places:
    """A grid about each place, for a card that lies a little to one side of the last."""
    offsets = np.linspace(-1, 1, 5)
    shifts = (offsets[:, None] + 1j * offsets).ravel()
    moves = np.column_stack([shifts, np.zeros_like(shifts)])
    return moved(places.repeat(len(moves), axis=0), np.tile(moves, (len(places), 1)))


def _best_first(found: Iterable[tuple[Places, Scores]]) -> Places:
    places, scores = zip(*found, strict=True)
    return np.asarray(np.concatenate(places)[np.argsort(-np.concatenate(scores), kind="stable")])
