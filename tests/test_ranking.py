"""Ranks over collections, the tests between methods, and oracles, on cases whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hscbench.clustering.method import Variant
from hscbench.evaluation.conditions import with_conditions
from hscbench.evaluation.ranking import Comparison, friedman_p, holm, mean_ranks
from hscbench.reporting.summary.section import build


def table_of(values):
    return pd.DataFrame(values).rename(columns=str)


def scores_of(collections, variants=(), counts=None):
    """From each collection's ARI by algorithm."""
    tables = []
    for name, ari in collections.items():
        table = pd.DataFrame({"feature": "f", "algorithm": list(ari), "ari": list(ari.values())})
        table = table.assign(
            accuracy=table["ari"], nmi=0.5, clusters=3, noise=np.nan, has_k=True, predicts=np.nan
        )
        table["best_on_feature"] = table["algorithm"] == "a"
        by_name = {variant.name: variant for variant in variants}
        tables.append(with_conditions(table, by_name, counts or {}).assign(collection=name))
    return pd.concat(tables, ignore_index=True)


def test_mean_ranks_leave_out_what_did_not_run_everywhere():
    scores = scores_of({"x": {"a": 0.3, "b": 0.2, "c": 0.9}, "y": {"a": 0.5, "b": 0.5}})
    assert mean_ranks(scores)["mean rank"].to_dict() == {"a": 1.25, "b": 1.75}


def test_the_p_value_is_the_exact_one_for_few_collections_and_chi_squares_for_many():
    assert friedman_p(table_of([[3, 2, 1]] * 3)) == pytest.approx(1 / 36, abs=0.004)
    many = np.random.default_rng(0).normal([0, 0.2, 0.3, 0.1], size=(80, 4))
    exact = stats.friedmanchisquare(*many.T)[1]
    assert friedman_p(table_of(many)) == pytest.approx(exact, abs=0.015)


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_equal_methods_are_seldom_said_to_differ():
    tables = [*map(table_of, np.random.default_rng(0).random((200, 12, 3)))]
    assert 0.015 <= np.mean([friedman_p(each) <= 0.05 for each in tables[:100]]) <= 0.1
    tests = map(Comparison.of, tables)
    assert 0 < np.mean([any(map(test.behind, "012")) for test in tests]) <= 0.07


def test_the_first_on_all_of_twenty_collections_is_ahead_whoever_else_runs():
    ari = np.random.default_rng(0).random((20, 10)) * 0.1 - np.arange(10) * 0.1
    assert len(Comparison.of(table_of(ari)).behind("0")) == 9
    pairs = (Comparison.of(table_of(each)).pairs for each in (ari, ari[:, :2]))
    assert [each["p"][0] for each in pairs] == [2 / 2**20] * 2


def test_the_summary_names_those_that_the_first_beats_and_those_that_it_does_not():
    def headline(count):
        sets = {
            f"set{n}": {"a": 0.6, "b": 0.5 + 0.25 * (n % 3 == 0), "c": n / 99} for n in range(count)
        }
        return build(scores_of(sets), {}).section.headline_text

    assert "is ahead of c beyond noise, but is not shown to be ahead of b." in headline(9)
    assert "ahead of b, c; no lead" in headline(6) and "fewer than 7 collections" in headline(6)
    assert "not tested" in headline(2)


def test_a_setting_is_an_oracle_only_if_it_beats_the_usual_one():
    grid = [Variant("b", {"p": value}) for value in (1, 2)]
    sets = {"usual": (0.9, 0.5, 0.6), "tuned": (0.5, 0.5, 0.6), "alike": (0.5, 0.5, 0.5)}
    sets = {n: dict(zip(["b", "b(p=1)", "b(p=2)"], ari, strict=True)) for n, ari in sets.items()}
    scores = scores_of(sets, grid)
    assert scores.query("oracle == 1")[["collection", "algorithm"]].to_numpy().tolist() == [
        ["tuned", "b(p=2)"]
    ]
    assert build(scores, {}).section.tables[0].rows[-1][::3] == [
        "b (oracle)",
        "90.0",
        "60.0",
        "50.0",
    ]


def test_a_method_that_always_wins_is_said_to_and_an_oracle_takes_no_part():
    grid = [Variant("b", {"p": value}) for value in (1, 2)]
    ari = {"a": 0.6, "b": 0.5, "c": 0.1, "b(p=1)": 0.9, "b(p=2)": 0.2, "own_k": 0.95}
    collections = {f"set{n}": ari for n in range(6)} | {"odd": ari | {"b(p=2)": 0.99}}
    scores = scores_of(collections, grid, {"own_k": 0})
    assert scores.query("oracle == 1")["algorithm"].tolist() == ["b(p=1)"] * 6 + ["b(p=2)"]
    draft = build(scores, {})
    assert draft.section.headline_text.startswith("a ranks first")
    assert "is ahead of b, c beyond noise" in draft.section.headline_text
    assert draft.figures["critical_difference"]["ties_with_next"].tolist() == [0, 0, 0]
    table = draft.section.tables[0]
    assert [row[0] for row in table.rows] == ["a", "b", "c", "own_k", "b (oracle)"]
    assert len(set(table.blocks)) == 3 and table.rows[-1][-1] == "99.0"
    assert {row for row, column in table.bold if column % 3 == 0} == {0}


def test_methods_that_take_turns_are_not_said_to_differ():
    turns = {
        f"set{n}": dict(zip("abc", np.roll([0.1, 0.2, 0.3], n), strict=True)) for n in range(7)
    }
    draft = build(scores_of(turns), {})
    assert "not shown to be ahead of" in draft.section.headline_text
    assert draft.figures["critical_difference"]["ties_with_next"].tolist() == [2, 1, 0]
