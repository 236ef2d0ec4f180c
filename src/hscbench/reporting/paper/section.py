"""Tables 1–3, the grid, the verdicts, and the data of Figures 3 and 4."""

import pandas as pd

from hscbench.evaluation.standings import means
from hscbench.reporting.markup import Table
from hscbench.reporting.section import Context, Evidence, Section, shown, shown_seconds
from hscbench.studies import BASELINE_FEATURES, BASELINES, CHANCE, PAPER_FEATURES, PAPER_METHODS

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
_HEADINGS = {"rand": "Rand", "ari": "ARI", "purity": "Purity", "seconds": "Seconds"}


def _scores_table(
    name: str, caption: str, scores: pd.DataFrame, methods: list[tuple[str, str]], last: str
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
    header = ["Algorithm", "Feature", *(_HEADINGS[column] for column in columns)]
    return Table(name, caption, header, rows, text_columns=2), data


def _grid(scores: pd.DataFrame, neighbours: pd.DataFrame) -> tuple[Table, pd.DataFrame]:
    algorithms = (*PAPER_METHODS, *BASELINES)
    accuracy = neighbours.set_index("feature")["neighbour_accuracy"]

    def cell(method: tuple[str, str]) -> str:
        return f"{shown(scores.loc[method, 'ari'])} ({shown(scores.loc[method, 'rand'])})"

    rows = [[f, *(cell((f, a)) for a in algorithms), shown(accuracy[f])] for f in PAPER_FEATURES]
    rows.append(["chance", *[cell(CHANCE)] * len(algorithms), ""])
    caption = (
        "Every feature under every algorithm: ARI, and the Rand index in brackets. "
        "1-NN is the share of images whose nearest neighbour has their class."
    )
    data = scores.drop(columns="sigma").reset_index().join(accuracy, on="feature")
    return Table("grid", caption, ["Feature", *algorithms, "1-NN"], rows), data


def _verdicts(claims: pd.DataFrame, subsamples: int) -> tuple[Table, pd.DataFrame]:
    rows = [
        [claim, verdict.replace("_", " "), CLAIMS[claim], f"{evidence}."]
        for claim, verdict, evidence in claims.itertuples(index=False)
    ]
    caption = (
        "The paper's claims. Each figure is for the whole collection, with its 95% interval over "
        f"{subsamples} subsamples of 80% that all methods share. A comparison holds or fails only "
        "if both agree."
    )
    header = ["Claim", "Verdict", "The paper says", "Evidence"]
    return Table("verdicts", caption, header, rows, text_columns=4, prose=True), claims


def _purity(clusters: pd.DataFrame) -> tuple[Table, pd.DataFrame]:
    data = clusters[clusters["matched"] >= 0].sort_values("matched", kind="stable")
    data = data[["class", "algorithm", "size", "purity"]]
    cells = {(c, a): f"{shown(p, '.2f')} ({n:,})" for c, a, n, p in data.itertuples(index=False)}
    rows = [[c, *(cells.get((c, a), "") for a in PAPER_METHODS)] for c in data["class"].unique()]
    caption = "The purity and size of the cluster that is matched with each class."
    return Table("purity", caption, ["Class", *PAPER_METHODS], rows), data


def build(evidence: Evidence, context: Context) -> Section:
    scores, claims = means(evidence["scores"]), evidence["claims"]
    clusters = evidence["clusters"].query("feature == 'ehd' and algorithm in @PAPER_METHODS")
    hybrid, three = ("ehd", "hsc"), [("ehd", name) for name in PAPER_METHODS]
    chance = "Chance is labels drawn at random."
    tables = [
        _scores_table(
            "table3",
            "Table 3. The three algorithms on edge histograms. Times cover the clustering alone, "
            f"from the distance matrix, on one thread. {chance}",
            scores,
            three,
            "seconds",
        ),
        _verdicts(claims, context["subsamples"]),
    ]
    for number, algorithm, title in ((1, "lbg", "LBG"), (2, "kmeans", "k-means")):
        caption = f"Table {number}. {title} on three histograms, against the hybrid. {chance}"
        if (seeds := scores.loc[(BASELINE_FEATURES[0], algorithm), "seeds"]) > 1:
            caption += f" {title} is the mean of {seeds} seeds."
        methods = [*((feature, algorithm) for feature in BASELINE_FEATURES), hybrid]
        tables.append(_scores_table(f"table{number}", caption, scores, methods, "purity"))
    tables += [_grid(scores, evidence["neighbours"]), _purity(clusters)]

    def with_verdict(verdict: str) -> str:
        return ", ".join(claims.query("verdict == @verdict")["claim"]) or "none"

    groups = evidence["scores"].set_index(["feature", "algorithm"])["groups"].to_dict()[hybrid]
    section = Section(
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
        tables,
        [
            (
                "figure3",
                "Figure 3. Images in each cluster, largest first.",
                clusters.assign(rank=clusters["cluster"] + 1)[["algorithm", "rank", "size"]],
            ),
            (
                "figure4",
                "Figure 4. The purity of each cluster, named by the class that it is matched with; "
                "the number is its size. A cluster of one image is always pure.",
                tables[-1][1],
            ),
        ],
        [
            "The paper's own values were not available to compare with.",
            f"Groups left by hsc's agglomeration, round by round: {groups or 'no rounds'}. "
            "With one group, a round is plain spectral bisection.",
        ],
    )
    section.add_scores(scores)
    return section
