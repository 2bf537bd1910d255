"""Clean pictures of cards for the recogniser's tests, lettered in a font that training never sees."""

from functools import cache

import cv2
import numpy as np

from faro_table.game.cards import Card
from tests import needs
from tools.train import faces
from tools.train.art import Kit, load_fonts
from tools.train.dice import Dice

BAIZE = (50, 100, 30)


@cache
def kit():
    folder = needs.file("/usr/share/fonts/truetype/dejavu", "fonts-dejavu-core")
    fonts = [folder / f"DejaVu{name}.ttf" for name in ("Sans", "Sans-Bold", "Serif", "Serif-Bold")]
    patches = np.random.default_rng(0).integers(0, 2, (30, 20, 3), np.uint8) * 255
    art = [cv2.resize(patches, (160, 240), interpolation=cv2.INTER_NEAREST)]
    return Kit(*load_fonts([fonts]), courts=art, jokers=art, drawn=False)


def face(card, deck=0, letter=""):
    """Each number is another deck: its own lettering, pips and layout."""
    return faces.face(kit(), Dice(f"{card} {deck}"), Card.parse(str(card)), letter)


def on_baize(*shown, angle=0, scale=1.0, size=(640, 480)):
    """The faces side by side."""
    picture = np.full((size[1], size[0], 3), BAIZE, np.uint8)
    for number, each in enumerate(shown, 1):
        middle = np.array(each.picture.shape[1::-1]) / 2
        turn = cv2.getRotationMatrix2D(tuple(middle), angle, scale)
        turn[:, 2] += (size[0] * (number - 0.5) / len(shown), size[1] / 2) - middle
        cv2.warpAffine(each.picture, turn, size, picture, borderMode=cv2.BORDER_TRANSPARENT)
    return picture


def corner(shown):
    """A close-up of the top left index."""
    padded = cv2.copyMakeBorder(shown.picture[:150, :120], 20, 0, 40, 0, cv2.BORDER_CONSTANT, value=BAIZE)
    return cv2.resize(padded, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
