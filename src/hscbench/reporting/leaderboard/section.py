"""The leaderboard's tables and finding."""

import numpy as np
import pandas as pd

from hscbench.clustering.method import CHANCE, Pair
from hscbench.clustering.runs import Runs
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.conditions import GIVEN, competing, in_order, in_words
from hscbench.evaluation.paper import HYBRID
from hscbench.evaluation.record import record
from hscbench.evaluation.scoring import describe_clusters, score_halves
from hscbench.evaluation.standings import beats_chance, means, standings
from hscbench.evaluation.tables import by_pair, records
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
from hscbench.reporting.leaderboard.conclusion import recommendation, winners
from hscbench.reporting.leaderboard.grid import IN_PROSE, TIES, grid_table
from hscbench.reporting.markup import Table, shown

_HAND_MADE = "Hand-made features"


def _blocks(scores: pd.DataFrame, context: Context) -> dict[Pair, str]:
    """Each method's block, in the blocks' order. Methods compete within a block only.

    The first block holds the run's best method: it has the number of classes as its k, if that was
    run, and is of the kind of feature that scores highest there.
    """
    kinds = dict.fromkeys(context.pretrained, "Pretrained features")
    kinds |= dict.fromkeys(context.imported, "Made elsewhere")
    methods = means(scores[scores["algorithm"] != CHANCE.algorithm]).reset_index()
    methods["kind"] = [kinds.get(name, _HAND_MADE) for name in methods["feature"]]
    methods["top"] = methods.groupby(["kind", "k", "grid"])["ari"].transform("max").fillna(0)
    main = GIVEN, str(context.repeats.clusters)
    ks = sorted(in_order(methods["k"]), key=lambda k: k not in main)
    places, blocks = {}, {}
    for pair, row in by_pair(methods).items():
        k, grid = row["k"], row["grid"]
        parts = [row["kind"], in_words(k) * (k != GIVEN), "the grid's settings" * bool(grid)]
        blocks[pair] = ", ".join(filter(None, parts))
        places[pair] = grid, ks.index(k), -row["top"]
    ordered = {pair: blocks[pair] for pair in sorted(blocks, key=places.__getitem__)}
    return {CHANCE: next(iter(ordered.values()))} | ordered


def _by_record(table: pd.DataFrame, context: Context) -> pd.DataFrame:
    """Without labels, a silhouette cannot say which feature is better, but a record can."""
    usual = ["feature", "base"]
    changed = table[usual].isin(list(context.departures)).any(axis="columns") | (table["grid"] == 1)
    table = table.assign(
        record=table.join(pd.Series(record(), name="record"), on=usual)["record"].mask(changed)
    )
    return table.sort_values("record", ascending=False, kind="stable", ignore_index=True)


def _ranking(table: pd.DataFrame, labelled: bool, context: Context) -> Table:
    if labelled:
        header = ["ARI", "Δ from best", "± over seeds", "NMI", "Accuracy"]
        cells = [
            [
                shown_interval(row["ari"], row["subsamples_high"]),
                shown_interval(row["difference"], row["difference_high"], "+.3f"),
                shown(row["seeds_high"] - row["ari"]),
                shown(row["nmi"]),
                shown(row["accuracy"]),
            ]
            for row in records(table)
        ]
        intervals = (
            "Their 95% intervals are for new collections of this kind, and come from "
            f"{context.repeats.subsamples} {HALVES}. "
        )
        caption = (
            "Every method, best first: its ARI on the whole collection, and the difference from "
            f"the best of its block. {intervals if context.repeats.subsamples else ''}The interval "
            "over seeds is for a random method's mean on these very images. Bold marks the "
            f"best, {TIES}"
        )
    else:
        header = ["Record", "Silhouette"]
        cells = [[shown(row["record"], ".2f"), shown(row["silhouette"])] for row in records(table)]
        caption = (
            "Every method, by its record: its mean ARI on nine labelled collections of photos, "
            "objects, faces, drawings, digits and clothes. "
            "There are no labels here, so there is no accuracy. A silhouette compares only "
            "with others of the same feature, and one giant cluster can score high."
        )
    rows = [
        [
            row["feature"],
            shown_name(row["algorithm"], row["oracle"]),
            *scores,
            shown_clusters(row),
            shown_seconds(row["seconds"]),
        ]
        for row, scores in zip(records(table), cells, strict=True)
    ]
    bold = [
        [int(row), 2]
        for row in np.flatnonzero((table["ties_with_best"] == 1) & (table["grid"] == 0))
    ]
    caption += f" {MEAN_CLUSTERS}" * bool((table["fewest"] != table["most"]).any())
    header = ["Feature", "Algorithm", *header, "Clusters", "Seconds"]
    return Table(
        "leaderboard",
        "Ranking",
        caption,
        header,
        rows,
        2,
        bold,
        list(table["block"]) if labelled else [],
    )


def _clusters(runs: Runs, pair: Pair, truth: Truth) -> tuple[Table, pd.DataFrame]:
    data = describe_clusters(runs[pair], truth).rename(columns={"commonest": "class"})
    data = data[["cluster", "class", "size", "purity"]]
    rows = [[str(n), name, f"{size:,}", shown(p, ".2f")] for n, name, size, p in data.to_numpy()]
    caption = f"The clusters of {pair}, at the first seed."
    if not truth.names:
        sizes = [[row[0], row[2]] for row in rows]
        return Table(
            "leaderboard_clusters",
            "The best method's clusters",
            caption,
            ["Cluster", "Images"],
            sizes,
        ), data
    header = ["Cluster", "Commonest class", "Images", "Its share"]
    return Table(
        "leaderboard_clusters", "The best method's clusters", caption, header, rows, text_columns=2
    ), data


def build(scores: pd.DataFrame, runs: Runs, truth: Truth, context: Context) -> Draft:
    if not runs:
        return Draft.of_failures("Leaderboard", context)
    labelled = bool(truth.names)
    score = "ari" if labelled else "silhouette"
    table = standings(scores, score_halves(runs, truth), _blocks(scores, context))
    table = table if labelled else _by_record(table, context)
    methods = table[table["algorithm"] != CHANCE.algorithm]
    ordered = methods.sort_values("grid", kind="stable")
    ranking = [Pair(*pair) for pair in ordered[PAIR].to_numpy()]
    groups = int(runs[ranking[0]].labels[0].max()) + 1
    if labelled:
        top = methods.iloc[int(methods["ari"].argmax())]
        is_real = beats_chance(top["ari"], *truth.beside(runs[Pair(*top[PAIR])].labels[0]))
        section = winners(methods, is_real)
    else:
        section = recommendation(ordered.iloc[0], groups)
    section.ranking = ranking
    if labelled and HYBRID in runs and not set(HYBRID) & context.departures.keys():
        section.finding += " The paper's method, hsc on ehd, has ARI {ari_ehd_hsc}."
    methods = competing(methods) if len(competing(methods)) else methods
    section.warnings += [f"Left out: {reason}." for reason in context.left_out]
    if labelled and methods["subsamples_high"].isna().all():
        section.notes.append(
            "There are no intervals, and no ties are tested: that takes subsamples=2 or more, and "
            "more distinct images in each half than there are clusters."
        )

    def remark_for(rows: pd.DataFrame) -> str:
        return remark_on(context, scores.merge(rows[PAIR]))

    draft = Draft(section, remark_for(methods))
    draft.add_table(*grid_table(table, score, context))
    in_use = {"noise": table["noise"].notna().any(), "oracle": table["grid"].any()}
    unused = [name for name, is_used in in_use.items() if not is_used]
    data = table.drop(columns=["base", "k", "grid", "fewest", "most", "standing", *unused])
    draft.remark = remark_for(table)
    draft.add_table(_ranking(table, labelled, context), data)
    draft.remark = remark_for(ordered[:1])
    draft.add_table(*_clusters(runs, ranking[0], truth))
    draft.remark = remark_for(methods)
    spread = ["subsamples_low", "subsamples_high"] if labelled else []
    rows = by_pair(methods)
    plotted = pd.DataFrame([rows[pair] for pair in runs if pair in rows])
    plotted = plotted[[*PAIR, score, *spread, "seconds", "k"]]
    caption = "The ARI of each method on the whole collection. A line is its 95% interval."
    if not labelled:
        caption = "The silhouette of each method, on up to 2,000 images. Compare within a panel."
    draft.add_figure("leaderboard", "Scores by feature", caption, plotted)
    caption = (
        f"The {IN_PROSE[score]} against the CPU time of one clustering, with that of any workers. "
        "Methods that read the distance matrix are not "
        "charged for computing it."
    )
    draft.add_figure("quality_time", "Quality against time", caption, plotted.drop(columns=spread))
    draft.add_scores(table.set_index(PAIR))
    draft.add_spreads(scores, table)
    for (feature, algorithm), row in {} if labelled else by_pair(methods).items():
        section.numbers[f"silhouette_{feature}_{algorithm}"] = shown(row["silhouette"])
    return draft
