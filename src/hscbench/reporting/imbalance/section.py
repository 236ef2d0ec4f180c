"""The table of scores by imbalance, and the data of its figure."""

import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.evaluation.columns import PAIR, SCORE_NAMES, USUAL_SCORES
from hscbench.evaluation.statistics import over_repeats
from hscbench.evaluation.tables import records
from hscbench.reporting.context import Context
from hscbench.reporting.draft import Draft, shown_interval
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.section import Section

_RATIO = (
    "The ratio is of the largest class to the smallest, and sizes fall geometrically. Each has one "
    "draw of images; a 95% interval is over a random method's seeds."
)


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for _, seeds in scores.groupby([*PAIR, "value"]):
        row = records(seeds[[*PAIR, "value", "images"]].rename(columns={"value": "ratio"}))[0]
        for name in USUAL_SCORES:
            interval = over_repeats(seeds[name])
            row |= {
                name: interval.centre,
                f"{name}_low": interval.low,
                f"{name}_high": interval.high,
            }
        rows.append(row)
    return pd.DataFrame(rows)


def build(scores: pd.DataFrame, context: Context, remark: str) -> Draft:
    """`scores` has a row for each method, ratio and seed."""
    data = _means(scores)
    ari = data.loc[data["ratio"] == data["ratio"].max(), "ari"]
    numbers = {"imbalance_ratio": f"{data['ratio'].max():g}"}
    numbers |= {"imbalance_lowest": shown(ari.min()), "imbalance_highest": shown(ari.max())}
    finding = (
        "Where the largest class is {imbalance_ratio} times the smallest, the methods' ARI runs "
        "from {imbalance_lowest} to {imbalance_highest}."
    )
    draft = Draft(Section("Unbalanced classes", finding, numbers), remark)
    rows = [
        [row["feature"], row["algorithm"], f"{row['ratio']:g}", f"{row['images']:,}"]
        + [shown_interval(row[name], row[f"{name}_high"]) for name in USUAL_SCORES]
        for row in records(data)
    ]
    header = [
        "Feature",
        "Algorithm",
        "Ratio",
        "Images",
        *map(SCORE_NAMES.__getitem__, USUAL_SCORES),
    ]
    draft.add_table(Table(context.study, "Scores by imbalance", _RATIO, header, rows, 2), data)
    points = [
        {"value": f"{row['ratio']:g}", "line": str(Pair(row["feature"], row["algorithm"]))}
        | {"score": SCORE_NAMES[name], "mean": row[name]}
        | {end: row[f"{name}_{end}"] for end in ("low", "high")}
        for row in records(data)
        for name in USUAL_SCORES
    ]
    draft.add_figure(context.study, "Scores against imbalance", _RATIO, pd.DataFrame(points))
    return draft
