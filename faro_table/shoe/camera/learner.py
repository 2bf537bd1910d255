"""What the camera shoe offers to something that learns the deck as it is dealt."""

from collections.abc import Mapping
from typing import Protocol

from faro_table.game.cards import Card
from faro_table.game.deal import Deal
from faro_table.vision.pictures import Picture
from faro_table.vision.places import IndexPlace
from faro_table.vision.recognizer import Reading
from faro_table.vision.taught import PictureReader
from faro_table.vision.tracker import Sighting


class Learner(Protocol):
    """Every call is made on the camera's thread, so frames wait while one runs."""

    def sighted(self, name: str, sighting: Sighting) -> None:
        """A card has come to the top of the box. `name` is that of its picture."""

    def recorded(self, deal: Deal | None, cards: Mapping[str, Card]) -> None:
        """The record has changed. `cards` has what it now says of each picture of this deal, by name.

        A picture that was dismissed, undone or removed is left out. A hidden soda's is not.
        """

    def second_opinion(self, picture: Picture, reading: Reading) -> Reading:
        """The reading to use, given the reader's own."""


class Advised:
    """A reader whose every reading goes to a learner for a second opinion."""

    def __init__(self, reader: PictureReader, learner: Learner) -> None:
        self._reader, self._learner = reader, learner

    def read(self, picture: Picture, hint: tuple[IndexPlace, ...] | None = None, /) -> Reading:
        return self._learner.second_opinion(picture, self._reader.read(picture, hint))
