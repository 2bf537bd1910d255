"""The event's branding as pages get it, with shades of its accent that can be read on each background."""

from colorsys import hls_to_rgb, rgb_to_hls
from functools import lru_cache

from faro_table.game.branding import Face
from faro_table.table.view_types import AccentView, FaceView

BAIZE, PAPER = "#1c6647", "#fbf5e3"
"""The lightest of the screens' dark backgrounds, and the darkest of the papers."""
LEAST_CONTRAST = 4.5
"""WCAG 2's level AA, for text of any size."""
_STEPS = 50


@lru_cache(maxsize=8)
def face_view(face: Face) -> FaceView:
    return {
        "name": face.name,
        "logo": f"/logos/{face.logo}.jpg" if face.logo else None,
        "accent": shades(face.accent) if face.accent else None,
        "thanks": face.thanks,
    }


def shades(accent: str) -> AccentView:
    return {
        "colour": accent,
        "ink": max("#000000", "#ffffff", key=lambda ink: _contrast(ink, accent)),
        "on_baize": _readable(accent, BAIZE, towards=1),
        "on_paper": _readable(accent, PAPER, towards=0),
    }


def _readable(colour: str, background: str, towards: float) -> str:
    """The same hue, with its lightness moved no further than it must be."""
    hue, lightness, saturation = rgb_to_hls(*_channels(colour))
    levels = (lightness + (towards - lightness) * step / _STEPS for step in range(_STEPS + 1))
    tried = (_hex(hls_to_rgb(hue, level, saturation)) for level in levels)
    return next(shade for shade in tried if _contrast(shade, background) >= LEAST_CONTRAST)


def _contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour[1:])]


def _hex(channels: tuple[float, float, float]) -> str:
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
