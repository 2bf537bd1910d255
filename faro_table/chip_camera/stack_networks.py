"""The two networks that find stacks, and the views that each is shown.

`finder` proposes stacks in a whole picture. `top` looks closely at one proposal: whether it is a stack, its
ellipse, its colour and its copper.
The networks were trained with the numbers in this file. To change one, train them again.
"""

from collections.abc import Sequence
from math import exp, log2, tanh, tau
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.chip_camera.reading import COLOURS
from faro_table.chip_camera.stack_shape import Shape
from faro_table.vision.network import load, softmax
from faro_table.vision.pictures import Picture, thumbnail
from faro_table.vision.places import Pyramid

Numbers = NDArray[np.float32]

MODEL = Path(__file__).with_name("model")

CELL = 8  # The finder gives one answer for each square of so many pixels.
FINDER_RADIUS = 14  # It knows chips from two thirds of this radius to one and a half times it.
TOP_VIEW, TOP_RADIUS = 40, 13.5

# The finder's and the top's outputs begin alike. Lengths are in radii, and a pair is x and y.
PRESENCE, MOVE, GROWTH = 0, slice(1, 3), 3
DROP = slice(4, 6)  # The finder's last: the way from the top to the base.
SQUASH, STEP, COPPER, BODY = slice(4, 6), slice(6, 8), 8, slice(9, 12)
NAME = slice(BODY.stop, BODY.stop + len(COLOURS))
MOVE_UNIT, STEP_UNIT = 0.25, 0.1

_WORTH_A_LOOK = -2.0  # This is a score.
_MIRRORED = [MOVE.start, SQUASH.start + 1, STEP.start]  # In a mirror, these outputs change their sign.
_OUTER_FACE = np.outer(np.linspace(0.55, 0.92, 6), np.exp(1j * np.linspace(0, tau, 50)))
_TOP_LINE = (np.arange(TOP_VIEW) - (TOP_VIEW - 1) / 2) / TOP_RADIUS
_TOP_GRID = (_TOP_LINE + 1j * _TOP_LINE[:, None]).astype(np.complex64)


class Proposal(NamedTuple):
    score: float
    """The logarithm of the odds that it is a stack."""
    middle: complex
    radius: float
    drop: complex
    """From the middle of the top to that of the base, in pixels."""


class TopLook(NamedTuple):
    score: float
    face: Shape
    drop: complex
    step: complex
    """A guess at the way from one chip to the next, for when the camera's pose is not known."""
    copper: float
    body: Numbers
    """The chip's own colour, without its spots, as blue, green and red."""

    @property
    def middle(self) -> complex:
        return self.face.middle

    @property
    def radius(self) -> float:
        return self.face.radius


class Networks:
    def __init__(self, model: Path = MODEL) -> None:
        self._finder = load(model / "finder.onnx")
        self._top = load(model / "top.onnx", planes([np.zeros((TOP_VIEW, TOP_VIEW, 3), np.uint8)]))

    def find(self, picture: Picture, box: tuple[int, int, int, int], scale: float) -> list[Proposal]:
        """What may be stacks in a box, if chips have about `FINDER_RADIUS` when it is scaled so."""
        left, top, right, bottom = (max(edge, 0) for edge in box)
        part = picture[top:bottom, left:right]
        if min(part.shape[:2]) * scale < 4 * CELL:
            return []
        small = thumbnail(part, round(max(part.shape[:2]) * scale))
        scale = max(small.shape[:2]) / max(part.shape[:2])
        corner = complex(left, top) + (0.5 + 0.5j) * (1 / scale - 1)
        found = proposals(run(self._finder, planes([small]))[0], _WORTH_A_LOOK)
        return [Proposal(p.score, corner + p.middle / scale, p.radius / scale, p.drop / scale) for p in found]

    def tops(self, pyramid: Pyramid, found: Sequence[Proposal]) -> list[TopLook]:
        """A first look centres each proposal. Those that may be stacks are then judged by four more."""
        likely = []
        for proposal, said in zip(found, self._look(pyramid, found, (1,)), strict=True):
            if said[PRESENCE] + proposal.score > 2 * _WORTH_A_LOOK:
                middle, radius = centred(said, proposal.middle, proposal.radius)
                likely.append(proposal._replace(middle=middle, radius=radius))
        looks = self._look(pyramid, likely, (0.95, -0.98, 1.02, -1.05))
        return [_top_look(pyramid, proposal, said) for proposal, said in zip(likely, looks, strict=True)]

    def _look(self, pyramid: Pyramid, found: Sequence[Proposal], zooms: Sequence[float]) -> list[Numbers]:
        """The mean of the top network's outputs for each proposal. A negative zoom looks in a mirror."""
        if not found:
            return []
        views = [
            top_view(pyramid, each.middle, each.radius * abs(zoom))[:, :: 1 if zoom > 0 else -1]
            for each in found
            for zoom in zooms
        ]
        outputs = run(self._top, planes(views)).reshape(len(found), len(zooms), -1)
        outputs[..., _MIRRORED] *= np.sign(zooms)[:, None]
        return list(outputs.mean(axis=1))

    def names(self, pyramid: Pyramid, face: Shape) -> Numbers:
        """The chance of each of `COLOURS`.

        No name means pale blue. So if the palest part of a chip is that, it is white in a cold light.
        """
        pixels = _outer_face(pyramid, face)
        palest = pixels[np.argsort(pixels.min(axis=1))[-len(pixels) // 12 :]].mean(axis=0) + 1
        blue, green, red = palest.tolist()
        gains = blue / palest if blue > green > red > 0.5 * blue else np.ones(3)
        view = cv2.transform(top_view(pyramid, face.middle, face.radius), np.diag(gains)).astype(np.uint8)
        said = run(self._top, planes([view, view[:, ::-1]])).mean(axis=0, keepdims=True)
        return np.asarray(softmax(said[:, NAME])[0])


def _top_look(pyramid: Pyramid, proposal: Proposal, said: Numbers) -> TopLook:
    middle, radius = centred(said, proposal.middle, proposal.radius)
    squash = complex(*said[SQUASH]) * MOVE_UNIT
    squash /= max(abs(squash) / 0.9, 1)
    face = Shape(middle, radius / (1 + abs(squash)), squash)
    return TopLook(
        score=(float(said[PRESENCE]) + proposal.score) / 2,
        face=face,
        drop=proposal.drop,
        step=complex(*said[STEP]) * STEP_UNIT * radius,
        copper=chance(said[COPPER]),
        body=_body(pyramid, face, (said[BODY] + 1.5) * 64),
    )


def _body(pyramid: Pyramid, face: Shape, guess: Numbers) -> Numbers:
    """The network tells a chip's body from its spots. The pixels that are most like its guess are exact."""
    pixels = _outer_face(pyramid, face)
    for _ in range(2):
        likest = np.argsort(np.abs(pixels - guess).sum(axis=1))[: len(pixels) // 4]
        guess = np.median(pixels[likest], axis=0).astype(np.float32)
    return guess


def _outer_face(pyramid: Pyramid, face: Shape) -> Picture:
    """Some pixels, a row for each, from the part of a face that no inlay or copper covers."""
    return sampled(pyramid, face.middle + face.offsets(_OUTER_FACE), face.radius / 30).reshape(-1, 3)


def run(network: cv2.dnn.Net, inputs: Numbers) -> Numbers:
    network.setInput(np.ascontiguousarray(inputs))
    return np.array(network.forward(), np.float32)


def chance(score: float) -> float:
    return 0.5 + 0.5 * tanh(score / 2)


def proposals(outputs: Numbers, least: float) -> list[Proposal]:
    """What the finder's outputs for one picture say, in that picture's pixels, the likeliest first."""
    found = []
    for row, column in np.argwhere(outputs[PRESENCE] > least).tolist():
        cell = outputs[:, row, column].tolist()
        radius = FINDER_RADIUS * exp(cell[GROWTH] * MOVE_UNIT)
        middle = complex(column + 0.5, row + 0.5) * CELL + complex(*cell[MOVE]) * MOVE_UNIT * FINDER_RADIUS
        found.append(Proposal(cell[PRESENCE], middle, radius, complex(*cell[DROP]) * radius))
    return sorted(found, key=lambda each: -each.score)


def centred(said: Numbers, middle: complex, radius: float) -> tuple[complex, float]:
    """The circle that the top network should have been shown, by its outputs for this one."""
    return middle + complex(*said[MOVE]) * MOVE_UNIT * radius, radius * exp(said[GROWTH] * MOVE_UNIT)


def top_view(pyramid: Pyramid, middle: complex, radius: float) -> Picture:
    return sampled(pyramid, middle + radius * _TOP_GRID, radius / TOP_RADIUS)


def sampled(pyramid: Pyramid, pixels: NDArray[np.complexfloating], spacing: float) -> Picture:
    """The picture at these pixels, from the level that has about as much detail as they can hold."""
    level = int(log2(max(1.2 * spacing, 1)))
    x, y = (((part + 0.5) / 2**level - 0.5).astype(np.float32) for part in (pixels.real, pixels.imag))
    return np.asarray(cv2.remap(pyramid[level], x, y, cv2.INTER_LINEAR), np.uint8)


def planes(views: Sequence[Picture]) -> Numbers:
    """The input of the finder or the top network. Brightness is kept, since it tells white from grey."""
    return np.asarray(np.array(views, np.float32).transpose(0, 3, 1, 2) / 64 - 1.5)
