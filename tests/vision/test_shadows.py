import cv2
import numpy as np
import pytest

from faro_table.vision.shadows import without_bands
from tests.vision.snapshots import corner, face


def shaded(picture, angle, in_shadow):
    """`in_shadow` is asked about each pixel's distance from the middle, at that angle."""
    rows, columns = np.indices(picture.shape[:2]) - np.reshape(picture.shape[:2], (2, 1, 1)) / 2
    light = np.where(in_shadow(rows * np.cos(angle) + columns * np.sin(angle)), 0.45, 1)
    return (picture * cv2.blur(light, (5, 5))[..., None]).astype(np.uint8)


@pytest.mark.parametrize("angle", [0.4, 1.1, 2.0, 2.8])
def test_bands_are_lifted_and_the_ink_under_them_stays(angle):
    clear = corner(face("3S"))
    banded = shaded(clear, angle, lambda distance: abs(distance % 80 - 40) < 18)
    shares = (((each + 1.0) / (clear + 1.0))[80:-80, 80:-80] for each in (banded, without_bands(banded)))
    before, after = (np.mean(np.abs(each / np.median(each) - 1) > 0.2) for each in shares)
    assert after < before / 10


def test_ink_and_darkness_to_one_side_are_no_bands():
    clear = corner(face("10S"))
    assert without_bands(clear) is None
    assert without_bands(shaded(clear, 0.7, lambda distance: distance > 0)) is None
