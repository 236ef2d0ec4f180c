"""The hand-made descriptors, on images that the tests make."""

import os
import subprocess
import sys

import numpy as np
import plain_features
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from skimage import data

from hscbench import InputError, describe
from hscbench.features import _spline as spline
from hscbench.features.ehd import ehd80
from hscbench.features.invariant import invariant
from hscbench.support.parallel import thread_map

LENGTHS = {
    "ehd": 150,
    "ehd80": 80,
    "invariant": 512,
    "relational": 512,
    "tamura": 512,
    "color": 512,
    "lbp": 54,
}
# L1. Kernels in float32 move the odd pixel across the edge of a bin.
TOLERANCES = {"invariant": 0.001, "relational": 0.002, "tamura": 0.02}
ODD_SIZES = [(1, 1), (1, 2), (2, 2), (1, 40), (3, 500), (500, 3), (17, 33), (69, 71), (48, 64)]
PHOTO = data.astronaut()

every_feature = pytest.mark.parametrize("name", LENGTHS)


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)


def assert_matches_plain(image, name):
    ours, plain = describe(image, name), getattr(plain_features, name)(image)
    assert ours.shape == (LENGTHS[name],)
    assert ours.dtype == (np.float64 if name.startswith("ehd") else np.float32)
    assert abs(ours - plain).sum() <= TOLERANCES.get(name, 1e-6)


@every_feature
@pytest.mark.parametrize("size", ODD_SIZES, ids=str)
def test_odd_sizes_match_the_definition(name, size):
    assert_matches_plain(PHOTO[5 : 5 + size[0], 5 : 5 + size[1]], name)


@every_feature
@settings(max_examples=8)
@given(st.integers(30, 80), st.integers(30, 80), st.integers(0, 2**32 - 1), st.floats(0, 3))
def test_random_textures_match_the_definition(name, height, width, seed, blur):
    texture = ndimage.gaussian_filter(1.0 * noise(height, width, seed), (blur, blur, 0))
    image = np.clip(128 + 80 * (texture - texture.mean()) / texture.std(), 0, 255)
    assert_matches_plain(image.astype(np.uint8), name)


@every_feature
def test_flat_areas_and_hard_edges_match_the_definition(name):
    image = np.zeros((80, 96, 3), np.uint8)
    image[10:50, 7:60] = 255
    image[31:, 45:] = (200, 13, 90)
    assert_matches_plain(image, name)


@pytest.mark.parametrize("name", ["ehd", "ehd80"])
@pytest.mark.parametrize(
    "size", [(80, 120), (128, 192), (201, 215), (255, 387), (350, 349), (512, 512)], ids=str
)
def test_ehd_with_block_sides_from_2_to_14(name, size):
    assert_matches_plain(PHOTO[: size[0], : size[1]], name)


@pytest.mark.parametrize(
    ("block", "edge_type"),
    [
        ([[0, 40], [0, 40]], 0),
        ([[0, 0], [40, 40]], 1),
        ([[40, 20], [20, 0]], 2),
        ([[20, 40], [0, 20]], 3),
        ([[40, 0], [0, 40]], 4),
        ([[5, 0], [6, 0]], 0),  # a strength of exactly 11
        ([[5, 0], [5, 0]], None),
        ([[30, 0], [20, 10]], 0),  # vertical ties with non-directional
    ],
)
def test_ehd_names_each_type_of_edge(block, edge_type):
    image = np.tile(np.uint8(block)[..., None], (40, 40, 3))
    expected = [float(each == edge_type) for each in range(5)] * 16
    assert ehd80(image).tolist() == expected


def test_ehd_of_a_strip_too_thin_for_one_block_is_empty():
    assert not ehd80(noise(70, 90_000)).any()


@pytest.mark.parametrize("size", [(1, 1), (1, 9), (2, 3), (40, 37)], ids=str)
def test_spline_coefficients_equal_scipys(size):
    plane = noise(*size)[..., 0]
    expected = ndimage.spline_filter(1.0 * plane, order=3, mode="mirror")
    expected = np.pad(expected, spline.MARGIN, mode="reflect")
    ours = spline.coefficients(plane)[: expected.shape[0], : expected.shape[1]]
    np.testing.assert_allclose(ours, expected, atol=1e-3)


def test_a_circle_wider_than_the_splines_margin_is_refused():
    with pytest.raises(ValueError, match="at most 8"):
        spline.circle_taps((0, 9))


@pytest.mark.parametrize("name", ["invariant", "relational"])
def test_invariant_histograms_ignore_a_quarter_turn(name):
    image = PHOTO[:150, 100:300]
    assert abs(describe(image, name) - describe(np.rot90(image), name)).sum() < 0.001


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (90, 90)], ids=str)
@pytest.mark.parametrize("level", [0, 77, 255])
def test_flat_images(size, level):
    image = np.full((*size, 3), level, np.uint8)
    assert all(np.isfinite(describe(image, name)).all() for name in LENGTHS)
    assert not describe(image, "ehd80").any()
    grey_bin = (1 + 8 + 64) * (level // 32)
    assert describe(image, "color")[grey_bin] == describe(image, "invariant")[grey_bin] == 1
    assert describe(image, "relational")[8 * 7] == 1
    assert describe(image, "tamura")[:8].sum() == pytest.approx(1)  # no coarseness, no contrast


@every_feature
def test_memory_layout_and_threads_change_nothing(name):
    image = noise(75, 90)
    original, frozen = image.copy(), image.copy()
    frozen.flags.writeable = False
    reversed_twice = image[::-1, :, ::-1].copy()[::-1, :, ::-1]
    layouts = [frozen, np.asfortranarray(image), reversed_twice, image.repeat(2, axis=1)[:, ::2]]
    expected = describe(image, name)
    for result in thread_map(lambda layout: describe(layout, name), layouts):
        np.testing.assert_array_equal(result, expected)
    assert image.flags.writeable
    np.testing.assert_array_equal(image, original)


def test_kernels_stay_inside_their_arrays():
    # Uncompiled, NumPy checks every index.
    script = f"""
import numpy as np
from hscbench import describe
for size in [(1, 1), (2, 16), (35, 3)]:
    for name in {[name for name in LENGTHS if not name.startswith("ehd")]}:
        describe(np.zeros((*size, 3), np.uint8), name)
describe(np.zeros((71, 73, 3), np.uint8), "ehd")
"""
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], env=environment, check=True)


@pytest.mark.parametrize(
    "array",
    [
        np.zeros((8, 8), np.uint8),
        np.zeros((8, 8, 4), np.uint8),
        np.zeros((0, 8, 3), np.uint8),
        np.zeros((8, 8, 3)),
        "photo.jpg",
    ],
    ids=["grey", "alpha", "empty", "float", "path"],
)
def test_other_arrays_are_refused(array):
    for function in (ehd80, invariant, lambda array: describe(array, "lbp")):
        with pytest.raises(InputError, match="H×W×3"):
            function(array)


def test_an_unknown_name_gets_the_valid_ones():
    with pytest.raises(InputError, match=r"'tamurra'.*ehd, .*tamura"):
        describe(noise(4, 4), "tamurra")


def test_fused_points_to_fuse():
    with pytest.raises(InputError, match=r"hscbench\.fuse"):
        describe(noise(4, 4), "fused")
