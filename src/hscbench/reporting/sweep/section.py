"""The sweep's table, and the data of its figure."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from hscbench.clustering.method import CHANCE, Pair
from hscbench.clustering.runs import Runs
from hscbench.evaluation.columns import PAIR, SCORE_NAMES, SCORES, USUAL_SCORES
from hscbench.evaluation.conditions import CHOSEN
from hscbench.evaluation.scores import score
from hscbench.evaluation.standings import means
from hscbench.evaluation.statistics import over_halves
from hscbench.evaluation.tables import records
from hscbench.evaluation.truth import Truth
from hscbench.reporting.context import Context
from hscbench.reporting.draft import (
    HALVES,
    MEAN_CLUSTERS,
    Draft,
    remark_on,
    shown_clusters,
    shown_interval,
    shown_name,
    shown_seconds,
)
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.section import Section

_RIVALS = ["feature", "base", "chosen"]  # settings that agree in these are one method's
_POINT = ["sweep", "parameter", "value", "line", "score", "mean", "low", "high", "oracle"]


def _with_intervals(
    table: pd.DataFrame, runs: Runs, truth: Truth, names: list[str]
) -> pd.DataFrame:
    rows = []
    for row in records(table):
        halves = runs[Pair(row["feature"], row["algorithm"])].halves if truth.names else []
        on_halves = [score(truth.codes[images], labels) for images, labels in halves]
        for name in names:
            interval = over_halves(row[name], [each[name] for each in on_halves])
            row |= {f"{name}_low": interval.low, f"{name}_high": interval.high}
        rows.append(row)
    return pd.DataFrame(rows)


def _places(row: dict[str, Any], context: Context) -> Iterator[list[str]]:
    """Each sweep that a method lies on: its title, the parameter, its value, and the line."""
    variant, feature = context.variants[row["algorithm"]], row["feature"]
    words = variant.words
    for parameter, value in words.items():
        others = [f"{key}={word}" for key, word in words.items() if key != parameter]
        yield [variant.base, parameter, value, ", ".join([feature, *others, *variant.k_words])]
    if row["along_k"]:
        yield [feature, "k", str(context.counts[variant.name]), variant.base]


def _points(table: pd.DataFrame, names: list[str], context: Context) -> pd.DataFrame:
    rows = [
        [
            *place,
            SCORE_NAMES[name],
            row[name],
            row[f"{name}_low"],
            row[f"{name}_high"],
            row["oracle"],
        ]
        for row in records(table)
        for place in _places(row, context)
        for name in names
    ]
    return pd.DataFrame(rows, columns=_POINT)


def _table(table: pd.DataFrame, names: list[str], context: Context) -> Table:
    rows = [
        [row["feature"], shown_name(row["algorithm"], row["oracle"])]
        + [shown_interval(row[name], row[f"{name}_high"]) for name in names]
        + [shown_clusters(row), shown_seconds(row["seconds"])]
        for row in records(table)
    ]
    caption = "Every setting of the sweeps."
    if "ari" in names:
        caption += (
            f" The 95% intervals come from {context.repeats.subsamples} {HALVES}. An oracle is "
            "the best setting of a grid, where it beats the usual one: the labels picked it, so "
            "its scores are no fair result."
        )
    caption += f" {MEAN_CLUSTERS}" * bool((table["fewest"] != table["most"]).any())
    header = ["Feature", "Algorithm", *map(SCORE_NAMES.__getitem__, names), "Clusters", "Seconds"]
    return Table("sweep", "Every setting", caption, header, rows, text_columns=2)


def _finding(table: pd.DataFrame, labelled: bool) -> Section:
    if not labelled:
        return Section("Sweeps", "There are no labels, so the settings have silhouettes only.")
    ari = table.groupby(_RIVALS, sort=False)["ari"].agg(["min", "max"]).reset_index()
    widest = ari.iloc[int((ari["max"] - ari["min"]).fillna(0).argmax())]
    numbers = {
        "sweep_method": str(Pair(widest["feature"], widest["base"]))
        + " without k" * int(widest["chosen"]),
        "sweep_lowest": shown(widest["min"]),
        "sweep_highest": shown(widest["max"]),
    }
    finding = (
        "The setting matters most to {sweep_method}, whose ARI runs from {sweep_lowest} to "
        "{sweep_highest}. The labels pick the best setting, so its score is no fair result."
    )
    return Section("Sweeps", finding, numbers)


def build(scores: pd.DataFrame, runs: Runs, truth: Truth, context: Context) -> Draft:
    if not runs:
        return Draft.of_failures("Sweeps", context)
    scores = scores[scores["algorithm"] != CHANCE.algorithm]
    table = means(scores).reset_index()
    table["chosen"] = table["k"] == CHOSEN
    table["oracle"] = table["oracle"].astype(int)
    with_k = table[(table["grid"] == 0) & ~table["chosen"]]
    table["along_k"] = with_k.duplicated(["feature", "base"], keep=False).reindex(table.index) == 1
    names = list(SCORES) if truth.names else ["silhouette"]
    table = _with_intervals(table, runs, truth, names)
    draft = Draft(_finding(table, bool(truth.names)), remark_on(context, scores))
    draft.section.ranking = list(runs)
    ends = [f"{name}{end}" for name in names for end in ("", "_low", "_high")]
    data = table[[*PAIR, "clusters", *ends, "seconds", "oracle"]]
    draft.add_table(_table(table, USUAL_SCORES if truth.names else names, context), data)
    caption = "Each score against the parameter, with its 95% interval. A ring marks an oracle."
    if not truth.names:
        caption = "The silhouette against the parameter. It compares within one feature only."
    draft.add_figure("sweep", "Scores against settings", caption, _points(table, names, context))
    draft.add_scores(table.set_index(PAIR))
    return draft
