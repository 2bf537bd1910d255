"""How the ink in one frame looks, whatever the light. Two cards are told apart by this, with no reading.

A hand or a deep shadow is neither ink nor paper, so it can hide a difference but cannot cause one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from faro_table.vision.card_in_view import card_in_view
from faro_table.vision.grain import Grain
from faro_table.vision.pictures import Picture, thumbnail

SIDE = 320
"""The longer side of a look. Lengths and areas here are counted in its pixels."""
LEAST_DIFFERENCE = 6
"""The area of ink by which two cards differ at least."""
LEAST_INK = 40
"""The area of a small corner index."""


_TREMBLE = 0.25  # in pixels
_SHARE = 0.25  # of the ink's darkness, by which a pixel must change
_LEVELS = 12  # by which it must change too. A video codec moves the pixels of a dim picture by almost as much
_SHADE = 0.42  # of the brightest paper. Nothing darker is taken for the same paper
_DARKEST_WHITE = 24
_NEAR = np.ones((3, 3), np.uint8)
_WIDER_THAN_A_PIP = np.ones((61, 61), np.uint8)


class Difference(NamedTuple):
    """Areas of ink, from one look to another."""

    lost: int
    gained: int

    @property
    def none(self) -> bool:
        return self.lost + self.gained < LEAST_DIFFERENCE

    @property
    def both_ways(self) -> bool:
        """Glare only takes ink away, and dirt only adds it. Another card does both."""
        return min(self) >= LEAST_DIFFERENCE


@dataclass(frozen=True, eq=False)
class Look:
    ink: MatLike
    """How much darker each pixel is than the paper around it, in hundredths."""
    paper: MatLike
    """How bright that paper is, in hundredths of the brightest. It is 0 where no card can be seen."""

    redness: float = 1
    """How much redder the ink is than the paper."""
    white: float = 255
    """How bright the brightest paper is, in the camera's own levels."""

    @staticmethod
    def of(picture: Picture) -> "Look":
        return Looker().at(picture)

    @cached_property
    def contrast(self) -> int:
        """How dark the darker ink is."""
        marks = self.ink[::2, ::2]
        marks = marks[marks > 20]
        return max(int(_quantile(marks, 0.75)), 30)

    @cached_property
    def marks(self) -> MatLike:
        return np.asarray(self.ink > max(20, self.contrast // 2)).view(np.uint8)

    @cached_property
    def inked(self) -> int:
        return cv2.countNonZero(self.marks)

    @cached_property
    def strength(self) -> float:
        """Of two looks at one card, the stronger is the sharper or the less covered."""
        return cv2.norm(self.ink, cv2.NORM_L2SQR)

    @cached_property
    def sharpness(self) -> float:
        """How steeply the ink ends, in the direction in which it is most blurred."""
        slopes = (np.abs(cv2.Sobel(self.ink, cv2.CV_16S, x, 1 - x))[self.core] for x in (0, 1))
        return min(_quantile(slope, 0.995) for slope in slopes)

    @cached_property
    def core(self) -> np.typing.NDArray[np.bool_]:
        """The card, less its very edge."""
        return np.asarray(cv2.erode(self.paper, _NEAR, iterations=3) > 0)

    @cached_property
    def printed(self) -> bool:
        """Whether there are blots of ink, as on a card. The seams of an empty box are mere lines."""
        if self.inked < LEAST_INK:
            return False
        outlines, _ = cv2.findContours(self.marks, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        # A blot has its own paper around it. The dark corner between a hand and the box does not.
        bright = cv2.dilate(cv2.multiply(self.paper, 100 - self.ink, scale=0.01), _NEAR, iterations=4)
        on_paper = (bright > 0.75 * self.paper) & (cv2.erode(self.paper, _NEAR, borderValue=0) > 0)
        edges = (outline[:, 0].astype(int) for outline in outlines if _is_blot(outline))
        blots = [(on_paper[edge[:, 1], edge[:, 0]].mean(), len(edge)) for edge in edges]
        # One that is cut by the picture's edge needs another beside it, or a letter's long, dark outline.
        cut = [length for share, length in blots if share > 0.7]
        letter = sum(cut) > 0.6 * SIDE and self.contrast > 45
        return any(share > 0.95 for share, _ in blots) or len(cut) > 1 or letter

    def difference(self, other: "Look") -> Difference:
        """With each in its own place."""
        if other is self:
            return Difference(0, 0)
        return Difference(self._missing_from(other), other._missing_from(self))

    def leads_to(self, other: "Look") -> bool:
        """Whether the other is this again, perhaps with more of it hidden, and with little uncovered."""
        if other is self:
            return True
        uncovered = cv2.countNonZero(
            other.marks * (self.paper < cv2.convertScaleAbs(other.paper, alpha=0.75))
        )
        return uncovered < LEAST_INK + other.inked / 8 and self.difference(other).none

    def moved(self, move: MatLike) -> "Look":
        """By an affine matrix."""
        size = (self.ink.shape[1], self.ink.shape[0])
        paper = cv2.warpAffine(self.paper, move, size, flags=cv2.INTER_NEAREST)
        return Look(cv2.warpAffine(self.ink, move, size), paper, white=self.white)

    def blurred(self, sigma: float) -> "Look":
        return Look(cv2.GaussianBlur(self.ink, (0, 0), sigma), self.paper, white=self.white)

    @cached_property
    def _spread(self) -> MatLike:
        """The ink, a little wider all round, so that a tremble makes no difference."""
        return cv2.addWeighted(self.ink, 1 - _TREMBLE, cv2.dilate(self.ink, _NEAR), _TREMBLE, 0)

    def _missing_from(self, other: "Look") -> int:
        """The area of this ink where the other has bare paper, as bright as this one's."""
        faded = min(max(self.contrast / other.contrast, 1), 1.5)
        excess = cv2.addWeighted(self.ink, 1, other._spread, -faded, 0)
        missing = excess > int(max(11, _SHARE * self.contrast, 100 * _LEVELS / max(self.white, other.white)))
        if not missing.any():
            return 0
        missing &= self.core & other.core
        paper, other_paper = self.paper[missing].astype(int), other.paper[missing].astype(int)
        # A hand beside the ink can change what is taken for its paper, but not how bright the ink itself is.
        paler = other_paper * (100 - other.ink[missing]) - paper * (100 - self.ink[missing]) > 10 * paper
        return int(np.count_nonzero(paler & (other_paper > 0.75 * paper)))


def _quantile(values: MatLike, share: float, otherwise: float = 0) -> float:
    """NumPy's own takes several times as long on so few values."""
    if not values.size:
        return otherwise
    place = round(share * (values.size - 1))
    return float(np.partition(values, place, axis=None)[place])


def _is_blot(outline: MatLike) -> bool:
    narrow, long = sorted(cv2.minAreaRect(outline)[1])
    filled = cv2.contourArea(outline) / max(narrow * long, 1)
    return narrow > max(4, long / 4) and (long < SIDE / 3 or 0.2 < filled < 0.8)  # a large one may be a frame


class Looker:
    """Gives the look of each frame of a video. Most frames are like the last, and then cost very little."""

    def __init__(self) -> None:
        self._last: tuple[MatLike, float, Look] | None = None
        self._grain = Grain()

    def at(self, picture: Picture) -> Look:
        blue, green, red = cv2.split(thumbnail(picture, SIDE))
        # Red ink, black ink and skin are all dark in blue and in green. Green has the less noise.
        tone = cv2.GaussianBlur(cv2.addWeighted(blue, 0.25, green, 0.75, 0), (5, 5), 0)
        self._grain.follow(tone, _white(tone))
        tone = self._grain.smoothed(tone)
        if self._last and _unchanged(tone, *self._last[:2], self._grain.share):
            return self._last[2]
        white = _white(tone)
        red = self._grain.smoothed(cv2.blur(red, (5, 5)))
        look = _look(tone, red, white)
        if look.inked < LEAST_INK:
            look = _look_in_the_shade(tone, red, white) or look
        self._last = (tone, white, look)
        return look


def _white(tone: MatLike) -> float:
    return max(_quantile(tone[::6, ::6], 0.97), _DARKEST_WHITE)


def _unchanged(tone: MatLike, before: MatLike, white: float, grain: float) -> bool:
    """But for noise, and the flicker of the lamp."""
    flicker = (cv2.mean(before)[0] + 1) / (cv2.mean(tone)[0] + 1)
    change = cv2.absdiff(cv2.convertScaleAbs(tone, alpha=flicker), before)
    noise = white * min(max(8 * grain, 0.06), 0.12)
    return 0.8 < flicker < 1.25 and int(np.count_nonzero(change > int(noise))) < LEAST_DIFFERENCE


def _look_in_the_shade(tone: MatLike, red: MatLike, white: float) -> Look | None:
    """The brightest thing in view may be a lamp or a cloth, and the card much darker."""
    lit = cv2.dilate((tone > int(_SHADE * white)).view(np.uint8), _NEAR, iterations=3)
    shaded = tone * (lit == 0)
    if (dimmer := _white(shaded)) <= _DARKEST_WHITE:
        return None
    look = _look(shaded, red * (lit == 0), dimmer)
    return look if look.printed else None


def _look(tone: MatLike, red: MatLike, white: float) -> Look:
    ground = cv2.morphologyEx(tone, cv2.MORPH_CLOSE, _WIDER_THAN_A_PIP)
    ink = cv2.divide(cv2.subtract(ground, tone), ground, scale=100)
    half_tone, half_red, half_ink = (np.ascontiguousarray(each[::2, ::2]) for each in (tone, red, ink))
    warmth = cv2.divide(half_red, half_tone, scale=100)
    brightest = warmth[half_tone >= int(0.85 * white)]
    warmth = cv2.convertScaleAbs(warmth, alpha=100 / (_quantile(brightest[::4], 0.5, 99) + 1))
    card = card_in_view(half_tone, warmth, half_ink, ground[::2, ::2], white)
    seen = cv2.resize(card, tone.shape[::-1], interpolation=cv2.INTER_NEAREST)
    seen *= ground > int(_SHADE * white)
    ink = cv2.bitwise_and(ink, seen)
    tints = warmth[ink[::2, ::2] > max(20, int(ink.max()) // 2)]
    paper = cv2.bitwise_and(cv2.convertScaleAbs(ground, alpha=100 / white), seen)
    return Look(ink, paper, _quantile(tints, 0.5, 100) / 100, white)
