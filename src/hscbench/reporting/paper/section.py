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
from hscbench.evaluation.tables import by_pair
from hscbench.reporting.context import Context
from hscbench.reporting.draft import HALVES, Draft, remark_on, shown_seconds
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.paper.claims import CLAIMS, conclusion


def _scores_table(
    name: str, title: str, caption: str, scores: pd.DataFrame, methods: list[Pair], last: str
) -> tuple[Table, pd.DataFrame]:
    columns = ["rand", "ari", last]
    data = scores.reindex([*methods, CHANCE])[columns].reset_index()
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
    return Table(name, title, caption, header, rows, text_columns=2), data


def _grid(scores: pd.DataFrame, neighbours: dict[str, float]) -> tuple[Table, pd.DataFrame]:
    algorithms = (*PAPER_METHODS, *BASELINES)
    accuracy = pd.Series(neighbours, list(PAPER_FEATURES), float, "neighbour_accuracy")

    cells = {
        pair: f"{shown(row['ari'])} ({shown(row['rand'])})"
        for pair, row in by_pair(scores.reset_index()).items()
    }

    rows = [
        [f, *(cells[Pair(f, a)] for a in algorithms), shown(accuracy[f])] for f in PAPER_FEATURES
    ]
    rows.append(["chance", *[cells[CHANCE]] * len(algorithms), ""])
    caption = (
        "Every feature under every algorithm: ARI, and the Rand index in brackets. "
        "1-NN is the share of images whose nearest neighbour has their class."
    )
    data = scores[["clusters", *MEASURES, "seeds"]].reset_index().join(accuracy, on="feature")
    return Table(
        "grid", "Every feature and algorithm", caption, ["Feature", *algorithms, "1-NN"], rows
    ), data


def _verdicts(claims: pd.DataFrame, subsamples: int) -> tuple[Table, pd.DataFrame]:
    claims = claims.drop(columns="details")
    rows = [
        [claim, verdict.replace("_", " "), CLAIMS[claim], f"{evidence}."]
        for claim, verdict, evidence in claims.itertuples(index=False)
    ]
    caption = (
        "The paper's claims. Each figure is for the whole collection, with its 95% interval: "
        f"from {subsamples} {HALVES}, or for times from the rounds. A comparison holds "
        "if its interval lies above zero, and fails if none of it does."
    )
    header = ["Claim", "Verdict", "The paper says", "Evidence"]
    return Table(
        "verdicts", "The claims", caption, header, rows, text_columns=4, prose=True
    ), claims


def _purity(clusters: pd.DataFrame, classes: list[str]) -> tuple[Table, pd.DataFrame]:
    matched = clusters[clusters["matched"] != ""]
    matched = matched.iloc[np.argsort([*map(classes.index, matched["matched"])], kind="stable")]
    data = matched[["matched", "algorithm", "size", "matched_share", "cluster"]]
    data = data.rename(columns={"matched": "class", "matched_share": "purity"})
    cells = {
        (c, a): f"{shown(p, '.2f')} of {n:,} (#{k})"
        for c, a, n, p, k in data.itertuples(index=False)
    }
    rows = [[c, *(cells.get((c, a), "") for a in PAPER_METHODS)] for c in data["class"].unique()]
    caption = "Each class's share of the cluster matched with it, that cluster's size and number."
    return Table("purity", "Purity by class", caption, ["Class", *PAPER_METHODS], rows), data


def build(
    scores: pd.DataFrame,
    claims: pd.DataFrame,
    clusters: dict[str, pd.DataFrame],
    neighbours: dict[str, float],
    classes: list[str],
    context: Context,
) -> Draft:
    """`clusters` describes those of each of the three algorithms that did not fail."""
    draft = Draft(conclusion(claims), remark_on(context, scores))
    mean = means(scores).reindex(pd.MultiIndex.from_tuples([*PAPER_PAIRS, CHANCE], names=PAIR))
    chance = "Chance is labels drawn at random."
    draft.add_table(*_verdicts(claims, context.repeats.subsamples))
    for number, algorithm, title in ((1, "lbg", "LBG"), (2, "kmeans", "k-means")):
        caption = f"Table {number}. {title} on three histograms, against the hybrid. {chance}"
        methods = [Pair(feature, algorithm) for feature in BASELINE_FEATURES]
        if (seeds := mean.reindex(methods)["seeds"].max()) > 1:
            caption += f" {title} is the mean of {seeds:.0f} seeds."
        draft.add_table(
            *_scores_table(
                f"table{number}",
                f"Table {number}: against {title}",
                caption,
                mean,
                [*methods, HYBRID],
                "purity",
            )
        )
    caption = (
        "Table 3. The three algorithms on edge histograms. Seconds are the CPU time of the "
        f"clustering alone, from the distance matrix, on one thread, taken in turns. {chance}"
    )
    draft.add_table(
        *_scores_table(
            "table3", "Table 3: the three algorithms", caption, mean, THE_THREE, "seconds"
        )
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
    sizes = every.assign(rank=every["cluster"] + 1)[["algorithm", "rank", "size", "cluster"]]
    draft.add_figure(
        "figure3",
        "Figure 3: cluster sizes",
        "Figure 3. Images in each cluster, largest first.",
        sizes,
    )
    caption = (
        "Figure 4. Each class's share of the cluster that is matched with it; the number is the "
        "cluster's size. A cluster of one image can be wholly of its class."
    )
    draft.add_figure("figure4", "Figure 4: purity", caption, shares)
    draft.add_scores(mean)
    section = draft.section
    ran = mean.drop(CHANCE).dropna(subset="clusters").sort_values("ari", ascending=False).index
    section.ranking = [
        Pair(*each) for each in dict.fromkeys([*THE_THREE[::-1], *ran]) if each in ran
    ]
    if groups := scores.set_index(PAIR)["groups"].to_dict().get(HYBRID):
        section.notes.append(
            f"Groups left by hsc's agglomeration, round by round: {groups}. "
            "With one group, a round is plain spectral bisection."
        )
    return draft
