"""Flat cards, each from a deck made up on the spot: faces, jokers, backs and lookalikes."""

from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from faro_table.game.cards import DECK, Card, Rank, Suit
from faro_table.game.indices import RANK_OF_LETTER
from faro_table.vision.pictures import Picture
from tools.train import glyphs
from tools.train.art import LETTERS, Kit, Stamp
from tools.train.dice import Colour, Dice
from tools.train.glyphs import Lettering, Points
from tools.train.textures import ink, texture, write_on

HEIGHT = 350

# Pips in the top half as (across, down) from -1 to 1, which the bottom half repeats, and on the middle line.
_CORNERS = [(-1.0, -1.0), (1.0, -1.0)]
_SIDES = [(-1.0, 0.0), (1.0, 0.0)]
_INNER = [(-1.0, -1 / 3), (1.0, -1 / 3)]
_PIPS: dict[int, tuple[list[tuple[float, float]], list[tuple[float, float]]]] = {
    1: ([], [(0, 0)]),
    2: ([(0, -1)], []),
    3: ([(0, -1)], [(0, 0)]),
    4: (_CORNERS, []),
    5: (_CORNERS, [(0, 0)]),
    6: (_CORNERS, _SIDES),
    7: (_CORNERS, [*_SIDES, (0, -0.5)]),
    8: ([*_CORNERS, (0, -0.5)], _SIDES),
    9: (_CORNERS + _INNER, [(0, 0)]),
    10: ([*_CORNERS, *_INNER, (0, -2 / 3)], []),
}


class Corner(NamedTuple):
    """An index on a face: the middles of its rank and pip, and a sample of the ink of each."""

    rank: complex
    pip: complex
    rank_ink: Points
    pip_ink: Points


@dataclass
class Face:
    picture: Picture
    card: Card | None = None  # None, with corners, is a lookalike that must not be read
    corners: list[Corner] = field(default_factory=list)
    letter: str = ""  # what its indices show for the rank


class _Index(NamedTuple):
    rank: Stamp
    pip: Stamp
    step: complex
    size: complex  # of the box around both
    rank_at: complex  # within that box


def face(kit: Kit, dice: Dice, card: Card | None = None, letter: str = "") -> Face:
    """The letter is the English one unless another is given."""
    card = card or dice.choice(DECK)
    assert card.suit
    pip = glyphs.pip(kit, card.suit, dice)
    made = Face(_blank(dice), card, letter=letter or str(card.rank))
    index = _index(Lettering(kit, dice).rank(made.letter), pip, dice, wide=card.rank is Rank.TEN)
    _print(made, index, pip, card.rank, _ink_colour(card.suit, dice), kit, dice)
    return made


def any_country(kit: Kit, dice: Dice) -> Face:
    """A face with any letter of any country's deck, each letter as likely as the next."""
    ranks = {letter: rank for deck in RANK_OF_LETTER.values() for letter, rank in deck.items()}
    letter = dice.choice(list(ranks))
    return face(kit, dice, Card(ranks[letter], dice.choice(list(Suit))), letter)


def lookalike(kit: Kit, dice: Dice) -> Face:
    """A card with something else in its corner: no deck's letter over a pip, or a rank over no pip."""
    lettering, card = Lettering(kit, dice), dice.choice(DECK)
    assert card.suit
    pip = below = glyphs.pip(kit, card.suit, dice)
    above = lettering.rank(str(card.rank))
    kind = dice.random()
    if kind < 0.3:
        above = lettering.rank(dice.choice("CEFGMNPSTUWXYZ$&?#"))
    elif kind < 0.38:
        above = dice.choice((pip, glyphs.emblem(dice)))
    elif kind < 0.46:
        above = lettering.rank(dice.choice("A3457JKR"))[::-1, ::-1].copy()
    elif kind < 0.54:
        above, below = glyphs.flourish(dice), dice.choice((glyphs.flourish(dice), glyphs.emblem(dice)))
    elif kind < 0.72:
        above, below = dice.choice((above, lettering.rank("J"))), glyphs.emblem(dice)
    else:
        below = lettering.font[dice.choice(LETTERS)]
    made = Face(_blank(dice))
    index = _index(above, below, dice, wide=False, beside=0.35 if kind >= 0.72 else 0)
    _print(made, index, pip, card.rank, _ink_colour(card.suit, dice), kit, dice)
    return made


def joker(kit: Kit, dice: Dice) -> Face:
    picture, lettering = _blank(dice), Lettering(kit, dice)
    colour, size = _ink_colour(dice.choice(list(Suit)), dice), dice.uniform(14, 30)
    _court(picture, dice.choice(kit.jokers + kit.courts), 45 + 40j, dice)
    letters = [lettering.rank(letter) for letter in "JOKER"]
    if dice.chance(0.25):
        letters.insert(dice.choice((0, 1)), glyphs.emblem(dice))
    stamps = [_sized(each, size * dice.uniform(0.95, 1.05), 1.1 * size) for each in letters]
    pitch = size * dice.uniform(1.08, 1.35)
    top = complex(22, 12 + size / 2)
    inks = [_both_ends(picture, stamp, top + 1j * n * pitch, colour) for n, stamp in enumerate(stamps)]
    return Face(picture, None, [Corner(top, top + 1j * pitch, inks[0], inks[1])])


def back(kit: Kit, dice: Dice) -> Face:
    picture, border = _blank(dice), dice.choice((0, 10, 14, 18))
    height, width = picture.shape[:2]
    quarter = texture(kit, dice, width // 2 - border, height // 2 - border)
    if dice.chance(0.7):
        pattern = np.asarray(cv2.equalizeHist(quarter[..., 1].copy()), np.uint8)
        quarter = picture[: len(quarter), : quarter.shape[1]].copy()
        ink(quarter, pattern, complex(quarter.shape[1], len(quarter)) / 2, dice.colour())
    half = np.hstack([quarter, quarter[:, ::-1]])
    picture[border : border + 2 * len(half), border : border + half.shape[1]] = np.vstack([half, half[::-1]])
    return Face(picture)


def written_back(kit: Kit, dice: Dice) -> Face:
    """Old cards had plain backs, and were used as note paper."""
    picture = _blank(dice)
    write_on(picture, dice)
    return Face(picture)


def _blank(dice: Dice) -> Picture:
    white, cream = dice.uniform(215, 252), dice.choice((0.02, 0.05, 0.25)) * dice.random()
    picture = np.empty((HEIGHT, dice.choice((226, 250, 250)), 3), np.uint8)
    cv2.rectangle(
        picture, (0, 0), (HEIGHT, HEIGHT), (white * (1 - cream), white * (1 - cream / 3), white), -1
    )
    return picture


def _ink_colour(suit: Suit, dice: Dice) -> Colour:
    if dice.chance(0.04) and suit is Suit.CLUBS:  # a four-colour deck
        return dice.uniform(20, 80), dice.uniform(100, 150), dice.uniform(0, 50)
    if dice.chance(0.04) and suit is Suit.DIAMONDS:
        return dice.uniform(150, 220), dice.uniform(40, 110), dice.uniform(0, 50)
    if suit.red:
        green = dice.uniform(5, 75)
        return max(green + dice.uniform(-20, 35), 0), green, dice.uniform(max(135, green + 95), 240)
    grey = dice.uniform(8, 60)
    return grey + dice.uniform(-6, 18), grey, grey + dice.uniform(-6, 8)


def _sized(stamp: Stamp, height: float, widest: float) -> Stamp:
    return _stretched(stamp, min(stamp.shape[1] * height / len(stamp), widest), height)


def _stretched(stamp: Stamp, width: float, height: float) -> Stamp:
    smooth = cv2.blur(stamp, (2, 2)) if len(stamp) > 1.5 * height else stamp
    return np.asarray(cv2.resize(smooth, (max(round(width), 2), max(round(height), 2))))


def _index(rank: Stamp, pip: Stamp, dice: Dice, wide: bool, beside: float = 0.07) -> _Index:
    height = dice.uniform(44, 72) if dice.chance(0.2) else dice.uniform(26, 44)  # jumbo, or regular
    rank = _sized(rank, height, height * dice.uniform(0.8, 1.25 if wide else 1.05))
    pip_height = height * dice.triangular(0.42, 1.1, 0.7)
    narrow = rank.shape[1] < height * (0.7 if wide else 0.5) and dice.chance(0.6)
    pip_width = pip_height * (dice.uniform(0.5, 0.85) if narrow else dice.triangular(0.58, 1.15, 0.85))
    pip = _stretched(pip, pip_width, pip_height)
    gap = height * dice.triangular(0.02, 0.55, 0.12)
    rank_size, pip_size = (complex(each.shape[1], len(each)) for each in (rank, pip))
    if dice.chance(beside):
        step = complex((rank_size + pip_size).real / 2 + gap, dice.uniform(-0.05, 0.15) * height)
        return _Index(rank, pip, step, complex((rank_size + pip_size).real + gap, height), rank_size / 2)
    step = complex(dice.gauss(0, 0.04) * height, (height + pip_height) / 2 + gap)
    size = complex(max(rank_size.real, pip_size.real), height + gap + pip_height)
    return _Index(rank, pip, step, size, complex(size.real, height) / 2)


def _print(made: Face, index: _Index, pip: Stamp, rank: Rank, colour: Colour, kit: Kit, dice: Dice) -> None:
    picture = made.picture
    height, width = picture.shape[:2]
    margin = complex(dice.triangular(2, 24, 8), dice.triangular(6, 24, 13))
    clear = margin + index.size + dice.triangular(1, 16, 3) * (1 + 1j)
    if abs(index.step.real) > abs(index.step.imag):
        inset = complex(dice.uniform(20, 45), clear.imag)
    else:
        inset = complex(min(clear.real, width / 2 - 30), dice.uniform(18, 55))
    _body(picture, rank, pip, inset, colour, kit, dice)
    rank_at = margin + index.rank_at
    places = [rank_at]
    if dice.chance(0.25) and 2 * clear.real < width:  # an index in all four corners
        places.append(width - margin.conjugate() - index.size.real + index.rank_at)
    for at in places:
        rank_ink = _both_ends(picture, index.rank, at, colour)
        pip_ink = _both_ends(picture, index.pip, at + index.step, colour)
        corner = Corner(at, at + index.step, rank_ink, pip_ink)
        far = complex(width - 1, height - 1)
        made.corners += [corner, Corner(far - corner.rank, far - corner.pip, far - rank_ink, far - pip_ink)]
    for _ in range(dice.choice((0, 0, 0, 12, 40))):  # specks of dirt, and of worn ink
        spot = dice.choice((dice.colour(), (225, 230, 230)))
        cv2.circle(picture, dice.point(90, 130), dice.choice((0, 1, 1)), spot, -1)


def _body(
    picture: Picture, rank: Rank, pip: Stamp, inset: complex, colour: Colour, kit: Kit, dice: Dice
) -> None:
    height, width = picture.shape[:2]
    middle = complex(width - 1, height - 1) / 2
    near, far = (
        (int(inset.real), int(inset.imag)),
        (width - 1 - int(inset.real), height - 1 - int(inset.imag)),
    )
    pip_width = min(dice.uniform(36, 58), 0.8 * (middle - inset).real)
    pip = _stretched(pip, pip_width, pip_width * dice.uniform(1, 1.4))
    half = complex(pip.shape[1], len(pip)) / 2
    court = rank > Rank.TEN or dice.chance(0.04)
    if court:
        _court(picture, dice.choice(kit.courts), inset, dice)
        if dice.chance(0.75):
            at = inset + half + dice.uniform(1, 7) * (1 + 1j)
            paper = picture[0, 0].tolist()
            for each in (at, 2 * middle - at):
                cv2.circle(picture, (int(each.real), int(each.imag)), int(half.imag * 1.15), paper, -1)
            _both_ends(picture, pip, at, colour)
    else:
        reach, (doubled, single) = middle - inset - half, _PIPS[rank]
        for across, down in doubled:
            _both_ends(picture, pip, middle + complex(across * reach.real, down * reach.imag), colour)
        for across, down in single:
            ink(picture, pip, middle + complex(across * reach.real, down * reach.imag), colour)
    if dice.chance(0.75 if court else 0.12):
        line = dice.choice((colour, (30, 30, 30), (170, 70, 40), dice.colour()))
        cv2.rectangle(picture, near, far, line, dice.choice((1, 1, 2)))


def _court(picture: Picture, art: Picture, inset: complex, dice: Dice) -> None:
    left, top = int(inset.real), int(inset.imag)
    frame = picture[top:-top, left:-left]
    trimmed = dice.randint(0, 25) if dice.chance(0.4) else 0
    art = np.asarray(cv2.resize(art[trimmed : len(art) - trimmed, trimmed:], frame.shape[1::-1]))
    if dice.chance(0.5):
        art = np.asarray(cv2.flip(art, 1))
    if dice.chance(0.6):  # other inks: every row sums to 1, so white stays white
        mix = np.eye(3) * dice.uniform(0.3, 2) + dice.arrays.random((3, 3)) ** 3
        art = np.asarray(cv2.transform(art, mix / mix.sum(axis=1, keepdims=True)))
    frame[:] = cv2.multiply(frame, art, scale=1 / 255)


def _both_ends(picture: Picture, stamp: Stamp, at: complex, colour: Colour) -> Points:
    """Print a stamp, and again upside down at the far end. Gives a sample of the first one's ink."""
    ink(picture, stamp, at, colour)
    ink(picture, stamp[::-1, ::-1], complex(picture.shape[1] - 1, len(picture) - 1) - at, colour)
    sample = stamp[::2, ::2]
    rows, columns = np.nonzero(sample >= 0.5 * sample.max())
    return np.asarray(at + 2 * (columns + 1j * rows) - complex(stamp.shape[1] - 1, len(stamp) - 1) / 2)
