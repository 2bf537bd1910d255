"""Naming a card's rank by earlier pictures from the same rig, whose ranks are known.

The card may be of a rank that has no example yet. So the nearest example is not enough: it must match closely
in its own right, and no example of another rank may. Suits are never named, since they are easily confused.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.game.cards import RANKS, Card, Rank
from faro_table.vision.face_match import KnownFace, KnownFaces, are_whole_cards
from faro_table.vision.letters import Letter, find_letters
from faro_table.vision.look import Look
from faro_table.vision.outline import clearest_outline
from faro_table.vision.pictures import Picture, decode_picture
from faro_table.vision.placing import place
from faro_table.vision.taught import FaceReader

SAME_LETTER = 0.035
"""Two prints of one letter are nearer than this. A 6 and an 8, the most alike, are several times as far."""
LEAD = 3
"""Every other rank's letter must be this many times as far. Then a wider match will do, if all are known."""
ALL_FOUND = 0.93
"""The share of each picture's ink that the other must show. One pip in ten is more than the rest."""

_SHORTLIST = 3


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
        if not (look := Look.of(picture)).printed:
            return None
        letters = find_letters(look)
        if any(letter.distance(letters[0]) > LEAD * SAME_LETTER for letter in letters):
            letters = []  # one of them is something else, such as part of a court's robe
        return Example(
            jpeg, letters, KnownFace.of(clearest_outline(picture).lay_flat(picture)), _spectrum(look)
        )


class Examples:
    def __init__(self, examples: Iterable[tuple[Rank, Example]]) -> None:
        self._examples = list(examples)
        self._letters = [(rank, letter) for rank, example in self._examples for letter in example.letters]
        self._has_every_letter = len({rank for rank, _ in self._letters}) == len(RANKS)

    def rank_of(self, picture: Picture) -> Rank | None:
        """Three ways are tried in turn. The first that finds any match decides: two ranks are no answer."""
        if not (self._examples and (look := Look.of(picture)).printed):
            return None
        ranks = self._by_letter(look) or self._by_face(picture) or self._by_all_the_ink(look)
        return ranks.pop() if len(ranks) == 1 else None

    def _by_letter(self, look: Look) -> set[Rank]:
        """The four cards of a rank have one letter, so the first of them teaches the other three."""
        found = [self._ranks_with(letter) for letter in find_letters(look)]
        if not (all(found) or self._has_every_letter):
            return set()  # the strange one may be the real letter, and one that matched something else
        if not any(found) and self._down:
            found = [self._ranks_with(letter) for letter in find_letters(look, self._down)]
        return set().union(*found)

    def _ranks_with(self, seen: Letter) -> set[Rank]:
        distances = [(seen.distance(letter), rank) for rank, letter in self._letters]
        nearest, _ = min(distances, default=(1, None))
        if nearest > SAME_LETTER * (2 if self._has_every_letter else 1):
            return set()
        return {rank for distance, rank in distances if distance < max(LEAD * nearest, SAME_LETTER)}

    def _by_face(self, picture: Picture) -> set[Rank]:
        """For whole cards, which need have no index."""
        card = self._faces.read(picture, fixed_rig=True).card if self._faces else None
        return {card.rank} if card else set()

    def _by_all_the_ink(self, look: Look) -> set[Rank]:
        """For any other view: the same card again, shifted or turned a little, or the other way up."""
        spectrum = _spectrum(look)
        nearest = sorted(self._examples, key=lambda each: -float(each[1].spectrum @ spectrum))[:_SHORTLIST]
        return {rank for rank, example in nearest if _same_ink(decode_picture(example.jpeg), look)}

    @cached_property
    def _down(self) -> complex | None:
        """Which way up every letter lies, if the camera sees one corner. A whole card's 6 is a 9 too."""
        mean = sum(letter.down for _, letter in self._letters) / max(len(self._letters), 1)
        return mean if abs(mean) > 0.9 and not self._faces else None

    @cached_property
    def _faces(self) -> FaceReader | None:
        if not are_whole_cards(example.face for _, example in self._examples):
            return None
        return FaceReader(KnownFaces((Card(rank), example.face) for rank, example in self._examples))


def _spectrum(look: Look) -> NDArray[np.float32]:
    """A rough summary of the ink, which is the same wherever the card lies and whichever way up."""
    small = cv2.resize(look.ink, (64, 64), interpolation=cv2.INTER_AREA)
    strengths = np.sqrt(np.abs(np.fft.rfft2(small))[np.arange(-20, 21), :21]).astype(np.float32).ravel()
    return np.asarray(strengths / np.linalg.norm(strengths))


def _same_ink(picture: Picture, seen: Look) -> bool:
    look = Look.of(picture)
    if look.ink.shape != seen.ink.shape or not 0.8 < look.inked / seen.inked < 1.25:
        return False

    def shows(card: Look, view: Look) -> bool:
        placing = place(card, view)
        return placing.fits and placing.found > ALL_FOUND

    turned = Look(cv2.flip(look.ink, -1), cv2.flip(look.paper, -1))
    return any(shows(each, seen) and shows(seen, each) for each in (look, turned))
