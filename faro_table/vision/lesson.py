"""Taking a picture of each card as a sorted deck is dealt once through the box."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import cv2

from faro_table.game.cards import DECK, Card
from faro_table.vision.face_match import same_face
from faro_table.vision.ink import InkFinder, InkImage
from faro_table.vision.outline import clearest_outline, find_outlines
from faro_table.vision.pictures import Picture, thumbnail

STILL_SECONDS = 0.6  # A card must lie whole and uncovered for this long before its picture is taken.
SHOT_SIDE = 640  # A larger picture adds nothing to a flat face.

_SAME_LIGHT = 1.7  # The floor of the box, or a hand, is darker than the last card by more than this factor.
_SAME_AREA = 0.08  # Two whole cards in the box differ in area by less than this share.
_MOVED_AREA = 0.05  # A hand that moves changes the paper in view by more than this share.


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    """One card's picture."""

    picture: Picture
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class Lesson:
    """A lesson asks for ace to king of spades, and then for hearts, diamonds and clubs."""

    def __init__(self, cards: Iterable[Card] = DECK, shots: Mapping[Card, Shot] | None = None) -> None:
        self.cards = set(cards)  # The cards that the lesson needs a picture of.
        self.shots = dict(shots or {})  # They are in the order in which they were taken.
        self._in_view: Picture | None = None
        self._unwanted: Picture | None = None
        self._pass_over = False  # The card in the next frame is unwanted.
        self._finder = InkFinder()
        self._still: InkImage | None = None
        self._due: float | None = None

    @property
    def wanted(self) -> Card | None:
        return next((card for card in DECK if card in self.cards and card not in self.shots), None)

    @property
    def taken(self) -> Sequence[Card]:
        return list(self.shots)

    @property
    def pictures(self) -> list[tuple[Card, Picture]]:
        return [(card, self.shots[card].picture) for card in DECK if card in self.shots]

    def watch(self, picture: Picture, at: float) -> None:
        self._in_view = thumbnail(picture, SHOT_SIDE) if max(picture.shape) > SHOT_SIDE else picture
        if self._pass_over:
            self._pass_over, self._unwanted = False, self._in_view
        image = self._finder.find(self._in_view)
        if self._still is None or _moved(self._still, image):
            self._still, self._due = image, at + STILL_SECONDS
        elif self._due is not None and at >= self._due:
            self._due = at + STILL_SECONDS
            if not image.printed:
                self._unwanted = None  # The box is empty, so whatever goes in next is meant.
            elif self.wanted and self._is_next(self._in_view, image):
                self.take()

    def take(self) -> None:
        """Take what is in view as the wanted card."""
        if self._in_view is not None and (card := self.wanted):
            self.shots[card] = Shot(self._in_view)
            self._unwanted, self._pass_over, self._due = None, False, None

    def retake(self, card: Card) -> None:
        """Ask for a card again. The one that is in view now is not taken for it, unless by `take`."""
        self.cards.add(card)
        self.shots.pop(card, None)
        self._unwanted, self._pass_over, self._still = self._in_view, self._in_view is None, None

    def step_back(self) -> None:
        self.retake(self.taken[-1])

    def _is_next(self, picture: Picture, image: InkImage) -> bool:
        if image.covered or not find_outlines(picture):
            return False
        others = [] if self._unwanted is None else [self._unwanted]
        if self.shots:
            newest, top_of_deck = self.taken[-1], max(self.shots, key=DECK.index)
            last = InkImage.of(self.shots[newest].picture)
            same_light = 1 / _SAME_LIGHT < image.white / last.white < _SAME_LIGHT
            if not (same_light and abs(image.extent.sum() / (last.extent.sum() + 1) - 1) < _SAME_AREA):
                return False  # The card is half off the box, or the box is empty.
            # A retaken card is laid on the deck, and lifting it shows the deck's top card again.
            others += [self.shots[card].picture for card in {newest, top_of_deck}]
        face = _face(picture)
        return not any(same_face(face, _face(other)) for other in others)


def _face(picture: Picture) -> Picture:
    return clearest_outline(picture).lay_flat(picture)


def _moved(before: InkImage, now: InkImage) -> bool:
    """Whether the card, or a hand over it, has moved."""
    if before.ink.shape != now.ink.shape:
        return True
    paper_before, paper = cv2.countNonZero(before.paper), cv2.countNonZero(now.paper)
    return not before.leads_to(now) or abs(paper_before - paper) > _MOVED_AREA * paper
