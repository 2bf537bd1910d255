"""Chips, pennies, their shadows and a hand, drawn as a camera sees them.

Lengths are millimetres. A place on the cloth is a complex number, and heights are measured up from the cloth.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import cos, radians, sin, tau
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.chip_camera.pose import Pose
from faro_table.chip_camera.stack_shape import Shape, pixel_of, slopes_at
from faro_table.vision.pictures import Picture

Colour = tuple[float, float, float]  # Blue, green and red.

AROUND, FACE, EDGE = 240, 40, 10
"""A skin's columns go round the chip. Its rows go from the middle to the rim, then down the edge."""

_FINE = 2  # Chips are drawn this many times larger and then shrunk, which smooths their edges.
_SAME_VIEW = 3  # So many chips of a stack are seen from nearly one direction, and share their geometry.
_RIM = FACE - 7  # A skin is lit from this row on. Further in, a face is either fully lit or hidden.
_FACINGS = np.exp(1j * tau * (np.arange(30) + 0.5) / 30).astype(np.complex64)
_ROWS = np.arange(_RIM, FACE + EDGE, dtype=np.float32)[:, None] + 0.5
_OUT, _DOWN = (_ROWS / FACE).clip(max=1), ((_ROWS - FACE) / EDGE).clip(min=0)  # In radii, and in thicknesses.


@dataclass(frozen=True, eq=False)
class Make:
    """One colour of one maker's chips, or a coin."""

    skin: Picture
    diameter: float = 39
    thickness: float = 3.3


class Disc(NamedTuple):
    make: Make
    place: complex
    height: float
    """That of its upper face."""
    spin: float
    """In whole turns."""


class Lamp(NamedTuple):
    lean: complex
    """Where the lamp is, for each millimetre of its height. Shadows fall the other way."""
    share: float
    """Its part of the light on the cloth. The rest comes from all round."""
    softness: float = 2


def camera_at(
    target: complex, distance: float, elevation: float, turn: float, focus: float, size: tuple[int, int]
) -> Pose:
    """A camera that looks at a place. Angles are in degrees, and with no turn it looks along the y axis."""
    up, about = radians(elevation), radians(turn)
    right = np.array([cos(about), sin(about), 0])
    ahead = np.array([-sin(about) * cos(up), cos(about) * cos(up), -sin(up)])
    axes = np.array([right, np.cross(ahead, right), ahead])
    lens = np.array([[focus, 0, size[0] / 2], [0, focus, size[1] / 2], [0, 0, 1]])
    eye = np.array([target.real, target.imag, 0]) - distance * ahead
    return Pose(lens @ np.column_stack([axes, -axes @ eye]))


def far_first(pose: Pose, stacks: Iterable[list[Disc]]) -> list[list[Disc]]:
    """The order in which to draw stacks, so that each hides what it should."""
    eye = complex(*pose.eye[:2])
    return sorted(stacks, key=lambda discs: -abs(discs[0].place - eye))


def spotted(body: Colour, spot: Colour, spots: int = 6) -> Make:
    """A common clay chip, with spots on its edge and a broken ring on its face."""
    skin = np.full((FACE + EDGE, AROUND, 3), body, np.uint8)
    turns = np.arange(AROUND) / AROUND
    skin[int(0.78 * FACE) :, turns * spots % 1 < 0.35] = spot
    skin[int(0.58 * FACE) : int(0.63 * FACE), turns * spots * 3 % 1 < 0.6] = spot
    skin[-2:] //= 2
    return Make(skin)


def penny(metal: Colour = (70, 110, 175)) -> Make:
    skin = np.full((FACE + EDGE, AROUND, 3), metal, np.uint8)
    skin[FACE - 6 : FACE - 3] = np.multiply(metal, 0.8)
    return Make(skin, 19, 1.5)


def stacked(makes: Sequence[Make], place: complex, untidy: float, rng: Random) -> list[Disc]:
    """A stack, from the bottom up. Each chip lies about `untidy` from the place."""
    discs, floor = [], 0.0
    for make in makes:
        floor += make.thickness
        shift = complex(rng.gauss(0, untidy), rng.gauss(0, untidy))
        discs.append(Disc(make, place + shift, floor, rng.random()))
    return discs


def draw_shadows(
    picture: Picture, pose: Pose, stacks: Sequence[Sequence[Disc]], lamps: Sequence[Lamp]
) -> None:
    """Darken the cloth behind each stack, and a little all round its foot."""
    if not stacks:
        return
    height, width = picture.shape[:2]
    light = np.full((height // 2, width // 2), 255, np.uint8)
    for lamp in (*lamps, Lamp(0, 0.7 * (1 - sum(lamp.share for lamp in lamps)), 3)):
        shadow = np.zeros_like(light)
        for discs in stacks:
            foot, top = discs[0], discs[-1]
            shape = Shape.of(pose, foot.place, 0, foot.make.diameter)
            tip = pixel_of(pose, top.place - lamp.lean * top.height)
            outline = shape.outline(tip) * 8 - 4  # At half the size, in sixteenths of a pixel.
            cv2.fillConvexPoly(shadow, outline.astype(np.int32), round(255 * lamp.share), shift=4)
        blur = lamp.softness * shape.radius / foot.make.diameter
        light = np.asarray(cv2.subtract(light, cv2.GaussianBlur(shadow, (0, 0), blur)), np.uint8)
    shade = cv2.cvtColor(cv2.resize(light, (width, height)), cv2.COLOR_GRAY2BGR)
    cv2.multiply(picture, shade, picture, 1 / 255)


def draw_stack(
    picture: Picture, pose: Pose, discs: Sequence[Disc], lamps: Sequence[Lamp], bounce: float = 0.3
) -> None:
    """`bounce` is the share of its light that the ground gives back."""
    middles = np.array([pixel_of(pose, disc.place, disc.height) for disc in discs])
    reach = 1.3 * max(
        Shape.of(pose, d.place, d.height, d.make.diameter).radius for d in (discs[0], discs[-1])
    )
    left, top = (max(0, int(each.min() - reach)) for each in (middles.real, middles.imag))
    right, bottom = (max(0, int(each.max() + reach) + 2) for each in (middles.real, middles.imag))
    region = picture[top:bottom, left:right]
    if not region.size:
        return
    canvas = np.asarray(
        cv2.resize(region, None, fx=_FINE, fy=_FINE, interpolation=cv2.INTER_NEAREST), np.uint8
    )
    view = -1
    for number, (disc, light) in enumerate(zip(discs, _light(discs, lamps, bounce), strict=True)):
        if number > view:
            alike = sum(each.make.diameter == disc.make.diameter for each in discs[number:])
            view = number + (alike - 1) % _SAME_VIEW  # So the top is always drawn exactly.
            where, mask = _sprite(pose, discs[view])
        skin = np.roll(disc.make.skin, int(disc.spin * AROUND), axis=1)
        light = cv2.cvtColor(cv2.resize(light, (AROUND, len(light))), cv2.COLOR_GRAY2BGR)
        skin[_RIM:] = cv2.multiply(skin[_RIM:], light, scale=1 / 128)
        shown = cv2.remap(skin, where, np.empty(0), cv2.INTER_NEAREST)
        middle = (middles[number] - complex(left, top)) * _FINE + (_FINE - 1) * (0.5 + 0.5j)
        x, y = round(middle.real) - mask.shape[1] // 2, round(middle.imag) - len(mask) // 2
        under = canvas[max(y, 0) : max(y + len(mask), 0), max(x, 0) : max(x + mask.shape[1], 0)]
        if under.size:
            part = np.s_[max(-y, 0) : max(-y, 0) + len(under), max(-x, 0) : max(-x, 0) + under.shape[1]]
            cv2.copyTo(shown[part], mask[part], under)
    region[:] = cv2.resize(canvas, region.shape[1::-1], interpolation=cv2.INTER_AREA)


def _light(discs: Sequence[Disc], lamps: Sequence[Lamp], bounce: float) -> Picture:
    """The light on each disc's rim and edge, all round. It is 128 on an open face.

    In an untidy stack, a chip that juts out is lit on its face, and shades the chips under it.
    """
    radius, thickness, height = np.array(
        [(disc.make.diameter / 2, disc.make.thickness, disc.height) for disc in discs], np.float32
    ).T[..., None, None]
    middle = (np.array([disc.place for disc in discs], np.complex64)[:, None, None] * _FACINGS.conj()).real
    out, up = middle + radius * _OUT, height - thickness * _DOWN
    # From each point, the sky is hidden up to this lean, which is measured outwards. A coin hides nothing.
    hidden = np.full_like(out, -50)
    for n in range(1, len(discs)):
        if radius[n] >= radius[0]:
            juts = middle[n] + radius[n] - out[:n]
            rise = height[n] - up[:n] - (thickness[n] - 0.2) * (juts > 0)
            np.maximum(hidden[:n], juts / rise, out=hidden[:n])
    angle, on_edge = np.arctan(hidden), _DOWN > 0
    sky = np.where(on_edge, np.cos(angle.clip(min=0)), 1 - np.sin(angle)) / 2
    light = sky * (1 - sum(lamp.share for lamp in lamps))
    for lamp in lamps:
        lean = (lamp.lean * _FACINGS.conj()).real
        seen = (0.5 + (np.arctan(lean) - angle) * 7 / lamp.softness).clip(0, 1)
        light += lamp.share * seen * np.where(on_edge, lean.clip(min=0), 1)
    light += (0.06 + 0.45 * bounce) * (1 - light).clip(min=0)
    return np.asarray((128 * np.sqrt(light)).clip(0, 255), np.uint8)  # A picture's levels are roots of light.


def _sprite(pose: Pose, disc: Disc) -> tuple[NDArray[np.int16], Picture]:
    """For each pixel round a disc: the place on its skin, and whether the disc is there."""
    slopes = _FINE * slopes_at(pose, disc.place, disc.height)
    face, drop = slopes[:, :2] * disc.make.diameter / 2, -slopes[:, 2] * disc.make.thickness
    wide, high = (np.hypot(*face.T) + np.abs(drop) + 1).astype(int).tolist()
    across, down = np.arange(-wide, wide + 1, dtype=np.float32), np.arange(-high, high + 1, dtype=np.float32)
    inverse = np.linalg.inv(face)
    x, y = (a * across + b * down[:, None] for a, b in inverse.tolist())
    # The face is now the unit circle. A pixel is on the edge if it enters that circle as the circle sinks.
    sink_x, sink_y = (inverse @ drop + 1e-4).tolist()
    sink, along, outside = sink_x**2 + sink_y**2, x * sink_x + y * sink_y, x * x + y * y - 1
    room = along * along - sink * outside
    depth = (along - np.sqrt(np.abs(room))) / sink * (outside > 0)
    mask = (room >= 0) & (depth >= 0) & (depth < 1)
    radius, angle = cv2.cartToPolar(x - depth * sink_x, y - depth * sink_y)
    column = (angle * (AROUND / tau - 0.01)).astype(np.int16)
    row = (radius * FACE + depth.clip(0, 1) * (EDGE - 0.1)).astype(np.int16)
    return np.asarray(cv2.merge([column, row]), np.int16), mask.view(np.uint8)


def draw_hand(picture: Picture, pose: Pose, place: complex, shoulder: complex, skin: Colour) -> None:
    """A hand a little above a place, on an arm that comes from the side of `shoulder`."""
    back = (shoulder - place) / abs(shoulder - place)
    bones = [(complex(-45 + abs(n), 1.1 * n), complex(25, 0.8 * n), 17) for n in (-30, -10, 10, 30)]
    bones += [(10 + 62j, 65 + 30j, 20), (40, 75, 80), (90, 500, 62)]
    thickness = float(np.linalg.norm(slopes_at(pose, place, 45)[0]))

    def draw(on: Picture, height: float, width: float, colour: Sequence[float]) -> None:
        for start, end, girth in bones:
            ends = [pixel_of(pose, place + back * at, height * (1 + at.real / 400)) for at in (start, end)]
            one, other = ((round(at.real), round(at.imag)) for at in ends)
            cv2.line(on, one, other, colour, max(1, round(girth * width * thickness)), cv2.LINE_AA)

    light = np.full_like(picture, 255)
    draw(light, 0, 1.1, (165, 165, 165))
    cv2.multiply(picture, cv2.blur(light, (int(12 * thickness) + 1,) * 2), picture, 1 / 255)
    for width, shade in ((1, 0.72), (0.85, 0.88), (0.6, 1)):
        draw(picture, 45, width, [part * shade for part in skin])
