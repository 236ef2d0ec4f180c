"""The features of small images."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from skimage import feature

from hscbench.features.hog import hog
from hscbench.features.pixels import Pixels


def noise(seed, height, width, levels=256):
    values = np.random.default_rng(seed).integers(levels, size=(height, width, 3))
    return (values * (255 // (levels - 1))).astype(np.uint8)


@given(st.integers(0, 99), st.integers(1, 70), st.integers(16, 60), st.sampled_from([2, 256]))
def test_hog_equals_scikit_images(seed, height, side, levels):
    image = noise(seed, height, 48, levels)
    grey = Image.fromarray(image).convert("L").resize((side, side), Image.Resampling.BICUBIC)
    expected = feature.hog(np.asarray(grey, float), cells_per_block=(2, 2))
    np.testing.assert_allclose(hog(image, side), expected, atol=1e-5)


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(1, 50)), min_size=1, max_size=6))
def test_pixels_have_one_size_whatever_the_order(sizes):
    images = [noise(0, *size) for size in sizes]
    rows = Pixels().fit_transform(images)
    assert rows.shape[1] in {3 * min(h, 32) * min(w, 32) for h, w in sizes}
    np.testing.assert_array_equal(rows[::-1], Pixels().fit_transform(images[::-1]))


def test_small_grey_images_stay_as_they_are():
    grey = noise(0, 20, 28)[..., [0, 0, 0]]
    np.testing.assert_allclose(
        Pixels().fit_transform([grey, grey])[0] * 255, grey[..., 0].ravel(), atol=1e-4
    )
    assert Pixels().fit_transform([grey, noise(0, 20, 28)]).shape == (2, 3 * 20 * 28)
