import cv2
import numpy as np
import pytest

from faro_table.sim.camera_scene import Mount
from faro_table.vision import quality
from faro_table.vision.verdict import Reading
from tests.filming import photo


def with_glare(picture):
    spot = cv2.GaussianBlur(cv2.circle(np.zeros_like(picture), (330, 150), 45, (255,) * 3, -1), (0, 0), 12)
    return cv2.add(cv2.convertScaleAbs(picture, alpha=0.8), spot)


@pytest.mark.parametrize("name", ["AH", "7S", "KD", "4D?"])
def test_a_good_picture_needs_no_advice(name):
    assert quality.advise(photo(name), Reading()) == []


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda picture: picture // 16, quality.DARK),
        (lambda picture: picture // 6, quality.DIM),
        (lambda picture: picture // 4, quality.MORE_LIGHT),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=1.7), quality.WASHED_OUT),
        (with_glare, quality.GLARE),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), quality.BLURRED),
        (lambda _: photo("7S", Mount(zoom=0.45)), quality.SMALL),
        (lambda _: photo(None), quality.NO_CARD),
    ],
)
def test_the_worst_fault_comes_first(spoil, expected):
    assert quality.advise(spoil(photo("7S")), Reading())[0] == expected
