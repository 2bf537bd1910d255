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
from faro_table.vision.pictures import Picture
from faro_table.vision.places import Places, Pyramid, Window, moved

Chances = NDArray[np.float32]

MODEL = Path(__file__).with_name("model")
WINDOWS = {"scout": Window(16, 24, 7.5), "reader": Window(40, 48, 19, stretch=1.35)}

LETTERS = tuple(map(str, RANKS))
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
    ranks = RANK_OF_LETTER[indices]
    columns = [RANKS.index(ranks[letter]) if letter in ranks else FOREIGN for letter in LETTERS]
    return np.eye(MIRRORED + 1, dtype=np.float32)[columns]


def normalise(crops: Picture) -> NDArray[np.float32]:
    """Crops as a network takes them: colour planes, with the light's colour and strength divided out."""
    count, height, width, _ = crops.shape
    planes = crops.reshape(count, -1, 3).transpose(0, 2, 1).astype(np.float32, order="C")
    means = planes.mean(axis=2, keepdims=True)
    planes -= means
    planes /= means + 12
    spreads = np.sqrt(np.einsum("ncp,ncp->n", planes, planes) / (3 * height * width))
    planes /= spreads[:, None, None] + 0.02
    return planes.reshape(count, 3, height, width)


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
    def places(self) -> Places:
        """Where that index really is."""
        moves = (self.outputs[:, MOVE].astype(np.float64) * MOVE_UNIT).clip(-0.6, 0.6)
        return moved(self.asked, moves.view(np.complex128))

    @property
    def letters(self) -> Chances:
        """If it is an index, the chance of each of `LETTERS`."""
        return _softmax(self.outputs[:, LETTER])

    @property
    def suits(self) -> Chances:
        return _softmax(self.outputs[:, SUIT])


def _softmax(scores: NDArray[np.float32]) -> Chances:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


class Network:
    def __init__(self, name: str, model: Path = MODEL) -> None:
        self._window = WINDOWS[name]
        path = model / f"{name}.onnx"
        try:
            self._net = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))
        except (OSError, cv2.error):
            raise Unavailable(f"The model {path} is missing or damaged. Install Faro Table again.") from None

    def look(self, pyramid: Pyramid, places: Places) -> Prediction:
        """There must be at least one place."""
        self._net.setInput(normalise(self._window.cut(repeat(pyramid), places)))
        return Prediction(places, np.array(self._net.forward(), np.float32))
