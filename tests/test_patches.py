import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits
from sklearn.metrics import adjusted_rand_score as ari
from threadpoolctl import threadpool_limits

from hscbench import HSCPlus, InputError, describe, fuse
from hscbench.features import patches as module
from hscbench.features.fused import Combined
from hscbench.features.patches import Patches


def patches(images, side=28):
    return Patches(side).fit_transform(images)


def noise(count, height=20, width=30, seed=0):
    return np.random.default_rng(seed).integers(256, size=(count, height, width, 3), dtype=np.uint8)


def test_patches_are_those_of_numpy():
    image, width = noise(1, 9, 9)[0], module.WIDTH
    padded = np.pad(image / 255, [(width // 2, (width - 1) // 2)] * 2 + [(0, 0)], "edge")
    plain = np.lib.stride_tricks.sliding_window_view(padded, (width, width, 3)).reshape(81, -1)
    plain = plain - plain.mean(axis=1, keepdims=True)
    plain /= np.sqrt(plain.var(axis=1, keepdims=True) + module.FAINT)
    np.testing.assert_allclose(module._patches(image), plain, atol=1e-5)


def test_a_match_counts_by_how_far_it_exceeds_a_share_of_the_best():
    matches = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
    expected = (matches - module.RIVALRY * matches.max(axis=1, keepdims=True).clip(0)).clip(0)
    module._keep_the_best(matches)
    np.testing.assert_allclose(matches, expected, atol=1e-6)


def test_digits_cluster_well():
    digits = load_digits()
    images = np.repeat((15 * digits.images).astype(np.uint8)[..., None], 3, axis=3)
    assert ari(digits.target, HSCPlus(10, "euclidean").fit_predict(patches(images, 16))) > 0.8


def test_copies_and_threads_change_no_digit(monkeypatch):
    images, runs = np.concatenate([noise(75)] * 2), []
    for threads in (1, 2):
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
        with threadpool_limits(threads):
            runs.append(patches(images, 8))
    assert np.array_equal(*runs) and np.array_equal(runs[0][:75], runs[0][75:])
    assert len(np.unique(runs[0], axis=0)) == 75


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=1, max_size=4))
def test_flat_images_of_any_size_give_finite_rows(shapes):
    images = [np.full((*shape, 3), 30 * (shape[0] - 1), np.uint8) for shape in shapes]
    X = patches(images, 6)
    assert len(X) == len(images) and X.dtype == np.float32 and np.isfinite(X).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((noise(2), 2), "side"), (([],), "at least one"), (([np.zeros((5, 5))],), "H×W×3")],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        patches(*arguments)


def test_combined_is_fused_beside_patches_at_fixed_lengths():
    images = noise(50)
    parts = {"color": np.stack([describe(image, "color") for image in images])}
    X = Combined().fit_transform(parts | {"patches": (shapes := patches(images, 8))})
    np.testing.assert_allclose(X[:, :32], fuse(parts), atol=1e-6)
    np.testing.assert_allclose(X[:, 32:], shapes * 1.25 / np.hypot(1, 0.7), atol=1e-6)
    with pytest.raises(InputError, match="a part called patches"):
        Combined().fit(parts)
    with pytest.raises(InputError, match="fitted on a whole collection"):
        describe(images[0], "combined")
