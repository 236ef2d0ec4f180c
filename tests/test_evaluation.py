"""Scores, intervals, verdicts and the rules that every algorithm runs under."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from hscbench import LBG, InputError, pairwise
from hscbench.clustering.runner import run_estimator
from hscbench.clustering.runs import Run
from hscbench.datasets.keywords import keyword_vectors
from hscbench.evaluation import geometry, scores, statistics
from hscbench.evaluation.claims import judge
from hscbench.evaluation.keyword_classes import build_classes, name_classes
from hscbench.evaluation.sigma_study import shape_studies
from hscbench.evaluation.standings import mean_ranks, standings
from hscbench.evaluation.truth import Truth
from hscbench.studies import BASELINE_PAIRS

partitions = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5)), min_size=2, max_size=40)


@given(partitions)
def test_scores_equal_scikit_learns_where_they_are_defined(pairs):
    truth, labels = np.array(pairs).T
    found = scores.score(truth, labels)
    assert found["rand"] == pytest.approx(metrics.rand_score(truth, labels))
    for name, reference in (
        ("ari", metrics.adjusted_rand_score),
        ("ami", metrics.adjusted_mutual_info_score),
        ("nmi", metrics.normalized_mutual_info_score),
    ):
        if np.isnan(found[name]):
            assert len(set(truth)) == len(set(labels)) in (1, len(truth))
        else:
            assert found[name] == pytest.approx(reference(truth, labels))
    clusters = scores.cluster_purities(truth, labels)
    assert found["purity"] == pytest.approx(
        np.average(clusters["purity"], weights=clusters["size"])
    )
    matched = clusters.set_index("cluster")["matched"][labels]
    assert found["accuracy"] == pytest.approx(np.mean(matched == truth))


def test_accuracy_matches_one_to_one_where_purity_does_not():
    found = scores.score(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 2, 2]))
    assert (found["purity"], found["accuracy"]) == (1, 4 / 6)


def test_undefined_scores_are_not_invented():
    one, each = np.zeros(5, int), np.arange(5)
    assert np.isnan([scores.score(one, one)[name] for name in ("ari", "ami", "nmi")]).all()
    assert np.isnan([scores.score(each, each)["ari"], scores.evenness(one)]).all()
    assert np.isnan(geometry.silhouettes(each[:, None], "l1", [one, each])).all()


def test_the_nearest_neighbour_is_never_the_image_itself():
    distances = pairwise([[0], [0], [5], [6]], "l1")
    assert scores.neighbour_accuracy(np.array([0, 1, 2, 2]), distances) == 0.5


def test_intervals():
    values = np.random.default_rng(0).normal(size=10)
    seeds, parts = statistics.over_seeds(values), statistics.over_subsamples(values)
    assert (seeds.low, seeds.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )
    assert (parts.high - parts.low) / (seeds.high - seeds.low) == pytest.approx(3.5**0.5)


@pytest.mark.parametrize(
    ("whole", "subsamples", "verdict"),
    [
        (1, [1, 1.1, 0.9], "holds"),
        (-1, [-1, -1.1, -0.9], "fails"),
        (0, [0, 0, 0], "fails"),
        (1, [1, -1, 1], "inconclusive"),
        (-1, [1, 1.1, 0.9], "inconclusive"),
        (1, [], "inconclusive"),
    ],
)
def test_a_verdict_needs_the_whole_and_the_subsamples(whole, subsamples, verdict):
    assert statistics.verdict(whole, statistics.over_subsamples(subsamples)) == verdict


def test_every_claim_can_hold_and_can_fail():
    codes = np.arange(400) % 4
    rows = np.array([np.r_[0:4, 4 + 8 * draw : 320 + 8 * draw] for draw in range(5)])

    def run(labels, seconds):
        return Run([0], labels[None], [seconds], rows, labels[rows], [seconds] * 5)

    def verdicts(hierarchical, spectral, hsc, baseline):
        three = {"hierarchical": hierarchical, "spectral": spectral, "hsc": hsc}
        runs = dict.fromkeys(BASELINE_PAIRS, baseline) | {("ehd", a): r for a, r in three.items()}
        return set(judge(runs, Truth(list("abcd"), codes), "ehd", False)["verdict"])

    noisy, skewed = np.where(np.arange(400) % 5, codes, (codes + 1) % 4), np.r_[2, 3, codes[2:] % 2]
    assert verdicts(run(skewed, 3), run(noisy, 1), run(codes, 2), run(noisy, 1)) == {"holds"}
    assert verdicts(run(codes, 1), run(codes, 3), run(skewed, 2), run(codes, 1)) == {"fails"}


def test_ties_come_from_paired_differences():
    shared = np.array([0, 0.1, -0.1, 0.2, -0.2])
    gaps = {"best": 0 * shared, "steady": 0 * shared - 0.01, "noisy": shared[::-1] - 0.02}
    whole = pd.DataFrame({"feature": "f", "algorithm": list(gaps), "ari": [0.5, 0.49, 0.48]})
    parts = [("f", a, i, 0.5 + v) for a, gap in gaps.items() for i, v in enumerate(shared + gap)]
    table = standings(
        whole.assign(seed=0, seconds=1.0, silhouette=np.nan),
        pd.DataFrame(parts, columns=["feature", "algorithm", "subsample", "ari"]),
        {"f": "block"},
    )
    assert table["ties_with_best"].tolist() == [1, 0, 1]


def test_mean_ranks_leave_out_what_did_not_run_everywhere():
    def table(**ari):
        columns = {"feature": "f", "algorithm": list(ari), "ari": list(ari.values())}
        return pd.DataFrame(columns).assign(seed=0, seconds=1)

    ranks = mean_ranks({"x": table(a=0.3, b=0.2, c=0.9), "y": table(a=0.5, b=0.5)})
    assert ranks["mean rank"].to_dict() == {"a": 1.25, "b": 1.75}


X = np.repeat([[0.0], [10], [20]], 10, axis=0) + np.linspace(0, 1, 30)[:, None]
REPEATS = {"clusters": 3, "seed": 0, "seeds": 4, "subsamples": 2}


def test_random_methods_get_the_seeds_and_all_share_the_subsamples():
    runs = [run_estimator(make, {}, X, None, **REPEATS) for make in (LBG, KMeans, GaussianMixture)]
    assert [run.seeds for run in runs] == [[0], [0, 1, 2, 3], [0, 1, 2, 3]]
    for run in runs:
        assert metrics.adjusted_rand_score(np.arange(30) // 10, run.labels[0]) == 1
        assert np.array_equal(run.subsample_rows, runs[0].subsample_rows)


def returning(function):
    return type("Own", (), {"fit_predict": lambda self, X: function(X)})


def test_sorted_classes_cannot_leak_through_the_row_order():
    run = run_estimator(returning(lambda X: np.arange(len(X)) // 10), {}, X, None, **REPEATS)
    assert metrics.adjusted_rand_score(np.arange(30) // 10, run.labels[0]) < 0.2


@pytest.mark.parametrize(
    "nonsense", [lambda X: None, lambda X: [0, 1], lambda X: X[:, 0], lambda X: X[:, 0] * np.nan]
)
def test_nonsense_labels_are_refused(nonsense):
    with pytest.raises(InputError, match="it returned labels"):
        run_estimator(returning(nonsense), {}, X, None, **REPEATS)


def test_the_keyword_filter_drops_small_and_uniform_classes():
    lists = [["sea", "Sky"]] * 5 + [["sea", "sky", "sun"]] * 3 + [["cat"]] * 9 + [["dog"]] * 2
    classes = build_classes(keyword_vectors(lists, {})[0], 0.7, 0.55, 8)["constrained"]
    named, labels = name_classes(classes, lists, list(map(str, range(19))))
    assert named.to_numpy().tolist() == [["1 sea", 8, "sea, Sky, sun"]]
    assert labels["label"].tolist() == ["1 sea"] * 8 + [""] * 11
    assert "same keywords" in labels["dropped"][8] and "fewer than 8" in labels["dropped"][18]


def test_rings_and_moons_are_separated_without_labels_and_nearest_can_fail():
    studies = shape_studies()
    ari = studies["shapes"].groupby(["shape", "rule"])["ari"].first()
    assert ari["rings", "local"] == ari["moons", "local"] == ari["uneven blobs", "local"] == 1
    assert ari["uneven blobs", "nearest"] < 0.5
    good, bad = studies["contrast"].groupby("sigma")["ari"].first()
    assert good == 1 and bad < 0.1
