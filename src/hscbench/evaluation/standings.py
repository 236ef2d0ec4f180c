"""The leaderboard's statistics: means, intervals, paired differences and ranks."""

from pathlib import Path

import numpy as np
import pandas as pd

from hscbench.clustering.method import CHANCE, Pair
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.statistics import Interval, over_halves, over_repeats

type Halves = dict[Pair, np.ndarray]  # each method's ARI on the shared halves
RECORD = Path(__file__).with_name("record.csv")  # written by benchmarks/record.py
_DIFFERENCES = ["difference", "difference_low", "difference_high", "ties_with_best"]
_LAST = ["base", "k", "noise", "grid", "oracle"]


def means(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each method: scores are means over seeds, and the time is their median."""
    grouped = scores.groupby(PAIR, sort=False)
    table = grouped.mean(numeric_only=True).drop(columns="seed")
    table["seconds"], table["seeds"] = grouped["seconds"].median(), grouped.size()
    return table.join(grouped[["base", "k"]].first())


def _against_best(whole: pd.Series, halves: Halves) -> pd.DataFrame:
    """Each method's paired difference in ARI from the best of them, and whether it ties.

    Ties end at the first method that is clearly behind: one that is lower still, and only more
    unsteady, is no tie. A method without halves cannot be tested, and so ends them too.
    """
    ordered = whole.sort_values(ascending=False, kind="stable")
    best, still_ties, rows = ordered.index[0], True, {}
    for method, value in zip(ordered.index, ordered, strict=True):
        own, leader = (halves.get(each, np.empty(0)) for each in (method, best))
        gap = over_halves(value - whole[best], own - leader if len(own) == len(leader) else [])
        still_ties = still_ties and method != CHANCE and (gap.centre == 0 or gap.high >= 0)
        rows[method] = (gap.centre, gap.low, gap.high, int(still_ties))
    return pd.DataFrame([rows[method] for method in whole.index], whole.index, _DIFFERENCES)


def _intervals(ari: pd.Series, halves: np.ndarray) -> list[float]:
    seeds: Interval = over_repeats(ari)
    overall = over_halves(seeds.centre, halves)
    mean = halves.mean() if len(halves) else np.nan
    return [seeds.low, seeds.high, mean, overall.low, overall.high]


def standings(scores: pd.DataFrame, halves: Halves, blocks: dict[Pair, str]) -> pd.DataFrame:
    """Methods by block, best first, each compared with the best of its block."""
    table = means(scores)
    by_method = scores.groupby(PAIR, sort=False)["ari"]
    columns = ["seeds_low", "seeds_high", "subsamples_mean", "subsamples_low", "subsamples_high"]
    table[columns] = np.array(
        [
            _intervals(by_method.get_group(each), halves.get(each, np.empty(0)))
            for each in table.index
        ]
    )
    table["block"] = [blocks[method] for method in table.index]
    in_feature = [
        _against_best(rows["ari"], halves) for _, rows in table.groupby(["feature", "block"])
    ]
    table["best_on_feature"] = pd.concat(in_feature)["ties_with_best"]
    ordered = [
        block.join(_against_best(block["ari"], halves)).sort_values(
            "ari", ascending=False, kind="stable"
        )
        for name in dict.fromkeys(blocks.values())
        if len(block := table[table["block"] == name])
    ]
    return pd.concat(ordered)[[*table.columns.drop(_LAST), *_DIFFERENCES, *_LAST]].reset_index()


def record_elsewhere() -> pd.Series:
    """Each built-in method's ARI on labelled collections, as a share of the best's, averaged.

    The best is taken among the methods that ran on them all.
    """
    ari = pd.read_csv(RECORD, index_col=PAIR)
    return (ari / ari.dropna().max()).mean(axis="columns")
