"""Matching a flat picture of a card against known faces, in any light and either way up."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from faro_table.game.cards import Card, Rank, Suit
from faro_table.vision.ink import NEAR, Mask
from faro_table.vision.outline import FACE
from faro_table.vision.pictures import Picture

Floats = NDArray[np.float32]

MAX_PATCH_DIFFERENCE = 0.09  # A pip too many or too few makes one patch differ by about twice this.
COURT_ALLOWANCE = 1.6  # A court may differ this many times more: its art blurs, but courts differ widely.
MIN_LEAD = 0.02  # A match is sure if every other card fits this much worse, summed over the patches.
MIN_FOUND = 0.4  # This share of a face's ink must be seen. Bare paper fits any face whose ink is hidden.
MIN_SHOWN = 0.45  # This share of a face must be clear of hands and glare.
SAME_FACE_DIFFERENCE = 0.029  # A share of one pip's ink. A spade and a club differ by more in some patch.

_CELL = 12  # Faces are compared in patches of two cells by two, which is about the size of a pip.
_CELLS = (FACE[0] // _CELL, FACE[1] // _CELL)
_MAX_SHIFT_PIXELS = 3  # Each patch may move this far to fit, because outlines err and cards curl.
_RIM = 4  # The edge of a flat face may hold some of the table.
_SKETCH, _SHORTLIST = (FACE[0] // 6, FACE[1] // 6), 16  # Sketches of this size choose the faces to compare.
_RED_WEIGHT = 0.7  # The red plane counts for less, because the darkness of red ink varies with the lamp.
_DARK, _DEEP_SHADE, _SKIN, _GLARE = 0.25, 0.3, 1.25, 1.3  # Paper is not this dark, dim, red or bright.
_SMOOTH, _FINGER = 0.2, 11  # A hand is smoother than the robe of a court, and at least this many pixels wide.
_SHADOW_LIGHT, _SHADOW_TINT = (0.3, 0.8), 0.06  # A shadow leaves this much light, and tints it this little.
_DOUBLE_ENDED = 0.6  # A whole card is at least this like itself when it is turned the other way up.
_SAME_COLOUR: dict[Suit | None, Suit] = {Suit(one): Suit(other) for one, other in ("SC", "CS", "HD", "DH")}


@dataclass(frozen=True, slots=True)
class FaceInk:
    """The ink on a flat face, with the lighting divided out."""

    planes: Floats  # One plane has all the ink. The other has the ink that is dark in red light.
    hidden: Mask  # Where a hand or a glare lies.

    @staticmethod
    def of(face: Picture) -> "FaceInk":
        blue, green, red = cv2.split(face[_RIM:-_RIM, _RIM:-_RIM].astype(np.float32) + 1)
        planes = cv2.merge([(blue + green) / 2, red])
        ground = cv2.morphologyEx(cv2.blur(planes, (2, 2)), cv2.MORPH_CLOSE, np.ones((33, 33), np.uint8))
        ground = ground * _shadow(np.divide(planes, ground, dtype=np.float32))[..., None]
        dark = 1 - np.divide(planes, ground, dtype=np.float32)
        deepest = max(float(np.percentile(dark[::2, ::2, 0], 99.5)), 0.3)
        ink = np.clip((dark / deepest - 0.2) / 0.6, 0, 1)
        ink[..., 1] *= _RED_WEIGHT

        paper = float(np.median(ground[::8, ::8, 0]))
        warmth = ground[..., 1] / ground[..., 0]
        skin = warmth > _SKIN * np.median(warmth[::8, ::8])
        unlike_paper = (dark[..., 0] > _DARK) | (ground[..., 0] < _DEEP_SHADE * paper) | skin
        smooth = cv2.morphologyEx(dark[..., 1], cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) < _SMOOTH
        hidden = _fingers(unlike_paper & smooth) | (ground[..., 0] > max(250, _GLARE * paper))
        return FaceInk(
            np.asarray(cv2.GaussianBlur(np.pad(ink, [(_RIM, _RIM)] * 2 + [(0, 0)]), (5, 5), 0.9), np.float32),
            np.pad(hidden, _RIM, mode="edge"),
        )

    def heaviest_patch(self) -> float:
        """The most ink in any one patch. On a number card, that is the ink of one pip."""
        squares = cv2.resize((self.planes**2).sum(axis=2), _CELLS, interpolation=cv2.INTER_AREA)
        return float(_by_patch(squares).max())

    def share_hidden(self, size: tuple[int, int]) -> Floats:
        return np.asarray(cv2.resize(self.hidden.astype(np.float32), size, interpolation=cv2.INTER_AREA))

    def sketch(self) -> Floats:
        small = cv2.resize(self.planes, _SKETCH, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.GaussianBlur(small, (3, 3), 0.6), np.float32).ravel()


def _fingers(unlike_paper: Mask) -> Mask:
    """Whatever is as thick as a finger and comes in from the edge of the face."""
    finger = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_FINGER, _FINGER))
    thick = cv2.morphologyEx(unlike_paper.view(np.uint8), cv2.MORPH_OPEN, finger)
    framed = cv2.copyMakeBorder(thick, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=1)
    cv2.floodFill(framed, None, (0, 0), 2)
    return cv2.dilate((framed[1:-1, 1:-1] == 2).view(np.uint8), NEAR, iterations=2).view(np.bool_)


def _shadow(lightness: Floats) -> Floats:
    """How much light is left under a shadow too narrow to have been taken for the card's own colour.

    Unlike a finger or a glove, a shadow keeps the card's hue and runs right across it.
    """
    tone, red = lightness[..., 0], lightness[..., 1]
    left = np.ones_like(tone)
    grey = (tone > _SHADOW_LIGHT[0]) & (tone < _SHADOW_LIGHT[1]) & (abs(red - tone) < _SHADOW_TINT)
    shadow = cv2.morphologyEx(grey.view(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)).view(np.bool_)
    rim = np.argwhere(shadow & np.pad(np.zeros_like(shadow[1:-1, 1:-1]), 1, constant_values=True))
    if len(rim) and np.hypot(*np.ptp(rim, axis=0)) > 0.7 * FACE[0]:
        near = cv2.dilate(shadow.view(np.uint8), np.ones((25, 25), np.uint8)) > 0
        left[near] = np.median(tone[shadow])
        left[near & grey] = tone[near & grey]
    return left


@dataclass(frozen=True, slots=True)
class FaceMatch:
    cards: tuple[Card, ...]  # The nearest comes first.
    fits: bool  # The nearest card's ink is there, and no visible patch differs much from it.
    sure: bool  # The nearest card fits, and every other card fits clearly worse.
    confidence: float
    lookalike: Card | None  # Another card whose face is nearly the same.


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
        return bool(one @ other > _DOUBLE_ENDED * (one @ one))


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
        weights = (seen.share_hidden(_SKETCH).ravel() < 0.2).repeat(2).astype(np.float32)
        sketch = seen.sketch() * weights
        return np.asarray(
            1 - 2 * (self._sketches @ sketch) / (self._sketches**2 @ weights + sketch @ sketch + 1e-3)
        )

    def compare(self, seen: FaceInk) -> FaceMatch:
        shown = _by_patch(seen.share_hidden(_CELLS)) < 0.02
        shortlist = np.argsort(self.distances(seen))[:_SHORTLIST]
        cells = np.divide(self._cells.take(shortlist, axis=2), 255, dtype=np.float32)
        patches = _differences(seen, cells) * shown
        differences = [(self._cards[i], patch) for i, patch in zip(shortlist, patches, strict=True)]
        differences.sort(key=lambda pair: float(pair[1].sum()))
        card, nearest = differences[0]
        allowed = MAX_PATCH_DIFFERENCE * (COURT_ALLOWANCE if card.rank >= Rank.JACK else 1)
        ink = _by_patch((cells[:, :, patches.sum(axis=(1, 2)).argmin()] ** 2).mean(axis=2)) * 2
        found = np.maximum(ink * shown - nearest, 0).sum() > MIN_FOUND * ink.sum()
        fits = found and shown.mean() > MIN_SHOWN and nearest.max() < allowed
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
    """The evidence against a rival. Patches that it fits far worse add to this, and better ones subtract."""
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
