"""Tables 1–3, the grid, the verdicts, and the data of Figures 3 and 4."""

import numpy as np
import pandas as pd

from hscbench.clustering.method import CHANCE, Pair
from hscbench.evaluation.columns import MEASURES, PAIR, SCORE_NAMES
from hscbench.evaluation.paper import (
    BASELINE_FEATURES,
    BASELINES,
    HYBRID,
    PAPER_FEATURES,
    PAPER_METHODS,
    PAPER_PAIRS,
    THE_THREE,
)
from hscbench.evaluation.standings import means
from hscbench.reporting.context import Context
from hscbench.reporting.draft import HALVES, Draft, remark_on, shown, shown_seconds
from hscbench.reporting.markup import Table
from hscbench.reporting.section import Section

CLAIMS = {
    "beats_hierarchical": "hsc has a higher Rand index than hierarchical",
    "beats_spectral": "hsc has a higher Rand index than spectral",
    "beats_lbg": "hsc has a higher Rand index than LBG on each of three histograms",
    "beats_kmeans": "hsc has a higher Rand index than k-means on each of three histograms",
    "time_order": "spectral is faster than hsc, and hsc than hierarchical",
    "hierarchical_skewed": "half of hierarchical's clusters hold one image",
    "hsc_balanced": "hsc and spectral give fairly even sizes",
    "purity_by_cluster": "hsc is purer than spectral in all clusters but one",
}


def _scores_table(
    name: str, caption: str, scores: pd.DataFrame, methods: list[Pair], last: str
) -> tuple[Table, pd.DataFrame]:
    columns = ["rand", "ari", last]
    data = scores.loc[[*methods, CHANCE], columns].reset_index()
    rows = [
        [
            algorithm,
            feature,
            shown(rand),
            shown(ari),
            (shown_seconds if last == "seconds" else shown)(x),
        ]
        for feature, algorithm, rand, ari, x in data.itertuples(index=False)
    ]
    header = ["Algorithm", "Feature", *(SCORE_NAMES[column] for column in columns)]
    return Table(name, caption, header, rows, text_columns=2), data


def _grid(scores: pd.DataFrame, neighbours: dict[str, float]) -> tuple[Table, pd.DataFrame]:
    algorithms = (*PAPER_METHODS, *BASELINES)
    accuracy = pd.Series(neighbours, list(PAPER_FEATURES), float, "neighbour_accuracy")

    def cell(method: tuple[str, str]) -> str:
        return f"{shown(scores.loc[method, 'ari'])} ({shown(scores.loc[method, 'rand'])})"

    rows = [[f, *(cell((f, a)) for a in algorithms), shown(accuracy[f])] for f in PAPER_FEATURES]
    rows.append(["chance", *[cell(CHANCE)] * len(algorithms), ""])
    caption = (
        "Every feature under every algorithm: ARI, and the Rand index in brackets. "
        "1-NN is the share of images whose nearest neighbour has their class."
    )
    data = scores[["clusters", *MEASURES, "seeds"]].reset_index().join(accuracy, on="feature")
    return Table("grid", caption, ["Feature", *algorithms, "1-NN"], rows), data


def _verdicts(claims: pd.DataFrame, subsamples: int) -> tuple[Table, pd.DataFrame]:
    rows = [
        [claim, verdict.replace("_", " "), CLAIMS[claim], f"{evidence}."]
        for claim, verdict, evidence in claims.itertuples(index=False)
    ]
    caption = (
        "The paper's claims. Each figure is for the whole collection, with its 95% interval in "
        f"brackets: from {subsamples} {HALVES}, or for times from the rounds. A comparison holds "
        "if its interval lies above zero, and fails if none of it does."
    )
    header = ["Claim", "Verdict", "The paper says", "Evidence"]
    return Table("verdicts", caption, header, rows, text_columns=4, prose=True), claims


def _purity(clusters: pd.DataFrame, classes: list[str]) -> tuple[Table, pd.DataFrame]:
    matched = clusters[clusters["matched"] != ""]
    matched = matched.iloc[np.argsort([*map(classes.index, matched["matched"])], kind="stable")]
    data = matched[["matched", "algorithm", "size", "matched_share"]]
    data = data.rename(columns={"matched": "class", "matched_share": "purity"})
    cells = {(c, a): f"{shown(p, '.2f')} ({n:,})" for c, a, n, p in data.itertuples(index=False)}
    rows = [[c, *(cells.get((c, a), "") for a in PAPER_METHODS)] for c in data["class"].unique()]
    caption = "Each class's share of the cluster that is matched with it, and that cluster's size."
    return Table("purity", caption, ["Class", *PAPER_METHODS], rows), data


def _finding(claims: pd.DataFrame) -> Section:
    def with_verdict(verdict: str) -> str:
        return ", ".join(claims.loc[claims["verdict"] == verdict, "claim"]) or "none"

    return Section(
        "The paper",
        "The paper's hybrid, hsc, reaches a Rand index of {rand_ehd_hsc} (ARI {ari_ehd_hsc}), "
        "against {rand_ehd_spectral} ({ari_ehd_spectral}) for spectral clustering and "
        "{rand_ehd_hierarchical} ({ari_ehd_hierarchical}) for hierarchical clustering. Random "
        "labels score {rand_none_chance}. Claims that hold: {claims_holding}. Claims that fail: "
        "{claims_failing}. Inconclusive: {claims_inconclusive}.",
        {
            "claims_holding": with_verdict("holds"),
            "claims_failing": with_verdict("fails"),
            "claims_inconclusive": with_verdict("inconclusive"),
        },
    )


def build(
    scores: pd.DataFrame,
    claims: pd.DataFrame,
    clusters: dict[str, pd.DataFrame],
    neighbours: dict[str, float],
    classes: list[str],
    context: Context,
) -> Draft:
    """`clusters` describes those of each of the three algorithms that did not fail."""
    draft = Draft(_finding(claims), remark_on(context, scores))
    mean = means(scores).reindex(pd.MultiIndex.from_tuples([*PAPER_PAIRS, CHANCE], names=PAIR))
    chance = "Chance is labels drawn at random."
    caption = (
        "Table 3. The three algorithms on edge histograms. Seconds are the CPU time of the "
        f"clustering alone, from the distance matrix, on one thread, taken in turns. {chance}"
    )
    draft.add_table(*_scores_table("table3", caption, mean, THE_THREE, "seconds"))
    draft.add_table(*_verdicts(claims, context.repeats.subsamples))
    for number, algorithm, title in ((1, "lbg", "LBG"), (2, "kmeans", "k-means")):
        caption = f"Table {number}. {title} on three histograms, against the hybrid. {chance}"
        methods = [Pair(feature, algorithm) for feature in BASELINE_FEATURES]
        if (seeds := mean.loc[methods, "seeds"].max()) > 1:
            caption += f" {title} is the mean of {seeds:.0f} seeds."
        draft.add_table(
            *_scores_table(f"table{number}", caption, mean, [*methods, HYBRID], "purity")
        )
    draft.add_table(*_grid(mean, neighbours))
    every = pd.DataFrame(
        [
            row | {"algorithm": name}
            for name, each in clusters.items()
            for row in each.to_dict("records")
        ],
        columns=["algorithm", "cluster", "size", "matched", "matched_share"],
    )
    table, shares = _purity(every, classes)
    draft.add_table(table, shares)
    sizes = every.assign(rank=every["cluster"] + 1)[["algorithm", "rank", "size"]]
    draft.add_figure("figure3", "Figure 3. Images in each cluster, largest first.", sizes)
    caption = (
        "Figure 4. Each class's share of the cluster that is matched with it; the number is the "
        "cluster's size. A cluster of one image can be wholly of its class."
    )
    draft.add_figure("figure4", caption, shares)
    draft.add_scores(mean)
    section = draft.section
    section.close_look = [pair for pair in reversed(THE_THREE) if pair.algorithm in clusters]
    section.notes.append("The paper's own values were not available to compare with.")
    if groups := scores.set_index(PAIR)["groups"].to_dict().get(HYBRID):
        section.notes.append(
            f"Groups left by hsc's agglomeration, round by round: {groups}. "
            "With one group, a round is plain spectral bisection."
        )
    return draft
