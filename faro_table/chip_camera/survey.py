"""Finding the layout in a picture of the empty cloth, by itself or from the organiser's touches."""

from collections.abc import Sequence
from itertools import compress, product

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from faro_table.chip_camera import cards
from faro_table.chip_camera.layout import BAR_ENDS, CELLS, Layout, Touches
from faro_table.chip_camera.pose import Matrix, Points, Pose, fit_pose, mapped, rectangle
from faro_table.errors import Malformed, Refused, quote
from faro_table.game.cards import RANKS, Rank
from faro_table.vision.pictures import Picture, thumbnail

Cards = dict[Rank, Points]  # The four corners of each.

_ORDER = "Lay A 2 3 4 5 6 in one row, K Q J 10 9 8 beside them, and the 7 beyond the 6 and the 8."
NOT_FOUND = (
    f"The layout's 13 cards were not found. Aim the camera at all of them, with nothing on them. {_ORDER}"
)
CUT_OFF = "A part of the layout is outside the picture. Turn the camera towards it, or raise the camera."
BAD_TOUCHES = "Those touches do not make a layout. Touch the middle of each card that is asked for."

# These lengths are in millimetres.
_POKER, _BRIDGE = rectangle(-31.75, -44.45, 31.75, 44.45), rectangle(-28.6, -44.45, 28.6, 44.45)
_PLAN = {rank: np.multiply(cell, (111.5, 136.9)) for rank, cell in CELLS.items()}  # Of our printed cloth.
_BAR_WIDTH, _BAR_AWAY = 52, 115  # With no bar in view, it lies this far beyond the middle of the ace's row.
_BAR_WIDTHS, _BAR_LENGTHS, _BAR_REACH = (35, 90), (200, 850), 220
_MAX_ERROR = 2.5  # A quad whose corners are further than this from a card's is not a whole card.
_MAX_TOUCHES_ERROR = 8.0  # This allows for rough touches, and for cards that lie closer than ours.
_SLIGHT = 0.05  # An error this small says nothing about the size of the cards.

_CORNERS = (Rank.KING, Rank.EIGHT, Rank.SIX, Rank.ACE)
_ENOUGH = 7  # So many whole cards give the pose. They cannot all be in one row.
_BRIDGE_FITS = 0.7  # The cards are of bridge size if that leaves only this share of the error.
_AREAS = (0.6, 2.2)  # A card's area beside a printed one, between neighbours that are as far apart.
_PAPER = 0.7  # A card is at least this bright beside the dimmest of the others.
_SPARE = 0.3  # This share of the way in from a card's corner may be outside the picture.
_BAR_FILLED = 0.85  # A bar's outline fills this much of the rectangle around it.


def find_layout(empty: Picture, touches: Touches | None = None, stacks: Sequence[ArrayLike] = ()) -> Layout:
    """Touches need not be exact, and those of the ace, the six, the eight and the king are enough.

    If some cards are not empty, `stacks` has the pixels at which chips stand.
    """
    size = (empty.shape[1], empty.shape[0])
    grey = thumbnail(np.asarray(cv2.cvtColor(empty, cv2.COLOR_BGR2GRAY), np.uint8), cards.SIDE)
    zoom = cards.SIDE / max(size)
    shapes = list(cards.outlines(grey))
    quads = cards.quads_among(grey, shapes)
    touched = {name: (np.array(pixel) + 0.5) * zoom - 0.5 for name, pixel in (touches or {}).items()}
    if touches is None:
        pose, laid = _by_itself(grey, quads, np.array(stacks, float).reshape(-1, 2) * zoom)
    else:
        _check(touches, size)
        pose, laid = _by_touch(
            grey, quads, {rank: touched[str(rank)] for rank in RANKS if str(rank) in touches}
        )
    if BAR_ENDS[0] in touched:
        bar = _strip(*pose.point([touched[name] for name in BAR_ENDS]))
    else:
        bar = _bar(shapes, pose, laid)
    unzoom = np.array([[1, 0, (1 - zoom) / 2], [0, 1, (1 - zoom) / 2], [0, 0, zoom]]) / zoom
    return Layout(size, Pose(unzoom @ pose.matrix), laid, bar)


def _check(touches: Touches, size: tuple[int, int]) -> None:
    for name, (x, y) in touches.items():
        if name not in (*map(str, RANKS), *BAR_ENDS):
            raise Malformed(f"There is no {quote(name)} to touch. Name a rank, or {' or '.join(BAR_ENDS)}.")
        if name not in BAR_ENDS and not (0 <= x < size[0] and 0 <= y < size[1]):
            raise Refused(CUT_OFF)
    if any(str(rank) not in touches for rank in _CORNERS):
        raise Malformed("Touch at least the ace, the six, the eight and the king.")
    ends = [touches[name] for name in BAR_ENDS if name in touches]
    if ends and (len(set(map(tuple, ends))) < 2 or not np.isfinite(ends).all()):
        raise Malformed("Touch both ends of the high-card bar, or neither.")
    outline = np.array([touches[str(rank)] for rank in _CORNERS], np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline) < size[0] * size[1] / 200:
        raise Refused(BAD_TOUCHES)


def _by_itself(grey: Picture, quads: Points, stacks: Points) -> tuple[Pose, Cards]:
    middles = cards.arrange(grey, quads, stacks)
    measured = _measure(grey, _quads_at(grey, quads, middles)) if middles else None
    if measured is None:
        raise Refused(NOT_FOUND)
    pose, seen = measured
    laid = _completed(seen, {})
    corners = {rank: pose.pixel(laid[rank]) for rank in RANKS}
    inner = np.array([quad + _SPARE * (quad.mean(axis=0) - quad) for quad in corners.values()])
    if not ((inner >= 0) & (inner < grey.shape[::-1])).all():
        raise Refused(CUT_OFF)
    # A card whose edge is faint may be guessed at, but one that is missing or covered may not.
    paper = {rank: np.percentile(cards.face(grey, corners[rank]), 90) for rank in RANKS}
    for rank in RANKS:
        if paper[rank] < _PAPER * min(paper[other] for other in seen):
            raise Refused(f"The card {rank} is not in view. Lay it in its place, with nothing on it.")
    _check_order(grey, corners)
    return pose, laid


def _by_touch(grey: Picture, quads: Points, touched: dict[Rank, Points]) -> tuple[Pose, Cards]:
    """If too few cards can be seen, the touches alone give the pose, as they would on our printed cloth."""
    if measured := _measure(grey, _quads_at(grey, quads, touched)):
        pose, seen = measured
    else:
        printed = mapped(np.linalg.inv(_to_plan(touched)), [middle + _POKER for middle in _PLAN.values()])
        (pose, errors), seen = fit_pose(printed, _POKER, grey.shape[::-1]), {}
        if not np.median(errors) < _MAX_TOUCHES_ERROR:
            raise Refused(BAD_TOUCHES)
    return pose, _completed(seen, {rank: pose.point(pixel) + _POKER for rank, pixel in touched.items()})


def _to_plan(middles: dict[Rank, Points]) -> Matrix:
    return cards.fit_plane(np.array(list(middles.values())), np.array([_PLAN[rank] for rank in middles]))


def _quads_at(grey: Picture, quads: Points, middles: dict[Rank, Points]) -> Cards:
    """The corners in pixels of each card that has a quad in its place, as some cards' middles give it."""
    to_plan, found = _to_plan(middles), {}
    for rank, quad in product(RANKS, quads):
        middle = mapped(to_plan, middles[rank]) if rank in middles else _PLAN[rank]
        flat = mapped(to_plan, quad)
        fits = _AREAS[0] < cards.area(flat) / cards.area(_POKER) < _AREAS[1]
        if rank not in found and fits and (abs(flat.mean(axis=0) - middle) < _POKER[2]).all():
            order = _corner_order(flat)
            if len(set(order)) == 4:
                found[rank] = cards.snap(grey, quad[order])
    return found


def _corner_order(corners: Points) -> NDArray[np.intp]:
    """Which of an upright shape's corners is each of a `rectangle`'s."""
    outwards = (corners - corners.mean(axis=0)) / np.ptp(corners, axis=0)
    return np.asarray((outwards @ np.sign(_POKER).T).argmax(axis=0))


def _measure(grey: Picture, found: Cards) -> tuple[Pose, Cards] | None:
    """The pose, and the corners on the cloth of those quads that are whole cards. None if too few are."""
    if len(found) < _ENOUGH:
        return None
    quads = np.array(list(found.values()))
    poker, bridge = (fit_pose(quads, shape, grey.shape[::-1]) for shape in (_POKER, _BRIDGE))
    pose, errors = bridge if np.median(bridge[1]) + _SLIGHT < _BRIDGE_FITS * np.median(poker[1]) else poker
    whole = {rank: pose.point(found[rank]) for rank in compress(found, errors < _MAX_ERROR)}
    return (pose, whole) if len(whole) >= _ENOUGH else None


def _completed(seen: Cards, touched: Cards) -> Cards:
    """All 13 cards. One that was neither seen nor touched lies where the rows of the others put it."""
    known = touched | seen
    cells = np.array([(*CELLS[rank], 1) for rank in known])
    rows = np.linalg.lstsq(cells, [corners.mean(axis=0) for corners in known.values()])[0]
    return {rank: known.get(rank, (*CELLS[rank], 1) @ rows + _POKER) for rank in RANKS}


def _check_order(grey: Picture, corners: Cards) -> None:
    """Cards that are out of order always include two in wrong places. One alone may be a misread."""
    read = zip(corners, cards.ranks_of(grey, corners.values()), strict=True)
    wrong = [(place, rank) for place, rank in read if rank not in (None, place)]
    if len(wrong) >= 2:
        raise Refused(f"The card {wrong[0][1]} lies in the place of the card {wrong[0][0]}. {_ORDER}")


def _bar(shapes: list[Points], pose: Pose, laid: Cards) -> Points:
    """The box beyond the ace's row. Plain felt has none, and there the bar lies where ours does."""
    ace, six = laid[Rank.ACE].mean(axis=0), laid[Rank.SIX].mean(axis=0)
    boxes = []
    for shape in shapes:
        flat = pose.point(shape).astype(np.float32)
        (x, y), sides, _ = box = cv2.minAreaRect(flat)
        width, length = sorted(sides)
        if (
            _BAR_WIDTHS[0] < width < _BAR_WIDTHS[1]
            and _BAR_LENGTHS[0] < length < _BAR_LENGTHS[1]
            and ace[0] < x < six[0]
            and _POKER[2, 1] + width / 2 < y - np.interp(x, *np.transpose([ace, six])) < _BAR_REACH
            and cv2.contourArea(flat) > _BAR_FILLED * width * length
        ):
            corners = cv2.boxPoints(box).astype(float)
            boxes.append(corners[_corner_order(corners)])
    if boxes:  # Its line is found several times, from inside and from outside.
        return sorted(boxes, key=cards.area)[len(boxes) // 2]
    return _strip(*np.add([ace, six], [(_POKER[0, 0], _BAR_AWAY), (_POKER[1, 0], _BAR_AWAY)]))


def _strip(start: Points, end: Points) -> Points:
    aside = (end - start)[::-1] * (-1, 1) / np.linalg.norm(end - start) * _BAR_WIDTH / 2
    return np.array([start - aside, end - aside, end + aside, start + aside])
