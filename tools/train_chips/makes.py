"""Sets of chips, each made up on the spot, and the coins and other round things that lie among them."""

import colorsys
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from faro_table.sim.chip_art import AROUND, EDGE, FACE, Colour, Make
from faro_table.vision.pictures import Picture
from tools.train import glyphs
from tools.train.art import Kit
from tools.train.dice import Dice
from tools.train.textures import flat, ink

# The range of each colour's hue in degrees, saturation and value.
_DYES = {
    "red": ((-12, 17), (0.62, 0.95), (0.45, 0.92)),
    "blue": ((200, 238), (0.5, 0.95), (0.42, 0.88)),
    "green": ((110, 182), (0.45, 0.95), (0.28, 0.75)),
    "black": ((0, 360), (0, 0.3), (0.06, 0.3)),
    "white": ((20, 70), (0, 0.22), (0.8, 1)),
    "yellow": ((43, 60), (0.55, 0.95), (0.75, 1)),
    "purple": ((262, 300), (0.42, 0.85), (0.38, 0.78)),
    "orange": ((23, 35), (0.72, 0.98), (0.82, 1)),
    "pink": ((318, 352), (0.25, 0.6), (0.82, 1)),
    "grey": ((0, 360), (0, 0.08), (0.42, 0.6)),
}
_TURNS = (np.arange(AROUND, dtype=np.float32) + 0.5) / AROUND
_RADII = ((np.arange(FACE + EDGE, dtype=np.float32) + 0.5) / FACE).clip(0, 1)[:, None]
_GOLD = (70, 165, 205)


class Dyed(NamedTuple):
    name: str
    body: Colour
    make: Make


def dye(name: str, dice: Dice) -> Colour:
    hue, saturation, value = (dice.uniform(*span) for span in _DYES[name])
    if name in ("white", "black") and dice.chance(0.3):  # Beside warm wood, a camera makes these look blue.
        hue, saturation = dice.uniform(195, 225), dice.uniform(0, 0.28 if name == "white" else 0.6)
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, saturation, 255 * value)
    return blue, green, red


def chip_set(kit: Kit, dice: Dice, count: int) -> list[Dyed]:
    """Some colours of one design."""
    thin = dice.chance(0.28)
    diameter, thickness = dice.uniform(37.5, 40), dice.uniform(1.9, 2.7) if thin else dice.uniform(3, 3.6)
    marks = _marks(dice, dice.chance(0.8 if thin else 0.12))
    relief = _relief(dice, ribbed=dice.chance(0.6 if thin else 0.05))
    inlay = _inlay(kit, dice) if dice.chance(0.15 if thin else 0.5) else None
    if not thin and dice.chance(0.35):
        marks, inlay = _dice_marks(dice), None
    chips = []
    for name in dice.choices(list(_DYES), [4, 4, 3, 4, 5, 2, 2, 2, 1.3, 1.3], k=count):
        body, pale = dye(name, dice), dye("white", dice)
        other = dye(dice.choice([each for each in _DYES if each != name]), dice)
        if name == "white":
            pale = dye(dice.choice(("blue", "blue", "blue", "red", "black", "green")), dice)
        spot = other if dice.chance(0.12) else pale
        skin = np.array([body, spot, other], np.float32)[marks]
        if inlay is not None:
            skin[: len(inlay)] = inlay
        skin = (skin * relief[..., None]).clip(0, 255)
        chips.append(Dyed(name, body, Make(skin.astype(np.uint8), diameter, thickness)))
    return chips


def _marks(dice: Dice, plain: bool) -> Picture:
    """For each point of a skin: 0 for the body, 1 for the spots' colour and 2 for a third colour."""
    marks = np.zeros((FACE + EDGE, AROUND), np.uint8)
    if plain:
        if dice.chance(0.2):
            marks[_ring(dice.uniform(0.4, 0.85), 0.03)] = 1
        return marks
    spots = dice.choice((3, 4, 4, 6, 6, 6, 6, 8, 8, 8, 12))
    along = np.abs(_TURNS * spots % 1 - 0.5) * 2  # It is 0 in the middle of a spot, and 1 between two.
    width, depth = dice.uniform(0.18, 0.5), dice.uniform(0.68, 0.88)
    spot = (along * _RADII ** dice.choice((0, 1)) < width) & (depth < _RADII)
    marks[spot] = 1
    if dice.chance(0.25):
        marks[spot & (along < width * dice.uniform(0.2, 0.5))] = dice.choice((0, 2))
    if dice.chance(0.6):  # Dice, suits or words between the spots.
        emblems = (along > dice.uniform(0.7, 0.88)) & _ring(
            dice.uniform(0.76, 0.86), dice.uniform(0.04, 0.09)
        )
        marks[emblems & (dice.arrays.random(marks.shape) < dice.choice((1, 1, 0.5)))] = 1
    for _ in range(dice.choice((0, 1, 1, 1, 2))):
        dashes = _TURNS * spots * dice.choice((1, 2, 2, 3)) % 1 < dice.choice((1, 0.7, 0.5))
        marks[_ring(dice.uniform(0.5, 0.7), dice.uniform(0.012, 0.04)) & dashes] = 1
    return marks


def _dice_marks(dice: Dice) -> Picture:
    """The commonest chip of all has six spots, with the faces of a die between them."""
    along = np.abs(_TURNS * 6 % 1 - 0.5) * 2
    spots = (along < dice.uniform(0.27, 0.36)) & (dice.uniform(0.75, 0.81) < _RADII)
    pips = cv2.resize(dice.noise(20, 90), (AROUND, FACE + EDGE)) > dice.uniform(0, 0.9)
    dashes = _ring(dice.uniform(0.6, 0.67), 0.02) & (_TURNS * 12 % 1 < 0.6)
    return np.asarray(spots | dashes | pips & _ring(0.82, 0.1) & (along > 0.7), np.uint8)


def _ring(radius: float, half_width: float) -> np.typing.NDArray[np.bool_]:
    return np.broadcast_to(np.abs(_RADII - radius) < half_width, (FACE + EDGE, AROUND))


def _relief(dice: Dice, ribbed: bool) -> np.typing.NDArray[np.float32]:
    """How much light each point of a skin gives back: less in a groove, and in the seam between two chips."""
    relief = 1 + dice.uniform(0, 0.04) * dice.noise(FACE + EDGE, AROUND)
    for _ in range(dice.randint(0, 3)):
        relief[dice.randint(10, FACE - 3)] *= dice.uniform(0.72, 1.12)
    if ribbed:  # The ribs may have dark grooves between them.
        ribs = np.sin(_TURNS * np.float32(2 * np.pi * dice.randint(36, 80)))
        relief[dice.randint(30, 36) : dice.choice((FACE, None))] *= 1 + dice.uniform(0.04, 0.22) * (
            ribs - dice.choice((0, 0.7))
        )
    seam = dice.triangular(0.65, 1.03, 1) if dice.chance(0.8 if ribbed else 0.55) else dice.uniform(0.15, 0.8)
    rows = dice.randint(1, 4)
    relief[-rows:] *= np.linspace(seam**0.5, seam, rows)[:, None]
    relief[FACE - dice.randint(0, 1) : FACE + dice.randint(1, 3)] *= dice.triangular(0.8, 1.3, 1)
    return relief


def _inlay(kit: Kit, dice: Dice) -> Picture:
    """The first rows of a skin: a label with some print on it."""
    paper = dice.choice((dye("white", dice),) * 6 + (dye("black", dice), dye("grey", dice), dice.colour()))
    label = flat(paper, 64, 64)
    if dice.chance(0.15):
        label = np.asarray(cv2.resize(dice.choice(kit.courts), (64, 64)), np.uint8)
    colour, font = dice.choice(((30, 30, 30), _GOLD, dice.colour())), dice.choice(dice.choice(kit.families))
    stamps = [font[letter] for letter in dice.choices("$10255I", k=dice.randint(1, 3))]
    stamps = [glyphs.emblem(dice)] if dice.chance(0.2) else stamps
    width, height = dice.randint(24, 44) // len(stamps), dice.randint(14, 34)
    for number, stamp in enumerate(stamps):
        small = np.asarray(cv2.resize(stamp, (width - 2, height), interpolation=cv2.INTER_AREA), np.uint8)
        ink(label, small, complex(32 + width * (number - (len(stamps) - 1) / 2), 32), colour)
    for _ in range(dice.randint(0, 2)):
        cv2.circle(label, (32, 32), dice.randint(24, 31), dice.choice((_GOLD, colour)), dice.randint(1, 3))
    unrolled = cv2.warpPolar(label, (dice.randint(17, 29), AROUND), (32, 32), 31, cv2.INTER_LINEAR)
    return np.asarray(unrolled, np.uint8).transpose(1, 0, 2)


def coin(dice: Dice, copper: bool) -> Make:
    """A penny, from bright to brown, or else a larger coin, a bottle's cap or a glass."""
    if copper:
        hue, saturation, value = (
            dice.uniform(13, 30),
            dice.uniform(0.38, 0.72),
            dice.triangular(0.3, 0.95, 0.72),
        )
        metal = colorsys.hsv_to_rgb(hue / 360, saturation, 255 * value)[::-1]
        diameter, thickness = dice.uniform(17, 22), 1.5
    else:
        metal = dice.choice((dye("grey", dice), dice.colour()))
        diameter, thickness = dice.choice(
            ((dice.uniform(17, 25), 2), (dice.uniform(55, 80), dice.uniform(30, 90)))
        )
    bumps = (
        cv2.resize(dice.noise(6, 8), (AROUND, FACE + EDGE))
        * dice.uniform(0, 0.14)
        * np.minimum(3 * _RADII, 1)
    )
    relief = _relief(dice, ribbed=False) + bumps
    if thickness > 20:  # A glass has a rim, and a drink in it.
        relief[: FACE - 3] *= dice.uniform(0.2, 0.9)
    return Make((relief[..., None] * metal).clip(0, 255).astype(np.uint8), diameter, thickness)


def faded(make: Make, brightness: float) -> Make:
    return replace(make, skin=np.asarray(cv2.convertScaleAbs(make.skin, alpha=brightness), np.uint8))


def shining(make: Make, dice: Dice) -> Make:
    """With a lamp's glare on its face."""
    across = _RADII * np.cos(_TURNS * np.float32(2 * np.pi)) - dice.uniform(0, 1)
    glare = (dice.uniform(0.05, 0.4) * np.exp(-((across / dice.uniform(0.3, 1.5)) ** 2)))[:FACE, :, None]
    skin = make.skin.copy()
    skin[:FACE] += ((255 - skin[:FACE]) * glare).astype(np.uint8)
    return replace(make, skin=skin)
