"""What a card lies on, and what else a room holds: cloth, wood, carpet, print and clutter."""

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.game.cards import Suit
from faro_table.vision.pictures import Picture
from tools.train import glyphs
from tools.train.art import LETTERS, Kit, Stamp
from tools.train.dice import Colour, Dice

Field = NDArray[np.float32]


def ink(picture: Picture, stamp: Stamp, at: complex, colour: Colour) -> None:
    """Print a stamp with its middle at a point. Whatever falls off the picture is lost."""
    left, top = round(at.real - (stamp.shape[1] - 1) / 2), round(at.imag - (len(stamp) - 1) / 2)
    under = picture[max(top, 0) : max(top + len(stamp), 0), max(left, 0) : max(left + stamp.shape[1], 0)]
    if under.size:
        cover = stamp[max(-top, 0) :, max(-left, 0) :][: len(under), : under.shape[1]] * np.float32(1 / 255)
        under[:] = cv2.blendLinear(flat(colour, under.shape[1], len(under)), under, cover, 1 - cover)


def flat(colour: Colour, width: int, height: int) -> Picture:
    picture = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), colour, -1)
    return picture


def clouds(dice: Dice, width: int, height: int, across: float, down: float) -> Field:
    """Smooth noise, with lumps of about this size in pixels."""
    coarse = dice.noise(int(height / down) + 2, int(width / across) + 2)
    return np.asarray(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC))


def texture(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    kind = dice.choice((_plain, _grain, _grain, _weave, _blots, _print, _tiles, _poster, _letter))
    picture = kind(kit, dice, width, height)
    for _ in range(dice.choice((0, 0, 2, 6, 30))):
        _thing(picture, dice)
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), dice.choice((0, dice.uniform(0, 360))), 1)
    return np.asarray(cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REFLECT))


def _two_tone(field: Field, dice: Dice) -> Picture:
    one, other = np.array(dice.colour()), np.array(dice.colour())
    if dice.chance(0.6):
        other = one * dice.uniform(0.1, 0.8)
    shades = np.linspace(one, other, 256).astype(np.uint8)[:, None]
    return np.asarray(cv2.applyColorMap((field * 64 + 128).clip(0, 255).astype(np.uint8), shades))


def _plain(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    return _two_tone(0.5 * clouds(dice, width, height, 90, 90), dice)


def _grain(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    size, stretch = dice.scale(1.5, 8), dice.choice((1, 1, 3, 30))
    fine, coarse = (clouds(dice, width, height, size * n, size * n * stretch) for n in (1, 4))
    return _two_tone(fine * dice.scale(0.3, 2) + coarse * dice.random(), dice)


def _weave(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    warp, weft = (np.sin(np.arange(n, dtype=np.float32) / dice.scale(0.7, 5)) for n in (width, height))
    threads = dice.choice((np.add, np.multiply))(warp[None], weft[:, None] * dice.random())
    return _two_tone(2 * threads + clouds(dice, width, height, 3, 3) * dice.uniform(0.2, 1.2), dice)


def _blots(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    size = dice.scale(4, 16)
    field = clouds(dice, width, height, size, size)
    blots = np.abs(field) - dice.uniform(0.15, 0.5) if dice.chance(0.5) else field + dice.uniform(0, 1)
    return _two_tone(np.asarray(-blots * dice.scale(3, 15)), dice)


def _print(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    pale = dice.chance(0.75)
    picture = flat((230, 235, 235) if pale else dice.colour(), width, height)
    font, top = dice.choice(dice.choice(kit.families)), 0.0
    while top < height:
        size, left = dice.scale(0.12, 0.6), dice.uniform(-10, width / 2)
        colour = dice.choice(((25, 25, 25), (40, 30, 200), dice.colour()))
        top += 72 * size * dice.uniform(1.1, 2)
        for letter in dice.choices(LETTERS + "••♦AJKQ23456789", k=dice.randint(3, 14)):
            stamp = font.get(letter)
            if stamp is None:
                left += 30 * size
                continue
            stamp = np.asarray(
                cv2.resize(np.pad(stamp, 3), None, fx=size, fy=size, interpolation=cv2.INTER_AREA)
            )
            ink(picture, stamp, complex(left + stamp.shape[1] / 2, top - len(stamp) / 2), colour)
            left += stamp.shape[1] + 3 * size
    return picture


def _letter(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    picture = flat((dice.uniform(150, 230), dice.uniform(200, 230), 235), width, height)
    write_on(picture, dice)
    return picture


def write_on(picture: Picture, dice: Dice) -> None:
    """Lines of handwriting, with a few blots."""
    height, width = picture.shape[:2]
    colour = dice.choice(((30, 30, 30), (30, 55, 100), (50, 50, 160), (120, 50, 30)))
    size = dice.scale(5, 22)
    for line in np.arange(size * dice.uniform(1, 3), height, size * dice.uniform(1.8, 3.5)):
        left = dice.uniform(0, width / 4)
        while left < width:
            word = size * glyphs.handwriting(dice, dice.randint(2, 9)) + complex(left, line)
            glyphs.write(picture, word, colour, dice)
            if dice.chance(0.3):
                blot = word[dice.randrange(len(word))]
                cv2.circle(
                    picture, (int(blot.real), int(blot.imag)), int(size * dice.random() / 2), colour, -1
                )
            left = word.real.max() + size * dice.uniform(0.5, 3)


def _tiles(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    """Ornament, as on a back or a tablecloth. Some of it is made of pips."""
    size = dice.randint(10, 44)
    tile = flat(dice.choice(((235, 235, 235), dice.colour())), size, size)
    motif = glyphs.emblem(dice) if dice.chance(0.4) else glyphs.pip(kit, dice.choice(list(Suit)), dice)
    small = cv2.resize(motif, (int(size * 0.6), int(size * 0.75)), interpolation=cv2.INTER_AREA)
    ink(tile, np.asarray(small), size * (0.5 + 0.5j), dice.colour())
    for _ in range(dice.randint(0, 3)):
        _thing(tile, dice)
    return np.tile(tile, (height // size + 1, width // size + 1, 1))[:height, :width].copy()


def _poster(kit: Kit, dice: Dice, width: int, height: int) -> Picture:
    zoom = dice.scale(0.6, 2.5)
    art = cv2.resize(dice.choice(kit.courts + kit.jokers), None, fx=zoom, fy=zoom)[
        ..., dice.sample(range(3), 3)
    ]
    return np.tile(np.asarray(art, np.uint8), (height // len(art) + 1, width // art.shape[1] + 1, 1))[
        :height, :width
    ].copy()


def _thing(picture: Picture, dice: Dice) -> None:
    height, width = picture.shape[:2]
    at, colour, thickness = dice.point(width, height), dice.colour(), dice.choice((-1, -1, 1, 2, 4))
    size = (int(dice.scale(2, width / 2)), int(dice.scale(2, height / 2)))
    kind = dice.random()
    if kind < 0.45:
        cv2.ellipse(
            picture,
            at,
            size,
            dice.uniform(0, 180),
            0,
            dice.choice((200, 360)),
            colour,
            thickness,
            cv2.LINE_AA,
        )
    elif kind < 0.7:
        cv2.rectangle(picture, at, (at[0] + size[0], at[1] + size[1]), colour, thickness)
    else:
        cv2.line(picture, at, dice.point(width, height), colour, abs(thickness), cv2.LINE_AA)
