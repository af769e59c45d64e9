import numpy as np
import pytest

from acuedge.ear.crop import Crop


def test_fine_stripes_do_not_alias():
    stripes = np.zeros((1000, 1000, 3), np.uint8)
    stripes[::2] = 255
    assert Crop(500 + 500j, 700j).apply(stripes, 128).std() < 2


@pytest.mark.parametrize("centre", [-5000 - 5000j, 5000 + 5000j])
def test_a_crop_beyond_the_picture_is_black(sample, centre):
    assert not Crop(centre, 900j).apply(sample, 128).any()
