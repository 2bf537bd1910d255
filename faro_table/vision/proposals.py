"""Places where an index may be, the likeliest first: dark marks on a paler ground, paired as rank and pip.

No card outline is needed, so a whole card and a bare corner are found alike. Most of these places hold
nothing. They only have to be cheap to find, and to have the real ones somewhere near the top.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.vision.places import Places, Pyramid, from_level, moved

Scores = NDArray[np.float64]

QUICK_SIZE, WORKING_SIZE = 320, 600  # The longest side, in pixels, for a quick search and for a full one.
SMALLEST_SIZE = 40  # An index that fills the picture is found at about this size.
MAX_MARKS = 140  # At one level. The time to pair them grows with the square of this.
QUICK_PAIRS, FIRST_PAIRS, MORE_PAIRS, MAX_SINGLES = 14, 110, 200, 400  # The places in each batch.
SECOND_CARD_MARKS, SECOND_CARD_PAIRS = 500, 700  # A second card may be fainter than the cloth's pattern.
SECOND_CARD_SIZE = 2.5  # A second card's index is seldom larger or smaller by more than this factor.

_EDGE_OF_INK = 0.45  # A mark ends where it has this share of its own darkness, however blurred it is.
_NOISE_SHARE, _NOISE_LEVELS = 0.06, 2  # Noise darkens paper by less than this share and these levels.
_MIN_LENGTH, _MAX_LENGTH, _MIN_AREA = 4, 80, 8  # Smaller or larger marks are found at another level.
_SPACING = (0.7, 2.1)  # From a rank to its pip, in their mean lengths.
_RATIO = (0.6, 2.8)  # A rank is between these many times as long as its pip.
_MIN_PIP, _SOLID = 0.2, 0.36  # The solidity below which a mark is never a pip, and above which it usually is.
_FEW_PIXELS = 250_000  # Fewer pixels cannot hold 65,536 marks, so the quicker short labels will do.
_WIDER_THAN_A_MARK = np.ones((13, 13), np.uint8)
_ACROSS_A_STROKE = np.ones((7, 7), np.uint8)
_AROUND_A_MARK = np.ones((25, 25), np.uint8)


class Proposals:
    """The order in which one picture is searched."""

    def __init__(self, pyramid: Pyramid) -> None:
        self._pyramid = pyramid
        self._levels = survey(pyramid, QUICK_SIZE)
        self._untried = pairs(self._levels)

    def quick(self) -> Places:
        """A few places, among which a plainly shown index nearly always is. They are offered again later."""
        return self._untried[:QUICK_PAIRS]

    def widening(self, hinted: Places) -> Iterator[Places]:
        """Batches of ever less likely places. With a hint there is only one batch, to keep up with video."""
        level = first_level(self._pyramid)
        if level < self._levels[0].level:
            self._levels.insert(0, find_marks(self._pyramid, level))
            self._untried = pairs(self._levels)
        yield np.concatenate([around(hinted), self._take(FIRST_PAIRS)])
        if len(hinted):
            return
        yield np.concatenate([self._take(MORE_PAIRS), self._finer(level - 1)])
        yield singles(self._levels)[:MAX_SINGLES]
        if level > 1:
            yield self._finer(level - 2)

    def _take(self, count: int) -> Places:
        taken, self._untried = self._untried[:count], self._untried[count:]
        return taken

    def _finer(self, level: int) -> Places:
        found = pairs([find_marks(self._pyramid, level)])
        self._untried = np.concatenate([found[MORE_PAIRS:], self._untried])
        return found[:MORE_PAIRS]


def for_a_second_card(pyramid: Pyramid, step: float) -> Iterator[Places]:
    """Batches of places for another card's index: the likeliest of any size, and more of the first card's."""

    def chosen(places: Places, of_any_size: int, of_that_size: int) -> Places:
        rest = places[of_any_size:]
        alike = np.abs(np.log(np.abs(rest[:, 1]) / step)) < np.log(SECOND_CARD_SIZE)
        return np.concatenate([places[:of_any_size], rest[alike][:of_that_size]])

    levels = survey(pyramid, limit=SECOND_CARD_MARKS)
    yield chosen(pairs(levels), FIRST_PAIRS, SECOND_CARD_PAIRS)
    finer = find_marks(pyramid, levels[0].level - 1, SECOND_CARD_MARKS)
    yield np.concatenate(
        [chosen(pairs([finer]), FIRST_PAIRS, FIRST_PAIRS), chosen(singles(levels), 0, MORE_PAIRS)]
    )


class Marks(NamedTuple):
    """The marks at one level of a pyramid, in that level's pixels."""

    level: int
    middles: NDArray[np.complex128]
    lengths: Scores
    solidity: Scores  # How much of a square of its own length each mark fills.
    boldness: Scores  # How like ink on paper each mark is. The best is 0.


def first_level(pyramid: Pyramid, size: int = WORKING_SIZE) -> int:
    return max(int(np.ceil(np.log2(max(pyramid[0].shape[:2]) / size))), 0)


def survey(pyramid: Pyramid, size: int = WORKING_SIZE, limit: int = MAX_MARKS) -> list[Marks]:
    """The marks at every level whose longest side is at most `size`."""
    first = first_level(pyramid, size)
    last = int(np.log2(max(pyramid[0].shape[:2]) / SMALLEST_SIZE))
    return [find_marks(pyramid, level, limit) for level in range(first, max(first, last) + 1)]


def find_marks(pyramid: Pyramid, level: int, limit: int = MAX_MARKS) -> Marks:
    """Ink is whatever is at least half as dark, against the paper, as the darkest point near it."""
    blue, green, _ = cv2.split(pyramid[level])  # Red ink is pale in the red plane.
    grey = cv2.addWeighted(green, 0.85, blue, 0.15, 0)
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _WIDER_THAN_A_MARK)
    depth = cv2.subtract(paper, grey)
    darkness = cv2.divide(depth, paper, scale=255)  # A shadow does not change this share.
    darkest = cv2.dilate(darkness, _ACROSS_A_STROKE)
    ink = cv2.bitwise_and(
        cv2.compare(darkness, cv2.convertScaleAbs(darkest, alpha=_EDGE_OF_INK), cv2.CMP_GT),
        cv2.compare(depth, cv2.convertScaleAbs(paper, alpha=_NOISE_SHARE, beta=_NOISE_LEVELS), cv2.CMP_GT),
    )
    labels = cv2.CV_16U if ink.size < _FEW_PIXELS else cv2.CV_32S
    boxes = np.asarray(cv2.connectedComponentsWithStats(ink, connectivity=8, ltype=labels)[2][1:], np.int64)
    lengths = boxes[:, 2:4].max(axis=1)
    fitting = (lengths >= _MIN_LENGTH) & (lengths <= _MAX_LENGTH) & (boxes[:, 4] >= _MIN_AREA)
    left, top, width, height, area = boxes[fitting].T
    at = (top + height // 2, left + width // 2)
    ground = paper[at] + 1.0
    brightest = cv2.dilate(paper, _AROUND_A_MARK)[at] + 1.0
    contrast = np.minimum((darkest[at] + 1.0) / 128, 1)
    boldness = np.log(contrast) + 1.5 * np.log(ground / brightest) + np.log(ground / 256)
    best = np.argsort(-boldness, kind="stable")[:limit]
    middles = left + (width - 1) / 2 + 1j * (top + (height - 1) / 2)
    length = lengths[fitting].astype(np.float64)
    return Marks(level, middles[best], length[best], (area / length**2)[best], boldness[best])


def pairs(levels: Iterable[Marks]) -> Places:
    """Take each mark as a rank, with each neighbour that could be its pip. The likeliest come first."""
    return _best_first(map(_pairs, levels))


def _pairs(marks: Marks) -> tuple[Places, Scores]:
    steps = marks.middles[None, :] - marks.middles[:, None]
    spacing = 2 * np.abs(steps) / (marks.lengths[None, :] + marks.lengths[:, None])
    ratio = marks.lengths[:, None] / marks.lengths[None, :]
    near = (spacing > _SPACING[0]) & (spacing < _SPACING[1])
    ranks, pips = np.nonzero(near & (ratio > _RATIO[0]) & (ratio < _RATIO[1]) & (marks.solidity > _MIN_PIP))
    # Each term measures how far a pair is from the usual index, in units of how much real indices vary.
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
    """Take each mark as a pip, as a rank and as both run together, in every direction, boldest first.

    These find an index of which one half has merged with the other, with the art or with the card's edge.
    """
    return _best_first(map(_singles, levels))


def _singles(marks: Marks) -> tuple[Places, Scores]:
    compass = np.exp(2j * np.pi * np.arange(8) / 8)
    solid = marks.solidity > _SOLID
    roles = (  # Which marks, the step in lengths of the mark, and the mark's middle in steps from the rank.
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
