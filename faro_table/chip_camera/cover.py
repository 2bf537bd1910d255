"""Comparing a picture with the empty layout: has the camera moved, and does anything but chips cover it?

Both pictures are first made *flat*, as if seen from straight above. Light can only multiply a flat picture:
exposure and white balance do so everywhere, and a shadow does so gently or beside a stack. Whatever else has
changed is a thing on the cloth. So nothing here knows what a hand looks like, or what colour it has.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from faro_table.chip_camera.layout import Layout
from faro_table.chip_camera.pose import Matrix, Points, Pose, mapped, rectangle
from faro_table.vision.pictures import Picture

Plane = NDArray[np.float32]
Mask = NDArray[np.bool_]

_DETAIL = 0.6  # Pixels to a millimetre in a flat picture.

# These lengths are in millimetres.
_MAX_SHIFT = 30  # A knock that moves the layout further than this is not followed.
_TREMBLE = 2  # A shorter shift is no knock.
_TRACKED = 0.8  # A point of the print has been followed if it is this near to where the others put it.
_HALO = 6  # A stack changes the picture this far beyond its outline.
_SHADOW, _SHADOW_LENGTH = 12, 2.2  # Its shadow reaches this far, and this much further for its height.
_SHARP = 3.5  # An edge that is softer than this may be a shadow's.
_FINGERTIP = 15
_MIN_COVER = 0.2  # A thing is on the cloth if this share of a fingertip's area looks wrong.

# The share of the print's points that must agree. One card is much like the next, so a knock needs more.
_MIN_TRACKED, _MIN_TRACKED_KNOCKED = 0.25, 0.5

# A *level* is the logarithm of a brightness, so a difference of 0.1 is about a tenth.
_BLACK = 16  # It is added to each brightness, so that noise in the dark does not count as a large share.
_STEP = 0.032  # A sharp edge makes its two sides differ this much from the picture around them.
_TINT = 0.12  # A change of colour. Lamps differ in colour, so a change of light may tint by this share of it:
_TINT_OF_LIGHT = 0.3
_FAINT_TINT = 0.015  # A patch of a fingertip's size may differ this much from what is round it.
_CAST = 6  # Black takes on a colour by this many steps of brightness, for no reason.
_DARKEST, _BRIGHTEST = -1.25, 0.7
_ON_PRINT = 0.35  # On an edge of the print, this share of its contrast is put down to blur and trembling.
_PRINT, _WIPED = 0.12, 0.4  # A line of the print has this contrast. It is gone if only this share is left.
_NOISES = 4.5  # A difference counts only if it is this many times the usual one.
_HIDDEN = 0.4  # Under a chip, the change varies by at least this share of what the print did.
_OWN = 0.2  # That is judged apart from other stacks, if this share of the outline is.
_MATERIAL = 0.25  # Colours that differ by less are one material.

_SOME = np.s_[::3, ::3]  # These pixels are enough for a median,
_COMMON = 60  # and a material needs so many of them.

_LEVELS = np.log(np.arange(256, dtype=np.float32) + _BLACK)


class Figure(NamedTuple):
    """A stack, in the picture's pixels, as far as it explains a change."""

    outline: ArrayLike
    base: ArrayLike
    top: ArrayLike


class Comparison(NamedTuple):
    real: list[bool]
    """For each figure, whether it is more than the cloth's print."""
    covers: list[Points]
    """A rectangle on the cloth around each change that no figure explains."""


class EmptyLayout:
    """What the layout looks like with nothing on it."""

    def __init__(self, empty: Picture, layout: Layout) -> None:
        self.layout = layout
        low, high = layout.edge[0], layout.edge[2]
        self._size = tuple(((high - low) * _DETAIL).astype(int).tolist())
        self._to_cloth = np.array([[1 / _DETAIL, 0, low[0]], [0, 1 / _DETAIL, low[1]], [0, 0, 1]])
        self._flat = self._flatten(empty, layout.pose)
        self._in_view = self._view(layout.pose)
        self._levels = np.asarray(cv2.LUT(self._flat, _LEVELS), np.float32)
        self._contrast = _contrast(self._levels)
        self._colour_contrast = 2 * _contrast(self._levels - self._levels.mean(axis=2, keepdims=True))
        self._materials = _materials(self._levels)
        self._print = _print_of(self._flat)
        self._points = cv2.goodFeaturesToTrack(self._print, 120, 0.05, 10, mask=self._in_view)

    def follow(self, picture: Picture) -> Pose | None:
        """The camera's pose for this picture, or None if the layout is no longer near where it was."""
        pose = self.layout.pose
        if self._points is None:
            return None
        now = _print_of(self._flatten(picture, pose))
        points, found, _ = cv2.calcOpticalFlowPyrLK(
            self._print, now, self._points, np.empty(0), winSize=(15, 15)
        )
        shift, agreed = _consensus(self._points[found > 0], points[found > 0])
        furthest = np.linalg.norm(mapped(shift, self._points) - self._points, axis=2).max() / _DETAIL
        needed = _MIN_TRACKED if furthest < _TREMBLE else _MIN_TRACKED_KNOCKED
        if agreed < needed * len(self._points) or furthest > _MAX_SHIFT:
            return None
        to_picture = pose.plane() @ self._to_cloth
        pose = Pose(to_picture @ shift @ np.linalg.inv(to_picture) @ pose.matrix)
        cards = pose.pixel([corners.mean(axis=0) for corners in self.layout.cards.values()])
        return pose if ((cards >= 0) & (cards < self.layout.size)).all() else None

    def compare(self, picture: Picture, pose: Pose, figures: Sequence[Figure]) -> Comparison:
        flat = self._flatten(picture, pose)
        to_flat = np.linalg.inv(pose.plane() @ self._to_cloth)
        outlines = [mapped(to_flat, figure.outline).round().astype(np.int32) for figure in figures]
        change = np.asarray(cv2.LUT(flat, _LEVELS) - self._levels, np.float32)
        real = self._hide_the_print(outlines, change)

        bare = self._in_view & self._view(pose)
        lit = np.full_like(bare, 255)
        for figure, outline in compress(zip(figures, outlines, strict=True), real):
            _erase(bare, outline, _HALO)
            radius, height = _measure(figure, pose)
            foot = mapped(to_flat, figure.base)[None].round().astype(np.int32)
            _erase(lit, foot, radius + _SHADOW + _SHADOW_LENGTH * height)

        darkness = _largest(1 / (cv2.min(flat, self._flat).astype(np.float32) + _BLACK))
        change -= self._exposure(change, bare > 0)
        wrong = self._wrong(change, darkness, bare > 0, lit > 0)
        wrong |= self._faintly_wrong(change, darkness, (bare & lit) > 0)
        side = round(_FINGERTIP * _DETAIL)
        covered = cv2.blur(wrong.astype(np.float32), (side, side)) >= _MIN_COVER
        boxes = cv2.connectedComponentsWithStats(covered.view(np.uint8))[2][1:, :4]
        return Comparison(
            real, [mapped(self._to_cloth, rectangle(x, y, x + w, y + h)) for x, y, w, h in boxes]
        )

    def _hide_the_print(self, outlines: list[NDArray[np.int32]], change: Plane) -> list[bool]:
        """Whether something lies in each outline. Where the print still shows, it was taken for a chip."""
        masks = [cv2.fillConvexPoly(np.zeros_like(self._in_view), outline, 1) for outline in outlines]
        layers = sum(masks)
        real = []
        for mask in masks:
            own = np.where(layers == 1, mask, 0)
            part = own if cv2.countNonZero(own) > _OWN * cv2.countNonZero(mask) else mask
            changed, printed = (cv2.meanStdDev(plane, mask=part)[1].sum() for plane in (change, self._levels))
            real.append(bool(changed >= _HIDDEN * printed))
        return real

    def _exposure(self, change: Plane, bare: Mask) -> Plane:
        """The part of a change that is due to exposure and white balance.

        A camera's white balance tints felt and paper differently, so each material has its own tint.
        """
        changes, materials = change[_SOME][bare[_SOME]], self._materials[_SOME][bare[_SOME]]
        gains = np.zeros((self._materials.max() + 1, 3), np.float32)
        if len(changes):
            tints = changes - changes.mean(axis=1, keepdims=True)
            gains[:] = np.median(tints, axis=0)
            for material in np.flatnonzero(np.bincount(materials) >= _COMMON):
                gains[material] = np.median(tints[materials == material], axis=0)
            gains += np.median(changes.mean(axis=1))
        return gains.take(self._materials, axis=0)

    def _wrong(self, change: Plane, darkness: Plane, bare: Mask, lit: Mask) -> Mask:
        """The bare pixels whose change no light explains. No stack's shadow reaches what is `lit`."""
        weight = bare / (1 + (self._contrast / _TINT) ** 2)
        total = cv2.GaussianBlur(weight, (9, 9), _SHARP * _DETAIL) + 1e-4
        around = cv2.GaussianBlur(change * cv2.merge([weight] * 3), (9, 9), _SHARP * _DETAIL)
        step = _largest(abs(change - around / cv2.merge([total] * 3)))

        noises = (step[_SOME] / darkness[_SOME])[bare[_SOME]]
        noise = _NOISES * darkness * (np.median(noises) if len(noises) else 0)
        slack = noise + _ON_PRINT * self._contrast
        colour_slack = noise + _ON_PRINT * self._colour_contrast + _CAST * darkness
        most, least = _largest(change), -_largest(-change)
        tinted = most - least > _TINT + _TINT_OF_LIGHT * abs(most + least) / 2 + colour_slack
        extreme = (least > _BRIGHTEST + slack) | (most < _DARKEST - slack)
        # A stack's shadow may have a sharp edge, but it makes nothing brighter.
        sharp = (step > _STEP + slack) & (lit | (most > _light(most) + _STEP + slack))
        return np.asarray(bare & (tinted | extreme | sharp))

    def _faintly_wrong(self, change: Plane, darkness: Plane, open_cloth: Mask) -> Mask:
        """Where a thing of nearly the cloth's own colour lies.

        No pixel of it need look wrong. But it wipes out the print, or it has another tint than all round it.
        """
        printed = open_cloth & (self._contrast > _PRINT + _NOISES * darkness)
        left = cv2.dilate(_contrast(self._levels + change), np.ones((3, 3)))
        wiped = cv2.dilate((printed & (left < _WIPED * self._contrast)).view(np.uint8), np.ones((4, 4)))

        weight = (open_cloth / (1 + (self._contrast / _TINT) ** 2)).astype(np.float32)
        near, around = (_mean(change, weight, round(size * _FINGERTIP * _DETAIL)) for size in (0.8, 3))
        tint = _largest(near - around) + _largest(around - near)
        slack = _TINT_OF_LIGHT * _largest(abs(around)) + _CAST * darkness
        return np.asarray((wiped > 0) | open_cloth & (tint > _FAINT_TINT + slack))

    def _flatten(self, picture: Picture, pose: Pose) -> Picture:
        to_picture = pose.plane() @ self._to_cloth
        scale = float(self.layout.pose.scale(self.layout.edge.mean(axis=0)))
        while scale > 2 * _DETAIL:
            picture, scale = np.asarray(cv2.pyrDown(picture), np.uint8), scale / 2
            to_picture = np.diag([0.5, 0.5, 1]) @ to_picture
        # Without this blur, a thin line would look different each time that the camera trembled.
        picture = np.asarray(cv2.GaussianBlur(picture, (5, 5), 0.55 * scale / _DETAIL), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        flat = cv2.warpPerspective(picture, to_picture, self._size, None, flags, cv2.BORDER_REPLICATE)
        return np.asarray(cv2.GaussianBlur(flat, (3, 3), 0.6), np.uint8)

    def _view(self, pose: Pose) -> Picture:
        """The part of the flat picture that the camera sees."""
        whole = np.full(self.layout.size[::-1], 255, np.uint8)
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        seen = cv2.warpPerspective(whole, pose.plane() @ self._to_cloth, self._size, None, flags)
        return np.asarray(cv2.erode(seen, np.ones((5, 5), np.uint8)), np.uint8)


def _mean(change: Plane, weight: Plane, side: int) -> Plane:
    """Over the square round each pixel. Where little has any weight, it tends to no change."""
    total = cv2.blur(weight, (side, side)) + 0.02
    return np.asarray(cv2.blur(change * cv2.merge([weight] * 3), (side, side)) / cv2.merge([total] * 3))


def _print_of(flat: Picture) -> Picture:
    """The fine detail of a flat picture, which is the same in any light."""
    levels = cv2.LUT(cv2.cvtColor(flat, cv2.COLOR_BGR2GRAY), _LEVELS)
    return np.asarray(cv2.convertScaleAbs(levels - cv2.blur(levels, (15, 15)), alpha=90, beta=128), np.uint8)


def _consensus(before: cv2.typing.MatLike, after: cv2.typing.MatLike) -> tuple[Matrix, int]:
    """The homography that most of the points have moved by, and how many of them agree with it."""
    if len(before) >= 4:
        shift, agreed = cv2.findHomography(before, after, cv2.RANSAC, _TRACKED * _DETAIL)
        if shift is not None:
            return np.asarray(shift, float), int(agreed.sum())
    return np.eye(3), 0


def _erase(mask: Picture, polygon: NDArray[np.int32], margin: float) -> None:
    cv2.fillConvexPoly(mask, polygon, 0)
    cv2.polylines(mask, [np.repeat(polygon, 2, axis=0)], True, 0, max(1, round(2 * margin * _DETAIL)))


def _measure(figure: Figure, pose: Pose) -> tuple[float, float]:
    """A stack's radius and height in millimetres."""
    base = pose.point(figure.base)
    rise = np.linalg.norm(pose.pixel(base, 1) - pose.pixel(base))
    width = min(cv2.minAreaRect(pose.point(figure.outline).astype(np.float32))[1])
    # From straight above, a stack of any height shows no side.
    height = np.linalg.norm(np.subtract(figure.top, figure.base)) / np.maximum(rise, 0.2 * pose.scale(base))
    return width / 2, float(height)


def _materials(levels: Plane) -> NDArray[np.intp]:
    """A number for each pixel, which pixels of much the same colour share."""
    blue, green, red = cv2.split(levels)
    kinds = np.round(np.dstack([green / 2, blue - green, red - green]) / _MATERIAL) @ (1, 100, 10_000)
    return np.unique(kinds, return_inverse=True)[1].reshape(green.shape)


def _light(change: Plane) -> Plane:
    """How much the light has grown around each pixel. Nothing as small as a chip counts."""
    small = cv2.convertScaleAbs(change[::4, ::4].clip(min=0), alpha=100)
    wide = cv2.dilate(cv2.medianBlur(small, 9), np.ones((7, 7)))
    return np.asarray(cv2.resize(wide, change.shape[::-1]) / 100, np.float32)


def _contrast(levels: Plane) -> Plane:
    return _largest(cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3))))


def _largest(planes: cv2.typing.MatLike) -> Plane:
    blue, green, red = cv2.split(planes)
    return np.asarray(cv2.max(cv2.max(blue, green), red), np.float32)
