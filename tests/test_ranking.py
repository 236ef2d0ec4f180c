"""Ranks over collections, Friedman's test and oracles, on cases whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hscbench.clustering.method import Variant
from hscbench.evaluation.conditions import with_conditions
from hscbench.evaluation.ranking import friedman, mean_ranks
from hscbench.reporting.summary.section import build


def ranks(values):
    return pd.DataFrame(values).rename(columns=str).rank(axis="columns", ascending=False)


def scores_of(collections, variants=(), counts=None):
    """From each collection's ARI by algorithm."""
    tables = []
    for name, ari in collections.items():
        table = pd.DataFrame({"feature": "f", "algorithm": list(ari), "ari": list(ari.values())})
        table = table.assign(accuracy=table["ari"], nmi=0.5, clusters=3, noise=np.nan, has_k=True)
        by_name = {variant.name: variant for variant in variants}
        tables.append(with_conditions(table, by_name, counts or {}).assign(collection=name))
    return pd.concat(tables, ignore_index=True)


def test_mean_ranks_leave_out_what_did_not_run_everywhere():
    scores = scores_of({"x": {"a": 0.3, "b": 0.2, "c": 0.9}, "y": {"a": 0.5, "b": 0.5}})
    assert mean_ranks(scores)["mean rank"].to_dict() == {"a": 1.25, "b": 1.75}


def test_the_p_value_is_the_exact_one_for_few_collections_and_chi_squares_for_many():
    assert friedman(ranks([[3, 2, 1]] * 3)).p == pytest.approx(1 / 36, abs=0.004)
    assert friedman(ranks([[3, 2, 1]] * 2)) is None
    many = np.random.default_rng(0).normal([0, 0.2, 0.3, 0.1], size=(80, 4))
    assert friedman(ranks(many)).p == pytest.approx(stats.friedmanchisquare(*many.T)[1], abs=0.015)


def test_the_critical_difference_of_two_methods_grows_to_that_of_more():
    # For three groups, the 5% point of the range of standard normals is 3.314.
    assert friedman(ranks([[3, 2, 1]] * 9)).critical_difference == pytest.approx(
        3.314 / 3, abs=1e-3
    )


def test_equal_methods_are_seldom_said_to_differ():
    tests = [friedman(ranks(each)) for each in np.random.default_rng(0).random((200, 6, 5))]
    assert 0.015 <= np.mean([test.p <= 0.05 for test in tests]) <= 0.085
    assert np.mean([test.differ(*test.ranks.index[[0, -1]]) for test in tests]) <= 0.07


def test_a_method_that_always_wins_is_said_to_and_an_oracle_takes_no_part():
    grid = [Variant("b", {"p": value}) for value in (1, 2)]
    ari = {"a": 0.6, "b": 0.5, "c": 0.1, "b(p=1)": 0.9, "b(p=2)": 0.2, "own_k": 0.95}
    collections = {f"set{n}": ari for n in range(6)} | {"odd": ari | {"b(p=2)": 0.99}}
    scores = scores_of(collections, grid, {"own_k": 0})
    assert scores.query("oracle == 1")["algorithm"].tolist() == ["b(p=1)"] * 6 + ["b(p=2)"]
    draft = build(scores, {})
    assert draft.section.headline_text.startswith("a ranks first")
    assert "is ahead of c beyond noise" in draft.section.headline_text
    assert draft.figures["critical_difference"]["ties_with_next"].tolist() == [1, 1, 0]
    table = draft.section.tables[0]
    assert [row[0] for row in table.rows] == ["a", "b", "c", "own_k", "b (oracle)"]
    assert len(set(table.blocks)) == 3 and table.rows[-1][-1] == "99.0"
    assert {row for row, column in table.bold if column % 3 == 0} == {0}


def test_methods_that_take_turns_are_not_said_to_differ():
    turns = {
        f"set{n}": dict(zip("abc", np.roll([0.1, 0.2, 0.3], n), strict=True)) for n in range(7)
    }
    draft = build(scores_of(turns), {})
    assert "not shown to differ" in draft.section.headline_text
    assert draft.figures["critical_difference"]["ties_with_next"].tolist() == [2, 1, 0]
