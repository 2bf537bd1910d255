"""Name the card in one picture, or give no answer.

Places are proposed, the scout picks among them, the reader reads those, and `verdict` decides. The
search widens only while there is no answer, and ends with a look for a second card. If it finds no
whole card and the picture has bands of shadow, it is made once more without them.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from faro_table.game.indices import Indices
from faro_table.vision.network import MODEL, Network, Prediction, meanings
from faro_table.vision.pictures import Picture
from faro_table.vision.places import IndexPlace, Places, Pyramid, distances, distinct, moved, pack, unpack
from faro_table.vision.proposals import Proposals
from faro_table.vision.shadows import without_bands
from faro_table.vision.verdict import Guess, Index, Reading, decide

__all__ = ["Guess", "Reading", "Recognizer"]

SHORTLIST = 8  # places that the scout may pass on at a time
WORTH_READING = 0.1  # the scout's chance of an index
LIKELY = 0.3  # the same, for the quick look and the look for a second card
WORTH_CHECKING = 0.15  # the reader's chance of an index
PLAIN = 0.995  # an index as clear as this at the first look, and well centred, needs no second
WELL_CENTRED = 0.2  # in steps
SAME_PLACE = 0.45  # in steps
SMALLEST_STEP = 4.5  # in pixels

# Any other is centred and read twice more, a little turned and scaled. A chance match seldom passes both.
_SECOND_LOOKS = np.array([[0.02 + 0.02j, -0.04 - 0.03j], [-0.03 - 0.02j, 0.06 + 0.03j]])


class Recognizer:
    """Holds the networks, so make one and keep it. It serves one thread at a time."""

    def __init__(self, model: Path = MODEL, *, indices: Indices = "en") -> None:
        self._meanings = meanings(indices)
        self._scout = Network("scout", model)
        self._reader = Network("reader", model)

    def read(
        self, picture: Picture, hint: Sequence[IndexPlace] | None = None, *, search: bool = True
    ) -> Reading:
        """Read a BGR picture of any size.

        On a fixed rig, pass an earlier reading's `where` as the hint. If a rank is read there, the rest of
        the picture is not looked at; with `search=False` it never is.
        """
        hinted = pack(hint or ())
        reading = self._read(picture, hinted, search)
        if reading.card or reading.conflict or (lifted := without_bands(picture)) is None:
            return reading
        again = self._read(lifted, hinted, search and not hint)
        if reading.rank and again.rank not in (None, reading.rank):
            return replace(again, card=None, rank=None)
        return again if _settled(again) else reading

    def is_mirrored(self, picture: Picture) -> bool | None:
        """Whether the picture is a mirror image. None if it shows no card, or one like an A or an 8."""
        as_it_is, flipped = self.read(picture), self.read(np.ascontiguousarray(picture[:, ::-1]))
        if as_it_is.mirrored and flipped.rank:
            return True
        return False if as_it_is.rank and flipped.mirrored else None

    def _read(self, picture: Picture, hinted: Places, search: bool) -> Reading:
        pyramid = Pyramid(picture)
        indices = self._study(pyramid, hinted)
        reading = decide(indices)
        if not search or _settled(reading):
            return reading
        proposals = Proposals(pyramid)
        wider = ((places, WORTH_READING) for places in proposals.widening(hinted))
        for places, least in chain([(proposals.quick(), LIKELY)], wider):
            indices += self._study(pyramid, self._shortlist(pyramid, places, indices, least))
            reading = decide(indices)
            if _settled(reading):
                break
        if reading.rank:
            places = self._shortlist(pyramid, proposals.sized_like(pack(reading.where)), indices, LIKELY)
            if others := self._study(pyramid, places):
                return decide(indices + others)
        return reading

    def _shortlist(self, pyramid: Pyramid, proposals: Places, known: list[Index], least: float) -> Places:
        if not len(proposals):
            return proposals
        prediction = self._scout.look(pyramid, proposals)
        presence = prediction.presence
        best = np.argsort(-presence)[: 6 * SHORTLIST]
        if not len(best := best[presence[best] > least]):
            return proposals[:0]
        places = prediction.places[best]
        places = places[(distances(places, pack(index.place for index in known)) > SAME_PLACE).all(axis=1)]
        return places[distinct(places, SAME_PLACE)[:SHORTLIST]]

    def _study(self, pyramid: Pyramid, places: Places) -> list[Index]:
        places = places[np.abs(places[:, 1]) >= SMALLEST_STEP]
        if not len(places):
            return []
        first = self._reader.look(pyramid, places)
        plain, unsure, moves = [], [], np.abs(first.moves).tolist()
        for index, move in zip(self._indices(first), moves, strict=True):
            if index.strength > PLAIN and index.suit and max(move) < WELL_CENTRED:
                plain.append(index)
            elif index.presence > WORTH_CHECKING:
                unsure.append(index.place)
        if not unsure:
            return plain
        views = moved(pack(unsure).repeat(2, axis=0), np.tile(_SECOND_LOOKS, (len(unsure), 1)))
        looks = self._indices(self._reader.look(pyramid, views))
        return plain + list(map(_average, looks[::2], looks[1::2]))

    def _indices(self, prediction: Prediction) -> list[Index]:
        places, presence = map(unpack, prediction.places), prediction.presence.tolist()
        return list(map(Index, places, presence, prediction.letters @ self._meanings, prediction.suits))


def _average(one: Index, other: Index) -> Index:
    place = unpack(pack([one.place, other.place]).mean(axis=0))
    return Index(
        place,
        (one.presence + other.presence) / 2,
        (one.ranks + other.ranks) / 2,
        (one.suits + other.suits) / 2,
    )


def _settled(reading: Reading) -> bool:
    """Whether there is an answer, or a reason why there can be none."""
    return bool(reading.rank) or reading.conflict or reading.foreign or reading.mirrored
