"""Finding a known card in a frame, after it has been nudged or pushed part way off the box."""

from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np
from cv2.typing import MatLike

from faro_table.vision.look import LEAST_DIFFERENCE, LEAST_INK, SIDE, Difference, Look

NUDGE = 0.15 * SIDE
"""A card that moves further than this is being slid off."""

_SHRINK = 4  # every shift is tried on looks this many times smaller
_DEGREES = (0, 4, -4, 8, -8)
_BLURS = (1, 1.7, 2.6, 3.8)
_REFINING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.001)


@dataclass(frozen=True, slots=True)
class Placing:
    """The place in a view where a card fits best."""

    difference: Difference
    """Between the card, laid there, and what the view shows there."""
    found: float
    """The share of the card's ink that would be in sight."""
    distance: float
    """From where the card lay before."""
    fits: bool


def place(card: Look, view: Look) -> Placing:
    if card.leads_to(view):
        return Placing(Difference(0, 0), _found(card, view), 0, fits=True)
    move = _refined(card, view, _best_move(card, view, None))
    laid, seen = _equally_sharp(card.moved(move), view)
    difference = laid.difference(seen)
    fits = (
        sum(difference) < LEAST_DIFFERENCE + card.inked / 400
    )  # no move is exact, so each edge adds a little
    return Placing(difference, _found(card.moved(move), view, card), _distance(card, move), fits)


def is_shaken(card: Look, view: Look) -> bool:
    """Whether the whole view is the card, shifted a little. This is quick enough for every frame."""
    if not 0.7 * card.strength < view.strength < 1.4 * card.strength:
        return False
    (x, y), _ = cv2.phaseCorrelate(_small(card.ink, 2), _small(view.ink, 2))
    if 2 * np.hypot(x, y) > NUDGE / 3:
        return False
    return card.moved(np.array([[1, 0, 2 * x], [0, 1, 2 * y]], np.float32)).leads_to(view)


def is_leaving(card: Look, view: Look) -> bool:
    """Whether the card is far from its place, or its ink has gone from there and no nudge explains it."""
    placing = place(card, view)
    if placing.fits:
        return placing.found > 0.25 and placing.distance > NUDGE
    return min(*card.difference(view), sum(placing.difference)) > LEAST_INK + card.inked / 10


def is_half_off(top: Look, under: Look, view: Look, both_show: bool = False) -> bool:
    """Whether the view is the card `top` on its way off `under`. `both_show` asks for ink of each."""
    move = _refined(top, view, _best_move(top, view, under))
    laid = top.moved(move)
    # The sliding card's edge and its shadow belong to neither look.
    near = cv2.dilate(cv2.warpAffine(_extent(top), move, laid.ink.shape[::-1]), np.ones((9, 9), np.uint8)) > 0
    beside = Look(under.ink * ~near, under.paper * ~near)
    both = Look(cv2.max(laid.ink, beside.ink), cv2.max(laid.paper, beside.paper), white=top.white)
    uncovered = _found(beside, view, under)
    if _distance(top, move) <= 2 or (both_show and min(_found(laid, view, top), uncovered) < 0.05):
        return False
    if both.leads_to(view):
        return True
    if _distance(top, move) <= NUDGE or uncovered < 0.2:
        return False
    # Much of each card shows, and no move is exact. So it is enough that the two fit far better than either.
    alone = min(sum(each.difference(view)) for each in (top, under))
    return sum(both.difference(view)) < alone / 15


def _found(laid: Look, view: Look, whole: Look | None = None) -> float:
    in_sight = cv2.countNonZero(laid.marks * (view.ink > 10))
    return in_sight / max((whole or laid).inked, LEAST_INK)


def _distance(card: Look, move: MatLike) -> float:
    middle = np.array([card.ink.shape[1] / 2, card.ink.shape[0] / 2, 1])
    return float(np.hypot(*(np.asarray(move, np.float64) @ middle - middle[:2])))


def _extent(card: Look) -> MatLike:
    return np.asarray(card.paper > 0).view(np.uint8)


def _small(plane: MatLike, times: int = _SHRINK) -> MatLike:
    size = (max(2, plane.shape[1] // times), max(2, plane.shape[0] // times))
    return cv2.resize(plane.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def _best_move(card: Look, view: Look, under: Look | None) -> MatLike:
    """The turn and shift that leave the least squared error, with `under` or bare paper beside the card."""
    ink, seen = _small(view.ink), _small(_extent(view))
    planes, own = [2 * ink, -seen], _small(card.ink)
    pattern = [own, own**2]
    if under:
        planes.append(seen * (ink - _small(under.ink)) ** 2 - ink**2)
        pattern.append(_small(_extent(card)))
    rows, columns = ink.shape
    size = (cv2.getOptimalDFTSize(2 * rows), cv2.getOptimalDFTSize(2 * columns))

    def spectrum(plane: MatLike) -> MatLike:
        padded = np.zeros(size, np.float32)
        padded[:rows, :columns] = plane
        return cv2.dft(padded, nonzeroRows=rows)

    spectra, moves = [spectrum(plane) for plane in planes], []
    for degrees in _DEGREES:  # every shift is tried at once, as a correlation of spectra
        turn = cv2.getRotationMatrix2D(((columns - 1) / 2, (rows - 1) / 2), degrees, 1)
        turned = (spectrum(cv2.warpAffine(plane, turn, (columns, rows))) for plane in pattern)
        products = [cv2.mulSpectrums(a, b, 0, conjB=True) for a, b in zip(spectra, turned, strict=True)]
        gains = cv2.idft(sum(products[1:], products[0]), flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)
        _, gain, _, (x, y) = cv2.minMaxLoc(gains)
        shift = np.array([x - size[1] * (x >= columns), y - size[0] * (y >= rows)])
        move = cv2.getRotationMatrix2D((_SHRINK * columns / 2, _SHRINK * rows / 2), degrees, 1)
        move[:, 2] += _SHRINK * shift
        moves.append((gain, move))
    return max(moves, key=lambda each: each[0])[1].astype(np.float32)


def _refined(card: Look, view: Look, move: MatLike) -> MatLike:
    """The move, to a fraction of a pixel."""
    laid = card.moved(move)
    both = np.ascontiguousarray((laid.core & view.core)[::2, ::2]).view(np.uint8)
    one, other = (cv2.pyrDown(each.ink).astype(np.float32) * both for each in (laid, view))
    with suppress(cv2.error):  # it gives up if the two have nothing in common
        start = np.eye(2, 3, dtype=np.float32)
        _, fine = cv2.findTransformECC(one, other, start, cv2.MOTION_EUCLIDEAN, _REFINING)
        fine[:, 2] *= 2
        return np.asarray(fine @ np.vstack([move, [0, 0, 1]]), np.float32)
    return move


def _equally_sharp(one: Look, other: Look) -> tuple[Look, Look]:
    """If the focus has changed, blur the sharper to match."""
    if min(one.sharpness, other.sharpness) > 0.75 * max(one.sharpness, other.sharpness):
        return one, other
    if one.sharpness < other.sharpness:
        return _equally_sharp(other, one)[::-1]
    blurred = (one.blurred(sigma) for sigma in _BLURS)
    return min(blurred, key=lambda look: abs(look.sharpness - other.sharpness)), other
