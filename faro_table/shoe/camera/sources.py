"""Frames for the shoe to take one at a time, whatever is happening to the device behind them."""

import logging
import time
from collections import deque
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Condition, Thread
from typing import Protocol

from faro_table.errors import Unavailable
from faro_table.language.text import Text
from faro_table.shoe.camera.feeds import (
    HUNG,
    SILENCE_SECONDS,
    WAKING_SECONDS,
    Feed,
    VideoFrame,
    pi_frames,
    usb_frames,
    video_frames,
)
from faro_table.shoe.camera.settings import CameraSettings

RETRY_SECONDS = 1.0
"""Seconds between attempts to open a camera."""
MOST_BEHIND_SECONDS = 3.0
MOST_WAITING_BYTES = 48 * 1024 * 1024
"""Frames wait while the shoe is busy, up to these two limits. Beyond them the oldest are lost."""
THINNED_SECONDS = 0.06
"""Frames that have to wait are kept no closer together than this, which is enough for counting cards."""
_MOST_STUCK = 4

log = logging.getLogger(__name__)


class Source(Protocol):
    def next_frame(self, timeout: float) -> VideoFrame | None:
        """None if there is no new frame yet. Raises `Unavailable` for as long as there is a fault."""

    def reopen(self) -> None:
        """Let go of the device. The next call for a frame opens it again."""


def open_source(settings: CameraSettings) -> Source:
    if settings.file:
        return Recording(settings.file)
    return Camera(partial(pi_frames if settings.type == "pi" else usb_frames, settings))


class Camera:
    """Reads a feed on a thread of its own and keeps its frames until they are taken.

    A read from a hung USB camera cannot be interrupted. Its thread is left to end when it can, and
    another takes over.
    """

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._changed = Condition()
        self._threads: list[Thread] = []
        self._attempt = 0
        self._waiting: deque[VideoFrame] = deque()
        self._fault: str | None = None
        self._open_at = self._due = 0.0

    def next_frame(self, timeout: float) -> VideoFrame | None:
        with self._changed:
            if time.monotonic() >= self._open_at:
                self._open()
            if not self._changed.wait_for(lambda: self._waiting, timeout) and time.monotonic() > self._due:
                self._fault = self._fault or HUNG
            if self._waiting:
                behind = self._waiting[-1].at - self._waiting[0].at
                return replace(self._waiting.popleft(), behind=behind)
            if self._fault:
                raise Unavailable(self._fault)
            return None

    def reopen(self) -> None:
        with self._changed:
            self._attempt += 1
            self._waiting.clear()
            self._open_at = 0
        for thread in self._threads[-1:]:
            thread.join(0.2)

    def _open(self) -> None:
        now = time.monotonic()
        self._due, self._open_at = now + SILENCE_SECONDS + 0.5, now + WAKING_SECONDS + RETRY_SECONDS
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        if len(self._threads) < _MOST_STUCK:
            self._attempt += 1
            self._threads.append(Thread(target=self._drain, args=[self._attempt], name="camera", daemon=True))
            self._threads[-1].start()

    def _keep(self, frame: VideoFrame) -> None:
        waiting = self._waiting
        if len(waiting) > 1 and waiting[-1].at - waiting[-2].at < THINNED_SECONDS:
            waiting.pop()
        waiting.append(frame)
        room = max(1, MOST_WAITING_BYTES // frame.picture.nbytes)
        while len(waiting) > room or frame.at - waiting[0].at > MOST_BEHIND_SECONDS:
            waiting.popleft()

    def _drain(self, attempt: int) -> None:
        fault: str = Text("The camera has gone. Check its cable.")
        try:
            with closing(self._feed()) as frames:
                for frame in frames:
                    with self._changed:
                        if attempt != self._attempt:
                            return
                        self._keep(frame)
                        self._fault = None
                        self._due = time.monotonic() + SILENCE_SECONDS
                        self._open_at = self._due + RETRY_SECONDS
                        self._changed.notify_all()
        except Unavailable as error:
            fault = error.message
        except Exception:
            log.exception("The camera failed")
        with self._changed:
            if attempt == self._attempt:
                self._fault, self._open_at = fault, time.monotonic() + RETRY_SECONDS


class Recording:
    """Plays a video once, no faster than it was filmed. It can wait, so no frame is dropped."""

    def __init__(self, path: Path) -> None:
        self.ended = False
        self._path = path
        self._frames: Generator[VideoFrame, None, None] | None = None
        self._last = (0.0, 0.0)

    def next_frame(self, timeout: float) -> VideoFrame | None:
        if self._frames is None:
            self._frames = video_frames(self._path)
        try:
            frame = next(self._frames)
        except StopIteration:
            self.ended = True
            time.sleep(timeout)
            raise Unavailable(Text("The video has ended. A new deal plays it again.")) from None
        except Unavailable:
            self._frames = None
            time.sleep(timeout)
            raise
        filmed, played = self._last
        time.sleep(min(max(0, played + frame.at - filmed - time.monotonic()), timeout))
        self._last = (frame.at, time.monotonic())
        return frame

    def reopen(self) -> None:
        if self._frames:
            self._frames.close()
        self._frames, self.ended = None, False
