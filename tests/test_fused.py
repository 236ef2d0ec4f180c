import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from hscbench import InputError, describe, fuse
from hscbench.features import fused
from hscbench.features.registry import FEATURES


def histograms(n, bins, seed=0):
    return np.random.default_rng(seed).dirichlet(np.linspace(0.1, 2, bins), n)


def test_equals_a_plain_version(monkeypatch):
    monkeypatch.setattr(fused, "ROWS_AT_ONCE", 64)
    parts = {"a": histograms(300, 60), "b": histograms(300, 10)}
    plain = []
    for part in parts.values():
        pca = PCA(min(32, part.shape[1]), svd_solver="full")
        plain.append(normalize(pca.fit_transform(part**0.2) / np.cbrt(pca.explained_variance_)))
    assert fuse(parts).dtype == np.float32
    np.testing.assert_allclose(fuse(parts), np.hstack(plain), atol=1e-5)


def test_units_and_order_do_not_matter():
    a, b = histograms(200, 40), histograms(200, 20, seed=1)
    order = np.random.default_rng(0).permutation(200)
    changed = fuse({"b": 1e-9 * b[order], "a": 1000 * a[order]})
    np.testing.assert_allclose(changed, fuse({"a": a, "b": b})[order], atol=1e-5)


def test_a_constant_part_adds_nothing():
    a = histograms(50, 8)
    parts = {"a": a, "flat": np.full((50, 4), 0.1), "empty": np.zeros((50, 3))}
    np.testing.assert_array_equal(fuse(parts), fuse({"a": a}))


@given(arrays(np.int8, st.tuples(st.integers(1, 9), st.integers(1, 40))))
def test_any_small_collection_is_finite_and_copies_stay_copies(part):
    rows = fuse({"a": np.vstack([part, part])})
    assert rows.shape[1] >= 1
    assert np.isfinite(rows).all()
    np.testing.assert_array_equal(rows[: len(part)], rows[len(part) :])


def test_grey_images_are_told_apart():
    rng = np.random.default_rng(0)
    stripes = 80 * (np.arange(72) // 3 % 2)
    greys = [base + rng.integers(0, 60, (72, 72)) for base in [stripes, stripes[:, None], 40] * 6]
    images = [np.dstack([grey.astype(np.uint8)] * 3) for grey in greys]
    names = FEATURES["fused"].parts
    rows = fuse({name: np.stack([describe(image, name) for image in images]) for name in names})
    distances = np.abs(rows[:, None] - rows).sum(axis=2) + 1e9 * np.eye(len(rows))
    np.testing.assert_array_equal(distances.argmin(axis=1) % 3, np.arange(len(rows)) % 3)


def test_one_thread_or_two():
    parts, runs = {"a": histograms(2000, 300)}, []
    for threads in (1, 2):
        with threadpool_limits(threads):
            runs.append(fuse(parts))
    np.testing.assert_array_equal(*runs)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({}, "at least one"),
        ({"a": np.ones((3, 2)), "b": np.ones((4, 2))}, "a has 3, b has 4"),
        ({"a": np.ones(3)}, "a must hold a row"),
        ({"a": [[1.0], [np.nan]]}, "a holds NaN or infinity in row 1"),
    ],
)
def test_bad_parts_are_named(parts, message):
    with pytest.raises(InputError, match=message):
        fuse(parts)
