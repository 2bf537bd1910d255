"""Where a frame shows ink and where it shows paper, whatever the light.

Cards are counted by comparing their ink, with no reading. A hand or a deep shadow is neither ink nor
paper, so it can hide a difference between two frames but cannot cause one.
"""

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from faro_table.vision.pictures import Picture, thumbnail

Mask = NDArray[np.bool_]

SIDE = 320  # The longer side of an ink image. Lengths and areas are counted in its pixels.
MIN_DIFFERENCE = 6  # Two cards differ by at least this area of ink.
MIN_INK = 40  # The area of a small corner index.
HARMLESS_NOISE = 0.013  # A share of the paper's brightness. More noise looks like flickering ink.
NEAR = np.ones((3, 3), np.uint8)

_FAINTEST_INK = 20  # In hundredths of the paper's brightness. Paler marks may be texture or creases.
_MIN_CONTRAST = 30  # With less, the noise on a blank card would count as its ink.
_TREMBLE = 0.25  # In pixels. A camera on a stand trembles by this much.
_CHANGE_SHARE, _MIN_CHANGE = 0.25, 11  # Ink has gone if it loses this share, and this many hundredths.
_CODEC_LEVELS = 12  # A video codec changes the pixels of a dim picture by almost this much.
_MAX_FADING = 1.5  # Blur or glare can make the same ink this many times paler.
_SAME_LIGHT = 0.75  # Paper with less than this share of its light may be under a hand.
_LIT, _SHADED = 0.6, 0.42  # Shares of the brightest paper. Darker paper must be wide, or is not paper.
_DARKEST_WHITE = 24  # In the camera's levels. Below this there is only noise.
_SKIN, _RED_INK = 115, 230  # In hundredths. Skin is between these two, in how much redder than paper it is.
_FINGER, _MIN_FINGER = 0.09, 3  # Half a finger's width, as a share of the card's side and in pixels.
_OWN_BLUR, _MAX_BLUR = 1.5, 5  # In pixels. Every ink image has the first, and noise calls for more.
_MAX_FLICKER = 1.25  # A lamp's flicker changes the whole frame's brightness by less than this.
_MAX_MARKS, _MIN_MARK = 40, 20  # A card has few marks worth measuring, and each has at least this area.
_WIDER_THAN_A_PIP = np.ones((61, 61), np.uint8)
_AROUND_A_STROKE = np.ones((9, 9), np.uint8)
_WIDER_THAN_A_STROKE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


class Difference(NamedTuple):
    """The areas of ink that were lost and gained from one ink image to another."""

    lost: int
    gained: int

    @property
    def none(self) -> bool:
        return self.lost + self.gained < MIN_DIFFERENCE

    @property
    def both_ways(self) -> bool:
        """Glare only takes ink away, and dirt only adds it. Another card does both."""
        return min(self) >= MIN_DIFFERENCE


class Mark(NamedTuple):
    """One connected piece of ink, such as a letter or a pip."""

    number: int
    middle: complex
    length: float
    thickness: float
    darkness: float
    whole: bool  # No part of the mark is hidden.


@dataclass(frozen=True, eq=False)
class InkImage:
    ink: MatLike  # How much darker each pixel is than the paper around it, in hundredths.
    paper: MatLike  # How bright that paper is, in hundredths of the brightest. It is 0 off the card.
    redness: float = 1  # How many times redder the ink is than the paper.
    white: float = 255  # How bright the brightest paper is, in the camera's own levels.

    @staticmethod
    def of(picture: Picture) -> "InkImage":
        return InkFinder().find(picture)

    @cached_property
    def contrast(self) -> int:
        """How dark the darker ink is."""
        sample = self.ink[::2, ::2]
        return max(int(quantile(sample[sample > _FAINTEST_INK], 0.75)), _MIN_CONTRAST)

    @cached_property
    def mask(self) -> MatLike:
        return np.asarray(self.ink > max(_FAINTEST_INK, self.contrast // 2)).view(np.uint8)

    @cached_property
    def inked(self) -> int:
        return cv2.countNonZero(self.mask)

    @cached_property
    def strength(self) -> float:
        """Of two images of one card, the stronger is the sharper or the less covered."""
        return cv2.norm(self.ink, cv2.NORM_L2SQR)

    @cached_property
    def sharpness(self) -> float:
        """How steeply the ink ends, in the direction in which it is most blurred."""
        slopes = (np.abs(cv2.Sobel(self.ink, cv2.CV_16S, x, 1 - x))[self.core] for x in (0, 1))
        return min(quantile(slope, 0.995) for slope in slopes)

    @cached_property
    def core(self) -> Mask:
        """The card, without its very edge."""
        return np.asarray(cv2.erode(self.paper, NEAR, iterations=3) > 0)

    @cached_property
    def extent(self) -> Mask:
        """The largest piece of well lit paper, together with whatever lies on it."""
        extent, lit = np.zeros_like(self.paper), np.asarray(self.paper > 100 * _LIT).view(np.uint8)
        if pieces := cv2.findContours(lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            cv2.fillConvexPoly(extent, cv2.convexHull(max(pieces, key=cv2.contourArea)), 1)
        return np.asarray(extent > 0)

    @property
    def covered(self) -> bool:
        """Whether something, such as a finger, lies across the card's edge."""
        hidden = (self.extent & (self.paper == 0)).view(np.uint8)
        return bool(cv2.erode(hidden, _WIDER_THAN_A_STROKE, iterations=2, borderValue=0).any())

    @cached_property
    def printed(self) -> bool:
        """Whether there are blots of ink, as on a card. The seams of an empty box are only lines."""
        if self.inked < MIN_INK:
            return False
        outlines, _ = cv2.findContours(self.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        # A blot has paper all around it. The dark corner between a hand and the box does not.
        bright = cv2.dilate(cv2.multiply(self.paper, 100 - self.ink, scale=0.01), NEAR, iterations=4)
        on_paper = (bright > _SAME_LIGHT * self.paper) & (cv2.erode(self.paper, NEAR, borderValue=0) > 0)
        edges = (outline[:, 0].astype(int) for outline in outlines if _is_blot(outline))
        blots = [(on_paper[edge[:, 1], edge[:, 0]].mean(), len(edge)) for edge in edges]
        # A blot that the picture's edge cuts proves less. It needs a second one, or a letter's long outline.
        whole_share, cut_share, letter_outline, letter_contrast = 0.95, 0.7, 0.6 * SIDE, 45
        cut = [length for share, length in blots if share > cut_share]
        letter = sum(cut) > letter_outline and self.contrast > letter_contrast
        return any(share > whole_share for share, _ in blots) or len(cut) > 1 or letter

    def marks(self) -> tuple[NDArray[np.int32], list[Mark]]:
        """The number of the mark that each pixel belongs to, and the largest marks."""
        # A mark ends where its ink is half as dark as at its middle, so that blur does not widen it.
        dark = self.ink > cv2.dilate(self.ink, _AROUND_A_STROKE) * 0.55
        inked = np.asarray(dark & (self.ink > max(15, 0.4 * self.contrast))).view(np.uint8)
        _, numbers, boxes, middles = cv2.connectedComponentsWithStats(inked)
        depths = cv2.distanceTransform(inked, cv2.DIST_L2, 3)
        marks = []
        for number in 1 + np.argsort(-boxes[1:, cv2.CC_STAT_AREA])[:_MAX_MARKS]:
            left, top, width, height, area = boxes[number]
            box = np.s_[top : top + height, left : left + width]
            own = numbers[box] == number
            if area >= _MIN_MARK:
                length = max(cv2.minAreaRect(cv2.findNonZero(own.view(np.uint8)))[1]) + 1
                thickness, darkness = 2 * float(depths[box][own].max()) - 1, float(self.ink[box][own].mean())
                whole = bool(self.core[box][own].all())
                marks.append(Mark(int(number), complex(*middles[number]), length, thickness, darkness, whole))
        return np.asarray(numbers, np.int32), marks

    def difference(self, other: "InkImage") -> Difference:
        """The two images are compared where they lie, with no shift."""
        if other is self:
            return Difference(0, 0)
        return Difference(self._missing_from(other), other._missing_from(self))

    def leads_to(self, other: "InkImage") -> bool:
        """Whether the other image shows the same ink. More may be hidden, but little may be uncovered."""
        if other is self:
            return True
        was_hidden = self.paper < cv2.convertScaleAbs(other.paper, alpha=_SAME_LIGHT)
        little = MIN_INK + other.inked / 8
        return cv2.countNonZero(other.mask * was_hidden) < little and self.difference(other).none

    def moved(self, affine: MatLike) -> "InkImage":
        size = (self.ink.shape[1], self.ink.shape[0])
        paper = cv2.warpAffine(self.paper, affine, size, flags=cv2.INTER_NEAREST)
        return replace(self, ink=cv2.warpAffine(self.ink, affine, size), paper=paper)

    def blurred(self, sigma: float) -> "InkImage":
        return replace(self, ink=cv2.GaussianBlur(self.ink, (0, 0), sigma))

    def flipped(self, axis: int) -> "InkImage":
        """Axis 1 gives the mirror image, and -1 turns the card the other way up."""
        return replace(self, ink=cv2.flip(self.ink, axis), paper=cv2.flip(self.paper, axis))

    @cached_property
    def _spread(self) -> MatLike:
        """The ink, a little wider all round, so that a tremble makes no difference."""
        return cv2.addWeighted(self.ink, 1 - _TREMBLE, cv2.dilate(self.ink, NEAR), _TREMBLE, 0)

    def _missing_from(self, other: "InkImage") -> int:
        """The area of this ink where the other image has bare paper that is as well lit."""
        faded = min(max(self.contrast / other.contrast, 1), _MAX_FADING)
        codec = 100 * _CODEC_LEVELS / max(self.white, other.white)
        excess = cv2.addWeighted(self.ink, 1, other._spread, -faded, 0)
        missing = excess > int(max(_MIN_CHANGE, _CHANGE_SHARE * self.contrast, codec))
        if not missing.any():
            return 0
        missing &= self.core & other.core
        paper, other_paper = self.paper[missing].astype(int), other.paper[missing].astype(int)
        # A hand beside the ink can change what is taken for its paper, but not how bright the ink itself is.
        paler = other_paper * (100 - other.ink[missing]) - paper * (100 - self.ink[missing]) > 10 * paper
        return int(np.count_nonzero(paler & (other_paper > _SAME_LIGHT * paper)))


class InkFinder:
    """Gives the ink image of each frame of a video. A frame that is like the last one costs very little."""

    def __init__(self) -> None:
        self.noise = 0.0  # The camera's noise, as a share of the paper's brightness.
        self._changes: deque[float] = deque(maxlen=40)
        self._last_sample: MatLike | None = None
        self._last: tuple[MatLike, float, InkImage] | None = None

    def find(self, picture: Picture) -> InkImage:
        blue, green, red = cv2.split(thumbnail(picture, SIDE))
        # Red ink, black ink and skin are all dark in blue and in green. Green has less noise than blue.
        tone = cv2.GaussianBlur(cv2.addWeighted(blue, 0.25, green, 0.75, 0), (5, 5), 0)
        self._measure_noise(tone)
        tone = self._smoothed(tone)
        if self._last and self._unchanged(tone, *self._last[:2]):
            return self._last[2]
        white, red = _white(tone), self._smoothed(cv2.blur(red, (5, 5)))
        image = _ink_image(tone, red, white)
        if image.inked < MIN_INK:
            image = _in_the_shade(tone, red, white) or image
        self._last = (tone, white, image)
        return image

    def _measure_noise(self, tone: MatLike) -> None:
        """Noise is in every frame and motion is not, so the quieter third of the frames give the noise."""
        before, now, white = self._last_sample, np.ascontiguousarray(tone[::4, ::4]), _white(tone)
        self._last_sample = now
        if before is not None:
            paper = cv2.erode((cv2.min(before, now) > int(0.7 * white)).view(np.uint8), NEAR)
            _, spread = cv2.meanStdDev(cv2.subtract(now, before, dtype=cv2.CV_16S), mask=paper)
            self._changes.append(float(spread[0, 0]) / white / 2**0.5)
            self.noise = sorted(self._changes)[len(self._changes) // 3]

    def _smoothed(self, plane: MatLike) -> MatLike:
        """Blur the plane until its noise is harmless. Noise falls in step with the width of the blur."""
        if self.noise <= HARMLESS_NOISE:
            return plane
        sigma = _OWN_BLUR * ((self.noise / HARMLESS_NOISE) ** 2 - 1) ** 0.5
        return cv2.GaussianBlur(plane, (0, 0), min(sigma, _MAX_BLUR))

    def _unchanged(self, tone: MatLike, before: MatLike, white: float) -> bool:
        """Whether two frames differ only by noise and by the flicker of the lamp."""
        flicker = (cv2.mean(before)[0] + 1) / (cv2.mean(tone)[0] + 1)
        change = cv2.absdiff(cv2.convertScaleAbs(tone, alpha=flicker), before)
        worst_noise = white * min(max(8 * self.noise, 0.06), 0.12)
        changed = int(np.count_nonzero(change > int(worst_noise)))
        return 1 / _MAX_FLICKER < flicker < _MAX_FLICKER and changed < MIN_DIFFERENCE


def quantile(values: MatLike, share: float, otherwise: float = 0) -> float:
    """NumPy's own function takes several times as long on so few values."""
    if not values.size:
        return otherwise
    place = round(share * (values.size - 1))
    return float(np.partition(values, place, axis=None)[place])


def _is_blot(outline: MatLike) -> bool:
    """A blot is no thin line. A large one is also neither an empty frame nor a solid block."""
    narrow, long = sorted(cv2.minAreaRect(outline)[1])
    filled = cv2.contourArea(outline) / max(narrow * long, 1)
    return narrow > max(4, long / 4) and (long < SIDE / 3 or 0.2 < filled < 0.8)


def _white(tone: MatLike) -> float:
    return max(quantile(tone[::6, ::6], 0.97), _DARKEST_WHITE)


def _in_the_shade(tone: MatLike, red: MatLike, white: float) -> InkImage | None:
    """The brightest thing in view may be a lamp or a cloth, with the card much darker beside it."""
    unlit = cv2.dilate((tone > int(_SHADED * white)).view(np.uint8), NEAR, iterations=3) == 0
    if (dimmer := _white(tone * unlit)) <= _DARKEST_WHITE:
        return None
    image = _ink_image(tone * unlit, red * unlit, dimmer)
    return image if image.printed else None


def _ink_image(tone: MatLike, red: MatLike, white: float) -> InkImage:
    ground = cv2.morphologyEx(tone, cv2.MORPH_CLOSE, _WIDER_THAN_A_PIP)
    ink = cv2.divide(cv2.subtract(ground, tone), ground, scale=100)
    half_tone, half_red, half_ink = (np.ascontiguousarray(plane[::2, ::2]) for plane in (tone, red, ink))
    warmth = cv2.divide(half_red, half_tone, scale=100)
    brightest = warmth[half_tone >= int(0.85 * white)]  # These pixels show the colour of the lamp.
    warmth = cv2.convertScaleAbs(warmth, alpha=100 / (quantile(brightest[::4], 0.5, 99) + 1))
    card = _card_in_view(half_tone, warmth, half_ink, ground[::2, ::2], white)
    seen = cv2.resize(card, tone.shape[::-1], interpolation=cv2.INTER_NEAREST)
    seen *= ground > int(_SHADED * white)
    ink = cv2.bitwise_and(ink, seen)
    tints = warmth[ink[::2, ::2] > max(_FAINTEST_INK, int(ink.max()) // 2)]
    paper = cv2.bitwise_and(cv2.convertScaleAbs(ground, alpha=100 / white), seen)
    return InkImage(ink, paper, quantile(tints, 0.5, 100) / 100, white)


def _card_in_view(tone: MatLike, warmth: MatLike, ink: MatLike, ground: MatLike, white: float) -> MatLike:
    """Leave out the table, the box and the hand, which are thick, unlike paper, and reach the edge."""
    pale = (ink < _FAINTEST_INK) & (warmth < _SKIN)
    shaded = (pale & (tone > int(_SHADED * white))).view(np.uint8)
    lit = (pale & (tone > int(_LIT * white))).view(np.uint8)
    paper = cv2.bitwise_or(lit, cv2.morphologyEx(shaded, cv2.MORPH_OPEN, _WIDER_THAN_A_STROKE))
    # The nearer the camera is, the wider a finger looks, and the bolder a letter may be and still be ink.
    card_area = np.count_nonzero((paper > 0) | ((ink >= _FAINTEST_INK) & (ground > int(_LIT * white))))
    hidden = _coming_in(paper == 0, max(round(_FINGER * card_area**0.5), _MIN_FINGER))
    skin = (warmth >= _SKIN) & (warmth < _RED_INK)  # Even a slim fingertip is known by its colour.
    hidden |= _coming_in((paper == 0) & (hidden | skin), _MIN_FINGER)
    return (~hidden).view(np.uint8) * np.uint8(255)


def _coming_in(shapes: Mask, radius: int) -> Mask:
    """All that a disc can cover when it comes in from the frame's edge and stays within `shapes`."""
    rim = radius + 2
    framed = cv2.copyMakeBorder(shapes.view(np.uint8), rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=1)
    centres = (cv2.distanceTransform(framed, cv2.DIST_L2, 3) > radius).view(np.uint8)
    cv2.floodFill(centres, None, (0, 0), 2)
    away = cv2.distanceTransform((centres != 2).view(np.uint8), cv2.DIST_L2, 3)
    return np.asarray(away[rim:-rim, rim:-rim] <= radius + 2.5)
