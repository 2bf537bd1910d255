"""What bad light and a cheap camera do to a picture."""

import cv2
import numpy as np

from faro_table.vision.pictures import Picture
from tools.train.dice import Dice
from tools.train.textures import Field, clouds

_LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255


def photograph(picture: Picture, step: float, dice: Dice) -> Picture:
    """`step` is the size of an index in pixels, which sets the size of shadows and how much blur it bears."""
    return capture(lit(picture, step, dice), step, dice)


def capture(picture: Picture, step: float, dice: Dice) -> Picture:
    picture = _blur(picture, step, dice)
    picture = _expose(picture, dice)
    grain = dice.scale(0.004, 0.045) * float(picture.max())
    noise = dice.noise(*picture.shape[:2], 1) if dice.chance(0.6) else dice.noise(*picture.shape)
    picture = (picture + grain * noise).clip(0, 255).astype(np.uint8)
    if dice.chance(0.35):  # a phone's sharpening
        amount, soft = dice.uniform(0.3, 1.5), cv2.GaussianBlur(picture, (0, 0), dice.uniform(0.7, 1.8))
        picture = np.asarray(cv2.addWeighted(picture, 1 + amount, soft, -amount, 0))
    if dice.chance(0.7):
        quality = dice.randint(25 if step > 12 else 55, 95)
        _, data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
        picture = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return picture


def beyond(shape: tuple[int, ...], through: complex, way: complex) -> Field:
    """How far each pixel is past a point, going this way."""
    across = (np.arange(shape[1], dtype=np.float32) - through.real) * way.real
    down = (np.arange(shape[0], dtype=np.float32) - through.imag) * way.imag
    return np.asarray(across[None] + down[:, None], np.float32)


def lit(picture: Picture, step: float, dice: Dice) -> Picture:
    height, width = picture.shape[:2]
    light = 1 + dice.uniform(0, 0.14) * clouds(dice, width, height, 4 * step, 4 * step)
    shown = picture * light[..., None]
    for _ in range(dice.choice((0, 0, 0, 0, 1, 1, 1, 2))):
        tint = np.exp(dice.noise(3) * dice.choice((0, 0.1, 0.4)))  # another lamp may light the shadow
        depth = 1 - (dice.uniform(0.28, 0.8) * tint).clip(0.15, 1)
        shown *= 1 - _shadow(width, height, step, dice)[..., None] * depth
    if dice.chance(0.15):  # glare
        sheen = clouds(dice, width, height, 2 * step, step * dice.uniform(1.5, 6)).clip(0, 1.2)
        shown += (255 - shown) * (sheen * dice.uniform(0.2, 0.6))[..., None]
    return np.asarray(cv2.convertScaleAbs(shown))


def shaded_from(picture: Picture, edge: complex, way: complex, step: float, dice: Dice) -> Picture:
    """In the hard shadow of a window's plate or a box's lip, from an edge onwards."""
    shadow = (beyond(picture.shape, edge, way) / (step * dice.scale(0.02, 0.15)) + 0.5).clip(0, 1)
    depth = 1 - (dice.uniform(0.35, 0.8) * np.exp(dice.noise(3) * dice.choice((0, 0.1, 0.3)))).clip(0.2, 1)
    return np.asarray(cv2.convertScaleAbs(picture * (1 - shadow[..., None] * depth)))


def _shadow(width: int, height: int, step: float, dice: Dice) -> Field:
    """One edge, one band or many bands, near the middle of the picture: 1 in the shadow and 0 outside."""
    through = complex(width * dice.uniform(0.25, 0.75), height * dice.uniform(0.25, 0.75))
    distance = beyond((height, width), through, dice.direction())
    if dice.chance(0.3):  # a curved edge
        distance += step * dice.uniform(0.05, 0.3) * clouds(dice, width, height, 2 * step, 2 * step)
    if dice.chance(0.55):
        half_band = step * dice.scale(0.18, 2)
        period = half_band * dice.choice((dice.uniform(3.5, 6), 1000))
        distance[:] = half_band - np.abs((distance + period / 2) % period - period / 2)
    return np.asarray((distance / (step * dice.scale(0.03, 0.8)) + 0.5).clip(0, 1), np.float32)


def _blur(picture: Picture, step: float, dice: Dice) -> Picture:
    if dice.chance(0.55 if step > 11 else 0.3):
        sigma = step * (dice.uniform(0.06, 0.12) if dice.chance(0.15) else dice.uniform(0.01, 0.06))
        picture = np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma))
    if dice.chance(0.15):  # movement
        reach = dice.direction() * step * dice.uniform(0.04, 0.17)
        size = int(abs(reach)) + 2
        trail = np.zeros((2 * size + 1, 2 * size + 1), np.float32)
        points = size * (1 + 1j) + reach * np.linspace(-1, 1, 15)
        np.add.at(trail, (points.imag.round().astype(int), points.real.round().astype(int)), 1 / 15)
        picture = np.asarray(cv2.filter2D(picture, -1, trail))
    return picture


def _expose(picture: Picture, dice: Dice) -> Picture:
    colour = 0 if dice.chance(0.08) else dice.triangular(0.35, 1.4, 1)  # none: a monochrome camera
    mix = colour * np.eye(3) + (1 - colour) * np.array([0.11, 0.59, 0.3])
    cast = np.exp(dice.noise(3) * dice.choice((0.04, 0.12, 0.25, 0.45)))
    exposure = dice.scale(0.08, 0.6) if dice.chance(0.2) else dice.triangular(0.5, 1.7, 0.9)
    veil = dice.uniform(0.15, 0.6) if dice.chance(0.25) else dice.uniform(0, 0.1)  # flare in a dirty lens
    exposure = min(exposure, 1 / (0.45 + veil))  # more would bleach red ink away altogether
    veils = (veil * np.exp(0.15 * dice.noise(3))).clip(0, 0.7)
    if colour and dice.chance(0.15):  # a coloured lamp, which tints the ink too
        cast = dice.arrays.permutation([1, dice.uniform(0.5, 1), dice.uniform(0.25, 0.8)])
        veils = (dice.uniform(0.05, 0.45) * cast**3).clip(0, 0.7)
    curves = (veils + (1 - veils) * _LEVELS ** dice.scale(0.6, 1.7)) * cast / cast.max() * exposure
    table = (255 * curves).clip(0, 255).astype(np.uint8)[:, None]
    return np.asarray(cv2.LUT(cv2.transform(picture, mix), table))
