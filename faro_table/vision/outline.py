"""Finding a whole card by its four edges, and laying it flat."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from faro_table.vision.pictures import Picture, thumbnail

FACE = (120, 168)  # The width and height of a card that is laid flat.

_SEARCH_SIDE, _MAX_OUTLINES = 320, 5  # A card's edges show at this size, and it is among the clearest few.
_MIN_AREA, _MAX_AREA = 0.008, 0.95  # Shares of the picture. Smaller is a pip, and larger is the frame.
_CARD_SHAPE, _SQUARISH = 1.4, 1.2  # A card's length by its width, square on and when seen at an angle.
_PERSPECTIVE = 0.06  # Opposite sides differ by more than this share if the card is seen at an angle.
_PAPER = 0.65  # In a scan, paper has at least this share of the brightest tone.
_PALE_LEVELS = (0.25, 0.38, 0.52, 0.66, 0.8)  # Shares of white. One of them parts the card from the table.
_COOL_LEVELS = (1.15, 1.5)  # The same, in multiples of the least redness in the picture.
_MAX_HULL_POINTS = 14  # Round corners and a finger add points to a card's four. A rounder shape has more.
_FILL = (0.93, 1.2)  # The four sides must enclose about the same area as the shape itself.
_SAME_OUTLINE = 0.025  # Two outlines are one if their corners are within this share of a side.


@dataclass(frozen=True, slots=True)
class Outline:
    corners: NDArray[np.float32]  # Four points, clockwise. The first two are along a short side.
    clarity: float = 0  # It is greater for a large, straight, square-on shape that is paler than the table.

    @staticmethod
    def of_whole(picture: Picture) -> "Outline":
        """The picture's own edge, for a card that fills it."""
        height, width = picture.shape[:2]
        return Outline(_upright(np.array([(0, 0), (width, 0), (width, height), (0, height)]) - 0.5))

    @property
    def slanting(self) -> bool:
        """Whether the card is seen at an angle, so that its long sides may look like its short ones."""
        top, right, bottom, left = _sides(self.corners)
        return bool(
            abs(top - bottom) + abs(left - right) > _PERSPECTIVE * (top + left) or left < _SQUARISH * top
        )

    def sideways(self) -> "Outline":
        return Outline(np.roll(self.corners, 1, axis=0), self.clarity)

    def lay_flat(self, picture: Picture) -> Picture:
        double = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * FACE * 2 - 0.5
        warp = cv2.getPerspectiveTransform(self.corners, double.astype(np.float32))
        flat = cv2.warpPerspective(picture, warp, (FACE[0] * 2, FACE[1] * 2), borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(flat, FACE), np.uint8)

    def overlaps(self, other: "Outline") -> bool:
        return bool(cv2.intersectConvexConvex(self.corners, other.corners)[0] > 0)


def find_outlines(picture: Picture) -> list[Outline]:
    """Whatever may be a card, the clearest first."""
    small = thumbnail(picture, _SEARCH_SIDE)
    tone = cv2.addWeighted(small[..., 0], 0.5, small[..., 1], 0.5, 0)
    found = []
    for mask in _masks(tone, small[..., 2]):
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        for contour in contours:
            area = cv2.contourArea(contour)
            if _MIN_AREA < area / tone.size < _MAX_AREA and (corners := _four_sides(contour)) is not None:
                found.append(Outline(corners, _clarity(corners, area, tone)))
    distinct: list[Outline] = []
    for outline in sorted(found, key=lambda outline: -outline.clarity):
        if outline.clarity > 0 and all(_apart(outline, other) for other in distinct):
            distinct.append(outline)
    scale = (picture.shape[1] / small.shape[1], picture.shape[0] / small.shape[0])
    scaled = (
        Outline(((one.corners + 0.5) * scale - 0.5).astype(np.float32), one.clarity) for one in distinct
    )
    return list(scaled)[:_MAX_OUTLINES]


def clearest_outline(picture: Picture) -> Outline:
    """The card in a picture that shows one. In a scan that is cropped tight, that is the picture itself."""
    whole, found = Outline.of_whole(picture), find_outlines(picture)
    tone = thumbnail(picture, _SEARCH_SIDE)[..., 1]
    paper = tone > _PAPER * np.percentile(tone, 95)

    def band(outline: Outline, inner: float, outer: float) -> NDArray[np.bool_]:
        """Whether each pixel is paper, between two copies of the outline that are scaled so."""
        corners, where = outline.corners * len(tone) / len(picture), np.zeros_like(tone)
        for scale, value in ((outer, 1), (inner, 0)):
            scaled = (corners - corners.mean(axis=0)) * scale + corners.mean(axis=0)
            cv2.fillConvexPoly(where, scaled.round().astype(np.int32), value)
        return np.asarray(paper[where > 0])

    def is_card_on_white(outline: Outline) -> bool:
        """Unlike a pip or a court's frame, a card has a bare margin, and no ink lies beside it."""
        margin, beside = band(outline, 0.86, 0.94), band(outline, 1.1, 40)
        return bool((~margin).sum() < 0.06 * margin.size and (~beside).sum() < 0.2 * (~paper).sum())

    if band(whole, 0.9, 0.97).mean() > 0.7:  # The picture's own rim is paper, so it is a scan.
        found = list(filter(is_card_on_white, found))
    return (found or [whole])[0]


def _masks(tone: MatLike, red: MatLike) -> Iterator[MatLike]:
    """Pale parts find most cards. Cool hues find one half in shade, and edges find one on a pale table."""
    white = float(np.percentile(tone[::4, ::4], 99))
    for level in _PALE_LEVELS:
        yield cv2.threshold(tone, level * white, 255, cv2.THRESH_BINARY)[1]
    warmth = cv2.blur(cv2.divide(red, tone, scale=64), (2, 2))
    coolest = float(np.percentile(np.where(tone > white / 5, warmth, 255)[::4, ::4], 5))
    for level in _COOL_LEVELS:
        yield cv2.threshold(warmth, level * coolest, 255, cv2.THRESH_BINARY_INV)[1]
    stops = (45 * np.log1p(np.arange(256))).astype(np.uint8)
    edges = cv2.Canny(cv2.LUT(cv2.GaussianBlur(tone, (3, 3), 0), stops), 12, 36)
    yield cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))


def _four_sides(contour: MatLike) -> NDArray[np.float32] | None:
    """The points where the four longest sides meet. This ignores round corners, and a finger over one."""
    hull = cv2.convexHull(contour)
    points = cv2.approxPolyDP(hull, max(1.5, cv2.arcLength(hull, True) / 300), True).reshape(-1, 2)
    if not 4 <= len(points) <= _MAX_HULL_POINTS:
        return None
    starts = np.column_stack([points, np.ones(len(points))])
    lines = np.cross(starts, np.roll(starts, -1, axis=0))
    lines = lines[np.sort(np.argsort(np.hypot(lines[:, 0], lines[:, 1]))[-4:])]
    meetings = np.cross(lines, np.roll(lines, 1, axis=0))
    if not meetings[:, 2].all():
        return None
    corners = (meetings[:, :2] / meetings[:, 2:]).astype(np.float32)
    fill = cv2.contourArea(corners) / cv2.contourArea(hull)
    if not (cv2.isContourConvex(corners) and _FILL[0] < fill < _FILL[1]):
        return None
    return _upright(corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1])


def _sides(corners: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1))


def _upright(corners: NDArray[np.floating]) -> NDArray[np.float32]:
    sides = _sides(corners)
    return np.roll(corners, int(sides[::2].sum() > sides[1::2].sum()), axis=0).astype(np.float32)


def _clarity(corners: NDArray[np.float32], filled: float, tone: MatLike) -> float:
    top, right, bottom, left = _sides(corners)
    area = cv2.contourArea(corners)
    along = np.linspace(0.15, 0.85, 8)[:, None, None]
    edge = (corners * along + np.roll(corners, 1, axis=0) * (1 - along)).reshape(-1, 2)

    def tones(reach: float) -> NDArray[np.float64]:
        x, y = (edge + (edge - corners.mean(axis=0)) * reach).round().astype(int).T
        return np.asarray(tone[y.clip(0, tone.shape[0] - 1), x.clip(0, tone.shape[1] - 1)] + 4.0)

    inside = tones(-0.05)
    step = float(np.percentile(1 - tones(0.05) / inside, 30))
    shape = min(filled / area, 1) ** 2 * np.exp(
        -2 * abs(np.log((left + right) / (top + bottom) / _CARD_SHAPE))
    )
    square_on = (area / ((top + bottom) * (left + right) / 4) * min(top, bottom) / max(top, bottom)) ** 2
    return float((step + 0.1) * np.median(inside) / 255 * shape * square_on * np.sqrt(area / tone.size))


def _apart(one: Outline, other: Outline) -> bool:
    distances = np.linalg.norm(one.corners[:, None] - other.corners[None], axis=2)
    return bool(distances.min(axis=1).max() > _SAME_OUTLINE * _sides(one.corners).min())
