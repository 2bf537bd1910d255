"""Minutes of video in a few megabytes.

Only the watched part of a frame is kept, as a JPEG, and only while something moves. Of a picture that stays
still, the first few frames are kept, because the card is read in them. After that only the times are kept,
and a playback shows the last two pictures in turn, so that it has the camera's real noise.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from faro_table.errors import Malformed, Unavailable
from faro_table.game.deal import Cards
from faro_table.journal.codec import Codec
from faro_table.recorder.pickups import Pickup
from faro_table.recorder.recording import Frame, Input, Setup
from faro_table.recorder.tape import RecordedTable
from faro_table.shoe.camera.feeds import VideoFrame
from faro_table.shoe.camera.shoe import CameraShoe
from faro_table.shoe.source import Doubt, Read
from faro_table.vision.pictures import Picture, decode_picture, thumbnail

__all__ = ["CameraPickup", "CameraShoe", "Projector", "remind"]

QUALITY = 85
BLOCK = 16
"""A cut along the blocks of the camera's own JPEG loses almost nothing when it is compressed again."""
GLANCE_SIDE, MOVED_LEVELS = 80, 10
"""Something has moved if any pixel of a picture this small has changed by this many levels."""
MAX_FLICKER = 1.2
STILL_FRAMES = 8
"""This many frames are kept after the last movement."""
FRESH_FRAMES = 150
"""Two frames in this many are kept of a still picture."""


@dataclass(frozen=True, slots=True)
class _Memory:
    """What a `SightingReporter` knows of the deck in the box. No warm-up is long enough to learn that."""

    shown: Cards
    soda: tuple[Read | Doubt, ...]
    old_deck: bool
    soda_due: bool
    held: bool


_MEMORY: Codec[_Memory] = Codec(_Memory)


def _memory_of(shoe: CameraShoe) -> str:
    known = shoe.reporter
    soda = (known.soda,) if known.soda else ()
    return _MEMORY.dumps(_Memory(tuple(known.shown), soda, known.old_deck, known.soda_due, known.held))


def remind(shoe: CameraShoe, setup: Setup) -> None:
    """Give a playback's shoe what the real one knew."""
    try:
        was, known = _MEMORY.loads(setup.memory), shoe.reporter
    except ValueError:
        raise Malformed("The camera's state in the report is damaged. Ask for the report again.") from None
    known.shown, known.soda = list(was.shown), next(iter(was.soda), None)
    known.old_deck, known.soda_due, known.held = was.old_deck, was.soda_due, was.held


class CameraPickup(Pickup):
    """It is also the shoe's source of frames."""

    def __init__(self, table: RecordedTable, shoe: CameraShoe, first: Setup, data: Path) -> None:
        self._shoe, self._source = shoe, shoe.source
        super().__init__(table, shoe, first, data)
        self._last: tuple[Frame, Picture] | None = None
        self._glance: Picture | None = None
        self._still = 0
        shoe.source = self

    def given(self) -> tuple[object, ...]:
        """The aim is given in the picture as the camera sends it, because a flip is the shoe's own doing."""
        return *super().given(), self._watched(1000, 1000), id(self._shoe.teacher.deck)

    def setup(self) -> Setup:
        self._glance = None  # A playback may begin here, so the next frames must be kept.
        return replace(super().setup(), raw="frames", memory=_memory_of(self._shoe))

    def next_frame(self, timeout: float) -> VideoFrame | None:
        self._compress_last()  # The shoe has dealt with it by now, so no card waits for this.
        with self.noting_faults():
            frame = self._source.next_frame(timeout)
        if frame and not self._tasks.active:
            entry = Frame(0, frame.at, frame.behind, frame.picture.shape[:2])

            def stamped(now: float) -> Frame:
                entry.at = now
                return entry

            self.put(stamped, idle=self._still > STILL_FRAMES)
            self._last = entry, frame.picture
        elif frame:
            self._given = ()  # A lesson takes the frames. The shoe begins afresh after it.
        return frame

    def close(self) -> None:
        self._source.close()

    def _watched(self, height: int, width: int) -> tuple[int, int, int, int]:
        region = self._shoe.region
        left, right = (
            (1 - region.right, 1 - region.left) if self._shoe.mirrored else (region.left, region.right)
        )
        top, left = (max(0, round(edge) - 2) // BLOCK * BLOCK for edge in (region.top * height, left * width))
        return top, round(region.bottom * height) + 2, left, round(right * width) + 2

    def _compress_last(self) -> None:
        if self._last is None:
            return
        (entry, picture), self._last = self._last, None
        top, bottom, left, right = self._watched(*entry.size)
        watched = picture[top:bottom, left:right]
        glance, before = thumbnail(watched, GLANCE_SIDE), self._glance
        self._still += 1
        if before is None or before.shape != glance.shape or _has_moved(before, glance):
            self._glance, self._still = glance, 0
        if self._still <= STILL_FRAMES or self._still % FRESH_FRAMES < 2:
            entry.corner = top, left
            entry.jpeg = cv2.imencode(".jpg", watched, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
            self._table.grow(len(entry.jpeg))


def _has_moved(before: Picture, now: Picture) -> bool:
    """A lamp's flicker changes the whole picture a little, and is no movement."""
    flicker = np.clip((before.mean() + 1) / (now.mean() + 1), 1 / MAX_FLICKER, MAX_FLICKER)
    return bool(np.abs(now * flicker - before).max() > MOVED_LEVELS)


class Projector:
    """A playback's camera or video file. All that was not watched is black."""

    def __init__(self, next_input: Callable[[], Input]) -> None:
        self.ended = False
        self._next_input = next_input
        self._latest: deque[Picture] = deque(maxlen=2)

    def close(self) -> None:
        """Nothing is open."""

    def rewind(self) -> None:
        self.ended = False

    def next_frame(self, timeout: float) -> VideoFrame | None:
        try:
            frame = self._next_input()
        except Unavailable:
            self.ended = True
            raise
        if not isinstance(frame, Frame):
            return None
        if frame.jpeg:
            (top, left), part = frame.corner, decode_picture(frame.jpeg, "A recorded frame")
            picture = np.zeros((*frame.size, 3), np.uint8)
            place = picture[top : top + part.shape[0], left : left + part.shape[1]]
            if place.shape != part.shape:
                raise Malformed("A recorded frame is larger than its picture. Ask for the report again.")
            place[:] = part
            self._latest.append(picture)
        else:
            self._latest.rotate()
        return VideoFrame(self._latest[-1], frame.filmed, frame.behind) if self._latest else None
