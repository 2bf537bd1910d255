"""Putting a picture's light right: lifting dimness, or straight bands of shadow such as a blind casts.

A band may be narrower than a pip and darker than the ink, and then the reader cannot tell it from a stroke.
But unlike any stroke it runs right across the picture, and darkens all that it crosses by the same share.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.vision.pictures import Picture, thumbnail

Field = NDArray[np.float32]

WORKING_SIZE = 160  # The longest side at which bands are looked for, in pixels.
SHORTEST_EDGE = 30  # At that size. A shorter edge may be a stroke of ink.
DIRECTIONS = 3  # This many are tried, because the box or the card may have longer edges in two directions.
FAINTEST, DEEPEST = 1.25, 4  # How many times darker a band is. Anything deeper may be a thing in the way.

_STEEP = 0.05  # At an edge, the brightness changes by this share from one pixel to the next.
_DIM, _BRIGHT = 90, 200  # In the camera's levels. In a dimmer picture, faint marks are taken for noise.


def brightened(picture: Picture) -> Picture | None:
    """None if the picture is bright enough."""
    white = max(float(np.percentile(picture[::8, ::8], 99)), 1)
    return np.asarray(cv2.convertScaleAbs(picture, alpha=_BRIGHT / white), np.uint8) if white < _DIM else None


def without_bands(picture: Picture) -> Picture | None:
    """None if the picture has no such band."""
    small = thumbnail(np.ascontiguousarray(picture[..., 1]), WORKING_SIZE)
    if min(small.shape) < SHORTEST_EDGE:
        return None
    brightness = np.log(small + np.float32(2))
    found = ((across, _depths(_profile(brightness, across))) for across in _across_the_edges(brightness))
    across, depths = max(found, key=lambda bands: np.abs(np.diff(bands[1])).sum())
    if depths.max() < np.log(FAINTEST):
        return None
    warp = _upright(picture.shape, across, len(depths), max(picture.shape[:2]) / WORKING_SIZE)
    gains = np.exp(depths, dtype=np.float32)[:, None]
    gain = cv2.warpAffine(gains, warp, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    lifted = cv2.multiply(picture, cv2.merge([gain] * 3), dtype=cv2.CV_32F)
    return np.asarray(cv2.convertScaleAbs(lifted, alpha=255 / max(float(lifted.max()), 255)))


def _across_the_edges(brightness: Field) -> Iterator[complex]:
    """The directions at right angles to the picture's longest straight edges."""
    down, right = np.gradient(cv2.GaussianBlur(brightness, (5, 5), 0))
    rows, columns = np.nonzero(np.hypot(down, right) > _STEEP)
    slopes, points = right[rows, columns] + 1j * down[rows, columns], columns + 1j * rows
    degrees = np.angle(slopes, deg=True).round().astype(int) % 180
    counts = np.bincount(degrees, minlength=180)
    counts = np.sum([np.roll(counts, shift) for shift in range(-2, 3)], axis=0)
    for _ in range(DIRECTIONS):
        rough = int(counts.argmax())
        near = np.abs((np.arange(180) - rough + 90) % 180 - 90) < 8
        counts[near] = 0
        tried = np.exp(1j * np.radians(rough + np.linspace(-3, 3, 17)))
        lines = ((points[near[degrees]] / tried[:, None]).real + 2 * WORKING_SIZE).round().astype(int)
        signs = np.sign((slopes[near[degrees]] / tried[0]).real)
        yield tried[np.argmax([np.square(np.bincount(line, signs)).sum() for line in lines])]


def _depths(light: Field) -> Field:
    """Only a dip between two brighter parts is a band. Darkness to one side may be a cover."""
    unshadowed = np.minimum(np.maximum.accumulate(light), np.maximum.accumulate(light[::-1])[::-1])
    return np.asarray(np.minimum(unshadowed - light, np.log(DEEPEST)))


def _profile(brightness: Field, across: complex) -> Field:
    """The light from one line to the next, counting only the changes that most of a line shares."""
    side = int(np.hypot(*brightness.shape))
    warp, flags = _upright(brightness.shape, across, side, 1), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    lines = cv2.warpAffine(brightness, warp, (side, side), flags=flags, borderValue=[np.nan])
    changes = np.sort(np.diff(lines, axis=0, prepend=lines[:1]), axis=1)  # What is off the picture goes last.
    lengths = np.isfinite(changes).sum(axis=1)
    low, middle, high = (
        changes[np.arange(side), (lengths * share).astype(int)] for share in (0.25, 0.5, 0.75)
    )
    return np.cumsum(np.where((low * high > 0) & (lengths >= SHORTEST_EDGE), middle, 0))


def _upright(shape: tuple[int, ...], across: complex, side: int, scale: float) -> NDArray[np.float64]:
    """The warp from a square in which the bands lie level to a picture that is `scale` times as large."""
    right, down = -1j * across * scale, across * scale
    origin = complex(shape[1] - 1, shape[0] - 1) / 2 - (right + down) * (side - 1) / 2
    columns = np.array([right, down, origin])
    return np.array([columns.real, columns.imag])
