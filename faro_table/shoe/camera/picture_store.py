"""A small picture of each read, for disputes, in a bounded space."""

import logging
import re
import secrets
from collections import deque
from pathlib import Path

import cv2

from faro_table.vision.pictures import Picture, thumbnail

SIDE = 320
_BLOCK = 4096  # a file takes up a whole number of these
_NAME = re.compile(r"[0-9]{9}-[0-9a-f]{8}\.jpg")

log = logging.getLogger(__name__)


def jpeg(picture: Picture, side: int, quality: int = 75) -> bytes:
    small = thumbnail(picture, side) if max(picture.shape) > side else picture
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


class PictureStore:
    """Files are numbered, because a Pi's clock may be wrong. A name never reveals its card."""

    def __init__(self, folder: Path, room: int) -> None:
        self._folder = folder
        self._room = room
        paths = sorted(path for path in folder.glob("*.jpg") if _NAME.fullmatch(path.name) and path.is_file())
        self._kept = deque((path, _blocks(path.stat().st_size)) for path in paths)
        self._used = sum(size for _, size in self._kept)
        self._number = int(paths[-1].name[:9]) if paths else 0

    def keep(self, picture: Picture) -> str | None:
        """The picture's name, or None if the disk refused it: the card matters more than its picture."""
        data = jpeg(picture, SIDE)
        self._number += 1
        path = self._folder / f"{self._number:09}-{secrets.token_hex(4)}.jpg"
        self._kept.append((path, _blocks(len(data))))
        self._used += _blocks(len(data))
        try:
            while self._used > self._room:
                oldest, size = self._kept.popleft()
                self._used -= size
                oldest.unlink(missing_ok=True)
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.write_bytes(data)
        except OSError as error:
            log.warning("Cannot keep a picture in %s: %s", self._folder, error.strerror)
            return None
        return path.name

    def find(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes() if _NAME.fullmatch(name) else None
        except OSError:
            return None


def _blocks(size: int) -> int:
    return -(-size // _BLOCK) * _BLOCK
