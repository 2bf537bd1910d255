"""Crops as a network takes them: planes of numbers, with the light taken out."""

import cv2
import numpy as np
from numpy.typing import NDArray

from faro_table.vision.pictures import Picture

Planes = NDArray[np.float32]

_REACH = 7  # in pixels of the reader's crop
_WIDER_THAN_A_PIP = np.ones((2 * _REACH + 1, 2 * _REACH + 1), np.uint8)


def evened(crops: Picture) -> Planes:
    """Three colour planes, with the light's colour and strength divided out of each crop as a whole."""
    return _standard(_planes(crops))


def flattened(crops: Picture) -> Planes:
    """Three colour planes of ink, as if on evenly lit white paper, and one of the crop's own brightness.

    Each pixel is divided by the paper round it. That removes a shadow or a window's dark edge, however hard,
    if it is wider than a pip. The fourth plane still shows where they lie, since they may hide some ink.
    """
    count, height, width, _ = crops.shape
    padded = np.empty((count, height + 4 * _REACH, width + 2 * _REACH, 3), np.uint8)
    for crop, sheet in zip(crops, padded, strict=True):
        cv2.copyMakeBorder(crop, 2 * _REACH, 2 * _REACH, _REACH, _REACH, cv2.BORDER_REPLICATE, sheet)
    closed = cv2.morphologyEx(padded.reshape(-1, *padded.shape[2:]), cv2.MORPH_CLOSE, _WIDER_THAN_A_PIP)
    paper = _planes(
        np.asarray(closed, np.uint8).reshape(padded.shape)[:, 2 * _REACH : -2 * _REACH, _REACH:-_REACH]
    )
    planes = _planes(crops)
    too_dark = 0.12 * paper.max(axis=(1, 2, 3), keepdims=True) + 3  # keeps the noise in the dark small
    ink = 255 * (planes + too_dark) / (paper + too_dark)
    return np.concatenate([_standard(ink), _standard(planes[:, 1:2])], axis=1)


def _planes(crops: Picture) -> Planes:
    return crops.transpose(0, 3, 1, 2).astype(np.float32, order="C")


def _standard(planes: Planes) -> Planes:
    """Each plane less its mean and as a share of it, and each crop brought to the same spread."""
    rows = planes.reshape(*planes.shape[:2], -1)
    means = np.einsum("ncp->nc", rows)[..., None] / rows.shape[2]
    rows -= means
    variances = np.einsum("ncp,ncp->nc", rows, rows)[..., None] / rows.shape[2]
    spreads = np.sqrt((variances / (means + 12) ** 2).sum(axis=1, keepdims=True) / rows.shape[1])
    rows *= 1 / ((means + 12) * (spreads + 0.02))
    return rows.reshape(planes.shape)
