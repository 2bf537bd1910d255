"""A camera's noise, and the blur that it calls for. In dim light it looks like flickering ink."""

from collections import deque

import cv2
import numpy as np
from cv2.typing import MatLike

_HARMLESS = 0.013  # as a share of the paper's brightness
_OWN_BLUR, _MOST_BLUR = 1.5, 5  # in pixels. A look has the first already
_NEAR = np.ones((3, 3), np.uint8)


class Grain:
    def __init__(self) -> None:
        self.share = 0.0
        """The noise, as a share of the paper's brightness."""
        self._before: MatLike | None = None
        self._changes: deque[float] = deque(maxlen=40)

    def follow(self, tone: MatLike, white: float) -> None:
        """Take the next frame. Unlike motion, noise is in every frame, so the quieter ones give it."""
        before, now = self._before, np.ascontiguousarray(tone[::4, ::4])
        self._before = now
        if before is not None:
            paper = cv2.erode((cv2.min(before, now) > int(0.7 * white)).view(np.uint8), _NEAR)
            _, spread = cv2.meanStdDev(cv2.subtract(now, before, dtype=cv2.CV_16S), mask=paper)
            self._changes.append(float(spread[0, 0]) / white / 2**0.5)
            self.share = sorted(self._changes)[len(self._changes) // 3]

    def smoothed(self, plane: MatLike) -> MatLike:
        """Blurred until the noise is harmless. It falls in step with the width of the blur."""
        if self.share <= _HARMLESS:
            return plane
        sigma = _OWN_BLUR * ((self.share / _HARMLESS) ** 2 - 1) ** 0.5
        return cv2.GaussianBlur(plane, (0, 0), min(sigma, _MOST_BLUR))
