"""Grids and lists of clusters, from the settings to the figure."""

import numpy as np
import pytest
from pipeline import frame, hscbench, make_collection, recomputed
from sklearn.cluster import KMeans

from hscbench.evaluation.columns import SCORES
from hscbench.evaluation.scores import score
from hscbench.evaluation.statistics import over_halves

CONFIG = ("features=color", "algorithms=ward,hsc_plus", "seeds=1", "subsamples=3")


@pytest.mark.slow
def test_a_sweep_keeps_every_variant_and_computes_only_new_ones(tmp_path):
    make_collection(tmp_path / "photos", each=12)
    results = tmp_path / "results/photos"

    def run(linkages):
        grid = f"grid={{hierarchical: {{linkage: [{linkages}]}}}}"
        hscbench(tmp_path, "run", "photos", "--config", *CONFIG, "clusters=[2,3,auto]", grid)

    run("single")
    scores = frame(results / "scores.csv").set_index("algorithm")
    assert scores["clusters"][["ward(k=2)", "ward(k=3)"]].tolist() == [2, 3]
    assert scores["clusters"]["ward(k=auto)"] == scores["clusters"]["hsc_plus(k=auto)"]
    assert "hierarchical(k=2)" not in scores.index
    table = frame(results / "tables/sweep.csv").set_index("algorithm")
    assert table["oracle"][["ward(k=2)", "ward(k=3)"]].tolist() == [0, 0]  # k is no grid
    points = frame(results / "figures/sweep.csv").query("parameter == 'k' and line == 'ward'")
    assert len(points) == 2 * len(SCORES) and (points["low"] <= points["mean"]).all()
    blocks = frame(results / "tables/leaderboard.csv").set_index("algorithm")["block"]
    assert blocks[
        ["ward(k=2)", "ward(k=3)", "ward(k=auto)", "hierarchical(linkage=single,k=3)"]
    ].is_unique
    assert recomputed(results, lambda: run("single, average")) == {
        f"color/hierarchical(linkage=average,k={k})" for k in (2, 3, "auto")
    }


def test_the_interval_holds_for_every_score():
    centres, found = 0.9 * np.random.default_rng(0).normal(size=(4, 8)), []
    for random in np.random.default_rng(1).spawn(100):
        truth = random.integers(4, size=300)
        X = centres[truth] + random.normal(size=(300, 8))
        parts = [np.arange(300), *(random.permutation(300)[:150] for _ in range(5))]
        kmeans = KMeans(4, n_init=2, random_state=0)
        found.append([score(truth[rows], kmeans.fit_predict(X[rows])) for rows in parts])
    for name in SCORES:
        values = np.array([[each[name] for each in collection] for collection in found])
        intervals, true = [over_halves(row[0], row[1:]) for row in values], values[:, 0].mean()
        assert np.mean([each.low <= true <= each.high for each in intervals]) >= 0.9
