"""Matching a flat picture of a card against known faces, in any light and either way up."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from faro_table.game.cards import Card, Rank, Suit
from faro_table.vision.ink_mask import surroundings
from faro_table.vision.outline import FACE
from faro_table.vision.pictures import Picture

Floats = NDArray[np.float32]

_CELL = 12  # faces are compared in patches of two cells by two, about the size of a pip
_CELLS = (FACE[0] // _CELL, FACE[1] // _CELL)
_MAX_SHIFT_PIXELS = 3  # how far each patch may move to fit: outlines err, and cards curl
_RIM = 4  # the edge of a flat face may hold some table
_SKETCH = (FACE[0] // 6, FACE[1] // 6)
_SHORTLIST = 16
_SAME_COLOUR: dict[Suit | None, Suit] = {Suit(one): Suit(other) for one, other in ("SC", "CS", "HD", "DH")}

MAX_PATCH_DIFFERENCE = 0.09
"""A face is not the card if any patch differs by more: a pip too many or too few is about twice this."""
MIN_LEAD = 0.02
"""How much worse every other card must fit, summed over the patches, for the match to be sure."""
LEAST_FOUND = 0.4
"""The share of a face's ink that must be seen in its place. Bare paper fits any face whose ink is hidden."""
SAME_FACE_DIFFERENCE = 0.029
"""A share of one pip's ink. Two pictures of one face differ by less in every patch; a spade and a club
differ by more."""


@dataclass(frozen=True, slots=True)
class FaceInk:
    """The ink on a flat face, with the lighting divided out."""

    planes: Floats
    """Two planes: all the ink, and the ink that is dark in red light, which is all but the red ink."""
    hidden: NDArray[np.bool_]
    """Under a hand or a glare."""

    @staticmethod
    def of(face: Picture) -> "FaceInk":
        blue, green, red = cv2.split(face[_RIM:-_RIM, _RIM:-_RIM].astype(np.float32) + 1)
        planes = cv2.merge([(blue + green) / 2, red])
        ground = cv2.morphologyEx(cv2.blur(planes, (2, 2)), cv2.MORPH_CLOSE, np.ones((33, 33), np.uint8))
        ground = ground * _shadow(np.divide(planes, ground, dtype=np.float32))[..., None]
        dark = 1 - np.divide(planes, ground, dtype=np.float32)
        deepest = max(float(np.percentile(dark[::2, ::2, 0], 99.5)), 0.3)
        ink = np.clip((dark / deepest - 0.2) / 0.6, 0, 1)
        ink[..., 1] *= 0.7  # red ink's darkness varies with the lamp

        paper = float(np.median(ground[::8, ::8, 0]))
        warmth = ground[..., 1] / ground[..., 0]
        unlike_paper = (
            (dark[..., 0] > 0.25)
            | (ground[..., 0] < 0.3 * paper)
            | (warmth > 1.25 * np.median(warmth[::8, ::8]))
        )
        glare = ground[..., 0] > max(250, 1.3 * paper)
        # A hand is smooth, and the patterned robe on a court card is not.
        smooth = cv2.morphologyEx(dark[..., 1], cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) < 0.2
        hidden = surroundings(unlike_paper & smooth, 11) | glare
        return FaceInk(
            np.asarray(cv2.GaussianBlur(np.pad(ink, [(_RIM, _RIM)] * 2 + [(0, 0)]), (5, 5), 0.9), np.float32),
            np.pad(hidden, _RIM, mode="edge"),
        )

    def heaviest_patch(self) -> float:
        """The most ink in any one patch. On a number card, that is the ink of one pip."""
        squares = cv2.resize((self.planes**2).sum(axis=2), _CELLS, interpolation=cv2.INTER_AREA)
        return float(_by_patch(squares).max())

    def sketch(self) -> Floats:
        small = cv2.resize(self.planes, _SKETCH, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.GaussianBlur(small, (3, 3), 0.6), np.float32).ravel()


def _shadow(lightness: Floats) -> Floats:
    """How much light is left under a shadow too narrow to have been taken for the card's own colour.

    Unlike a finger or a glove, a shadow keeps the card's hue and runs right across it.
    """
    tone, red = lightness[..., 0], lightness[..., 1]
    left = np.ones_like(tone)
    grey = (tone > 0.3) & (tone < 0.8) & (abs(red - tone) < 0.06)
    shadow = cv2.morphologyEx(grey.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)).view(np.bool_)
    rim = np.argwhere(shadow & np.pad(np.zeros_like(shadow[1:-1, 1:-1]), 1, constant_values=True))
    if len(rim) and np.hypot(*np.ptp(rim, axis=0)) > 0.7 * FACE[0]:
        near = cv2.dilate(shadow.view(np.uint8), np.ones((25, 25), np.uint8)) > 0
        left[near] = np.median(tone[shadow])
        left[near & grey] = tone[near & grey]
    return left


@dataclass(frozen=True, slots=True)
class FaceMatch:
    cards: tuple[Card, ...]
    """The nearest first."""
    fits: bool
    """The nearest card's ink is there, and no visible patch differs much from it."""
    sure: bool
    """It fits, and every other card fits clearly worse."""
    confidence: float
    lookalike: Card | None
    """Another card whose face is nearly the same."""


@dataclass(frozen=True, slots=True, eq=False)
class KnownFace:
    """A flat face, made ready for comparing. It is held both ways up."""

    sketches: Floats
    cells: NDArray[np.uint8]

    @staticmethod
    def of(face: Picture) -> "KnownFace":
        inks = [FaceInk.of(np.rot90(face, turns)) for turns in (0, 2)]
        cells = np.concatenate([_by_cell(ink.planes) for ink in inks], axis=2)
        return KnownFace(np.array([ink.sketch() for ink in inks]), (255 * cells).round().astype(np.uint8))

    @property
    def double_ended(self) -> bool:
        """Whether it looks much the same either way up, as most whole cards do and no corner does."""
        one, other = self.sketches - self.sketches.mean()
        return bool(one @ other > 0.6 * (one @ one))


def are_whole_cards(faces: Iterable[KnownFace]) -> bool:
    """Whether one camera's pictures show whole cards. A part of one card can be just like part of another."""
    return sum(1 if face.double_ended else -1 for face in faces) > 0


class KnownFaces:
    """The faces of one deck. A card with no suit stands for its rank, and may have several faces."""

    def __init__(self, faces: Iterable[tuple[Card, KnownFace]]) -> None:
        cards, known = zip(*faces, strict=True)
        self._cards: list[Card] = [card for card in cards for _way_up in range(2)]
        self._sketches = np.concatenate([face.sketches for face in known])
        self._cells = np.concatenate([face.cells for face in known], axis=2)

    def distances(self, seen: FaceInk) -> Floats:
        """A quick, rough measure to each face: 0 for the same, about 1 for nothing alike."""
        shown = (
            cv2.resize(seen.hidden.astype(np.float32), _SKETCH, interpolation=cv2.INTER_AREA).ravel() < 0.2
        )
        weights = shown.repeat(2).astype(np.float32)
        sketch = seen.sketch() * weights
        return np.asarray(
            1 - 2 * (self._sketches @ sketch) / (self._sketches**2 @ weights + sketch @ sketch + 1e-3)
        )

    def compare(self, seen: FaceInk) -> FaceMatch:
        shown = (
            _by_patch(cv2.resize(seen.hidden.astype(np.float32), _CELLS, interpolation=cv2.INTER_AREA)) < 0.02
        )
        shortlist = np.argsort(self.distances(seen))[:_SHORTLIST]
        cells = np.divide(self._cells.take(shortlist, axis=2), 255, dtype=np.float32)
        patches = _differences(seen, cells) * shown
        differences = [(self._cards[i], each) for i, each in zip(shortlist, patches, strict=True)]
        differences.sort(key=lambda pair: float(pair[1].sum()))
        card, nearest = differences[0]
        allowed = MAX_PATCH_DIFFERENCE * (
            1.6 if card.rank >= Rank.JACK else 1
        )  # courts blur, but differ widely
        ink = _by_patch((cells[:, :, patches.sum(axis=(1, 2)).argmin()] ** 2).mean(axis=2)) * 2
        found = np.maximum(ink * shown - nearest, 0).sum() > LEAST_FOUND * ink.sum()
        fits = found and shown.mean() > 0.45 and nearest.max() < allowed
        lead = min((_lead(nearest, other) for rival, other in differences if rival != card), default=1)
        alike = SAME_FACE_DIFFERENCE * seen.heaviest_patch()
        if card.suit and not self._knows_suit_like(card):
            fits = fits and nearest.max() < alike
        lookalike = next(
            (rival for rival, other in differences if rival != card and other.max() < alike), None
        )
        cards = tuple(dict.fromkeys(card for card, _ in differences))
        confidence = float(1 - 0.1 ** (max(lead, 0) / MIN_LEAD)) * (1 if fits else 0.4)
        return FaceMatch(cards[:3], bool(fits), bool(fits and lead > MIN_LEAD), confidence, lookalike)

    def _knows_suit_like(self, card: Card) -> bool:
        """Whether the card most easily taken for this one was taught, and so was compared too."""
        return card.rank >= Rank.JACK or Card(card.rank, _SAME_COLOUR.get(card.suit)) in self._cards


def same_face(one: Picture, other: Picture) -> bool:
    """Whether two flat faces, either way up, differ by less than half a pip."""
    ways_up = np.concatenate(
        [_by_cell(FaceInk.of(np.rot90(other, turns)).planes) for turns in (0, 2)], axis=2
    )
    return bool(_differences(FaceInk.of(one), ways_up).max(axis=(1, 2)).min() < MAX_PATCH_DIFFERENCE / 2)


def _lead(nearest: Floats, rival: Floats) -> float:
    """The evidence against a rival: patches that it fits far worse, less any that it fits better."""
    return float(np.maximum(rival - 1.6 * nearest, 0).sum() - 2 * np.maximum(nearest - rival, 0).sum())


def _by_cell(planes: Floats, max_shift: int = 0) -> Floats:
    """For each cell, its pixels as one row for each shift."""
    padded = np.pad(planes, [(max_shift, max_shift), (max_shift, max_shift), (0, 0)])
    shifted = sliding_window_view(padded, planes.shape)
    shifts = (2 * max_shift + 1) ** 2
    cells = shifted.reshape(*shifted.shape[:2], _CELLS[1], _CELL, _CELLS[0], 2 * _CELL)
    return cells.transpose(2, 4, 0, 1, 3, 5).reshape(_CELLS[1], _CELLS[0], shifts, -1)


def _differences(seen: FaceInk, known: Floats) -> Floats:
    """For each known face, the mean squared difference in each patch where that patch fits best."""
    shifted = _by_cell(seen.planes, _MAX_SHIFT_PIXELS)
    own, theirs = (np.einsum("...i,...i", cells, cells) for cells in (shifted, known))
    squares = own[..., None] + theirs[:, :, None] - 2 * shifted @ known.swapaxes(2, 3)
    return np.asarray(np.moveaxis(_by_patch(squares).min(axis=2), 2, 0) / _CELL**2)


def _by_patch(cells: NDArray[np.generic]) -> Floats:
    pairs = np.add(cells[1:], cells[:-1], dtype=np.float32)
    return np.asarray((pairs[:, 1:] + pairs[:, :-1]) / 4)
