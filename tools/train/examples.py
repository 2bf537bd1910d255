"""What the networks learn from: rendered indices, and the places in rendered rooms that fool them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from faro_table.game.cards import Suit
from faro_table.vision import proposals
from faro_table.vision.network import LETTERS, MIRROR_WRITING, MOVE_UNIT, PLANES, WINDOWS, Network
from faro_table.vision.places import Places, Pyramid, distances, distinct, moved
from tools.train import faces, scenes
from tools.train.art import Kit
from tools.train.dice import Dice
from tools.train.textures import texture

NOTHING = -1
ROOM_SIZE = 256
CLEAR_OF_AN_INDEX = 0.75  # in steps
MIRRORED_SHARE = 0.2

# In a mirror these are still themselves, and so they are read.
_SYMMETRICAL = [LETTERS.index(letter) for letter in "A8QVH1"]


class Example(NamedTuple):
    pyramid: Pyramid
    rank: complex
    step: complex
    letter: int = NOTHING  # its number in `LETTERS`
    suit: int = NOTHING


class Batch(NamedTuple):
    crops: NDArray[np.float32]
    letters: NDArray[np.int64]
    suits: NDArray[np.int64]
    moves: NDArray[np.float32]


def batch(examples: list[Example], network: str, misplacement: float, dice: Dice) -> Batch:
    """Crops that are about `misplacement` steps out, and some further, with the moves that put them right."""
    true = np.array([(example.rank, example.step) for example in examples])
    letters, suits = np.array([(example.letter, example.suit) for example in examples]).T.copy()
    spread = misplacement * dice.arrays.choice([0.5, 1, 2], len(true), p=[0.4, 0.35, 0.25])
    spread[letters == NOTHING] = 0.05
    shift, rank, pip = (dice.arrays.normal(size=(3, len(true), 2)).clip(-2, 2) @ [1, 1j]) * spread * 0.75
    asked = moved(true, np.column_stack([shift + rank, 0.8 * (pip - rank)]))
    moves = ((true - asked) / asked[:, 1:]).view(np.float64) / MOVE_UNIT
    crops = WINDOWS[network].cut((example.pyramid for example in examples), asked)
    mirrored = (letters != NOTHING) & (dice.arrays.random(len(true)) < MIRRORED_SHARE)
    crops[mirrored] = crops[mirrored, :, ::-1]
    moves[mirrored, 1::2] *= -1
    letters[mirrored & ~np.isin(letters, _SYMMETRICAL)] = LETTERS.index(MIRROR_WRITING)
    return Batch(PLANES[network](crops), letters, suits, moves.astype(np.float32))


def close_ups(kit: Kit, dice: Dice, count: int) -> Iterator[Example]:
    """Indices, with some lookalikes and some that are too much covered to read."""
    tables = [texture(kit, dice, ROOM_SIZE, ROOM_SIZE) for _ in range(count // 100 + 1)]
    for _ in range(count // 2):
        (kind,) = dice.choices((faces.any_country, faces.lookalike, faces.joker), (88, 10, 2))
        face = kind(kit, dice)
        shots = (scenes.close_up(face, dice.choice(tables), dice) for _ in range(2))
        for picture, truth in filter(None, shots):
            example = Example(Pyramid(picture), truth.rank, truth.step)
            if truth.card and truth.card.suit and truth.legible:
                yield example._replace(
                    letter=LETTERS.index(face.letter), suit=list(Suit).index(truth.card.suit)
                )
            elif truth.illegible:
                yield example


def decoys(
    kit: Kit, dice: Dice, rooms: int, scout: Network | None, reader: Network | None
) -> Iterator[Example]:
    """Places with no index: any that `marks` proposes, or the ones that the networks so far like best."""
    for _ in range(rooms):
        shown = [scenes.any_face(kit, dice) for _ in range(dice.choice((0, 1, 1, 1, 1, 2)))]
        picture, truths = scenes.room(kit, dice, shown, ROOM_SIZE, dice.scale(7, 64))
        indices = np.array([truth[:2] for truth in truths if not truth.illegible], complex).reshape(-1, 2)
        if dice.chance(MIRRORED_SHARE):
            picture, indices = picture[:, ::-1].copy(), np.array([ROOM_SIZE - 1, 0]) - indices.conj()
        pyramid = Pyramid(picture)
        levels = proposals.survey(pyramid)
        singles = proposals.singles(levels)[:300]
        places = np.concatenate([proposals.pairs(levels)[:120], dice.arrays.permutation(singles)[:40]])
        places = _clear_of(indices, places)
        if scout is None:
            places = dice.arrays.permutation(places)[:40]
        elif len(places):
            opinion = scout.predict(pyramid, places)
            best = np.argsort(-opinion.presence)[:10]
            places = _clear_of(indices, opinion.places[best])
            places = places[distinct(places, 0.3)]
        if reader and len(places := places[:7]):
            opinion = reader.predict(pyramid, places)
            fooled = opinion.presence > 0.01
            places = _clear_of(indices, np.concatenate([places[fooled], opinion.places[fooled]]))
        yield from (Example(pyramid, rank, step) for rank, step in places.tolist())


def _clear_of(indices: Places, places: Places) -> Places:
    return places[(distances(places, indices) > CLEAR_OF_AN_INDEX).all(axis=1)]
