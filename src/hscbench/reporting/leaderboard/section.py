"""The leaderboard's tables and finding."""

import pandas as pd

from hscbench.evaluation.standings import PAIR, means, standings
from hscbench.reporting.markup import Table
from hscbench.reporting.section import (
    Context,
    Evidence,
    Section,
    shown,
    shown_interval,
    shown_seconds,
)
from hscbench.studies import BASELINE_FEATURES

AVERAGED = ("ehd", *BASELINE_FEATURES)
_SCORE_NAMES = {"ari": "ARI", "silhouette": "silhouette"}


def _ranking(table: pd.DataFrame, context: Context) -> tuple[Table, pd.DataFrame]:
    if context["classes"]:
        header = ["ARI", "Subsamples", "Δ from best", "NMI", "Accuracy"]
        cells = [
            [
                shown_interval(row.ari, row.seeds_high),
                shown_interval(row.subsamples_mean, row.subsamples_high),
                shown_interval(row.difference, row.difference_high, "+.3f"),
                shown(row.nmi),
                shown(row.accuracy),
            ]
            for row in table.itertuples()
        ]
        caption = (
            "Every method, best first. ARI is for the whole collection, with its 95% interval over "
            "seeds where the method is random. The next two columns are over "
            f"{context['subsamples']} subsamples of 80% that all methods share: the ARI, and its "
            "paired difference from the best of the block. Bold marks the best and all that tie "
            "with it."
        )
    else:
        header = ["Clusters", "Silhouette"]
        cells = [[f"{row.clusters:g}", shown(row.silhouette)] for row in table.itertuples()]
        caption = (
            "Every method, by silhouette under its feature's own distance. There are no labels, so "
            "there is no accuracy. Silhouettes of different features do not compare well, and one "
            "giant cluster can score high."
        )
    rows = [
        [row.feature, row.algorithm, *scores, shown_seconds(row.seconds)]
        for row, scores in zip(table.itertuples(), cells, strict=True)
    ]
    best = table.index[(table["ties_with_best"] == 1) & (table["algorithm"] != "chance")]
    shown_table = Table(
        "leaderboard",
        caption,
        ["Feature", "Algorithm", *header, "Seconds"],
        rows,
        text_columns=2,
        bold=[[int(row), 2] for row in best],
        blocks=list(table["block"]),
    )
    return shown_table, table


def _grid(table: pd.DataFrame, score: str, context: Context) -> tuple[Table, pd.DataFrame]:
    methods = table.set_index(PAIR)
    features = [name for name in context["blocks"] if name in set(table["feature"]) - {"none"}]
    algorithms = [name for name in context["algorithms"] if name in set(table["algorithm"])]
    data = methods[score].unstack().reindex(index=features, columns=algorithms)
    ties = methods["best_on_feature"].unstack().reindex_like(data) == 1
    blocks = [context["blocks"][feature] for feature in features]
    caption = f"The {_SCORE_NAMES[score]} of each algorithm on each feature."
    if score == "ari":
        caption += " Bold marks the best of its row, and all that tie with it on shared subsamples."
        if set(AVERAGED) <= set(features):
            data.loc["average"] = data.loc[list(AVERAGED)].mean()
            blocks.append(f"Over {', '.join(AVERAGED)}")
    rows = [[name, *map(shown, values)] for name, values in data.iterrows()]
    bold = [[int(r), int(c) + 1] for r, c in zip(*ties.to_numpy().nonzero(), strict=True)]
    grid = Table("leaderboard_grid", caption, ["Feature", *algorithms], rows, 1, bold, blocks)
    return grid, data.reset_index()


def _clusters(
    clusters: pd.DataFrame, best: pd.Series, labelled: bool
) -> tuple[Table, pd.DataFrame]:
    chosen = (clusters["feature"] == best["feature"]) & (clusters["algorithm"] == best["algorithm"])
    data = clusters.loc[chosen, ["cluster", "class", "size", "purity"]]
    rows = [[str(n), name, f"{size:,}", shown(p, ".2f")] for n, name, size, p in data.to_numpy()]
    caption = f"The clusters of {best['algorithm']} on {best['feature']}, at the first seed."
    if not labelled:
        sizes = [[row[0], row[2]] for row in rows]
        return Table("leaderboard_clusters", caption, ["Cluster", "Images"], sizes), data
    header = ["Cluster", "Matched class", "Images", "Purity"]
    return Table("leaderboard_clusters", caption, header, rows, text_columns=2), data


def _finding(methods: pd.DataFrame, score: str) -> tuple[str, dict[str, str]]:
    sentences = []
    numbers: dict[str, str] = {}
    for index, (block, rows) in enumerate(methods.groupby("block", sort=False)):
        best, key = rows.iloc[0], ("best", "next_best", "third_best")[index]
        numbers |= {
            f"{key}_method": f"{best['algorithm']} on {best['feature']}",
            f"{key}_score": shown(best[score]),
            f"{key}_accuracy": shown(100 * best["accuracy"], ".1f"),
            f"{key}_ties": str(max(0, rows["ties_with_best"].sum() - 1)),
        }
        sentence = (
            f"{block}: the best is {{{key}_method}}, with {_SCORE_NAMES[score]} {{{key}_score}}"
        )
        if score == "ari":
            sentence += f" and {{{key}_accuracy}}% matched accuracy"
        if rows["difference_high"].count() > 1:
            sentence += f"; methods that tie with it: {{{key}_ties}}"
        sentences.append(sentence + ".")
    if score != "ari":
        sentences.append("There are no labels, so judge the clusters by their contact sheets.")
    elif ((methods["feature"] == "ehd") & (methods["algorithm"] == "hsc")).any():
        sentences.append("The paper's method, hsc on ehd, has ARI {ari_ehd_hsc}.")
    return " ".join(sentences), numbers


def build(evidence: Evidence, context: Context) -> Section:
    table = standings(evidence["scores"], evidence["subsamples"], context["blocks"])
    methods = table[table["algorithm"] != "chance"]
    score = "ari" if context["classes"] else "silhouette"
    leader = methods.loc[methods[score].fillna(-2).idxmax()]
    spread = ["subsamples_low", "subsamples_high"] if context["classes"] else []
    in_order = means(evidence["scores"]).index.drop("none", level="feature", errors="ignore")
    plotted = table.set_index(PAIR).loc[in_order, [score, *spread, "seconds"]].reset_index()
    name = _SCORE_NAMES[score]
    section = Section(
        "Leaderboard",
        *_finding(methods, score),
        [
            _grid(table, score, context),
            _ranking(table, context),
            _clusters(evidence["clusters"], leader, bool(context["classes"])),
        ],
        [
            (
                "leaderboard",
                f"The {name} of each method on the whole collection."
                + " A line is its 95% interval over the shared subsamples." * bool(spread),
                plotted,
            ),
            (
                "quality_time",
                f"The {name} against the time of one clustering on one thread, for each feature. "
                "Methods that read the distance matrix are not charged for computing it.",
                plotted.drop(columns=spread),
            ),
        ],
        [f"Left out: {reason}." for reason in context["left_out"]],
    )
    if context["classes"] and context["subsamples"] < 2:
        section.notes.append("There are no subsamples, so no ties are tested; set subsamples=.")
    section.add_scores(table.set_index(PAIR))
    return section
