"""The paper's descriptors against answers from outside this project, on the Wang photos."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import entr

from hscbench import describe, read_image
from hscbench.features.ehd import LEVELS

NAMES = ("ehd", "ehd80", "invariant", "relational", "tamura")


@pytest.fixture(scope="module")
def wang(real_data):
    images = (read_image(real_data / "data" / "wang" / f"{number}.jpg") for number in range(1000))
    rows = [[describe(image, name) for name in NAMES] for image in images]
    return dict(zip(NAMES, map(np.stack, zip(*rows, strict=True)), strict=True))


@pytest.fixture(scope="module")
def expected(real_data):
    with np.load(real_data / "expected" / "wang_descriptors.npz") as arrays:
        return dict(arrays)


def jensen_shannon(histograms):
    entropies = entr(histograms).sum(axis=1)
    upper = np.zeros((len(histograms),) * 2)
    for i, row in enumerate(histograms):
        mixed = entr((row + histograms[i:]) / 2).sum(axis=1)
        upper[i, i:] = mixed - (entropies[i] + entropies[i:]) / 2
    return upper + upper.T


def retrieval(distances, classes):
    """Leave-one-out nearest-neighbour error and mean average precision, in percent."""
    np.fill_diagonal(distances, np.inf)
    hits = classes[distances.argsort(axis=1, kind="stable")[:, :-1]] == classes[:, None]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(classes))
    return 100 * (1 - hits[:, 0].mean()), 100 * precisions.mean(axis=1, where=hits).mean()


def test_ehd_equals_the_mpeg7_reference(wang, expected):
    ids = expected["ids"]
    np.testing.assert_allclose(wang["ehd80"][ids], expected["ehd_raw"], atol=1e-7)
    levels = LEVELS[np.arange(80) % 5, expected["ehd_codes"]]
    np.testing.assert_array_equal(wang["ehd"][ids, 5:85], levels)
    np.testing.assert_allclose(levels, expected["ehd_levels"], atol=1e-7)


@pytest.mark.parametrize(
    ("other", "distance"), [(504, 7.111817), (506, 7.232543), (355, 8.012952), (953, 8.014173)]
)
def test_known_ehd_distances(wang, other, distance):
    assert abs(wang["ehd"][555] - wang["ehd"][other]).sum() == pytest.approx(distance, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "worst", "mean"),
    [("invariant", 0.001, 0.001), ("relational", 0.002, 0.002), ("tamura", 0.02, 0.003)],
)
def test_histograms_are_within_tolerance(wang, expected, name, worst, mean):
    errors = abs(wang[name][expected["ids"]] - expected[name]).sum(axis=1)
    assert errors.max() <= worst
    assert errors.mean() <= mean


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("ehd", (32.8, 40.8)),
        ("invariant", (19.2, 47.6)),
        ("relational", (37.8, 36.1)),
        ("tamura", (28.5, 41.4)),
    ],
)
def test_retrieval(wang, name, figures):
    rows = wang[name].astype(float)
    distances = cdist(rows, rows, "cityblock") if name == "ehd" else jensen_shannon(rows)
    assert retrieval(distances, np.arange(1000) // 100) == pytest.approx(figures, abs=0.11)
