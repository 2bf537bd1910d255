"""Name the card in one picture, or give no answer.

Places are proposed, the scout picks among them, the reader reads those, and `verdict` decides. The
search widens only while there is no answer, and ends with a look for a second card.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from faro_table.game.indices import Indices
from faro_table.vision.network import MODEL, Network, meanings
from faro_table.vision.pictures import Picture
from faro_table.vision.places import IndexPlace, Places, Pyramid, distances, distinct, moved, pack, unpack
from faro_table.vision.proposals import Proposals
from faro_table.vision.verdict import Guess, Index, Reading, decide

__all__ = ["Guess", "Reading", "Recognizer"]

SHORTLIST = 8  # places that the scout may pass on at a time
WORTH_READING = 0.1  # the scout's chance of an index
WORTH_CHECKING = 0.15  # the reader's chance of an index
SAME_PLACE = 0.45  # in steps
SMALLEST_STEP = 4.5  # in pixels

# A centred index is read twice more, a little turned and scaled. A chance match seldom passes both.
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
        pyramid, hinted = Pyramid(picture), pack(hint or ())
        indices = self._study(pyramid, hinted)
        reading = decide(indices)
        if not search or reading.rank or reading.conflict:
            return reading
        proposals = Proposals(pyramid)
        for places in proposals.widening(hinted):
            indices += self._study(pyramid, self._shortlist(pyramid, places, indices))
            reading = decide(indices)
            if reading.rank or reading.conflict:
                break
        if reading.rank:
            places = proposals.sized_like(pack(reading.where))
            reading = decide(indices + self._study(pyramid, self._shortlist(pyramid, places, indices)))
        return reading

    def is_mirrored(self, picture: Picture) -> bool | None:
        """Whether the picture is a mirror image. None if it shows no card, or one like an A or an 8."""
        as_it_is, flipped = self.read(picture), self.read(np.ascontiguousarray(picture[:, ::-1]))
        if as_it_is.mirrored and flipped.rank:
            return True
        return False if as_it_is.rank and flipped.mirrored else None

    def _shortlist(self, pyramid: Pyramid, proposals: Places, known: list[Index]) -> Places:
        if not len(proposals):
            return proposals
        prediction = self._scout.look(pyramid, proposals)
        best = np.argsort(-prediction.presence)[: 6 * SHORTLIST]
        places = prediction.places[best[prediction.presence[best] > WORTH_READING]]
        places = places[(distances(places, pack(index.place for index in known)) > SAME_PLACE).all(axis=1)]
        return places[distinct(places, SAME_PLACE)[:SHORTLIST]]

    def _study(self, pyramid: Pyramid, places: Places) -> list[Index]:
        places = places[np.abs(places[:, 1]) >= SMALLEST_STEP]
        if not len(places):
            return []
        first = self._reader.look(pyramid, places)
        places = first.places[first.presence > WORTH_CHECKING]
        if not len(places):
            return []
        count, looks = len(places), len(_SECOND_LOOKS)
        views = moved(places.repeat(looks, axis=0), np.tile(_SECOND_LOOKS, (count, 1)))
        second = self._reader.look(pyramid, views)
        centred, presence, ranks, suits = (
            each.reshape(count, looks, -1).mean(axis=1)
            for each in (second.places, second.presence, second.letters @ self._meanings, second.suits)
        )
        return [Index(unpack(centred[n]), float(presence[n, 0]), ranks[n], suits[n]) for n in range(count)]
