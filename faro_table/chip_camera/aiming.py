"""What to mend in the chip camera's view of the empty layout."""

import cv2
import numpy as np

from faro_table.chip_camera.layout import Layout
from faro_table.chip_camera.pose import Points, Pose
from faro_table.chip_camera.survey import CUT_OFF, find_layout
from faro_table.errors import Refused
from faro_table.game.cards import RANKS
from faro_table.vision.pictures import Picture
from faro_table.vision.quality import DARK, is_dark

TOO_STEEP = "The camera looks down too steeply to count a stack. Move the mast back, or lower the camera."
TOO_LOW = "The camera is so low that stacks will hide one another. Raise it, or bring the mast nearer."
SMALL = "The layout is too small to count chips on. Bring the camera nearer, or ask it for a larger picture."
DIM = "The layout is dim. Give the table more light."
BLURRED = "The layout is out of focus. Turn the lens or wipe it, or move the camera a little further away."
GLARE = "There is glare on the cards. Move the lamp to one side, or soften it with paper."
WASHED_OUT = "The cards are washed out. Dim the lamp, or lower the camera's exposure."

_LOWEST, _STEEPEST = 35, 65  # Degrees above the table, at the middle of the cards.
_MIN_SCALE = 1.0  # Pixels to a millimetre, at the furthest card.
_MIN_PAPER = 80  # In the camera's levels, on the dimmest card.
_CLIPPED = 253
_MAX_EDGE = 3.2  # Ink fades to paper over at most this many millimetres, which is less than a chip's height.
_GLARE = 2.2  # Glare makes a card's ink this much paler than that of the best card,
_PALE_INK = 0.55  # and at least this bright beside its paper.
_HEADROOM = 33  # A stack of ten chips must be in the picture, wherever it stands.


def advise(picture: Picture, layout: Layout | None = None) -> list[str]:
    """Each fault with its remedy, the gravest first. The list is empty when all is well."""
    if is_dark(picture):
        return [DARK]
    try:
        layout = layout or find_layout(picture)
    except Refused as error:
        return [error.message]
    grey = np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8)
    pose, middles = layout.pose, np.array([layout.cards[rank].mean(axis=0) for rank in RANKS])
    elevation = pose.elevation(middles.mean(axis=0))
    places = np.concatenate([*layout.cards.values(), layout.bar])
    pixels = np.concatenate([pose.pixel(places, height) for height in (0, _HEADROOM)])
    # Court cards are left out, because they need not have any solid ink.
    inks, papers, edges = np.transpose([_look(grey, pose, layout.cards[rank]) for rank in RANKS[:10]])
    paleness = inks / papers
    faults = {
        CUT_OFF: ((pixels < 0) | (pixels >= layout.size)).any(),
        TOO_STEEP: elevation > _STEEPEST,
        TOO_LOW: elevation < _LOWEST,
        SMALL: pose.scale(middles).min() < _MIN_SCALE,
        DIM: papers.min() < _MIN_PAPER,
        BLURRED: np.median(edges) > _MAX_EDGE,
        GLARE: paleness.max() > max(_PALE_INK, _GLARE * paleness.min()),
        WASHED_OUT: np.median(papers) >= _CLIPPED,
    }
    return [advice for advice in faults if faults[advice]]


def _look(grey: Picture, pose: Pose, card: Points) -> tuple[float, float, float]:
    """A card's ink and paper, and over how many millimetres the one fades to the other."""
    middle = card.mean(axis=0)
    corners = pose.pixel(middle + 0.9 * (card - middle)).round().astype(np.int32)
    left, top, width, height = cv2.boundingRect(
        corners.clip(0, np.subtract(grey.shape[::-1], 1), dtype=np.int32)
    )
    part = grey[top : top + height, left : left + width].astype(np.float32)
    inside = cv2.fillConvexPoly(np.zeros(part.shape, np.uint8), corners - (left, top), 1) > 0
    if not inside.any():
        return 0, 1, 0
    slope = cv2.magnitude(cv2.Sobel(part, cv2.CV_32F, 1, 0), cv2.Sobel(part, cv2.CV_32F, 0, 1)) / 8
    ink, paper = np.percentile(part[inside], [1, 80]) + 1
    return ink, paper, float((paper - ink) / (np.percentile(slope[inside], 99) + 1) / pose.scale(middle))
