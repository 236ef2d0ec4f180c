"""The leaderboard's statistics: means, intervals, paired differences and ranks."""

import numpy as np
import pandas as pd

from hscbench.evaluation.statistics import over_seeds, over_subsamples

PAIR = ["feature", "algorithm"]


def means(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each method: scores are means over seeds, and the time is their median."""
    grouped = scores.groupby(PAIR, sort=False)
    table = grouped.mean(numeric_only=True).drop(columns="seed")
    table["seconds"], table["seeds"] = grouped["seconds"].median(), grouped.size()
    return table


def against_best(whole: pd.Series, subsamples: pd.DataFrame) -> pd.DataFrame:
    """Each method's paired difference in ARI from the best of them, and whether it ties."""
    best = whole.fillna(-np.inf).idxmax()
    rows = {}
    for method, value in whole.items():
        paired = method in subsamples.index and best in subsamples.index
        gap = over_subsamples((subsamples.loc[method] - subsamples.loc[best]) if paired else [])
        ties = value == whole[best] or gap.high >= 0
        rows[method] = (gap.mean, gap.low, gap.high, int(ties))
    columns = ["difference", "difference_low", "difference_high", "ties_with_best"]
    return pd.DataFrame(rows.values(), whole.index, columns)


def standings(
    scores: pd.DataFrame, subsamples: pd.DataFrame, blocks: dict[str, str]
) -> pd.DataFrame:
    """Methods by block of features, best first, each compared with the best of its block."""
    table = means(scores)
    by_subsample = subsamples.pivot_table("ari", PAIR, "subsample")
    for method, group in scores.groupby(PAIR):
        seeds = over_seeds(group["ari"])
        parts = over_subsamples(by_subsample.loc[method] if method in by_subsample.index else [])
        columns = [
            "seeds_low",
            "seeds_high",
            "subsamples_mean",
            "subsamples_low",
            "subsamples_high",
        ]
        table.loc[method, columns] = seeds.low, seeds.high, parts.mean, parts.low, parts.high
    table["block"] = table.index.get_level_values("feature").map(blocks)
    in_feature = [against_best(t["ari"], by_subsample) for _, t in table.groupby("feature")]
    table["best_on_feature"] = pd.concat(in_feature)["ties_with_best"]
    ordered = [
        block.join(against_best(block["ari"], by_subsample)).sort_values(
            ["ari", "silhouette"], ascending=False, kind="stable"
        )
        for name in dict.fromkeys(blocks.values())
        if len(block := table[table["block"] == name])
    ]
    return pd.concat(ordered).reset_index()


def mean_ranks(scores: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each algorithm's rank by ARI in each collection, averaged over the features.

    Only algorithms that ran everywhere are ranked, so that every rank is out of the same number.
    """
    ari = pd.concat(
        {name: means(each)["ari"] for name, each in scores.items()}, names=["collection"]
    )
    grid = ari.drop(["none", "external"], level="feature", errors="ignore").unstack("algorithm")
    ranks = grid.dropna(how="all").dropna(axis="columns").rank(axis="columns", ascending=False)
    table = ranks.groupby("collection", sort=False).mean().T
    return table.assign(**{"mean rank": table.mean(axis="columns")}).sort_values("mean rank")
