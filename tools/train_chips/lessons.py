"""What each network is shown of a scene, and what it should answer."""

import cmath
from math import exp, log, tau
from typing import NamedTuple

import cv2
import numpy as np

from faro_table.chip_camera import stack_networks as nets
from faro_table.chip_camera import stack_side as side
from faro_table.chip_camera.reading import COLOURS
from faro_table.chip_camera.stack_networks import CELL, FINDER_RADIUS, MOVE_UNIT, Numbers, Proposal
from faro_table.chip_camera.stack_shape import SPAN, Column, Shape
from faro_table.vision.pictures import Picture
from tools.train.dice import Dice
from tools.train_chips.scenes import SIZE, Scene, Truth

TILE = 112
IGNORED = -1.0  # In place of a presence, where neither answer would be wrong.
SEEN_ENOUGH = 0.33

_CELLS = (np.arange(TILE // CELL) + 0.5 + 1j * (np.arange(TILE // CELL)[:, None] + 0.5)) * CELL


class Tile(NamedTuple):
    view: Picture
    answers: Numbers
    scene: Scene
    scale: float
    shift: complex

    def in_scene(self, proposal: Proposal) -> tuple[complex, float]:
        return (proposal.middle - self.shift) / self.scale, proposal.radius / self.scale


class Side(NamedTuple):
    view: Picture
    column: Column
    measured: bool
    answers: Numbers
    """In place of the first output is the number of the lowest chip's band, counted from the top chip's."""
    rows: Numbers
    """For each row: whether the stack is there, how far through a chip it is, and how many chips out."""


def finder_tile(scene: Scene, dice: Dice) -> Tile:
    usual = dice.choice(scene.stacks).column.top.radius if scene.stacks else 35
    scale = FINDER_RADIUS / usual * dice.scale(0.7, 1.45)
    if dice.chance(0.5 if usual > 55 else 0.15):  # At a wrong scale, a spot or a heap may look like a chip.
        scale = dice.scale(0.4, 1) if usual > 55 else dice.scale(0.12, 1)
    small = cv2.resize(scene.pyramid[int(scale < 0.5)], (size := round(SIZE * scale), size))
    scale, (x, y) = size / SIZE, (round(dice.random() * (TILE - size)) for _ in range(2))
    view = cv2.warpAffine(small, np.array([[1.0, 0, x], [0, 1, y]]), (TILE, TILE))
    shift = complex(x, y) + (scale - 1) * (0.5 + 0.5j)
    answers, nearest = np.zeros((nets.DROP.stop, *_CELLS.shape), np.float32), np.full(_CELLS.shape, np.inf)
    for truth in scene.stacks:
        radius, move = truth.column.top.radius * scale, truth.column.top.middle * scale + shift - _CELLS
        away, growth = np.abs(move), log(radius / FINDER_RADIUS)
        near = (away < max(0.65 * radius, CELL)) & (away < nearest)
        if abs(growth) < 0.75 and near.any():
            nearest[near] = away[near]
            drop = (truth.faces[-1].middle - truth.column.top.middle) * scale / radius
            wanted = (away[near] < 0.72 * CELL) & (truth.seen > SEEN_ENOUGH and abs(growth) < 0.48)
            move = move[near] / (MOVE_UNIT * FINDER_RADIUS)
            answers[: nets.GROWTH, near] = np.where(wanted, 1, IGNORED), move.real, move.imag
            answers[nets.GROWTH :, near] = [[growth / MOVE_UNIT], [drop.real], [drop.imag]]
    return Tile(np.asarray(view, np.uint8), answers, scene, scale, shift)


def top_lesson(scene: Scene, middle: complex, radius: float) -> tuple[Picture, Numbers]:
    """The view of any circle in a scene. The last answer is the number of the colour's name."""
    answers = np.zeros(nets.NAME.start + 1, np.float32)
    truth = min(scene.stacks, key=lambda each: _miss(each.column.top, middle, radius), default=None)
    if truth and (miss := _miss(top := truth.column.top, middle, radius)) < 0.62:
        move, step = (
            (top.middle - middle) / radius / MOVE_UNIT,
            truth.column.step / top.radius / nets.STEP_UNIT,
        )
        squash = top.squash / MOVE_UNIT
        answers[:] = (
            1 if miss < 0.45 and truth.seen > SEEN_ENOUGH else IGNORED,
            *(move.real, move.imag, log(top.radius / radius) / MOVE_UNIT),
            *(squash.real, squash.imag, step.real, step.imag, truth.copper),
            *(part / 64 - 1.5 for part in truth.body),
            COLOURS.index(truth.name),
        )
    return nets.top_view(scene.pyramid, middle, radius), answers


def _miss(top: Shape, middle: complex, radius: float) -> float:
    return max(abs(top.middle - middle) / top.radius, 1.5 * abs(log(top.radius / radius)))


def near_a_top(truth: Truth, dice: Dice) -> tuple[complex, float]:
    """A circle as the finder might propose it, or as a first close look might leave it."""
    top, error = truth.column.top, dice.choice((0.03, 0.07, 0.14))
    return top.middle + top.radius * _blur(dice, error), top.radius * exp(dice.gauss(0, 0.8 * error))


def near_miss(scene: Scene, truth: Truth, dice: Dice) -> tuple[complex, float]:
    """A circle that is easy to take for a stack's top: clutter, a part of a stack, or what is round it."""
    top = truth.column.top
    if scene.clutter and dice.chance(0.5):
        thing = dice.choice(scene.clutter)
        return thing.middle, thing.radius
    if dice.chance(0.25):
        return dice.choice(truth.faces).middle + top.radius * dice.direction(), top.radius * dice.scale(
            0.2, 0.6
        )
    if dice.chance(0.25):
        return top.middle + top.radius * _blur(dice, 0.1), top.radius * dice.uniform(0.4, 0.64)
    lower = dice.choice(truth.faces).middle + top.radius * _blur(dice, dice.choice((0.15, 0.7)))
    return lower, top.radius * dice.scale(0.6, 3)


def shows_side(truth: Truth) -> bool:
    base = truth.faces[-1]
    return abs(truth.column.step) >= side.LEAST_STEP and base.middle.imag + base.size / 2 < SIZE


def side_lesson(scene: Scene, truth: Truth, bands: int, dice: Dice) -> Side:
    true, count = truth.column, len(truth.faces) - 1
    measured = dice.chance(0.88 if abs(true.top.squash) < 0.33 else 0.08)
    column = _astray(true, measured, dice)
    step, front, lowest = column.step, column.front, min(count, bands)
    rims = np.array(
        [s.middle + s.size * (front + s.squash * front.conjugate()) for s in (*column, *truth.faces)]
    )
    seams = np.maximum.accumulate(((rims[2:] - rims[0]) / (rims[1] - rims[0])).real * SPAN)
    depths = side.depths(bands)
    chips = np.interp(depths, seams, np.arange(count + 1))
    inside = (seams[0] < depths) & (depths < seams[-1])
    rows = np.array([inside, np.cos(tau * chips), np.sin(tau * chips), chips - depths], np.float32)

    base = (truth.faces[-1].middle - column.top.middle) / step - lowest
    move, stretch = (
        (true.top.middle - column.top.middle) / step,
        cmath.log(true.step / step) / side.STRETCH_UNIT,
    )
    squash = (true.top.squash - column.top.squash) * column.top.radius * abs(step) / step**2
    growth = (true.top.radius - column.top.radius) / abs(step)
    answers = np.array(
        [
            *(lowest - 1, base.real, base.imag, 0, stretch.real, truth.mixed),
            *(move.real, move.imag, growth, squash.real, squash.imag, stretch.real, stretch.imag),
        ],
        np.float32,
    )
    view = side.side_view(scene.pyramid, column, bands)
    if dice.chance(0.5):
        view, answers[side.ACROSS] = view[:, ::-1], -answers[side.ACROSS]
    if dice.chance(0.5):  # With other colours, a stack that is shown again is not known by heart.
        view = view.take(dice.sample(range(3), 3), axis=2)
    return Side(np.asarray(view, np.uint8), column, measured, answers, rows)


def _astray(true: Column, measured: bool, dice: Dice) -> Column:
    """A column as it will be in use: as the top network leaves it, or as a first look at the side does."""
    error = dice.choice((0.008, 0.012, 0.03))
    if measured:
        column = true.reshaped(exp(dice.gauss(0, 0.008)), _blur(dice, 0.004))
        stretch = complex(dice.gauss(0, dice.choice((0.015, 0.03, 0.055))), dice.gauss(0, 0.015))
    else:
        error *= 2
        column = Column.straight(true.top, true.step).reshaped(exp(dice.gauss(0, error)), _blur(dice, error))
        stretch = complex(dice.gauss(0, dice.choice((0.1, 0.22))), dice.gauss(0, 0.02 + error))
    return column.stretched(cmath.exp(stretch)).shifted(true.top.radius * _blur(dice, error))


def _blur(dice: Dice, spread: float) -> complex:
    return complex(dice.gauss(0, spread), dice.gauss(0, spread))
