"""Finding the stacks in a picture, each with its colour, its copper and its count, or None where in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from math import log
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from faro_table.chip_camera import stack_networks as nets
from faro_table.chip_camera.pose import Pose
from faro_table.chip_camera.reading import COLOURS
from faro_table.chip_camera.seams import between_seams
from faro_table.chip_camera.stack_colours import is_one_colour, unlikeness
from faro_table.chip_camera.stack_networks import Networks, Numbers, Proposal, TopLook
from faro_table.chip_camera.stack_shape import Column, Shape, pixel_of, place_of
from faro_table.chip_camera.stack_side import LEAST_STEP, MAX_CHIPS, SideLook, SideNetwork, edges
from faro_table.errors import Malformed
from faro_table.game.cards import RANKS, Rank
from faro_table.vision.pictures import Picture
from faro_table.vision.places import Pyramid

Box = tuple[int, int, int, int]  # Left, top, right and bottom.
_Circle = TypeVar("_Circle", Proposal, TopLook)

SAMPLE_CHIPS = 5
MAX_PROPOSALS = 150

# These are scores. The picture on a court card can pass for a stack, but never for a plain one.
_EXPECTED_STACK, _MAYBE_A_STACK, _SURELY_A_STACK, _PLAINLY_A_STACK = -2.0, -0.5, 2.0, 4.0
# The least chance at which an answer is given.
_SURE_COPPER, _SURE_NAME, _SURE_MIXED = 0.9, 0.7, 0.9
_WORTH_A_CLOSE_LOOK = 0.5
_BY_SEAMS = range(3, 8)  # Fewer chips do not show their pitch, and over more it changes with perspective.
_THINNER = 0.7  # In a close-up, chips are often this much thinner than the top network guesses.
_MAYBE_MORE = 0.75  # There is no count if a look from another rim is this sure of a greater one.
_RIMS = (-2, -1, 0, 1)  # The seams may put a top's rim so many chips out.

# A sample is refused if one stack is less likely to be five, or all are more likely to be another count.
_ONE_NOT_FIVE, _ALL_NOT_FIVE = 0.002, 0.75
_UNSEEN_FIVE = 0.2  # The chance of five for a stack that shows no side.

_HOW_COMMON = [8 if name in ("red", "blue", "green", "black", "white") else 1 for name in COLOURS]
_USUAL_DIAMETER, _USUAL_THICKNESS = 39, 3.0
# How common each thickness is. Nearly all clay chips have the last.
_THICKNESSES = dict.fromkeys(np.geomspace(1.7, 4.2, 15).tolist(), 1) | {3.3: 12}
# With no pose, the picture is searched at each scale from this size down.
_LONGEST_SIDE, _SCALE_STEP = 1024, 1.55
_SIZES_IN_A_PICTURE = log(1.8)
_SAME_COLOUR, _CLEARLY_NEARER = 4.5, 1.5  # These measure unlikeness.


@dataclass(frozen=True)
class Sighting:
    """One stack. Places and lengths are in pixels."""

    top: tuple[float, float]
    base: tuple[float, float]
    """The middle of the stack's underside."""
    doubt: float
    """How far the base may be from there."""
    radius: float
    outline: NDArray[np.float32] = field(repr=False, compare=False)
    colour: str | None
    """That of the top chip. It is None also if the stack is plainly of mixed colours."""
    chips: int | None
    """None also if the stack may be of mixed colours."""
    copper: bool | None
    sure: bool
    """False if it may be no stack at all."""
    plain: bool
    """It is so like a stack that it cannot be the cloth's print."""


class Care(NamedTuple):
    """What it takes for a count to be given. The first three are least chances."""

    counted: float
    counted_by_seams: float
    unmixed: float
    overhang: float
    """A chip that juts out by this share of its radius must not be able to hide the chip under it."""


FOR_COUNTS = Care(counted=0.93, counted_by_seams=0.87, unmixed=0.25, overhang=0)
FOR_AMOUNTS = Care(counted=0.99, counted_by_seams=0.99, unmixed=0.75, overhang=0.1)
"""The dealer pays by these counts, so they must be far surer."""


class _Size(NamedTuple):
    diameter: float
    thickness: float


class _Sample(NamedTuple):
    diameter: float
    size: _Size | None
    """None if the camera is too nearly overhead to count chips."""
    bodies: dict[str, Numbers]
    edges: dict[str, Picture]
    """Some pixels from the edges of each colour's chips, a row for each."""


@dataclass(frozen=True)
class _Seen:
    top: TopLook
    side: SideLook | None
    seamed: bool = False
    """Whether the seams counted it. No other round thing has such seams."""

    @property
    def base(self) -> tuple[complex, float]:
        """Where it is, and how far out that may be. The side tells best, unless it is unseen or too tall."""
        if self.side and self.side.counts[-1] < 0.2:
            return self.side.base, self.side.doubt
        return self.top.middle + self.top.drop, 0.1 * self.top.radius + 0.3 * abs(self.top.drop)

    @cached_property
    def outline(self) -> NDArray[np.float32]:
        return self.top.face.outline(self.base[0])

    def is_behind(self, stacks: Sequence["_Seen"]) -> bool:
        """Whether another stack hides the place where one more chip would show."""
        if self.side is None:
            return False
        column = self.side.column
        toe = self.base[0] + complex(column.top.offsets(np.array(column.front))) + column.step / 2
        return any(_depth(toe, other.outline) > 0 for other in stacks if other is not self)

    def edges(self, pyramid: Pyramid, chips: int) -> Picture:
        return edges(pyramid, self.side.column.top if self.side else self.top.face, self.base[0], chips)


class StackFinder:
    """Use one from a single thread at a time."""

    def __init__(
        self, colours: Sequence[str] = (), model: Path = nets.MODEL, care: Care = FOR_COUNTS
    ) -> None:
        self._colours, self._networks = tuple(colours) or COLOURS, Networks(model)
        self._side, self._care = SideNetwork(model), care
        self._sample: _Sample | None = None

    def find(
        self, picture: Picture, pose: Pose | None = None, within: Box | None = None, expected: bool = False
    ) -> list[Sighting]:
        """If a stack is `expected`, because something lies there, a fainter likeness is enough."""
        pyramid = Pyramid(picture)
        tops = self._tops(pyramid, pose, within or (0, 0, picture.shape[1], len(picture)), expected)
        size = self._sample.size if self._sample else None
        seen = [
            self._posed(pyramid, top, pose, size) if pose else self._unposed(pyramid, top) for top in tops
        ]
        return [self._sighting(pyramid, each, hidden=each.is_behind(seen)) for each in seen]

    def learn(self, sample: Picture, pose: Pose, cards: Sequence[ArrayLike], king: ArrayLike) -> None:
        """Measure the chips in play. `cards` are the outlines of the ace, the deuce and so on, in pixels."""
        self._sample, pyramid = None, Pyramid(sample)
        found = self._tops(pyramid, pose, (0, 0, sample.shape[1], len(sample)))
        tops = {}
        for colour, rank, card in zip(self._colours, RANKS, cards, strict=False):
            remedy = f"Put one stack of {SAMPLE_CHIPS} {colour} chips there, with no copper"
            tops[colour] = _sample_on(card, rank, found, remedy)
        _sample_on(king, Rank.KING, found, "Put one chip there, with a copper coin on it")
        for one, other in combinations(tops, 2):
            if unlikeness(tops[one].body, tops[other].body) < _CLEARLY_NEARER:
                raise Malformed(f"The {one} and the {other} chips look alike here. Leave one of them out.")
        diameter = median(_diameter(pose, top) for top in tops.values())
        bodies = {colour: top.body for colour, top in tops.items()}
        shown = {name: top for name, top in tops.items() if abs(_column(top, pose, None).step) >= LEAST_STEP}
        size = self._size(pyramid, pose, shown, diameter) if shown else None
        seen = {colour: self._posed(pyramid, top, pose, size) for colour, top in shown.items()}
        pixels = {colour: each.edges(pyramid, SAMPLE_CHIPS).reshape(-1, 3) for colour, each in seen.items()}
        self._sample = _Sample(diameter, size, bodies, pixels)

    def _size(self, pyramid: Pyramid, pose: Pose, tops: dict[str, TopLook], diameter: float) -> _Size:
        """The thickness is the one at which the sample's stacks are likeliest to be counted as five."""

        def seen(size: _Size | None) -> list[_Seen]:
            return [self._posed(pyramid, top, pose, size) for top in tops.values()]

        def fits(size: _Size) -> list[float]:
            return [
                float(each.side.counts[SAMPLE_CHIPS - 1]) if each.side else _UNSEEN_FIVE
                for each in seen(size)
            ]

        for _ in range(2):  # The side network corrects a diameter only a part of the way.
            diameter = median(_diameter(pose, each.top) for each in seen(_Size(diameter, _USUAL_THICKNESS)))
        odds = np.prod(np.array([fits(_Size(diameter, each)) for each in _THICKNESSES]) + 1e-4, axis=1)
        size = _Size(
            diameter, float(np.average(list(_THICKNESSES), weights=odds * list(_THICKNESSES.values())))
        )
        # A wrong stack shows beside the others. If all are wrong alike, only their seams can show it.
        wrong = [colour for colour, fit in zip(tops, fits(size), strict=True) if fit < _ONE_NOT_FIVE]
        by_seams = np.mean([each.side.counts for each in seen(None) if each.side], axis=0)
        if wrong or _likeliest(by_seams, _ALL_NOT_FIVE) not in (None, SAMPLE_CHIPS - 1):
            raise Malformed(
                f"The camera does not count {SAMPLE_CHIPS} {' or '.join(wrong or tops)} chips in the sample. "
                "Count them, and make each stack tidy. All the colours must be equally thick."
            )
        return size

    def _tops(self, pyramid: Pyramid, pose: Pose | None, box: Box, expected: bool = False) -> list[TopLook]:
        """The surest comes first."""
        left, top, right, bottom = box
        diameter = self._sample.diameter if self._sample else _USUAL_DIAMETER
        if pose:
            middle = place_of(pose, complex(left + right, top + bottom) / 2)
            scales = [nets.FINDER_RADIUS / Shape.of(pose, middle, 0, diameter).radius]
        else:
            largest = min(_LONGEST_SIDE / max(right - left, bottom - top), 1)
            scales = [largest / _SCALE_STEP**n for n in range(8)]
        found = [each for scale in scales for each in self._networks.find(pyramid[0], box, scale)]
        tops = self._networks.tops(pyramid, _distinct(found, _one_top))
        if pose:
            leeway = 0.15 if self._sample and not expected else 0.33
            tops = [each for each in tops if abs(log(_diameter(pose, each) / diameter)) < leeway]
        elif tops:  # The chips in one picture are of about one size, which the surest stack shows.
            usual = max(tops, key=lambda each: each.score).radius
            tops = [each for each in tops if abs(log(each.radius / usual)) < _SIZES_IN_A_PICTURE]
        least = _EXPECTED_STACK if expected else _MAYBE_A_STACK
        return _distinct([each for each in tops if each.score > least], _one_stack)

    def _posed(self, pyramid: Pyramid, top: TopLook, pose: Pose, size: _Size | None) -> _Seen:
        """A first look at the side corrects the top for a close look."""
        if abs((column := _column(top, pose, size)).step) < LEAST_STEP:
            return _Seen(top, None)
        first = self._side.look(pyramid, column, measured=size is not None)
        top = top._replace(face=first.column.top, drop=_Seen(top, first).base[0] - first.column.top.middle)
        if first.counts.max() < _WORTH_A_CLOSE_LOOK:
            return _Seen(top, first)
        return _Seen(top, self._side.look(pyramid, _column(top, pose, size), size is not None, closely=True))

    def _unposed(self, pyramid: Pyramid, top: TopLook) -> _Seen:
        """The top network's step is only a guess, so the seams measure it where they can."""
        if abs((guess := Column.straight(top.face, top.step)).step) < LEAST_STEP:
            return _Seen(top, None)
        guessed = self._side.look(pyramid, guess, measured=False, closely=True)
        if guessed.counts.argmax() >= _BY_SEAMS.stop:
            return _Seen(top, guessed)
        for _ in range(2):  # A second try begins from the corrected rim.
            column = between_seams(pyramid, guess) or between_seams(pyramid, guess.stretched(_THINNER))
            if column is None:
                break
            side, others = self._from_the_rim(pyramid, column)
            chips = int(side.counts.argmax()) + 1
            if any(other.counts[chips:].max(initial=0) > _MAYBE_MORE for other in others):
                break  # A seam under the top chip can pass for its rim.
            if chips in _BY_SEAMS and side.counts.max() > self._care.counted_by_seams:
                return _Seen(top, side, seamed=True)
            guess = side.column
        return _Seen(top, guessed)

    def _from_the_rim(self, pyramid: Pyramid, column: Column) -> tuple[SideLook, list[SideLook]]:
        """A close look from the likeliest rim, where the side network is surest, and a look from each."""

        def corrected(look: SideLook) -> Column:
            return Column.straight(look.column.top, column.step)

        looks = [self._side.look(pyramid, column.shifted(n * column.step), measured=False) for n in _RIMS]
        looks = [self._side.look(pyramid, corrected(look), measured=False) for look in looks]
        surest = max(looks, key=lambda look: look.counts.max())
        return self._side.look(pyramid, corrected(surest), measured=True, closely=True), looks

    def _sighting(self, pyramid: Pyramid, seen: _Seen, hidden: bool) -> Sighting:
        top, side, (base, doubt) = seen.top, seen.side, seen.base
        colour, plain = self._colour(pyramid, top), top.score > _PLAINLY_A_STACK
        sure = seen.seamed or plain or (top.score > _SURELY_A_STACK and colour is not None)
        colour = None if side and side.mixed > _SURE_MIXED else colour
        return Sighting(
            top=(top.middle.real, top.middle.imag),
            base=(base.real, base.imag),
            doubt=doubt,
            radius=top.radius,
            outline=seen.outline,
            colour=colour,
            chips=self._count(pyramid, seen, colour) if sure and not hidden else None,
            copper=top.copper > 0.5 if max(top.copper, 1 - top.copper) > _SURE_COPPER else None,
            sure=sure,
            plain=plain,
        )

    def _count(self, pyramid: Pyramid, seen: _Seen, colour: str | None) -> int | None:
        """It is given only if the chips surely have one colour."""
        side, care = seen.side, self._care
        if side is None or 1 - side.mixed < care.unmixed or side.column.hiding_overhang < care.overhang:
            return None
        best = _likeliest(side.counts, care.counted_by_seams if seen.seamed else care.counted)
        if best is None or best == MAX_CHIPS:
            return None
        sample = self._sample.edges if self._sample else {}
        return best + 1 if is_one_colour(seen.edges(pyramid, best + 1), colour, sample) else None

    def _colour(self, pyramid: Pyramid, top: TopLook) -> str | None:
        if self._sample:
            apart = {name: float(unlikeness(top.body, body)) for name, body in self._sample.bodies.items()}
            nearest, *others = sorted(apart, key=apart.__getitem__)
            clear = all(apart[other] > apart[nearest] + _CLEARLY_NEARER for other in others)
            return nearest if clear and apart[nearest] < _SAME_COLOUR else None
        in_play = [1 if name in self._colours else 0.03 for name in COLOURS]
        odds = self._networks.names(pyramid, top.face) * in_play * _HOW_COMMON
        best = _likeliest(odds / odds.sum(), _SURE_NAME)
        return COLOURS[best] if best is not None and COLOURS[best] in self._colours else None


def _likeliest(chances: Numbers, least: float) -> int | None:
    return int(chances.argmax()) if chances.max() > least else None


def _distinct(circles: Sequence[_Circle], same: Callable[[_Circle, _Circle], bool]) -> list[_Circle]:
    """The likeliest of each group that are the same thing."""
    kept: list[_Circle] = []
    for one in sorted(circles, key=lambda each: -each.score):
        if len(kept) < MAX_PROPOSALS and not any(same(one, other) for other in kept):
            kept.append(one)
    return kept


def _one_top(one: _Circle, other: _Circle) -> bool:
    return abs(one.middle - other.middle) + abs(one.radius - other.radius) < 0.42 * other.radius


def _one_stack(one: TopLook, surer: TopLook) -> bool:
    """Whether what seems to be a stack is only a part of a surer one, or that one with its surroundings."""
    small, large = sorted((one, surer), key=lambda each: each.radius)
    if small.radius < 0.78 * large.radius:
        return _depth(small.middle, large.face.outline(large.middle + large.drop)) > -0.3 * small.radius
    bases_apart = abs(one.middle + one.drop - surer.middle - surer.drop)
    return _one_top(one, surer) or bases_apart < 0.5 * surer.radius


def _depth(pixel: complex, polygon: ArrayLike) -> float:
    """How far a pixel is inside a polygon. It is negative outside."""
    return cv2.pointPolygonTest(np.asarray(polygon, np.float32), (pixel.real, pixel.imag), True)


def _height(pose: Pose, top: TopLook) -> float:
    """Roughly how high the top is. It only has to be near enough to give the scale there."""
    place = place_of(pose, top.middle + top.drop)
    down = pixel_of(pose, place) - pixel_of(pose, place, 1)
    return min(max((top.drop * down.conjugate()).real / (abs(down) ** 2 + 0.01), 0), 80)


def _diameter(pose: Pose, top: TopLook) -> float:
    height = _height(pose, top)
    return top.radius / Shape.of(pose, place_of(pose, top.middle, height), height, 1).radius


def _column(top: TopLook, pose: Pose, size: _Size | None) -> Column:
    height = _height(pose, top)
    return Column.of(
        pose, place_of(pose, top.middle, height), height, *(size or (_diameter(pose, top), _USUAL_THICKNESS))
    )


def _sample_on(card: ArrayLike, rank: Rank, tops: list[TopLook], remedy: str) -> TopLook:
    """The one stack that stands on a card of the sample. Only the king's has a copper."""
    there = [top for top in tops if _depth(top.middle + top.drop, card) > 0]
    if not there:
        seen = "no stack"
    elif any(top.score > _SURELY_A_STACK for top in there[1:]):
        seen = "more than one stack"
    elif (there[0].copper > 0.5) != (rank is Rank.KING):
        seen = "no copper" if rank is Rank.KING else "a copper"
    else:
        return there[0]
    raise Malformed(f"In the sample, the camera sees {seen} on the {rank.name.lower()}. {remedy}.")
