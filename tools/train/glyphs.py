"""Ranks and pips as card makers draw them, which is often unlike any text font."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.game.cards import Suit
from tools.train.art import Font, Kit, Stamp, trim
from tools.train.dice import Colour, Dice

Points = NDArray[np.complexfloating]

# Each letter has a few designs. A design is strokes divided by "|", and a stroke is points in a unit box.
# "~" rounds the corner at a point, and "+" marks a stroke that only a serif style has.
_RING = "0,.5 ~0,0 ~1,0 ~1,1 ~0,1 0,.5"
_STEM = "0,0 0,1|+-.22,0 0,0|+-.22,1 0,1"
_DESIGNS = {
    "A": ("0,1 .5,0 1,1|.17,.7 .83,.7|+-.15,1 .22,1|+.78,1 1.15,1", "0,1 .42,0 .58,0 1,1|.14,.74 .86,.74"),
    "2": (
        "0,.26 ~0,0 ~1,0 ~1,.42 ~0,.74 0,1 1,1|+1,1 1,.84",
        "0,.24 ~0,0 ~1,0 ~1,.4 0,1 1,1|+1,1 1,.82",
        "0,.22 ~0,0 ~1,0 ~1,.48 ~0,.58 0,1 1,1|+1,1 1,.86",
    ),
    "3": (
        "0,0 .95,0 .4,.39 ~1,.39 ~1,1 ~0,1 0,.78|+0,0 0,.15",
        "0,0 1,0 .35,.42 ~1,.34 ~1,1 ~.15,1 0,.84|+0,0 0,.17",
        "0,.2 ~0,0 ~.95,0 ~.95,.47 .4,.47|.4,.47 ~1,.47 ~1,1 ~0,1 0,.78",
    ),
    "4": (".75,1 .75,0 0,.7 1.05,.7|+.5,1 1,1", ".78,1 .78,0 -.05,.76 1.05,.76|+.52,1 1.02,1"),
    "5": (
        ".92,0 .05,0 .05,.46|.05,.46 ~.2,.35 ~1,.35 ~1,1 ~0,1 0,.8|+.92,0 .92,.1",
        ".95,0 .12,0 0,.42 ~1,.3 ~1,1 ~.15,1 0,.85",
        "1,0 0,0 0,.4 ~1,.4 ~1,1 ~0,1 0,.82",
    ),
    "6": (
        ".95,.17 ~.95,0 ~0,0 ~0,1 ~1,1 ~1,.4 ~0,.4 0,.7",
        ".75,0 ~0,.05 ~0,1 ~1,1 ~1,.38 ~0,.38 0,.7",
        ".7,0 ~0,.45 ~0,1 ~1,1 ~1,.42 ~.3,.42 .08,.53",
    ),
    "7": (
        "0,0 1,0 .35,1|+0,0 0,.17",
        "0,0 1,0 ~.42,.5 .38,1|+0,0 0,.18",
        "0,0 1,0 .4,1|+0,0 0,.15|+.2,1 .62,1",
    ),
    "8": (
        ".5,.45 ~.06,.45 ~.06,0 ~.94,0 ~.94,.45 .5,.45|.5,.45 ~0,.45 ~0,1 ~1,1 ~1,.45 .5,.45",
        ".5,.48 ~0,.48 ~0,0 ~1,0 ~1,.48 .5,.48|.5,.48 ~0,.48 ~0,1 ~1,1 ~1,.48 .5,.48",
        ".25,.47 .02,.36 ~.02,0 ~.98,0 .98,.36 .75,.47|.25,.47 0,.58 ~0,1 ~1,1 1,.58 .75,.47 .25,.47",
    ),
    "0": (_RING,),
    "1": ("0,0 0,1", "0,0 0,1", "-.25,.17 0,0 0,1|+-.22,1 .22,1", "0,0 0,1|+-.2,0 .2,0|+-.2,1 .2,1"),
    "J": (
        ".8,0 ~.8,1 ~0,1 0,.7|+.48,0 1.1,0",
        ".8,0 ~.8,1 ~0,1 0,.76|.5,0 1.1,0",
        ".85,0 ~.85,1 ~.05,1 0,.8|+.2,0 .85,0",
    ),
    "Q": (
        f"{_RING}|.5,.7 1.15,1.06",
        f"{_RING}|-.15,.66 ~.45,.62 ~.7,1.02 1.2,1.02",
        f"{_RING}|-.2,.72 ~.5,.7 ~.85,.95 1.25,.9",
        f"{_RING}|.1,.72 ~.6,.66 ~.75,1.1 1.1,1.1",
        f"{_RING}|.5,.8 ~.6,1.14 1.05,1.14",
    ),
    "K": (
        ".08,0 .08,1|.92,0 .08,.62|.38,.42 .95,1|+-.12,0 .3,0|+-.12,1 .3,1|+.68,0 1.1,0|+.7,1 1.14,1",
        ".08,0 .08,1|.9,0 .12,.5 .95,1|+-.12,0 .3,0|+-.12,1 .3,1|+.66,0 1.1,0|+.68,1 1.14,1",
    ),
    "B": (
        f"{_STEM}|0,0 ~.92,0 ~.92,.46 0,.46|0,.46 ~1,.46 ~1,1 0,1",
        f"{_STEM}|0,0 ~1,0 ~1,.5 0,.5|0,.5 ~1,.5 ~1,1 0,1",
    ),
    "D": (f"{_STEM}|0,0 ~1,0 ~1,1 0,1",),
    "V": ("0,0 .5,1 1,0|+-.15,0 .22,0|+.78,0 1.15,0", "0,0 .44,1 .56,1 1,0|+-.15,0 .2,0|+.8,0 1.15,0"),
    "H": ("0,0 0,1|1,0 1,1|0,.48 1,.48|+-.2,0 .2,0|+-.2,1 .2,1|+.8,0 1.2,0|+.8,1 1.2,1",),
    "R": (
        f"{_STEM}|0,0 ~.95,0 ~.95,.52 0,.52|.45,.52 1,1|+0,1 .22,1|+.8,1 1.16,1",
        f"{_STEM}|0,0 ~.95,0 ~.95,.5 0,.5|.3,.5 ~.92,.5 .92,1|+0,1 .22,1|+.92,1 1.14,1",
    ),
}
_HEIGHT = 72


class Lettering:
    """One deck's letters: a text font, squeezed and weighted, or the strokes of a draughtsman's pen."""

    def __init__(self, kit: Kit, dice: Dice) -> None:
        self._dice = dice
        self.font: Font = dice.choice(dice.choice(kit.families))
        self._pen = kit.drawn and dice.chance(0.4)
        self._width = dice.uniform(0.3, 0.68) if self._pen else dice.uniform(0.5, 1.12)
        self._weight = dice.uniform(0.07, min(0.19, 0.36 * self._width)) if self._pen else dice.uniform(0, 1)
        self._roundness = dice.uniform(0.35, 1.1)
        self._serifs = dice.chance(0.65)
        self._recut = kit.drawn and dice.chance(0.5)
        if self._pen and dice.chance(0.25):  # squarish and heavy, as on many jumbo decks
            self._width, self._roundness = dice.uniform(0.4, 0.8), dice.uniform(0.2, 0.45)
            self._weight = dice.uniform(0.11, min(0.23, 0.38 * self._width))

    def rank(self, text: str) -> Stamp:
        stamp = self._ten() if text == "10" else self._letter(text, 1)
        return _recut(stamp, self._dice) if self._recut else stamp

    def _ten(self) -> Stamp:
        dice = self._dice
        squeeze = dice.uniform(0.55, 1)
        nought = self._letter("0", squeeze)
        one = self._letter("1", squeeze)
        if not self._pen and dice.chance(0.35):
            stem = int((nought[len(nought) // 2] > 128).sum() / 2) + 1
            one = np.full((len(nought), stem), 255, np.uint8)
        one = np.asarray(cv2.resize(one, (one.shape[1], len(nought))))
        return np.hstack([one, np.zeros((len(nought), dice.randint(2, 12)), np.uint8), nought])

    def _letter(self, letter: str, squeeze: float) -> Stamp:
        if self._pen and letter == "9":
            return self._strokes("6", squeeze)[::-1, ::-1].copy()
        if self._pen and letter in _DESIGNS:
            return self._strokes(letter, squeeze)
        stamp = self.font[letter]
        width = max(int(stamp.shape[1] * _HEIGHT / len(stamp) * self._width * squeeze), 3)
        stamp = np.pad(cv2.resize(stamp, (width, _HEIGHT), interpolation=cv2.INTER_AREA), 4)
        bolder = int(self._weight * (7 if stamp.mean() < 70 else 3))
        return trim(np.asarray(cv2.dilate(stamp, np.ones((bolder // 2 + 1, bolder + 1), np.uint8))))

    def _strokes(self, letter: str, squeeze: float) -> Stamp:
        sheet = np.zeros((2 * _HEIGHT, 2 * _HEIGHT), np.uint8)
        width = self._width * squeeze * self._dice.uniform(0.92, 1.1)
        pen = max(round(min(self._weight, 0.45 * width) * _HEIGHT), 4)
        for stroke in self._dice.choice(_DESIGNS[letter]).split("|"):
            if self._serifs or not stroke.startswith("+"):
                points = _path(stroke.removeprefix("+"), width, self._roundness * width)
                thickness = round(pen * 0.8) if stroke.startswith("+") else pen
                cv2.polylines(
                    sheet, [_pixels(points * _HEIGHT + 30 + 30j)], False, 255, thickness, cv2.LINE_AA, 4
                )
        return trim(sheet)


def _recut(stamp: Stamp, dice: Dice) -> Stamp:
    """As another hand would cut it: the waist higher or lower, a lean, and some strokes thinner."""
    stamp = np.pad(stamp, ((2, 2), (8, 8)))
    down, across = np.indices(stamp.shape, np.float32)
    arch = np.sin(np.pi * down / len(stamp))
    lean = dice.gauss(0, 0.04) * (down - len(stamp) / 2) + dice.gauss(0, 1) * arch
    stamp = np.asarray(cv2.remap(stamp, across + lean, down + dice.uniform(-8, 8) * arch, cv2.INTER_LINEAR))
    nib = np.ones(dice.choice(((1, 1), (1, 4), (4, 1), (6, 1))), np.uint8)
    thinned = np.asarray(cv2.erode(stamp, nib), np.uint8)
    whole = _pieces(thinned) == _pieces(stamp) and thinned.mean() > 0.6 * stamp.mean()
    return trim(thinned if whole else stamp)


def _pieces(stamp: Stamp) -> tuple[int, int]:
    """Of ink, and of paper: a stroke that has vanished changes one or the other."""
    return cv2.connectedComponents(stamp // 128)[0], cv2.connectedComponents(1 - stamp // 128)[0]


def _path(stroke: str, width: float, radius: float) -> Points:
    words = stroke.split()
    rounded = [word.startswith("~") for word in words]
    points = [complex(float(x) * width, float(y)) for x, y in (word.lstrip("~").split(",") for word in words)]
    path: list[complex] = []
    for n, point in enumerate(points):
        if not rounded[n]:
            path.append(point)
            continue
        ways = [(points[near] - point) * (0.5 if rounded[near] else 1) for near in (n - 1, n + 1)]
        before, after = (way * min(radius / abs(way), 1) for way in ways)
        path.extend(_curve(point + before, point + 0.42 * before, point + 0.42 * after, point + after))
    return np.array(path)


_ALONG = np.linspace(0, 1, 10)
_BEZIER = np.column_stack(
    [weight * _ALONG**n * (1 - _ALONG) ** (3 - n) for n, weight in enumerate((1, 3, 3, 1))]
)


def _curve(*controls: complex) -> Points:
    return np.asarray(_BEZIER @ np.array(controls))


def _pixels(points: Points) -> NDArray[np.int32]:
    return (np.column_stack([points.real, points.imag]) * 16).astype(np.int32)


def pip(kit: Kit, suit: Suit, dice: Dice) -> Stamp:
    if not kit.drawn or dice.chance(0.3):
        return dice.choice(kit.pips)[suit]
    return _mirrored(*_HALF_PIPS[suit](dice))


def emblem(dice: Dice) -> Stamp:
    """What a joker, a chip or a poster has where a pip might be: a star, a dot, a ring or a block."""
    half_turn = np.exp(1j * np.pi * np.linspace(-0.5, 0.5, 21))
    kind = dice.choice(("star", "star", "dot", "ring", "block"))
    if kind == "star":
        return _mirrored(0.5j + half_turn[::4] * np.resize([0.5, dice.uniform(0.18, 0.27)], 6))
    if kind == "ring":
        return _mirrored(0.5j + np.concatenate([0.5 * half_turn, 0.3 * half_turn[::-1]]))
    return _mirrored(0.5j + 0.5 * half_turn if kind == "dot" else np.array([0, 0.4, 0.4 + 1j, 1j]))


def handwriting(dice: Dice, loops: int) -> Points:
    """The path of a pen that writes nothing: a word from left to right, with small letters about 1 high."""
    angles = np.linspace(0, 2 * np.pi * loops, 16 * loops)
    half_loops = np.linspace(0, angles[-1], 2 * loops + 1)
    heights, widths = (
        np.interp(angles, half_loops, dice.arrays.choice(sizes, len(half_loops)))
        for sizes in ((0.3, 0.5, 0.5, 0.5, 1.4), (-0.3, 0.1, 0.3, 0.7))
    )
    down = heights * np.cos(angles)
    across = dice.uniform(0.06, 0.16) * angles + widths * np.sin(angles) - dice.uniform(0, 0.6) * down
    return np.asarray(across + 1j * down)


def write(sheet: Stamp, path: Points, colour: int | Colour, dice: Dice) -> None:
    """With a broad nib, so that some strokes are thick and some thin."""
    nib = dice.direction() * dice.uniform(0, 1.5)
    cv2.polylines(sheet, [_pixels(path + nib * n) for n in (-1, 0, 1)], False, colour, 1, cv2.LINE_AA, 4)


def flourish(dice: Dice) -> Stamp:
    """A few handwritten loops, the size of a letter."""
    sheet = np.zeros((140, 160), np.uint8)
    write(sheet, 24 * handwriting(dice, dice.randint(2, 3)) + 45 + 70j, 255, dice)
    return trim(np.asarray(cv2.dilate(sheet, np.ones((3, 3), np.uint8))))


def _mirrored(*halves: Points) -> Stamp:
    sheet = np.zeros((96, 96), np.uint8)
    for half in halves:
        for side in (half, -half.conj()):
            cv2.fillPoly(sheet, [_pixels(side * 64 + 48 + 12j)], 255, cv2.LINE_AA, 4)
    return trim(sheet)


def _half_heart(dice: Dice) -> list[Points]:
    cleft, shoulder = dice.uniform(0.1, 0.32) * 1j, 0.5 + dice.uniform(0.2, 0.34) * 1j
    flank = complex(dice.uniform(0.08, 0.34), dice.uniform(0.64, 0.8))
    lobe = _curve(cleft, 0.06 - 0.08j, 0.5 - 0.08j, shoulder)
    return [np.concatenate([lobe, _curve(shoulder, shoulder + 0.23j, flank, 1j)])]


def _half_diamond(dice: Dice) -> list[Points]:
    hollow = dice.uniform(-0.015, 0.085)
    sides = [
        _curve(a, a + (b - a) * (0.33 + 1j * hollow), a + (b - a) * (0.67 + 1j * hollow), b)
        for a, b in pairwise((0j, 0.5 + 0.5j, 1j))
    ]
    return [np.concatenate(sides)]


def _half_stem(dice: Dice) -> Points:
    neck, foot = dice.uniform(0.012, 0.07), dice.uniform(0.07, 0.3)
    return np.array([0.4j, *_curve(neck + 0.4j, neck + 0.8j, neck + 0.92j, foot + 1j), 1j])


def _half_spade(dice: Dice) -> list[Points]:
    (heart,) = _half_heart(dice)
    return [np.asarray(heart.real + 1j * (1 - heart.imag) * dice.uniform(0.7, 0.9)), _half_stem(dice)]


def _half_club(dice: Dice) -> list[Points]:
    """The leaves stay apart. Run together they make a spade, which would teach doubt of every spade."""
    radius = dice.uniform(0.195, 0.25)
    leaf = radius * np.exp(2j * np.pi * np.linspace(0, 1, 20))
    side, heart = 0.5 - radius + dice.uniform(0.56, 0.66) * 1j, dice.uniform(0.2, 0.5)
    return [leaf + radius * 1j, leaf + side, leaf * heart + 0.52j, _half_stem(dice)]


_HALF_PIPS = {
    Suit.SPADES: _half_spade,
    Suit.HEARTS: _half_heart,
    Suit.DIAMONDS: _half_diamond,
    Suit.CLUBS: _half_club,
}
