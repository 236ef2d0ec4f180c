"""Scores, intervals, verdicts and the rules that every algorithm runs under."""

import time
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.cluster import DBSCAN, KMeans, SpectralClustering
from sklearn.mixture import GaussianMixture

from hscbench import LBG, InputError, pairwise
from hscbench.clustering.method import Method, Pair, Repeats, Variant
from hscbench.clustering.runner import Trial, time_in_turns
from hscbench.clustering.runs import Run
from hscbench.datasets.keywords import keyword_vectors
from hscbench.evaluation import geometry, scores, statistics
from hscbench.evaluation.claims import judge
from hscbench.evaluation.conditions import with_conditions
from hscbench.evaluation.keyword_classes import build_classes, name_classes
from hscbench.evaluation.paper import BASELINE_PAIRS, PAPER_PAIRS
from hscbench.evaluation.scoring import describe_clusters, score_runs, score_table
from hscbench.evaluation.sigma_study import shape_studies
from hscbench.evaluation.standings import standings
from hscbench.evaluation.truth import Truth
from hscbench.reporting.context import Context
from hscbench.reporting.latex_tables import latex_table
from hscbench.reporting.leaderboard import section as leaderboard
from hscbench.reporting.paper import section as paper
from hscbench.reporting.paper.claims import conclusion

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
            assert found[name] == pytest.approx(reference(truth, labels), abs=1e-9)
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


def test_the_interval_over_repeats_is_students():
    values = np.random.default_rng(0).normal(size=10)
    found = statistics.over_repeats(values)
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


@pytest.mark.parametrize("unsteadiness", [0, 0.1])
def test_the_interval_covers_the_true_score_of_new_collections(unsteadiness):
    """The method errs on a quarter of the images, more or less from fit to fit."""

    def interval(random):
        truth, doubt = random.integers(2, size=400), random.random(400)

        def ari(rows):
            wrong = doubt[rows] < 0.25 + unsteadiness * random.uniform(-1, 1)
            return scores.pair_scores(truth[rows], truth[rows] ^ wrong)["ari"]

        halves = [ari(random.permutation(400)[:200]) for _ in range(10)]
        return statistics.over_halves(ari(np.arange(400)), halves)

    found = [*map(interval, np.random.default_rng(0).spawn(600))]
    true = np.mean([each.centre for each in found])
    assert 0.92 < np.mean([each.low <= true <= each.high for each in found]) < 0.98


@pytest.mark.parametrize(
    ("whole", "halves", "verdict"),
    [
        (1, [1, 1.1, 0.9], "holds"),
        (-1, [-1, -1.1, -0.9], "fails"),
        (0, [0, 0, 0], "fails"),
        (1, [1, -1, 1], "inconclusive"),
        (1, [], "inconclusive"),
    ],
)
def test_a_verdict_needs_its_whole_interval(whole, halves, verdict):
    assert statistics.over_halves(whole, halves).is_positive == verdict


def test_every_claim_can_hold_and_can_fail():
    codes = np.arange(400) % 4
    rows = np.array([np.r_[0:4, 4 + 8 * draw : 200 + 8 * draw] for draw in range(5)])

    def verdicts(seconds, baseline, **three):
        labels = dict.fromkeys(BASELINE_PAIRS, baseline) | {("ehd", a): r for a, r in three.items()}
        runs = {pair: Run([0], row[None], [1], rows, row[rows]) for pair, row in labels.items()}
        timings = {name: [each, each + 0.1] for name, each in zip(three, seconds, strict=True)}
        claims = judge(runs, timings, Truth(list("abcd"), codes), "ehd", False)
        assert conclusion(claims).headline.endswith(f", {claims['verdict'][0]}.")
        return set(claims["verdict"])

    noisy, skewed = np.where(np.arange(400) % 5, codes, (codes + 1) % 4), np.r_[2, 3, codes[2:] % 2]
    assert verdicts([3, 1, 2], noisy, hierarchical=skewed, spectral=noisy, hsc=codes) == {"holds"}
    assert verdicts([1, 3, 2], codes, hierarchical=codes, spectral=codes, hsc=skewed) == {"fails"}


@pytest.mark.parametrize(("noisy", "ties"), [(0.495, [1, 1, 0]), (0.48, [1, 0, 1])])
def test_ties_come_from_paired_differences_even_past_one_that_is_behind(noisy, ties):
    shared = np.array([0, 0.1, -0.1, 0.2, -0.2])
    halves = {("f", "best"): shared, ("f", "steady"): shared - 0.01, ("f", "noisy"): -shared}
    whole = pd.DataFrame(
        [(*pair, ari) for pair, ari in zip(halves, [0.5, 0.49, noisy], strict=True)],
        columns=["feature", "algorithm", "ari"],
    ).assign(seed=0, clusters=2, seconds=1.0, noise=np.nan, has_k=True)
    whole = with_conditions(whole, {}, {})
    table = standings(whole, halves, dict.fromkeys(halves, "block"))
    assert table["ties_with_best"].tolist() == table["best_on_feature"].tolist() == ties


# The second cluster is all flowers, and is matched with the mountains, of which it holds none.
TRUTH = Truth.of(["flowers"] * 8 + ["mountains"])
SPLIT = Run([0], np.array([[0] * 5 + [1] * 3 + [0]]), [1.0])


def scored(pairs, truth, clusters):
    """The same run for each pair, with its scores and its context."""
    names, runs = [pair.algorithm for pair in pairs], dict.fromkeys(pairs, SPLIT)
    variants, counts = {name: Variant(name) for name in names}, dict.fromkeys(names, clusters)
    context = Context(
        "", repeats=Repeats(clusters), pairs=list(pairs), variants=variants, counts=counts
    )
    return (
        with_conditions(score_table(score_runs(runs, truth, context.repeats)), variants, counts),
        runs,
        context,
    )


def test_a_share_stands_beside_the_class_that_it_counts():
    table, runs, context = scored(PAPER_PAIRS, TRUTH, 2)
    claims, clusters = (
        judge(runs, {}, TRUTH, "ehd", False),
        {"hsc": describe_clusters(SPLIT, TRUTH)},
    )
    shown = paper.build(table, claims, clusters, {}, TRUTH.names, context).figures["figure4"]
    assert shown[["class", "purity"]].to_numpy().tolist() == [["flowers", 5 / 6], ["mountains", 0]]
    shown = leaderboard.build(table, runs, TRUTH, context).tables["leaderboard_clusters"]
    assert shown[["class", "purity"]].to_numpy().tolist() == [["flowers", 5 / 6], ["flowers", 1]]


def test_a_method_that_makes_other_clusters_than_asked_says_so_beside_every_score():
    table, runs, context = scored([Pair("f", "own")], TRUTH, 5)
    section = leaderboard.build(table, runs, TRUTH, context).section
    assert "with 2 clusters" in section.finding_text and "(k=2)" in section.tables[0].rows[0][1]
    for text in (*(latex_table(t) for t in section.tables), *(f.legend for f in section.figures)):
        assert "own made 2 clusters, where 5 were asked for" in text


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ((0, 150), "its lead over every other is beyond noise"),
        ((40, 41), "within noise"),
        ((9, 9), "level with"),
    ],
)
def test_the_headline_says_whether_the_lead_is_beyond_noise(errors, words):
    truth, random = Truth.of(list("abcd") * 100), np.random.default_rng(0)
    halves, runs = np.array([random.permutation(400)[:200] for _ in range(10)]), {}
    for name, count, seconds in zip("ab", errors, (3.0, 0.5), strict=True):
        wrong = np.random.default_rng(count).permutation(400) < count
        labels = (truth.codes + wrong * (1 + np.arange(400) // 4 % 3)) % 4
        runs[Pair("f", name)] = Run([0], labels[None], [seconds], halves, labels[halves])
    _, _, context = scored(list(runs), TRUTH, 4)
    table = with_conditions(score_table(score_runs(runs, truth, context.repeats)), {}, {})
    section = leaderboard.build(table, runs, truth, context).section
    assert section.headline_text.startswith("a on f comes first") and words in section.headline_text
    assert "in 3.000 s" in section.finding_text
    assert ("takes 0.500 s" in section.finding_text) == (errors[0] > 0)


def test_without_labels_the_record_recommends_and_the_silhouette_does_not():
    def finding(*pairs):
        table, runs, context = scored(pairs, unknown := Truth.of([""] * 9), 2)
        table["silhouette"] = [0.9, 0.1]
        return leaderboard.build(table, runs, unknown, context).section.finding_text

    assert "recommend hsc_plus on fused" in finding(
        Pair("ehd", "kmeans"), Pair("fused", "hsc_plus")
    )
    assert "none is recommended" in finding(Pair("mine", "kmeans"), Pair("yours", "kmeans"))


X = np.repeat([[0.0], [10], [20]], 10, axis=0) + np.linspace(0, 1, 30)[:, None]
REPEATS = Repeats(clusters=3, seed=0, seeds=4, subsamples=2)


def trial(make, name="own", built_in=False, **traits):
    method = Method(Pair("f", name), "", built_in=built_in, **traits)
    with patch("hscbench.clustering.runner.load", lambda target: make):
        return Trial(method, REPEATS, X, pairwise(X) if method.reads_distances else None)


def test_random_methods_get_the_seeds_and_all_share_the_subsamples():
    runs = [trial(make).run() for make in (LBG, KMeans, GaussianMixture)]
    assert [run.seeds for run in runs] == [[0], [0, 1, 2, 3], [0, 1, 2, 3]]
    for run in runs:
        assert metrics.adjusted_rand_score(np.arange(30) // 10, run.labels[0]) == 1
        assert np.array_equal(run.subsample_rows, runs[0].subsample_rows)


def returning(function):
    return type("Own", (), {"fit_predict": lambda self, X: function(X)})


def test_sorted_classes_cannot_leak_through_the_row_order():
    run = trial(returning(lambda X: np.arange(len(X)) // 10)).run()
    assert metrics.adjusted_rand_score(np.arange(30) // 10, run.labels[0]) < 0.2


@pytest.mark.parametrize(
    "nonsense", [lambda X: None, lambda X: [0, 1], lambda X: X[:, 0], lambda X: X[:, 0] * np.nan]
)
def test_nonsense_labels_are_refused(nonsense):
    with pytest.raises(InputError, match="it returned labels"):
        trial(returning(nonsense)).run()


def test_keyword_arguments_get_k_and_the_seeds_where_they_are_taken():
    run = trial(lambda **given: KMeans(**given)).run()
    assert (run.labels.max() + 1, len(run.seeds)) == (3, 4)
    assert trial(lambda **given: GaussianMixture(**given)).arguments == {"n_components": 3}
    assert trial(lambda **given: DBSCAN(**given)).run().seeds == [0]


def test_only_a_mixtures_n_components_is_k_unless_a_setting_says_so():
    def with_pca(n_components=7):
        return DBSCAN()

    assert trial(with_pca).arguments == {}
    assert trial(lambda k: KMeans(k), clusters_argument="k").arguments == {"k": 3}
    assert trial(SpectralClustering).arguments == {"n_clusters": 3}


@pytest.mark.parametrize(
    ("make", "parameters", "precomputed", "message"),
    [
        (SpectralClustering, {"affinity": "precomputed"}, True, "wants similarities"),
        (DBSCAN, {"metric": "precomputed"}, False, "set precomputed: true"),
        (DBSCAN, {}, True, "take the distances for vectors"),
    ],
)
def test_the_wrong_kind_of_matrix_is_refused(make, parameters, precomputed, message):
    with pytest.raises(InputError, match=message):
        trial(make, parameters=parameters, reads_distances=precomputed).run()


def test_times_that_are_compared_are_taken_in_turns_and_do_not_count_waiting():
    order = []

    def method(name, pause):
        def fit(X):
            order.append(name)
            time.sleep(pause)
            return X[:, 0] > 5

        return trial(returning(fit), name, built_in=True)

    seconds = time_in_turns([method("a", 0.05), method("b", 0)])
    assert order[2:8] == ["a", "b", "b", "a", "a", "b"]
    assert sum(seconds["a"]) < 0.05 * len(seconds["a"]) / 2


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
