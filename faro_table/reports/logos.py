"""Events' logos. An upload is decoded and drawn again, so nothing of it is kept but what it looks like."""

import hashlib
import io
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from faro_table.errors import Malformed, Unavailable
from faro_table.files import MIB, write_atomically
from faro_table.journal.folder import DataFolder

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 20 * MIB
LIMIT = f"{MOST_BYTES // MIB} MiB for a logo"
MOST_PIXELS = 20_000_000
MOST_JPEG_PIXELS = 65_000_000
"""A JPEG can be decoded at an eighth of its size, so a phone's largest photo takes little memory."""
KEPT_SIZE = 800, 480

_FOLDER = "logos-1"
"""The number is the format: an sRGB JPEG, named by the first 16 digits of its SHA-256."""
_FORMATS = "PNG", "JPEG", "WEBP", "GIF", "BMP"
_REMEDY = "Save it as PNG or JPEG, or take a screenshot of it, and choose that."
_WHITE, _DARK = "#ffffff", "#1c1108"

_one_at_a_time = threading.Lock()


def logo_file(folder: DataFolder, logo: str) -> Path:
    return folder.path / _FOLDER / f"{logo}.jpg"


def keep_logo(folder: DataFolder, upload: bytes) -> str:
    """Store an uploaded picture, and give its id. None is ever deleted: a past event may show it."""
    jpeg = io.BytesIO()
    with _one_at_a_time:
        _on_a_plate(_decoded(upload)).save(jpeg, "JPEG", quality=92, subsampling=0, comment="")
    logo = hashlib.sha256(jpeg.getvalue()).hexdigest()[:16]
    try:
        write_atomically(logo_file(folder, logo), jpeg.getvalue())
    except OSError as error:
        raise Unavailable(f"The logo cannot be stored: {error.strerror}.", "disk") from None
    return logo


def _decoded(upload: bytes) -> "Image":
    """Upright, in sRGB with an alpha channel, and no larger than twice the size that is kept."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    room = 2 * max(KEPT_SIZE)
    try:
        picture: Image.Image = Image.open(io.BytesIO(upload), formats=_FORMATS)
        most = MOST_JPEG_PIXELS if picture.format in ("JPEG", "MPO") else MOST_PIXELS
        if picture.width * picture.height > most:
            raise Image.DecompressionBombError
        picture.draft(None, KEPT_SIZE)
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
            picture = picture.convert("I").point(lambda level: level / 257)
        if picture.mode not in ("RGBA", "CMYK"):
            picture = picture.convert("RGBA")
        picture.thumbnail((room, room))
        return _in_srgb(picture)
    except Image.DecompressionBombError:
        raise Malformed(
            f"That picture is over the limit of {MOST_PIXELS // 10**6} megapixels, or "
            f"{MOST_JPEG_PIXELS // 10**6} for a JPEG. Make it smaller, or take a screenshot of it.",
            "too_large",
        ) from None
    except UnidentifiedImageError:
        raise Malformed(f"{_what_it_is(upload)} {_REMEDY}", "not_a_picture") from None
    except Exception:  # Pillow's decoders raise errors of many kinds for a damaged file
        raise Malformed(f"That picture is damaged or cut short. {_REMEDY}", "damaged") from None


def _what_it_is(upload: bytes) -> str:
    if b"<svg" in upload[:4096].lower():
        return "An SVG file can carry a script, so it cannot be a logo."
    return "That file is not a PNG, JPEG, WebP, GIF or BMP picture."


def _in_srgb(picture: "Image") -> "Image":
    from PIL import ImageCms

    if profile := picture.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # a damaged profile leaves the colours as they are
            srgb, mode = ImageCms.createProfile("sRGB"), "RGB" if picture.mode == "CMYK" else "RGBA"
            picture = (
                ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode=mode) or picture
            )
    return picture.convert("RGBA")


def _on_a_plate(picture: "Image") -> "Image":
    """A transparent logo must show on a dark screen and on white paper, so it gets a background."""
    from PIL import Image

    alpha = picture.getchannel("A")
    if (drawn := alpha.getbbox()) is None:
        raise Malformed("That picture is wholly transparent. Choose another.", "blank")
    picture = picture.crop(drawn)
    picture.thumbnail(KEPT_SIZE, Image.Resampling.LANCZOS)
    margin = min(picture.size) // 10 if alpha.histogram()[255] < alpha.width * alpha.height else 0
    size = picture.width + 2 * margin, picture.height + 2 * margin
    plate = Image.new("RGB", size, _DARK if _is_light(picture) else _WHITE)
    plate.paste(picture, (margin, margin), picture)
    return plate


def _is_light(picture: "Image") -> bool:
    """Whether more of its outline would be lost on white than on the dark plate."""
    from PIL import ImageChops, ImageFilter, ImageOps

    solid = picture.getchannel("A").point(lambda level: 255 * (level > 127))
    inside = ImageOps.crop(ImageOps.expand(solid, 2).filter(ImageFilter.MinFilter(5)), 2)
    greys = picture.convert("L").histogram(ImageChops.subtract(solid, inside))
    return sum(greys[190:]) > sum(greys[:70])
