import numpy as np
import pytest
from conftest import ROOT
from modelling import pictures

from fakeface.data.degradations import DEGRADATIONS, shift
from fakeface.data.images import resize
from fakeface.params import read_yaml


@pytest.mark.parametrize("kind", DEGRADATIONS)
def test_each_strength_changes_an_image_more_than_the_last(kind):
    (image,) = pictures(1, 100)
    distances = []
    for strength in read_yaml(ROOT / "params.yaml")["robustness"][kind]:
        degraded = DEGRADATIONS[kind](image, strength)
        np.testing.assert_array_equal(degraded, DEGRADATIONS[kind](image, strength))
        distances.append(np.abs(resize(degraded, 100) - image.astype(int)).mean())
    assert 0 < distances[0] < distances[1] < distances[-1]


def test_a_shift_moves_whole_pixels():
    (image,) = pictures(1, 100)
    np.testing.assert_array_equal(shift(image, 0.05)[5:, 5:], image[:-5, :-5])
