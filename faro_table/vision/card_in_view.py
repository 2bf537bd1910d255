"""Where a card can be seen in a frame. It works on planes of half a look's size."""

import cv2
import numpy as np
from cv2.typing import MatLike

from faro_table.vision.ink_mask import Mask

_FINGER_REACH = 0.09  # half the width of a finger, beside the root of the card's area
_LEAST_REACH = 3  # in pixels
_SHADOW = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


def card_in_view(tone: MatLike, warmth: MatLike, ink: MatLike, ground: MatLike, white: float) -> MatLike:
    """All but the table, the box and the hand: they are unlike paper, thick, and reach the picture's edge."""
    pale = (ink < 20) & (warmth < 115)
    shaded = cv2.morphologyEx((pale & (tone > int(0.42 * white))).view(np.uint8), cv2.MORPH_OPEN, _SHADOW)
    paper = cv2.bitwise_or((pale & (tone > int(0.6 * white))).view(np.uint8), shaded)
    # A finger is wide beside the card, so the nearer the camera, the bolder a letter may be and still be ink.
    card_area = np.count_nonzero((paper > 0) | ((ink >= 20) & (ground > int(0.6 * white))))
    hidden = _coming_in(paper == 0, max(round(_FINGER_REACH * card_area**0.5), _LEAST_REACH))
    skin = (warmth >= 115) & (warmth < 230)  # by its colour, even a slim fingertip is known
    hidden |= _coming_in((paper == 0) & (hidden | skin), _LEAST_REACH)
    return (~hidden).view(np.uint8) * np.uint8(255)


def _coming_in(shapes: Mask, reach: int) -> Mask:
    """All that a disc of radius `reach` can cover, coming in from the edge and staying within `shapes`."""
    rim = reach + 2
    framed = cv2.copyMakeBorder(shapes.view(np.uint8), rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=1)
    centres = (cv2.distanceTransform(framed, cv2.DIST_L2, 3) > reach).view(np.uint8)
    cv2.floodFill(centres, None, (0, 0), 2)
    away = cv2.distanceTransform((centres != 2).view(np.uint8), cv2.DIST_L2, 3)
    return np.asarray(away[rim:-rim, rim:-rim] <= reach + 2.5)
