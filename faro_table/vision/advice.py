"""Plain advice on aiming a camera at the box."""

import cv2
import numpy as np

from faro_table.language.text import Text
from faro_table.vision.ink_mask import SIDE, InkMask
from faro_table.vision.pictures import Picture, thumbnail

DARK = Text("The picture is dark. Switch on the lamp, or uncover the lens.")
NO_CARD = "No card is in view. Put a deck in the box, face up."
DIM = "The card is dim. Bring the lamp nearer, or use a brighter one."
GLARE = "There is glare on the card. Move the lamp to one side, or soften it with paper."
WASHED_OUT = "The card is washed out. Dim the lamp, or lay something paler around the box."
BLURRED = "The card is out of focus. Turn the lens, or move the camera a little further away."
SMALL = "The card is small in the picture. Move the camera nearer."
LOOSE = "Much of what is watched is not card. Draw the region closely around the box."
OTHER_LETTERS = "This card has another country's letter. In Settings, choose the letters on the court cards."


def is_dark(picture: Picture) -> bool:
    return bool(np.count_nonzero(picture[::8, ::8] > 32) < picture.size / 64 / 200)


def advise(picture: Picture) -> list[str]:
    """What to mend in the watched region, the worst first. Empty when all is well."""
    if is_dark(picture):
        return [DARK]
    mask = InkMask.of(picture)
    card = mask.extent()
    if not mask.printed or not (mask.bare & card).any():
        return [NO_CARD]
    bare = thumbnail(picture, SIDE).min(axis=2)[mask.bare & card]
    usual, brightest = np.percentile(bare, [40, 98])
    faults = {
        WASHED_OUT: usual >= 253,
        GLARE: usual < 253 and brightest >= 240 and brightest > 1.2 * usual,
        DIM: mask.white < 70,
        BLURRED: _edge_width(picture, mask) > 0.018 * np.sqrt(card.mean() * picture[..., 0].size) + 1,
        SMALL: card.mean() < 0.2 and card.mean() * picture[..., 0].size < 140 * 200,
        LOOSE: card.mean() < 0.2,
    }
    return [advice for advice, found in faults.items() if found]


def _edge_width(picture: Picture, mask: InkMask) -> float:
    """Over how many pixels ink fades to card, at the sharper edges."""
    green = cv2.GaussianBlur(picture[..., 1].astype(np.float32), (3, 3), 0.6)
    slope = cv2.magnitude(cv2.Sobel(green, cv2.CV_32F, 1, 0), cv2.Sobel(green, cv2.CV_32F, 0, 1)) / 8
    near_ink = cv2.dilate(mask.ink.view(np.uint8), np.ones((3, 3), np.uint8))
    where = cv2.resize(near_ink, green.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0
    darkest, palest = np.percentile(green[where], [2, 98])
    return float((palest - darkest) / max(np.percentile(slope[where], 95), 0.1))
