"""Picture in, bets out. This joins the finder of stacks with the layout."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from math import dist

import cv2
import numpy as np

from faro_table.chip_camera.cover import EmptyLayout, Figure
from faro_table.chip_camera.layout import Layout
from faro_table.chip_camera.pose import Points, Pose
from faro_table.chip_camera.reading import COLOURS, Reading, Stack
from faro_table.chip_camera.stacks import FOR_COUNTS, Box, Care, Sighting, StackFinder
from faro_table.chip_camera.survey import find_layout
from faro_table.errors import Malformed, Refused, quote, suggest
from faro_table.game.cards import RANKS
from faro_table.vision.pictures import Picture, thumbnail

MAX_COLOURS = 12  # The sample has one on each card but the king.
MAX_NAME = 30

_STACK_SIZE = 80  # One stack covers at most so many millimetres of the cloth.
_MAX_LOOKS, _LOOK = 4, 55  # So many covers get a second look, which reaches so many millimetres.
_MIN_RADIUS = 17  # A faint sighting of fewer millimetres may be a fingertip.
_ONE_TOP = 0.5  # Two sightings whose tops are within this share of a radius are one stack.
_SAME_SHAPE = 0.01  # Scaling a picture rounds its sides, and so changes its shape by this much.
_BEYOND = 100  # Stacks are sought so many millimetres beyond the layout, for a rack's shadow may fall on it.


class ChipReader:
    """Reads the pictures of one camera.

    `empty` shows the layout with no chips on it. Without it, every stack is listed, with no spot.
    `sample` shows five chips of each of `colours`, from the ace onwards, and a coppered chip on the king.
    `layout` is for one that the organiser has corrected.
    """

    def __init__(
        self,
        empty: Picture | None = None,
        sample: Picture | None = None,
        colours: Sequence[str] = (),
        layout: Layout | None = None,
        care: Care = FOR_COUNTS,
    ) -> None:
        _check(colours, sampled=sample is not None)
        self._finder = StackFinder(colours, care=care)
        self._empty = None if empty is None else self._survey(empty, layout or find_layout(empty))
        if sample is not None:
            self._learn(sample, len(colours))

    def read(self, picture: Picture) -> Reading:
        coloured = _has_colour(picture)
        if self._empty is None:
            return Reading(True, tuple(_stack(seen, coloured) for seen in self._sure(picture)))
        layout = self._empty.layout
        zoom = picture.shape[1] / layout.size[0]
        picture = _fitted(picture, layout)
        if (pose := self._empty.follow(picture)) is None:
            return Reading(clear=False, stacks=(), moved=True)

        sightings, covers = self._search(self._empty, picture, pose)
        stacks = []
        for seen in sightings:
            x, y = pose.point(seen.base).tolist()
            if layout.holds((x, y)):
                stacks.append(_placed(_stack(seen, coloured, zoom), (x, y), seen, layout, pose))
        return Reading(not covers, tuple(stacks))

    def _search(
        self, empty: EmptyLayout, picture: Picture, pose: Pose
    ) -> tuple[list[Sighting], list[Points]]:
        """The stacks, and the covers that they leave unexplained.

        A cover that is too small for a hand gets a second look. It is most often a white chip on white paper.
        """
        found = self._finder.find(picture, pose, _box(empty.layout))
        sure, covers = _compared(empty, picture, pose, [seen for seen in found if seen.sure])
        sightings = list(sure)

        def add(faint: Iterable[Sighting]) -> None:
            for seen in faint:
                wide = seen.radius >= _MIN_RADIUS * pose.scale(pose.point(seen.base))
                if wide and all(dist(seen.top, other.top) > _ONE_TOP * seen.radius for other in sightings):
                    sightings.append(seen)

        if all(np.ptp(cover, axis=0).max() < _STACK_SIZE for cover in covers):
            for middle in [pose.pixel(cover.mean(axis=0)) for cover in covers[:_MAX_LOOKS]]:
                if not any(_is_in(seen, middle) for seen in sightings[len(sure) :]):
                    add(self._second_look(picture, pose, middle))
        add(seen for seen in found if not seen.sure)
        return (sure, covers) if sightings == sure else _compared(empty, picture, pose, sightings)

    def _second_look(self, picture: Picture, pose: Pose, middle: Points) -> list[Sighting]:
        """Something lies here. So even a faint sighting is a stack, if it has the colour of a chip."""
        reach = _LOOK * pose.scale(pose.point(middle))
        box = _clipped(middle - reach, middle + reach, picture.shape[1::-1])
        return [
            replace(seen, sure=True)
            for seen in self._finder.find(picture, pose, box, expected=True)
            if seen.colour and _is_in(seen, middle)
        ]

    def _sure(self, picture: Picture) -> list[Sighting]:
        """With no empty layout to compare, a doubtful sighting is most often some other round thing."""
        return [seen for seen in self._finder.find(picture) if seen.sure]

    def _survey(self, empty: Picture, layout: Layout) -> EmptyLayout:
        """One sighting alone may be a round ornament, such as that on an ace of spades."""
        sightings = self._finder.find(empty, layout.pose, _box(layout))
        if sum(seen.plain and layout.holds(layout.pose.point(seen.base).tolist()) for seen in sightings) > 1:
            raise Refused("The empty layout has chips on it. Take them off, and show it again.")
        return EmptyLayout(empty, layout)

    def _learn(self, sample: Picture, colours: int) -> None:
        pose: Pose | None
        if self._empty is None:
            layout = find_layout(sample, stacks=[seen.base for seen in self._sure(sample)])
            pose = layout.pose
        else:
            layout = self._empty.layout
            sample = _fitted(sample, layout)
            pose = self._empty.follow(sample)
        if pose is None:
            raise Refused("The camera has moved since it saw the empty layout. Show both again.")
        cards = [pose.pixel(layout.cards[rank]) for rank in RANKS]
        self._finder.learn(sample, pose, cards[:colours], cards[-1])


def _check(colours: Sequence[str], sampled: bool) -> None:
    if sampled and not colours:
        raise Malformed("The sample's colours are not named. Name them in order, from the ace onwards.")
    if len(colours) > MAX_COLOURS:
        raise Malformed(f"There are {len(colours)} colours. Use at most {MAX_COLOURS}.")
    for colour in colours:
        if not (0 < len(colour) <= MAX_NAME and colour.isprintable()):
            raise Malformed(f"{quote(colour)} cannot name a colour. Use 1 to {MAX_NAME} letters.")
        if colours.count(colour) > 1:
            raise Malformed(f"The colour {quote(colour)} is named twice. Name each colour once.")
        if not sampled and colour not in COLOURS:
            raise Malformed(f"The colour {quote(colour)} needs a sample. {suggest(colour, COLOURS)}")


def _fitted(picture: Picture, layout: Layout) -> Picture:
    """The picture at the size of the empty one."""
    (height, width), (wide, high) = picture.shape[:2], layout.size
    if (width, height) == layout.size:
        return picture
    if abs(width * high / (height * wide) - 1) > _SAME_SHAPE:
        raise Malformed(
            f"A picture of {width}x{height} pixels has another shape than the empty layout's, which is "
            f"{wide}x{high}. Take them all with one camera, and do not crop or turn them."
        )
    return np.asarray(cv2.resize(thumbnail(picture, max(layout.size)), layout.size), np.uint8)


def _compared(
    empty: EmptyLayout, picture: Picture, pose: Pose, sightings: list[Sighting]
) -> tuple[list[Sighting], list[Points]]:
    """The sightings that are more than the cloth's print, and the covers that they leave unexplained."""
    real, covers = empty.compare(
        picture, pose, [Figure(seen.outline, seen.base, seen.top) for seen in sightings]
    )
    return list(compress(sightings, real)), covers


def _is_in(seen: Sighting, pixel: Points) -> bool:
    return cv2.pointPolygonTest(seen.outline, pixel.tolist(), False) > 0


def _box(layout: Layout) -> Box:
    margin = _BEYOND * layout.pose.scale(layout.edge.mean(axis=0))
    return _clipped(layout.frame.min(axis=0) - margin, layout.frame.max(axis=0) + margin, layout.size)


def _clipped(low: Points, high: Points, size: Sequence[int]) -> Box:
    left, top, right, bottom = np.clip([low, high], 0, size).astype(int).ravel().tolist()
    return left, top, right, bottom


def _has_colour(picture: Picture) -> bool:
    """A grey picture would make red chips look grey or black."""
    return bool(np.ptp(picture[::16, ::16], axis=2).any())


def _stack(seen: Sighting, coloured: bool, zoom: float = 1) -> Stack:
    x, y = (round((part + 0.5) * zoom - 0.5) for part in seen.top)
    return Stack(None, seen.colour if coloured else None, seen.chips, seen.copper if coloured else None, x, y)


def _placed(stack: Stack, base: tuple[float, float], seen: Sighting, layout: Layout, pose: Pose) -> Stack:
    doubt = seen.doubt / pose.scale(base) / np.sin(np.radians(pose.elevation(base)))
    spot, maybe = layout.spots_at(base, float(doubt))
    if spot is not None and not seen.sure:
        maybe, spot = (spot,), None
    return replace(stack, spot=spot, maybe=maybe, base=base)
