"""Where the places of one real layout lie, and so which bet a stack stands on."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from faro_table.chip_camera.pose import Points, Pose, rectangle
from faro_table.game.cards import RANKS, Rank
from faro_table.game.spots import PLACES, Ranks, Spot

Touches = dict[str, tuple[float, float]]
"""Pixels, by name: the middle of each card under its rank, and the two ends of the high-card bar."""

BAR_ENDS = ("high-ace", "high-six")
CELLS = {
    **{rank: (column, 1.0) for column, rank in enumerate(RANKS[:6])},
    Rank.SEVEN: (6, 0.5),
    **{rank: (column, 0.0) for column, rank in enumerate(reversed(RANKS[7:]))},
}
"""Each card's column and row."""

# These lengths are in millimetres.
BORDER = 5.0  # A stack whose middle is this near to the edge of a place is not surely on that place.
_RIM = 4.0  # This much of a card's edge belongs to the place beside it, so that close cards have one too.
_BEYOND_CARDS, _BEYOND_BAR = 55.0, 20.0  # The layout ends here, as the printed cloth does.
_HEADROOM = 70.0  # This is a stack of 20 chips.


@dataclass(frozen=True, eq=False)
class Layout:
    size: tuple[int, int]
    """The width and height of the picture in which the layout was found."""
    pose: Pose
    cards: dict[Rank, Points]
    """The corners of each card on the cloth."""
    bar: Points

    def spots_at(self, base: tuple[float, float], doubt: float = 0) -> tuple[Spot | None, tuple[Spot, ...]]:
        """The spot that a stack is surely on, or else the spots that it may be on.

        `doubt` says how many millimetres the base may be from where it seems to be.
        """
        margin = float(np.hypot(BORDER, doubt))
        depths = {spot: _depth(place, base) for spot, place in self._places.items()}
        near = tuple(spot for spot in depths if depths[spot] > -margin)
        return (near[0], ()) if len(near) == 1 and depths[near[0]] >= margin else (None, near)

    def holds(self, base: tuple[float, float]) -> bool:
        """Whether a stack is on the layout at all. A stack beyond its edge is someone's rack."""
        return _depth(self.edge, base) >= 0

    @cached_property
    def edge(self) -> Points:
        """The layout's corners on the cloth."""
        cards = np.concatenate(list(self.cards.values()))
        low = np.minimum(cards.min(axis=0) - _BEYOND_CARDS, self.bar.min(axis=0) - _BEYOND_BAR)
        high = np.maximum(cards.max(axis=0) + _BEYOND_CARDS, self.bar.max(axis=0) + _BEYOND_BAR)
        return rectangle(*low, *high)

    @cached_property
    def frame(self) -> Points:
        """The part of the picture that shows the layout and any stack on it, as a convex polygon."""
        corners = np.concatenate([self.pose.pixel(self.edge, height) for height in (0, _HEADROOM)])
        return np.asarray(cv2.convexHull(corners.astype(np.float32))[:, 0], float)

    @property
    def touches(self) -> Touches:
        """The points that the organiser can drag, as `find_layout` takes them."""
        middles = {str(rank): corners.mean(axis=0) for rank, corners in self.cards.items()}
        middles |= zip(BAR_ENDS, (self.bar[[0, 3]].mean(axis=0), self.bar[[1, 2]].mean(axis=0)), strict=True)
        pixels = self.pose.pixel(list(middles.values())).round(1).tolist()
        return {name: (x, y) for name, (x, y) in zip(middles, pixels, strict=True)}

    def outlines(self) -> dict[Spot, Points]:
        """Every place, as a polygon in the picture."""
        return {spot: self.pose.pixel(place) for spot, place in self._places.items()}

    @cached_property
    def _places(self) -> dict[Spot, Points]:
        return {spot: self._place(spot.win) if isinstance(spot, Ranks) else self.bar for spot in PLACES}

    def _place(self, ranks: tuple[Rank, ...]) -> Points:
        """A group's place is the gap between those corners of its cards that face one another."""
        cells = np.array([CELLS[rank] for rank in ranks])
        corners = []
        for rank, towards in zip(ranks, np.sign(cells.mean(axis=0) - cells), strict=True):
            card = self.cards[rank]
            card = card - _RIM * np.sign(card - card.mean(axis=0))
            if rank is Rank.SEVEN and len(ranks) > 1:
                # Three places share the seven's inner side. The middle one takes half of that side.
                shares = {-1: (0, 0.25), 0: (0.25, 0.75), 1: (0.75, 1)}[towards[1]]
                corners += [card[0] + share * (card[3] - card[0]) for share in shares]
                continue
            if Rank.SEVEN in ranks and len(ranks) == 2:
                towards[1] = 0  # The whole side of the six, or of the eight, faces the seven.
            corners += list(card[(rectangle(-1, -1, 1, 1) * towards >= 0).all(axis=1)])
        return np.asarray(cv2.convexHull(np.array(corners, np.float32))[:, 0], float)


def _depth(polygon: Points, point: tuple[float, float]) -> float:
    """How far inside the polygon a point is. It is negative for a point outside."""
    return cv2.pointPolygonTest(polygon.astype(np.float32), point, measureDist=True)
