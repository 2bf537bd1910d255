"""The two trained networks. The small scout scores hundreds of places, and the reader reads the best few."""

from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.errors import Unavailable
from faro_table.game.cards import RANKS, Suit
from faro_table.game.indices import RANK_OF_LETTER, Indices
from faro_table.vision import light
from faro_table.vision.places import Places, Pyramid, Window, moved

Chances = NDArray[np.float32]

MODEL = Path(__file__).with_name("model")
WINDOWS = {"scout": Window(16, 24, 7.5), "reader": Window(40, 48, 19, stretch=1.35)}
PLANES = {"scout": light.evened, "reader": light.flattened}

MIRROR_WRITING = "mirror writing"
LETTERS = (*map(str, RANKS), "B", "D", "V", "H", "R", "1", MIRROR_WRITING)
"""What the reader can find above a pip."""
FOREIGN, MIRRORED = len(RANKS), len(RANKS) + 1
"""What a letter may mean besides a rank: it is not in the named deck, or it is in mirror writing."""

# A network's outputs: whether this is an index, the move that would centre it, and (the reader) what it says.
PRESENCE = 0
MOVE = slice(1, 5)
LETTER = slice(MOVE.stop, MOVE.stop + len(LETTERS))
SUIT = slice(LETTER.stop, LETTER.stop + len(Suit))
MOVE_UNIT = 0.1  # in steps


def meanings(indices: Indices) -> Chances:
    """A matrix that turns the chances of `LETTERS` into those of each rank, `FOREIGN` and `MIRRORED`."""
    columns = {letter: RANKS.index(rank) for letter, rank in RANK_OF_LETTER[indices].items()}
    columns[MIRROR_WRITING] = MIRRORED
    return np.eye(MIRRORED + 1, dtype=np.float32)[[columns.get(letter, FOREIGN) for letter in LETTERS]]


@dataclass(frozen=True)
class Prediction:
    """A network's outputs for some places, a row for each."""

    asked: Places
    outputs: NDArray[np.float32]

    @property
    def presence(self) -> Chances:
        """The chance that an index is there."""
        return np.asarray(0.5 + 0.5 * np.tanh(self.outputs[:, PRESENCE] / 2))

    @property
    def moves(self) -> Places:
        """How far its rank and its step are from those asked about, in steps."""
        return (self.outputs[:, MOVE].astype(np.float64) * MOVE_UNIT).clip(-0.6, 0.6).view(np.complex128)

    @property
    def places(self) -> Places:
        """Where that index really is."""
        return moved(self.asked, self.moves)

    @property
    def letters(self) -> Chances:
        """If it is an index, the chance of each of `LETTERS`."""
        return _softmax(self.outputs[:, LETTER])

    @property
    def suits(self) -> Chances:
        return _softmax(self.outputs[:, SUIT])


def _softmax(scores: NDArray[np.float32]) -> Chances:
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)))


class Network:
    def __init__(self, name: str, model: Path = MODEL) -> None:
        self._window, self._planes = WINDOWS[name], PLANES[name]
        path = model / f"{name}.onnx"
        try:
            self._net = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))
        except (OSError, cv2.error):
            raise Unavailable(f"The model {path} is missing or damaged. Install Faro Table again.") from None

    def look(self, pyramid: Pyramid, places: Places) -> Prediction:
        """There must be at least one place."""
        self._net.setInput(self._planes(self._window.cut(repeat(pyramid), places)))
        return Prediction(places, np.array(self._net.forward(), np.float32))
