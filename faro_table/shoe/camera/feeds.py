"""Where frames come from: a USB camera, the Pi's ribbon camera, or a video file."""

import os
import select
import subprocess
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import cv2
import numpy as np

from faro_table.errors import Malformed, Unavailable, quote
from faro_table.language.text import Text
from faro_table.shoe.camera.settings import CameraSettings
from faro_table.vision.pictures import Picture, decode_picture

SILENCE_SECONDS = 2.0
"""Seconds without a frame after which a camera has hung."""
WAKING_SECONDS = 8.0
"""Seconds that a camera may take over its first frame."""
LARGEST_JPEG = 4 * 1024 * 1024
HUNG = Text("The camera has stopped sending pictures. Check its cable.")

_JPEG_START, _JPEG_END = b"\xff\xd8\xff", b"\xff\xd9"


@dataclass(frozen=True, slots=True)
class VideoFrame:
    picture: Picture
    at: float
    """In seconds, by the feed's own clock."""
    behind: float = 0
    """Seconds of newer frames that are already waiting."""


Feed = Callable[[], Generator[VideoFrame, None, None]]
"""Opens a camera and yields its frames until it fails, which raises `Unavailable`."""


def usb_frames(settings: CameraSettings) -> Generator[VideoFrame, None, None]:
    name = str(settings.device)
    path = Path(f"/dev/video{name}" if name.isdecimal() else name)
    if not path.exists():
        raise Unavailable(
            Text("There is no camera at {path}. Plug it in, or choose another in Settings.", path=str(path))
        )
    if not os.access(path, os.R_OK | os.W_OK):
        raise Unavailable(
            Text('Cannot open {path}: permission denied. Add this user to the "video" group.', path=path)
        )
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_V4L2)
    try:
        if not capture.isOpened():
            raise Unavailable(
                Text("Cannot open {path}. Close any other program that uses the camera.", path=path)
            )
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw frames fill a USB 2 bus
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height)
        capture.set(cv2.CAP_PROP_FPS, settings.fps)
        failures = 0
        while failures < 3:  # now and then a frame arrives incomplete
            got, picture = False, None
            with suppress(cv2.error):
                got, picture = capture.read()
            failures = 0 if got else failures + 1
            if got:
                yield VideoFrame(np.asarray(picture, np.uint8), time.monotonic())
        raise Unavailable(
            Text(
                "{path} gives no pictures. Check its cable. If it is a ribbon camera, say so in Settings.",
                path=path,
            )
        )
    finally:
        capture.release()


def pi_frames(settings: CameraSettings) -> Generator[VideoFrame, None, None]:
    """OpenCV opens a ribbon camera but never gets a frame from it, so `rpicam-vid` does the work."""
    command = ["rpicam-vid", "-t", "0", "-n", "--codec", "mjpeg", "--quality", "85", "--flush", "-o", "-"]
    command += ["--camera", str(settings.device), "--framerate", str(settings.fps)]
    command += ["--width", str(settings.width), "--height", str(settings.height)]
    if settings.focus_mm:
        command += ["--autofocus-mode", "manual", "--lens-position", f"{1000 / settings.focus_mm:.2f}"]
    with TemporaryFile() as complaints:
        try:
            program = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=complaints
            )
        except OSError as error:
            raise Unavailable(
                Text("Cannot run rpicam-vid: {cause}. Install rpicam-apps-lite.", cause=error.strerror)
            ) from None
        with program:
            assert program.stdout is not None
            try:
                for picture in mjpeg_pictures(program.stdout.fileno()):
                    yield VideoFrame(picture, time.monotonic())
            finally:
                program.kill()
        complaints.seek(max(0, complaints.seek(0, os.SEEK_END) - 400))
        reason = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise Unavailable(
            Text("rpicam-vid stopped with {reason}. Check the ribbon cable.", reason=quote(reason, 120))
            if reason
            else Text("rpicam-vid stopped. Check the ribbon cable.")
        )


def mjpeg_pictures(pipe: int) -> Iterator[Picture]:
    """Pictures from JPEGs written end to end, until the pipe closes. A damaged one is passed over."""
    buffer = bytearray()
    deadline = time.monotonic() + WAKING_SECONDS
    while select.select([pipe], [], [], max(0, deadline - time.monotonic()))[0]:
        if not (chunk := os.read(pipe, 1024 * 1024)):
            return
        buffer += chunk
        end = buffer.rfind(_JPEG_END)
        if end >= 0:
            start = buffer.rfind(_JPEG_START, 0, end)  # any before the newest are stale
            jpeg, buffer = bytes(buffer[max(start, 0) : end + 2]), buffer[end + 2 :]
            with suppress(Malformed):
                yield decode_picture(jpeg)
                deadline = time.monotonic() + SILENCE_SECONDS
                continue
        if len(buffer) > LARGEST_JPEG:
            buffer.clear()
        if time.monotonic() > deadline:
            break
    raise Unavailable(HUNG)


def video_frames(path: Path) -> Generator[VideoFrame, None, None]:
    """Every frame of a video, with its time. Ends when the video does."""
    if not path.is_file():
        raise Unavailable(Text("There is no video at {path}. Check its path in Settings.", path=path))
    capture = cv2.VideoCapture(str(path.resolve()))
    try:
        fps = capture.get(cv2.CAP_PROP_FPS)
        count = 0
        while (frame := capture.read())[0]:
            yield VideoFrame(np.asarray(frame[1], np.uint8), count / (fps if 1 <= fps <= 1000 else 30))
            count += 1
        if not count:
            raise Unavailable(
                Text("{path} is not a video that can be played. Save it as MP4 or AVI.", path=path)
            )
    finally:
        capture.release()
