"""Loading, saving and scaling pictures, and reading a list of them.

A file's size in pixels is checked before it is decoded, because a few bytes can claim gigabytes of pixels.
"""

from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from faro_table.errors import Malformed
from faro_table.files import read_table, read_text
from faro_table.game.cards import Card, Suit

Picture = NDArray[np.uint8]  # Rows of pixels, each in blue, green and red.

MAX_PIXELS = 50_000_000
MAX_BYTES = 8 * MAX_PIXELS  # That is four planes of 16 bits, uncompressed.

_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "PPM")
_SUIT_WORDS = {word: suit.value for suit in Suit for word in (suit.name, suit.name.removesuffix("S"))}


def thumbnail(picture: Picture, side: int) -> Picture:
    """The picture with its longer side brought to `side`."""
    height, width = picture.shape[:2]
    scale = side / max(height, width)
    size = (max(1, round(width * scale)), max(1, round(height * scale)))
    while min(picture.shape[1] // size[0], picture.shape[0] // size[1]) >= 2:  # Halving is quick and smooth.
        picture = np.asarray(cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2)), np.uint8)
    return np.asarray(cv2.resize(picture, size), np.uint8)


def jpeg(picture: Picture, max_side: int, quality: int = 75) -> bytes:
    small = thumbnail(picture, max_side) if max(picture.shape) > max_side else picture
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def load_picture(path: Path) -> Picture:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > MAX_BYTES
            data = b"" if too_large else file.read(path.stat().st_size or MAX_BYTES)
    except OSError as error:
        raise Malformed(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    if too_large:
        raise Malformed(
            f"{path} is over {MAX_BYTES // 10**6} MB, too large for a picture. Use a smaller one."
        )
    return decode_picture(data, str(path))


def decode_picture(data: bytes, name: str = "The picture") -> Picture:
    if not data:
        raise Malformed(f"{name} is empty. Copy or take the picture again.")
    limit = f"over the limit of {MAX_PIXELS // 10**6} megapixels. Scale it down."
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Malformed(f"{name} is {image.width}x{image.height} pixels, {limit}")
            # Pillow finds a cut file, which OpenCV would fill with grey. A JPEG is quick to check when small.
            image.draft("L", (1, 1))
            image.load()
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except Image.DecompressionBombError:
        raise Malformed(f"{name} is {limit}") from None
    except (OSError, ValueError, SyntaxError, Warning, cv2.error):
        picture = None
    if picture is None:
        raise Malformed(
            f"{name} is cut short or damaged, or is not a JPEG, PNG, WebP, BMP, TIFF or PNM picture. "
            "Copy it again, or save it as one of those."
        )
    return np.asarray(picture)


class Labelled(NamedTuple):
    path: Path
    card: Card | None  # None stands for a picture of no card.


def read_labels(path: Path) -> list[Labelled]:
    """Read a CSV file with the columns file, rank and suit. A `kind` of `none` means no card."""
    labels = []
    for row in read_table(read_text(path), str(path), ("file", "rank")):
        file, rank, suit, kind = (row.cells.get(column, "") for column in ("file", "rank", "suit", "kind"))
        try:
            if not file:
                raise Malformed("no file is named. Write the picture's name, or delete the row.")
            empty = "none" in (kind.lower(), rank.lower()) or not (rank or suit or kind)
            card = None if empty else Card.parse(rank + _SUIT_WORDS.get(suit.upper(), suit))
        except Malformed as error:
            raise Malformed(f"{path}, row {row.number}: {error.message}") from None
        labels.append(Labelled(path.parent / file.replace("\\", "/"), card))
    if not labels:
        raise Malformed(f"{path} lists no pictures. Add a row for each: its file, rank and suit.")
    return labels
