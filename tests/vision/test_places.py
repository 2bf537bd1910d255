from itertools import repeat

import cv2
import numpy as np
import pytest

from faro_table.vision.network import WINDOWS
from faro_table.vision.places import Pyramid


@pytest.mark.parametrize("network", WINDOWS)
def test_a_crop_is_the_same_whether_or_not_the_whole_picture_has_been_scaled(network):
    random = np.random.default_rng(1)
    picture = cv2.resize(random.integers(0, 256, (60, 80, 3), np.uint8), (800, 608))
    ranks = random.uniform(-300, 1100, 80) + 1j * random.uniform(-300, 900, 80)
    places = np.column_stack([ranks, random.uniform(5, 150, 80) * np.exp(1j * random.uniform(0, 7, 80))])
    whole = Pyramid(picture)
    assert whole[4].shape == (38, 50, 3)

    expected = WINDOWS[network].cut(repeat(whole), places)
    crops = WINDOWS[network].cut((Pyramid(picture) for _ in places), places)

    assert 20 < sum(crop.any() for crop in expected) < 80
    assert np.abs(crops.astype(int) - expected).max() <= 1
