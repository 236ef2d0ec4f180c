"""What the report says of a collection's images, on planted cases."""

import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.datasets import make_blobs

from hscbench import nearest_neighbours
from hscbench.evaluation import geometry
from hscbench.evaluation.layout import graph_layout
from hscbench.evaluation.oddities import doubtful_labels, outliers
from hscbench.reporting.explorer.thumbnails import Thumbnails

X, CLASSES = make_blobs(600, 20, centers=6, random_state=0)


def test_an_outlier_under_any_feature_is_listed_and_ordinary_rows_are_not():
    far = X.copy()
    far[[7, 300]] += [[8], [20]]
    plain, spoilt = (nearest_neighbours(each, 10)[1] for each in (X, far))
    assert outliers({"plain": plain, "constant": 0 * plain}) == {}
    assert list(outliers({"plain": plain, "far": spoilt}).items()) == [(300, "far"), (7, "far")]


def test_changed_labels_are_listed_with_their_true_ones():
    labels, changed = CLASSES.copy(), [3, 77, 500]
    labels[changed] = (labels[changed] + 1) % 6
    rows, suggested = doubtful_labels(labels, nearest_neighbours(X, 10)[0])
    assert (rows.tolist(), suggested.tolist()) == (changed, CLASSES[changed].tolist())


def test_typicality_falls_from_a_clusters_mean_to_the_border():
    line, labels = np.array([[0.0], [2], [5], [7], [10]]), np.array([0, 0, 0, 0, 1])
    found = geometry.typicality(line, labels, np.array([[0.0], [10]]), "l1")
    np.testing.assert_allclose(found, [1, 0.8, 0.5, 0.3, 1])


def test_the_map_keeps_classes_together():
    points = graph_layout(X, nearest_neighbours(X, 10)[0])
    assert np.mean(CLASSES[nearest_neighbours(points, 5)[0]] == CLASSES[:, None]) > 0.99


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=2, max_size=12))
def test_the_map_of_any_rows_lies_in_its_square(rows):
    points = graph_layout(np.array(rows, float), nearest_neighbours(rows, 1)[0])
    assert (np.abs(points - 0.5) <= 0.5 + 1e-9).all()


def test_grainy_thumbnails_shrink_to_their_budget():
    grain = np.random.default_rng(0).integers(256, size=(96, 96, 3), dtype=np.uint8)
    Image.fromarray(grain).save(file := io.BytesIO(), "WEBP")
    thumbnails = Thumbnails(np.arange(10), [file.getvalue()] * 10)
    assert 3000 < sum(map(len, thumbnails.within(11_000).pictures)) <= 11_000
