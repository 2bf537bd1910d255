"""Naming a card's rank by earlier pictures from the same rig, whose ranks are known.

The card may be of a rank that has no example yet. So the nearest example is not enough: it must match closely
in its own right, and no example of another rank may. Suits are never named, since they are easily confused.

The letter of an index is found here with no network: it is made of strokes, and has a solid pip below it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from faro_table.game.cards import RANKS, Card, Rank
from faro_table.vision.face_match import KnownFace, KnownFaces, are_whole_cards
from faro_table.vision.ink import NEAR, InkImage, Mark
from faro_table.vision.outline import clearest_outline
from faro_table.vision.pictures import Picture, decode_picture
from faro_table.vision.placing import place
from faro_table.vision.taught import FaceReader

SAME_LETTER = 0.035  # Two prints of one letter are nearer than this. A 6 and an 8 are several times as far.
LEAD = 3  # Every other rank's letter must be this many times as far as the nearest.
ALL_FOUND = (
    0.93  # Each picture must show this share of the other's ink. One pip in ten is more than the rest.
)
MIN_LETTER = 14  # In pixels. A shorter letter cannot be told from a similar one.

_SHORTLIST = 3  # Comparing all the ink is slow, so only this many examples are tried.
_ALIKE = 1.25  # Two prints of one thing differ in length, or in ink, by less than this factor.
_SAME_TYPE = 0.3  # The logarithms of two letters' sizes differ by less than this on one rig.
_SHAPE, _REACH = (18, 26), 2.3  # A letter is cut to this size, and to so many standard deviations of its ink.
_MAX_STROKE, _MIN_PIP = 0.3, 0.25  # A stroke's thickness and a pip's, as shares of the mark's length.
_PIP_SIZE, _PIP_DISTANCE = (0.35, 1.3), (0.6, 1.5)  # In lengths of the pip's letter.
_SAME_INK = 0.7  # The marks of one index have at least this share of each other's darkness.
_LETTER_WIDTH, _MAX_SLANT, _MAX_FILL = (0.2, 1.3), 0.6, 0.6  # Beyond these, a shape is an edge or a blot.
_ONE_WAY_UP = 0.9  # The mean of the letters' directions is this long only if they all point one way.


@dataclass(frozen=True, slots=True, eq=False)
class Letter:
    shape: NDArray[np.float32]  # It is upright and of a standard size. Two equal shapes have a product of 1.
    height: float
    width: float
    down: complex  # The direction of its pip in the picture, with a length of 1.

    def distance(self, other: "Letter") -> float:
        """0 for the same letter in the same type, and about 1 for nothing alike."""
        sizes = np.log([self.height / other.height, self.width / other.width])
        return 1 - float(self.shape @ other.shape) if abs(sizes).max() < _SAME_TYPE else 1


def find_letters(image: InkImage, down: complex | None = None) -> list[Letter]:
    """If it is known which way is `down`, a letter is found even with its pip out of the picture."""
    numbers, marks = image.marks()
    strokes = [mark for mark in marks if mark.length >= max(MIN_LETTER, mark.thickness / _MAX_STROKE)]
    letters = []
    for group in dict.fromkeys(tuple(near for near in strokes if _beside(mark, near)) for mark in strokes):
        if all(mark.whole for mark in group) and (step := down or _step_to_pip(group, marks)):
            where = np.isin(numbers, [mark.number for mark in group]).view(np.uint8)
            letters.append(_letter(cv2.multiply(image.ink, cv2.dilate(where, NEAR)), step))
    return [letter for letter in letters if letter]


def _step_to_pip(letter: Sequence[Mark], marks: Sequence[Mark]) -> complex | None:
    """A big pip of the card's face may lie as near as the index's own, so a small one is preferred."""
    middle = sum(mark.middle for mark in letter) / len(letter)
    pips = [(pip.middle - middle, pip.length) for pip in marks if _is_pip_of(letter[0], pip)]
    near = [pip for pip in pips if _PIP_DISTANCE[0] < abs(pip[0]) / letter[0].length < _PIP_DISTANCE[1]]
    return min(near, key=lambda pip: abs(pip[0]) * pip[1])[0] if near else None


def _beside(one: Mark, other: Mark) -> bool:
    """Whether they belong to one letter, as the two digits of a ten do."""
    same_ink = _SAME_INK < one.darkness / other.darkness < 1 / _SAME_INK
    alike = same_ink and 1 / _ALIKE < one.length / other.length < _ALIKE
    return alike and abs(one.middle - other.middle) < _PIP_DISTANCE[0] * one.length


def _is_pip_of(letter: Mark, pip: Mark) -> bool:
    solid = pip.thickness > max(1.3 * letter.thickness, _MIN_PIP * pip.length)
    sized = _PIP_SIZE[0] < pip.length / letter.length < _PIP_SIZE[1]
    return solid and sized and pip.darkness > _SAME_INK * letter.darkness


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
    if not _LETTER_WIDTH[0] < width / height < _LETTER_WIDTH[1] or abs(slant) > _MAX_SLANT:
        return None
    # It is cut at twice the size and then halved, so that no stroke falls between two samples.
    size = (2 * _SHAPE[0], 2 * _SHAPE[1])
    right = -1j * down * 2 * _REACH * width / size[0]
    below = (1 - 1j * slant) * down * 2 * _REACH * height / size[1]
    axes = np.array([right, below, middle - right * (size[0] - 1) / 2 - below * (size[1] - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(darkness, np.array([axes.real, axes.imag]), size, flags=flags)
    shape = np.asarray(cv2.pyrDown(cv2.GaussianBlur(cut, (5, 5), 0)), np.float32).ravel()
    if (shape > shape.max() / 2).mean() > _MAX_FILL:
        return None
    shape -= shape.mean()
    return Letter(shape / np.linalg.norm(shape), float(height), float(width), down)


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """What is remembered of one picture."""

    jpeg: bytes
    letters: list[Letter]
    face: KnownFace
    spectrum: NDArray[np.float32]

    @staticmethod
    def of(jpeg: bytes) -> "Example | None":
        """None if the picture shows no card."""
        picture = decode_picture(jpeg)
        if not (image := InkImage.of(picture)).printed:
            return None
        letters = find_letters(image)
        if any(letter.distance(letters[0]) > LEAD * SAME_LETTER for letter in letters):
            letters = []  # One of them is something else, such as part of a court's robe.
        return Example(
            jpeg, letters, KnownFace.of(clearest_outline(picture).lay_flat(picture)), _spectrum(image)
        )


class Examples:
    def __init__(self, examples: Iterable[tuple[Rank, Example]]) -> None:
        self._examples = list(examples)
        self._letters = [(rank, letter) for rank, example in self._examples for letter in example.letters]
        self._has_every_letter = len({rank for rank, _ in self._letters}) == len(RANKS)

    def rank_of(self, picture: Picture) -> Rank | None:
        """Three ways are tried in turn. The first that finds any match decides: two ranks are no answer."""
        if not (self._examples and (image := InkImage.of(picture)).printed):
            return None
        ranks = self._by_letter(image) or self._by_face(picture) or self._by_all_the_ink(image)
        return ranks.pop() if len(ranks) == 1 else None

    def _by_letter(self, image: InkImage) -> set[Rank]:
        """The four cards of a rank have one letter, so the first of them teaches the other three."""
        found = [self._ranks_with(letter) for letter in find_letters(image)]
        if not (all(found) or self._has_every_letter):
            return set()  # The mark that matched nothing may be the real letter.
        if not any(found) and self._down:
            found = [self._ranks_with(letter) for letter in find_letters(image, self._down)]
        return set().union(*found)

    def _ranks_with(self, seen: Letter) -> set[Rank]:
        distances = [(seen.distance(letter), rank) for rank, letter in self._letters]
        nearest, _ = min(distances, default=(1, None))
        if nearest > SAME_LETTER * (2 if self._has_every_letter else 1):
            return set()
        return {rank for distance, rank in distances if distance < max(LEAD * nearest, SAME_LETTER)}

    def _by_face(self, picture: Picture) -> set[Rank]:
        """Whole cards are matched by their faces, so they need no index."""
        card = self._faces.read(picture, fixed_rig=True).card if self._faces else None
        return {card.rank} if card else set()

    def _by_all_the_ink(self, image: InkImage) -> set[Rank]:
        """Any other view needs the same card again. It may be shifted a little, or the other way up."""
        spectrum = _spectrum(image)
        nearest = sorted(self._examples, key=lambda pair: -float(pair[1].spectrum @ spectrum))[:_SHORTLIST]
        return {rank for rank, example in nearest if _same_ink(decode_picture(example.jpeg), image)}

    @cached_property
    def _down(self) -> complex | None:
        """Which way up every letter lies, if the camera sees one corner. A whole card's 6 is a 9 too."""
        mean = sum(letter.down for _, letter in self._letters) / max(len(self._letters), 1)
        return mean if abs(mean) > _ONE_WAY_UP and not self._faces else None

    @cached_property
    def _faces(self) -> FaceReader | None:
        if not are_whole_cards(example.face for _, example in self._examples):
            return None
        return FaceReader(KnownFaces((Card(rank), example.face) for rank, example in self._examples))


def _spectrum(image: InkImage) -> NDArray[np.float32]:
    """A rough summary of the ink, which is the same wherever the card lies and whichever way up."""
    small = cv2.resize(image.ink, (64, 64), interpolation=cv2.INTER_AREA)
    strengths = np.sqrt(np.abs(np.fft.rfft2(small))[np.arange(-20, 21), :21]).astype(np.float32).ravel()
    return np.asarray(strengths / np.linalg.norm(strengths))


def _same_ink(picture: Picture, seen: InkImage) -> bool:
    image = InkImage.of(picture)
    if image.ink.shape != seen.ink.shape or not 1 / _ALIKE < image.inked / seen.inked < _ALIKE:
        return False

    def shows(card: InkImage, view: InkImage) -> bool:
        placing = place(card, view)
        return placing.fits and placing.found > ALL_FOUND

    return any(shows(known, seen) and shows(seen, known) for known in (image, image.flipped(-1)))
