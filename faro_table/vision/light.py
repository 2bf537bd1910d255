"""Crops as a network takes them: planes of numbers, with the light taken out."""

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.vision.pictures import Picture

Planes = NDArray[np.float32]

_REACH = 7  # in pixels of the reader's crop
_WIDER_THAN_A_PIP = np.ones((2 * _REACH + 1, 2 * _REACH + 1), np.uint8)

# Matrices that average the variances of the planes that are scaled together.
_COLOURS = np.full((3, 3), 1 / 3, np.float32)
_COLOURS_THEN_BRIGHTNESS = np.eye(4, dtype=np.float32)
_COLOURS_THEN_BRIGHTNESS[:3, :3] = _COLOURS


def evened(crops: Picture) -> Planes:
    """Three colour planes, with the light's colour and strength divided out of each crop as a whole."""
    return _standard(crops.transpose(0, 3, 1, 2).astype(np.float32, order="C"), _COLOURS)


def flattened(crops: Picture) -> Planes:
    """Three colour planes of ink, as if on evenly lit white paper, and one of the crop's own brightness.

    Each pixel is divided by the paper round it. That removes a shadow or a window's dark edge, however hard,
    if it is wider than a pip. The fourth plane still shows where they lie, since they may hide some ink.
    """
    count, height, width, _ = crops.shape
    planes = np.empty((count, 4, height, width), np.float32)
    for crop, its in zip(crops, planes, strict=True):
        padded = cv2.copyMakeBorder(crop, _REACH, _REACH, _REACH, _REACH, cv2.BORDER_REPLICATE)
        paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, _WIDER_THAN_A_PIP)[_REACH:-_REACH, _REACH:-_REACH]
        too_dark = np.float32(0.12 * paper.max() + 3)  # keeps the noise in the dark small
        ink = cv2.divide(crop + too_dark, paper + too_dark, scale=255)
        its[:3], its[3] = ink.transpose(2, 0, 1), crop[..., 1]
    return _standard(planes, _COLOURS_THEN_BRIGHTNESS)


def _standard(planes: Planes, pooling: Planes) -> Planes:
    """Each plane less its mean and as a share of it, and each pool of planes brought to the same spread."""
    rows = planes.reshape(*planes.shape[:2], -1)
    means = np.add.reduce(rows, axis=2) / rows.shape[2]
    rows -= means[..., None]
    means += 12
    variances = np.vecdot(rows, rows) / (rows.shape[2] * means * means)
    rows *= (1 / (means * (np.sqrt(variances @ pooling) + 0.02)))[..., None]
    return planes
