import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from scipy.cluster.hierarchy import cut_tree as scipy_cut
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits, load_wine, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from hscbench import HSCPlus, InputError, describe, read_image
from hscbench.clustering.hsc_plus._communities import border
from hscbench.clustering.hsc_plus._count import _Silhouette
from hscbench.clustering.hsc_plus._graph import Graph, neighbour_edges
from hscbench.clustering.hsc_plus._leiden import leiden, loss
from hscbench.clustering.hsc_plus._linkage import cut_tree, merges
from hscbench.clustering.hsc_plus._space import are_histograms
from hscbench.clustering.hsc_plus.design import Design
from hscbench.clustering.hsc_plus.stages import partition
from hscbench.distances import nearest_neighbours, neighbours
from hscbench.distances.registry import METRICS
from hscbench.features.stored import read_stored
from hscbench.planning.paths import REFERENCE


def blobs(sizes, dimensions=12, spread=1.0, seed=0):
    return make_blobs(sizes, dimensions, cluster_std=spread, random_state=seed)


def with_bursts(photos, counts):
    """Near-copies of each photo, and the photo that each shows."""
    shown = np.repeat(np.arange(len(photos)), counts)
    noise = np.random.default_rng(0).normal(0, 0.3, (len(shown), photos.shape[1]))
    return photos[shown] + noise, shown


@pytest.fixture(scope="module")
def digits():
    return load_digits(return_X_y=True)


@parametrize_with_checks([HSCPlus(), HSCPlus(2)])
def test_estimator_checks(estimator, check, array_api):
    check(estimator)


@given(
    arrays(
        np.uint8,
        st.tuples(st.integers(1, 70), st.integers(1, 4)),
        elements=st.integers(0, 5),
        fill=st.nothing(),
    ),
    st.sampled_from(list(METRICS)),
    st.data(),
)
def test_exactly_k_clusters_and_copies_stay_together(X, metric, data):
    distinct, copy_of = np.unique(X, axis=0, return_inverse=True)
    k = data.draw(st.none() | st.integers(1, min(len(distinct), 6)) | st.just(len(distinct)))
    model = HSCPlus(k, metric).fit(X)
    assert set(model.labels_) == set(range(k or model.n_clusters_))
    assert len(set(zip(copy_of, model.labels_, strict=True))) == len(distinct)
    assert np.array_equal(model.hierarchy_.cut(model.n_clusters_), model.labels_)


def test_two_vectors_with_three_copies_each():
    X = [[0.0, 1], [2, 3], [-0.0, 1], [2, 3], [0, 1], [2, 3]]
    assert HSCPlus(2).fit_predict(X).tolist() == [0, 1, 0, 1, 0, 1]
    with pytest.raises(InputError, match="3 clusters of 2 distinct vectors"):
        HSCPlus(3).fit(X)
    with pytest.raises(InputError, match="7 clusters of 6 images"):
        HSCPlus(7).fit(X)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_clusters": 0}, "whole number"),
        ({"metric": "l3"}, "l3"),
        ({"metric": "chi2"}, "negative"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        HSCPlus(**settings).fit(blobs([10, 10])[0])


def test_a_few_points_are_grouped_by_their_distances():
    X = np.array([[0], [0.1], [100], [100.1], [200], [200.1]])
    assert HSCPlus(3).fit_predict(X).tolist() == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize("metric", METRICS)
def test_digits_under_every_metric(digits, metric):
    X, y = digits
    assert ari(y, HSCPlus(10, metric).fit_predict(X)) > 0.72  # k-means reaches 0.67


@pytest.mark.parametrize(
    "shapes",
    [
        make_moons(200, noise=0.05, random_state=0),
        make_moons(1000, noise=0.08, random_state=0),
        make_circles(600, noise=0.05, factor=0.5, random_state=0),
        make_circles(3000, noise=0.005, factor=0.8, random_state=0),
    ],
)
def test_shapes(shapes):
    assert ari(shapes[1], HSCPlus(2).fit_predict(shapes[0])) > 0.95


@pytest.mark.parametrize("spread", [1.0, [2, 2, 2, 1, 0.1]])
def test_small_classes_survive_beside_large_ones(spread):
    X, y = blobs([800, 300, 60, 30, 20], spread=spread)
    assert ari(y, HSCPlus(5).fit_predict(X)) == 1


def test_pieces_of_the_graph_stay_whole_and_near_ones_join():
    X, piece = make_blobs([50] * 4, centers=[[0, 0], [30, 0], [500, 0], [530, 0]], random_state=0)
    assert ari(piece // 2, HSCPlus(2).fit_predict(X)) == 1
    assert ari(piece, HSCPlus(4).fit_predict(X)) == 1


@pytest.mark.parametrize("k", [3, None])
def test_outliers_take_no_cluster(k):
    X, y = blobs([100] * 3, spread=2)
    outliers = 1e6 * np.random.default_rng(0).normal(size=(5, X.shape[1]))
    assert ari(y, HSCPlus(k).fit_predict(np.vstack([X, outliers]))[: len(X)]) == 1


@pytest.mark.parametrize("scale", [1e-40, 1, 1000, 1e40])
def test_scale_and_row_order_change_nothing(scale):
    X, _ = blobs([100] * 6, spread=8)
    order = np.random.default_rng(0).permutation(len(X))
    assert ari(HSCPlus(6).fit_predict(X)[order], HSCPlus(6).fit_predict(scale * X[order])) == 1


@pytest.mark.parametrize("k", [20, None])
def test_one_thread_or_two(monkeypatch, k):
    monkeypatch.setattr(neighbours, "ALWAYS_EXACT", 1000)
    X, _ = blobs([250] * 20, dimensions=30, spread=12)
    runs = []
    for threads in (1, 2):
        monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
        with threadpool_limits(threads):
            model = HSCPlus(k).fit(X)
            runs.append([model.labels_, model.confidence_, model.predict(X + 1)])
    np.testing.assert_equal(*runs)


def test_no_square_matrix_is_held():
    X, _ = blobs([3000] * 4, spread=6)
    HSCPlus(4).fit(X[:500])  # compiling is not to be counted
    tracemalloc.start()
    HSCPlus(4).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2  # not even a byte for each pair


def test_what_counts_as_histograms():
    histograms = np.array([[0.25, 0.75], [1, 0], [0, 0]])
    assert are_histograms(histograms)
    assert not any(map(are_histograms, [histograms - 0.5, histograms + 1, histograms * [1, 2]]))


def partitions(n):
    if n == 1:
        return [[0]]
    return [[*rest, label] for rest in partitions(n - 1) for label in range(max(rest) + 2)]


@pytest.mark.parametrize("resolution", [0.3, 1.0, 2.0])
@pytest.mark.parametrize("seed", range(3))
def test_leiden_finds_the_least_loss_of_a_small_graph(resolution, seed):
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.random((7, 7), np.float32) ** 6, 1)
    graph = Graph(csr_array(weights + weights.T))
    edges = graph.edges.toarray()

    def plain_loss(labels):
        between = edges[np.not_equal.outer(labels, labels)].sum()
        return between + resolution * (np.bincount(labels, edges.sum(axis=1)) ** 2).sum()

    found = min(loss(graph, leiden(graph, resolution, rng, passes=2), resolution) for _ in range(5))
    assert found == pytest.approx(min(map(plain_loss, partitions(7))), rel=1e-5)


def test_the_graph_is_symmetric_and_keeps_components_apart():
    X, y = blobs([50, 10])
    edges = Graph(neighbour_edges(nearest_neighbours(X, 30), y, Design())).edges.toarray()
    assert np.array_equal(edges, edges.T) and edges.sum() == pytest.approx(1)
    assert not edges[np.not_equal.outer(y, y)].any()


@pytest.mark.parametrize("metric", ["l1", "euclidean", "cosine"])
@pytest.mark.parametrize("given_k", [True, False])
@pytest.mark.parametrize(
    ("sizes", "dimensions"),
    [([1000] + [10] * 9, 32), ([600, 4, 4, 5, 40], 8), ([4] * 60, 16), ([4, 4], 300)],
)
def test_well_separated_classes_of_any_sizes(sizes, dimensions, given_k, metric):
    X, y = make_blobs(sizes, dimensions, center_box=(-100, 100), random_state=0)
    assert ari(y, HSCPlus(len(sizes) if given_k else None, metric).fit_predict(X)) == 1


def test_small_components_in_the_plane_are_counted():
    X, y = make_blobs([1000] + [10] * 9, center_box=(-100, 100), random_state=0)
    assert ari(y, HSCPlus().fit_predict(X)) == 1


@pytest.mark.parametrize("k", [5, None])
def test_classes_of_exact_copies(k):
    X, y = blobs([300, 300, 300, 200, 200], spread=[1, 1, 1, 0, 0])
    assert ari(y, HSCPlus(k).fit_predict(X)) == 1


def test_copies_among_the_other_images_are_no_class(digits):
    X, y = digits
    copies = np.vstack([X, np.repeat(X[:3], 300, axis=0)])
    assert ari(y, HSCPlus(10).fit_predict(copies)[: len(X)]) > 0.72


def test_spare_components_do_not_take_the_clusters_of_the_classes(digits):
    X, y = (each[digits[1] < 2] for each in digits)
    oddities = np.repeat(1000 * np.eye(64)[:3], 5, axis=0)
    assert ari(y, HSCPlus(2).fit_predict(np.vstack([X, oddities]))[: len(X)]) > 0.95


def test_a_large_class_that_touches_small_ones_stays_whole():
    X, y = make_blobs([1500] + [40] * 5, centers=6 * np.eye(6, 20), random_state=0)
    assert ari(y, HSCPlus(6).fit_predict(X)) > 0.95


@pytest.mark.parametrize("n", [50, 400, 2500])
@pytest.mark.parametrize("dimensions", [2, 3, 5, 32, 200])
def test_one_blob_is_one_cluster(n, dimensions):
    assert HSCPlus().fit(blobs([n], dimensions)[0]).n_clusters_ == 1


def test_approximate_neighbours_give_the_same_clusters(monkeypatch, digits):
    exact = HSCPlus(10).fit_predict(digits[0])
    monkeypatch.setattr(neighbours, "ALWAYS_EXACT", 100)
    assert ari(exact, HSCPlus(10).fit_predict(digits[0])) > 0.85


@pytest.mark.parametrize("metric", METRICS)
def test_predict_gives_fitted_rows_their_labels_and_new_rows_those_of_their_kind(digits, metric):
    X, y = digits
    model = HSCPlus(10, metric).fit(X[::2])
    assert np.array_equal(model.predict(X[::2]), model.labels_)
    assert ari(y[1::2], model.predict(X[1::2])) > ari(y[::2], model.labels_) - 0.05


def test_predict_finds_a_class_of_four():
    X, y = blobs([300, 5])
    new = np.flatnonzero(y == 1)[0]
    model = HSCPlus(2).fit(np.delete(X, new, axis=0))
    assert (model.labels_ == model.predict(X[[new]])).sum() == 4


@pytest.mark.parametrize(("rows", "message"), [([[0, 1, 2]], "3 features"), ([[np.nan, 1]], "NaN")])
def test_predict_names_bad_rows(rows, message):
    with pytest.raises(InputError, match=message):
        HSCPlus(2).fit(blobs([10, 10], 2)[0]).predict(rows)


def test_confidence_is_low_where_labels_are_wrong(digits):
    X, y = digits
    model = HSCPlus(10).fit(X)
    sure = model.confidence_ > np.median(model.confidence_)
    assert 0 <= model.confidence_.min() < 0.7 and model.confidence_.max() <= 1
    assert ari(y[sure], model.labels_[sure]) > ari(y[~sure], model.labels_[~sure]) + 0.1


@pytest.mark.parametrize(
    ("sizes", "spread", "k"), [([900] * 4, 8, 4), ([40] * 6, 1, 3), ([40] * 6, 1, 9), ([30], 1, 1)]
)
def test_the_hierarchy_is_nested_and_passes_through_the_clusters(sizes, spread, k):
    model = HSCPlus(k).fit(blobs(sizes, spread=spread)[0])
    tree = model.hierarchy_
    assert is_valid_linkage(tree.linkage) and is_monotonic(tree.linkage)
    assert np.array_equal(tree.cut(k), model.labels_)
    for count in range(1, min(20, len(tree.linkage))):
        assert len(set(zip(tree.cut(count), tree.cut(count + 1), strict=True))) == count + 1
    with pytest.raises(InputError, match="from 1 to"):
        tree.cut(len(tree.linkage) + 2)


def test_the_hierarchy_shows_classes_above_and_below_the_clusters():
    centres = [[0, 0], [30, 0], [500, 0], [530, 0], [5000, 0], [5030, 0]]
    X, y = make_blobs([50] * 6, centers=centres, random_state=0)
    tree = HSCPlus(3).fit(X).hierarchy_
    assert ari(y, tree.cut(6)) == ari(y // 4, tree.cut(2)) == 1


@pytest.mark.parametrize(
    "counts",
    [[40] * 300, [8] * 300, [40] + [1] * 9, [30] + [1] * 99],
    ids=["large", "small", "a tenth of the photos", "three photos"],
)
def test_bursts_are_grouped_by_content(counts):
    photos, y = blobs([60] * 5, dimensions=30, spread=7)
    X, shown = with_bursts(photos, np.resize(counts, 300))
    found = HSCPlus(5).fit_predict(X)[np.unique(shown, return_index=True)[1]]
    assert ari(y, found) > ari(y, HSCPlus(5).fit_predict(photos)) - 0.05 > 0.8


def test_a_few_bursts_are_folded_and_nothing_else():
    photos, _ = blobs([200] * 5, dimensions=30, spread=7)
    X, shown = with_bursts(photos, np.resize([30] + [1] * 399, len(photos)))
    order = np.random.default_rng(0).permutation(len(X))
    assert ari(shown[order], partition(X[order], 5, "l1", 0, Design()).node_of) == 1


def test_real_crops_are_grouped_like_their_photos(real_data):
    rng, numbers, crops = np.random.default_rng(0), np.arange(0, 1000, 4), 22
    X = []
    for number in numbers:
        photo = read_image(real_data / "data" / "wang" / f"{number}.jpg")
        small = np.asarray(Image.fromarray(photo).reduce(3))
        for top, left, bottom, right in rng.integers(0, 12, (crops, 4)):
            X.append(describe(small[top : -1 - bottom, left : -1 - right].copy(), "color"))
    of_photos, of_crops = HSCPlus(10).fit_predict(X[::crops]), HSCPlus(10).fit_predict(X)
    assert ari(of_photos, of_crops[::crops]) > 0.5


@pytest.mark.parametrize(
    ("X", "k"),
    [
        (blobs([40] * 3, dimensions=2, spread=0.3)[0], 3),
        (blobs([100] * 8, dimensions=20, spread=4)[0], 8),
        (blobs([60] * 25, dimensions=30, spread=3)[0], 25),
        (make_circles(400, noise=0.05, factor=0.5, random_state=0)[0], 2),
        (with_bursts(blobs([60] * 5, dimensions=30, spread=4)[0], 20)[0], 5),
        (np.ones((20, 3)), 1),
    ],
)
def test_k_is_estimated(X, k):
    model = HSCPlus().fit(X)
    assert model.n_clusters_ == k
    np.testing.assert_array_equal(model.labels_, HSCPlus(k).fit_predict(X))


def test_one_distant_class_does_not_hide_the_others(digits):
    X, y = digits
    assert 9 <= HSCPlus().fit(X + 100 * (y == 0)[:, None]).n_clusters_ <= 16


@pytest.mark.parametrize("metric", ["l1", "euclidean"])
@pytest.mark.parametrize("offset", [1e4, 1e8, -1e8])
def test_an_offset_changes_nothing(metric, offset):
    X = np.random.default_rng(0).normal(size=(300, 8)) + 3 * np.eye(8)[np.arange(300) % 4]
    assert np.array_equal(*(HSCPlus(4, metric).fit_predict(rows) for rows in (X, X + offset)))


@pytest.mark.parametrize("dimensions", [1, 2, 8, 64])
def test_far_outliers_take_the_clusters_that_one_blob_has_no_use_for(dimensions):
    X, _ = blobs([500], dimensions)
    far = 200 * np.array([[1], [-1], [3], [-3]]) * np.ones(dimensions)
    labels = HSCPlus(5).fit_predict(np.vstack([X, far]))
    assert np.bincount(labels).tolist() == [500, 1, 1, 1, 1]


@pytest.mark.parametrize("seed", range(8))
def test_one_blob_on_a_line_is_one_cluster(seed):
    assert HSCPlus().fit(blobs([1000], 1, seed=seed)[0]).n_clusters_ == 1


@pytest.mark.parametrize("ward", [False, True])
@given(st.integers(2, 40), st.integers(1, 5), st.integers(0, 1000), st.data())
def test_the_linkages_are_scipys(ward, n, dimensions, seed, data):
    X, k = np.random.default_rng(seed).normal(size=(n, dimensions)), data.draw(st.integers(1, n))
    tree = linkage(X, "ward") if ward else linkage(pdist(X, "sqeuclidean"), "average")
    found = cut_tree(merges(X, np.ones(n) if ward else None), k)
    assert ari(scipy_cut(tree, k).ravel(), found) == 1


def test_the_border_of_two_triangles_joined_by_an_edge():
    edges = np.kron(np.eye(2), 1 - np.eye(3))
    edges[2, 3] = edges[3, 2] = 1
    # Each half has 1/2 of the volume, and 1/14 leaves it.
    assert border(Graph(csr_array(edges)), np.repeat([0, 1], 3)) == pytest.approx(1 / 7)


def real_vectors(real_data, name):
    with np.load(real_data / "data" / "dinov2" / f"{name}.npz") as arrays:
        return arrays["features"].astype(np.float32), arrays["labels"]


@pytest.mark.parametrize(("name", "least"), [("caltech101", 0.72), ("omniglot", 0.45)])
def test_uneven_classes_are_merged_and_even_ones_are_not(real_data, name, least):
    X, y = real_vectors(real_data, name)  # the other way scores 0.55, and 0.25
    assert ari(y, HSCPlus(len(set(y)), "cosine").fit_predict(X)) > least


def test_weak_features_are_no_single_blob():
    X = read_stored(REFERENCE, "ehd")[:, :20]
    assert HSCPlus().fit(X).n_clusters_ > 3


def test_coarsening_goes_on_where_hubs_leave_many_nodes_alone():
    X = np.random.default_rng(0).normal(size=(6000, 32)) * np.arange(1, 33) ** -0.5
    nodes = partition(X, 10, "euclidean", 0, Design(most_leaves=200)).nodes
    assert 10 <= len(nodes.leaves(10)[0]) <= 200


@pytest.mark.parametrize("seed", range(3))
def test_a_giant_beside_scraps_does_not_beat_a_few_even_classes(seed):
    X, y = load_wine(return_X_y=True)
    assert (
        ari(y, HSCPlus(3, "euclidean", seed).fit_predict(StandardScaler().fit_transform(X))) > 0.75
    )


@pytest.mark.parametrize("seed", range(4))
def test_two_moons_are_counted(seed):
    X, y = make_moons(1000, noise=0.07, random_state=seed)
    assert ari(y, HSCPlus().fit_predict(X)) > 0.95


def test_a_cluster_for_each_leaf_has_no_silhouette(digits):
    nodes = partition(digits[0], None, "euclidean", 0, replace(Design(), most_leaves=300)).nodes
    graph, groups = nodes.leaves(1)
    assert len(graph) < len(groups) / 4
    assert _Silhouette(nodes, graph, groups)(np.arange(len(graph))) == 0
