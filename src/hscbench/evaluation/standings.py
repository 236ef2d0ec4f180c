"""The leaderboard's statistics: means, intervals, paired differences and ranks."""

import numpy as np
import pandas as pd

from hscbench.clustering.method import CHANCE, Pair
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.scores import pair_scores
from hscbench.evaluation.statistics import Interval, over_halves, over_repeats

type Halves = dict[Pair, np.ndarray]  # each method's ARI on the shared halves
# How a method stands to the best of its block, which is level with itself.
LEVEL, BEHIND, UNTESTED = "level", "behind", "untested"
_DIFFERENCES = ["difference", "difference_low", "difference_high", "ties_with_best", "standing"]
_LAST = ["base", "k", "noise", "grid", "oracle", "fewest", "most"]
_SHUFFLES = 200


def means(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each method: scores are means over seeds, and the time is their median."""
    grouped = scores.groupby(PAIR, sort=False)
    table = grouped.mean(numeric_only=True).drop(columns=["seed", "predicts"], errors="ignore")
    table["seconds"], table["seeds"] = grouped["seconds"].median(), grouped.size()
    table["fewest"], table["most"] = grouped["clusters"].min(), grouped["clusters"].max()
    return table.join(grouped[["base", "k"]].first())


def against_best(whole: pd.Series, halves: Halves) -> pd.DataFrame:
    """Each method's paired difference in ARI from the highest, and its standing.

    Every sentence, bold mark and export takes its best, and who is level with it, from here.
    """
    best, rows = max(whole.index, key=lambda method: (method != CHANCE, whole[method])), []
    for method, value in zip(whole.index, whole, strict=True):
        own, leader = (halves.get(each, np.empty(0)) for each in (method, best))
        gap = over_halves(value - whole[best], own - leader if len(own) == len(leader) else [])
        is_level = method != CHANCE and (gap.centre == 0 or gap.high >= 0)
        standing = LEVEL if is_level else BEHIND if gap.high < 0 else UNTESTED
        rows.append((gap.centre, gap.low, gap.high, int(is_level), standing))
    return pd.DataFrame(rows, whole.index, _DIFFERENCES)


def beats_chance(ari: float, classes: np.ndarray, labels: np.ndarray) -> bool:
    """A permutation test: whether the ARI is above that of every shuffle of these labels."""
    random = np.random.default_rng(0)
    shuffles = (random.permutation(labels) for _ in range(_SHUFFLES))
    return all(ari > pair_scores(classes, each)["ari"] for each in shuffles)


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
        against_best(rows["ari"], halves) for _, rows in table.groupby(["feature", "block"])
    ]
    table["best_on_feature"] = pd.concat(in_feature)["ties_with_best"]
    ordered = [
        block.join(against_best(block["ari"], halves)).sort_values(
            "ari", ascending=False, kind="stable"
        )
        for name in dict.fromkeys(blocks.values())
        if len(block := table[table["block"] == name])
    ]
    return pd.concat(ordered)[[*table.columns.drop(_LAST), *_DIFFERENCES, *_LAST]].reset_index()
