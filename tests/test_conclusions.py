"""What the leaderboard concludes, on cases whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg

from hscbench.clustering.method import Pair, Repeats, Variant
from hscbench.clustering.runs import Run
from hscbench.evaluation.conditions import with_conditions
from hscbench.evaluation.scoring import score_runs, score_table
from hscbench.evaluation.standings import against_best, beats_chance
from hscbench.evaluation.truth import Truth
from hscbench.reporting.context import Context
from hscbench.reporting.leaderboard.figures import quality_time
from hscbench.reporting.leaderboard.section import build
from hscbench.reporting.style import Style

TRUTH = Truth.of(list("abcd") * 100)
HALVES = np.array([np.random.default_rng(draw).permutation(400)[:200] for draw in range(10)])


def with_errors(count):
    wrong = np.random.default_rng(count).permutation(400) < count
    return (TRUTH.codes + wrong * (1 + np.arange(400) // 4 % 3)) % 4


def run_of(*labels, on_halves=None):
    parts = labels[0][HALVES] if on_halves is None else on_halves
    return Run(list(range(len(labels))), np.array(labels), [1.0] * len(labels), HALVES, parts)


def draft_of(runs, truth=TRUTH, variants=(), **changes):
    runs = {Pair(*name.split("/")): run for name, run in runs.items()}
    known = {name: Variant(name) for _, name in runs} | {each.name: each for each in variants}
    counts = {name: each.k or 4 for name, each in known.items()}
    context = Context("", repeats=Repeats(4), pairs=list(runs), variants=known, counts=counts)
    context = replace(context, **changes)
    scores = score_table(score_runs(runs, truth, context.repeats))
    return build(with_conditions(scores, known, counts), runs, truth, context)


def test_an_unsteady_third_is_named_though_the_second_is_behind():
    unsteady = np.array([with_errors(200 * (n % 2))[rows] for n, rows in enumerate(HALVES)])
    runs = {"f/first": run_of(with_errors(0)), "f/second": run_of(with_errors(40))}
    section = draft_of(runs | {"f/third": run_of(with_errors(60), on_halves=unsteady)}).section
    assert section.headline_text.endswith("but its lead over third on f is within noise.")
    assert [row for row, _ in section.tables[1].bold] == [0, 2]
    section = draft_of(runs | {f"f/m{n}": run_of(with_errors(0)) for n in range(5)}).section
    assert "5 other methods" in section.headline_text
    assert all(f"m{n} on f" in section.finding_text for n in range(5))


def test_a_method_without_halves_is_said_to_be_untested():
    runs = {"f/a": run_of(with_errors(0)), "f/b": run_of(with_errors(99))}
    runs["external/c"] = runs["f/c"] = Run([0], with_errors(120)[None], [1.0])
    headline = draft_of(runs, imported=["external"]).section.headline_text
    assert headline.endswith("its lead over c on f was not tested.")


def test_among_equals_a_sole_winner_is_rare():
    random, methods = np.random.default_rng(0), [Pair("f", name) for name in "ab"]

    def is_sole():
        whole = random.normal(size=2)
        halves = dict(zip(methods, whole[:, None] + random.normal(size=(2, 10)), strict=True))
        return against_best(pd.Series(whole, methods), halves)["ties_with_best"].sum() == 1

    assert 0.03 < np.mean([is_sole() for _ in range(2000)]) < 0.06


def test_where_no_method_beats_chance_the_report_says_so():
    section = draft_of({"f/a": run_of(np.arange(400) // 4 % 4)}).section
    assert section.headline_text == "No method is shown to beat random labels."
    assert "labels=none" in section.finding_text and section.ranking == [("f", "a")]
    assert beats_chance(0.05, TRUTH.codes, TRUTH.codes)
    assert not beats_chance(0.05, TRUTH.codes[:12], TRUTH.codes[:12])


def test_the_headline_the_clusters_and_the_export_have_one_best_method():
    ks = [Variant("a", k=k) for k in (2, 4, 6)]
    runs = {f"f/{each.name}": run_of(with_errors(100 - 10 * each.k)) for each in ks}
    runs |= {"model/a(k=4)": run_of(with_errors(50))}
    section = draft_of(runs, variants=ks, pretrained=["model"]).section
    assert section.ranking[0] == ("model", "a(k=4)")
    assert (
        "a(k=4) on model" in section.headline_text and "(k=4) on model" in section.tables[2].caption
    )


def test_a_mean_number_of_clusters_is_called_one():
    runs = {"fused/hsc_plus": run_of(np.arange(400) % 11, np.arange(400) % 16)}
    section = draft_of(runs, Truth.of([""] * 400)).section
    assert "11 groups" in section.headline_text
    assert "mean number over seeds is 13.5 (11 to 16)" in section.finding_text
    assert "13.5 (11 to 16)" in section.tables[1].rows[0] and "mean" in section.tables[1].caption


def test_a_remark_stands_only_where_it_applies():
    chooses = replace(run_of(TRUTH.codes % 2), details=[{"has_k": False}])
    runs = {"f/a": run_of(TRUTH.codes), "f/few": run_of(TRUTH.codes % 3), "f/dbscan": chooses}
    _, ranking, clusters = draft_of(runs).section.tables
    assert ranking.remark == "few made 3 clusters, where 4 were asked for."
    assert not clusters.remark


def test_the_legend_of_many_methods_leaves_the_plot_free():
    names = [f"umap_hdbscan(n_neighbors={n})" for n in range(21)]
    table = pd.DataFrame({"feature": "f", "algorithm": names, "ari": 0.5, "seconds": range(1, 22)})
    (style := Style(3.4, "DejaVu Sans", 7)).apply()
    FigureCanvasAgg(figure := quality_time(table, style)).draw()
    legend, plot = figure.legends[0].get_window_extent(), figure.axes[0].get_window_extent()
    assert not legend.overlaps(plot) and legend.width < figure.bbox.width
    assert plot.height > 0.8 * figure.dpi
