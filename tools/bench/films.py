"""Films of a deal, made from still pictures, and a reader that can be blinded or slowed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from faro_table.game.cards import Card
from faro_table.vision.pictures import Picture
from faro_table.vision.places import IndexPlace
from faro_table.vision.recognizer import Reading
from faro_table.vision.taught import PictureReader
from faro_table.vision.tracker import Tracker

DIRECTIONS = {"right": (1, 0), "left": (-1, 0), "up": (0, -1), "down": (0, 1)}
_SKIN = (0.55, 0.7, 0.98)  # beside white paper, in blue, green and red


class Frame(NamedTuple):
    picture: Picture
    still: int | None
    """The number of the still that it shows. None between two of them."""


def _hand(picture: Picture, step: float, rng: Random) -> Picture:
    height, width = picture.shape[:2]
    skin = np.percentile(picture[::8, ::8], 95, axis=(0, 1)) * _SKIN
    reach = min(1, 3 * step, 3 * (1 - step)) * rng.uniform(0.4, 1)
    axes = (int(reach * width), int(rng.uniform(0.15, 0.5) * height))
    return np.asarray(cv2.ellipse(picture.copy(), (width, height // 2), axes, 0, 0, 360, skin.tolist(), -1))


def _shadow(picture: Picture, step: float, rng: Random) -> Picture:
    height, width = picture.shape[:2]
    x = int(min(1, 3 * step, 3 * (1 - step)) * rng.uniform(0.3, 0.9) * width)
    shade = np.full_like(picture, 255)
    band = np.array([(x - width // 3, 0), (x, 0), (x - width // 8, height), (x - width // 2, height)])
    cv2.fillPoly(shade, [band], [rng.randint(110, 200)] * 3, cv2.LINE_AA)
    return np.asarray(cv2.multiply(picture, shade, scale=1 / 255))


def _flicker(picture: Picture, step: float, rng: Random) -> Picture:
    return np.asarray(cv2.convertScaleAbs(picture, alpha=1 + rng.uniform(0.1, 0.25) * np.sin(40 * step)))


def _nudge(picture: Picture, step: float, rng: Random) -> Picture:
    height, width = picture.shape[:2]
    share = min(1, 8 * step)
    move = cv2.getRotationMatrix2D((width / 2, height / 2), share * rng.uniform(-3, 3), 1)
    move[:, 2] += [share * rng.uniform(-0.05, 0.05) * side for side in (width, height)]
    return np.asarray(cv2.warpAffine(picture, move, (width, height), borderMode=cv2.BORDER_REPLICATE))


UPSETS: dict[str, Callable[[Picture, float, Random], Picture]] = {
    "hand": _hand,
    "shadow": _shadow,
    "flicker": _flicker,
    "nudge": _nudge,
}
"""What can happen to a card that stays. Each is given how far it has got, from 0 to 1."""


@dataclass(frozen=True)
class Filming:
    fps: int = 20
    rest: float = 1.1
    """Seconds for which each card lies still."""
    sliding: int = 3
    """Frames between two cards. With none, the film cuts from one to the next."""
    direction: str = "right"
    noise: float = 3
    light: float = 1
    upsets: float = 0
    """The share of cards that suffer one of `UPSETS`, for 1.5 seconds."""

    def frames(self, stills: Sequence[Picture], seed: int = 0) -> Iterator[Frame]:
        """The stills must be of one size."""
        rng, (height, width) = Random(seed), stills[0].shape[:2]
        grain = (
            np.random.default_rng(seed).normal(0, self.noise, (height + 64, width, 3)).round().astype("i1")
        )
        lit = [np.asarray(cv2.convertScaleAbs(each, alpha=self.light), np.uint8) for each in stills]
        for picture, still in self._clean_frames(lit, rng):
            row = rng.randrange(64)
            yield Frame(np.asarray(cv2.add(picture, grain[row : row + height], dtype=cv2.CV_8U)), still)

    def _clean_frames(self, stills: Sequence[Picture], rng: Random) -> Iterator[Frame]:
        resting, upset_frames = round(self.rest * self.fps), round(1.5 * self.fps)
        for number, still in enumerate(stills):
            yield from [Frame(still, number)] * resting
            shown = still
            if rng.random() < self.upsets:
                upset, its_seed = rng.choice(list(UPSETS.values())), rng.random()
                for step in range(1, upset_frames + 1):
                    shown = upset(still, step / upset_frames, Random(its_seed))
                    yield Frame(shown, number)
                yield from [Frame(shown, number)] * resting
            if number + 1 == len(stills):
                yield from [Frame(shown, number)] * (2 * self.fps)
                return
            for step in range(1, self.sliding + 1):
                yield Frame(self._slid(shown, stills[number + 1], step / (self.sliding + 1)), None)

    def _slid(self, top: Picture, under: Picture, share: float) -> Picture:
        (x, y), (height, width) = DIRECTIONS[self.direction], top.shape[:2]
        move = np.array([[1, 0, round(x * share * width)], [0, 1, round(y * share * height)]], np.float32)
        return np.asarray(
            cv2.warpAffine(top, move, (width, height), under.copy(), borderMode=cv2.BORDER_TRANSPARENT)
        )


class Hampered:
    """A reader with no answer for some stills, and no suit for others. Each of its searches takes time."""

    def __init__(
        self,
        reader: PictureReader,
        blind: Callable[[int], bool] = lambda still: False,
        suitless: Callable[[int], bool] = lambda still: False,
        search_seconds: float = 0,
    ) -> None:
        self.still: int | None = None
        self.spent = 0.0
        self._reader, self._blind, self._suitless, self._search = reader, blind, suitless, search_seconds

    def read(self, picture: Picture, hint: tuple[IndexPlace, ...] | None = None, /) -> Reading:
        blind = self.still is None or self._blind(self.still)
        reading = Reading() if blind else self._reader.read(picture, hint)
        if self.still is not None and self._suitless(self.still):
            reading = replace(reading, card=None)
        self.spent += self._search / (10 if hint and reading.answer else 1)
        return reading


class Sighted(NamedTuple):
    still: int | None
    card: Card | None
    after_a_gap: bool
    """The table would be held, and the dealer asked for any cards before it."""


def track(frames: Iterator[Frame], fps: int, reader: Hampered, queued: bool = False) -> list[Sighted]:
    """Frames that come while the reader is busy are dropped, unless they are `queued` as in the shoe."""
    tracker, free_at, sighted = Tracker(reader), 0.0, []
    stills: dict[int, int | None] = {}
    for count, (picture, reader.still) in enumerate(frames):
        at, reader.spent = count / fps, 0
        if at < free_at and not queued:
            continue
        stills[id(picture)] = reader.still
        for each in tracker.watch(picture, at, hurried=free_at > at + 0.25):
            if not each.second_look:
                sighted.append(Sighted(stills[id(each.picture)], each.card, bool(each.lost_for)))
        free_at = max(free_at, at) + reader.spent
    return sighted


def score(dealt: Sequence[Card], sighted: Sequence[Sighted]) -> dict[str, int]:
    """`missed`, `doubled` and `wrong` are silent. A `needless hold` is for no card, and is dismissed."""
    tally = dict.fromkeys(("dealt", "held", "needless holds", "missed", "doubled", "wrong"), 0)
    due = 0
    for still, card, after_a_gap in sighted:
        if still is None or still < due:
            tally["doubled" if card and not after_a_gap else "needless holds"] += 1
            continue
        tally["held" if after_a_gap else "missed"] += still - due
        tally["held" if after_a_gap or not card else "dealt" if card.could_be(dealt[still]) else "wrong"] += 1
        due = still + 1
    tally["missed"] += len(dealt) - due
    return tally
