"""The leaderboard at a glance: features down, algorithms across."""

import math

import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.conditions import CHOSEN, competing
from hscbench.evaluation.paper import BASELINE_FEATURES, PAPER_FEATURE
from hscbench.evaluation.tables import grouped
from hscbench.reporting.context import Context
from hscbench.reporting.draft import shown_count
from hscbench.reporting.markup import Table, shown

AVERAGED = (PAPER_FEATURE, *BASELINE_FEATURES)
IN_PROSE = {"ari": "ARI", "silhouette": "silhouette"}
TIES = "and every method that is within noise of it."


def _lines(table: pd.DataFrame, features: list[str]) -> dict[tuple[str, str], pd.DataFrame]:
    """The methods of each block and feature, in order. A feature with none has failed."""
    lines = {
        (block, feature): rows[rows["feature"] == feature]
        for block, rows in grouped(table, "block").items()
        for feature in features
        if feature in rows["feature"].to_numpy()
    }
    failed = [feature for feature in features if feature not in table["feature"].to_numpy()]
    return lines | {("Failed", feature): table[:0] for feature in failed}


def _caption(score: str) -> str:
    advice = (
        f"Bold marks the best of a row, {TIES}" if score == "ari" else "Compare within a row only."
    )
    return f"The {IN_PROSE[score]} of each algorithm on each feature. {advice}"


def _add_average(grid: Table, data: pd.DataFrame) -> None:
    first = data[data["block"] == grid.blocks[0]].set_index("feature").drop(columns="block")
    if set(AVERAGED) <= set(first.index):
        average, block = first.loc[list(AVERAGED)].mean(skipna=False), f"Over {', '.join(AVERAGED)}"
        data.loc[len(data)] = ["average", *average, block]
        grid.rows.append(["average", *map(shown, average)])
        grid.blocks.append(block)


def grid_table(table: pd.DataFrame, score: str, context: Context) -> tuple[Table, pd.DataFrame]:
    """A row for each block and feature. A grid's settings are not in it."""
    table = competing(table)
    asked = {
        pair: Pair(pair.feature, variant.base)
        for pair in context.pairs
        if not (variant := context.variants[pair.algorithm]).settings
    }
    failed = {asked[pair] for pair in asked.keys() - set(table.set_index(PAIR).index)}
    features, algorithms = ([*dict.fromkeys(each[i] for each in asked.values())] for i in (0, 1))
    grid, values = (
        Table(
            "leaderboard_grid",
            "Features by algorithms",
            _caption(score),
            ["Feature", *algorithms],
            [],
        ),
        [],
    )
    for (block, feature), found in _lines(table, features).items():
        cells = {each.algorithm: "failed" for each in failed if each.feature == feature}
        for row in found.to_dict("records"):
            as_asked = row["k"] != CHOSEN and row["clusters"] == context.counts[row["algorithm"]]
            mean = "" if row["fewest"] == row["most"] else "mean "
            cells[row["base"]] = shown(row[score]) + (
                "" if as_asked else f" ({mean}k={shown_count(row['clusters'])})"
            )
            if row["best_on_feature"] and score == "ari":
                grid.bold.append([len(grid.rows), 1 + algorithms.index(row["base"])])
        grid.rows.append([feature, *(cells.get(each, "") for each in algorithms)])
        grid.blocks.append(block)
        by_name = dict(found[["base", score]].to_numpy())
        values.append([feature, *(by_name.get(each, math.nan) for each in algorithms), block])
    data = pd.DataFrame(values, columns=["feature", *algorithms, "block"])
    if score == "ari" and values:
        _add_average(grid, data)
    return grid, data if table["k"].nunique() > 1 else data.drop(columns="block")
