"""Algorithms compared over several collections, by their ranks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import studentized_range

from hscbench.clustering.method import EXTERNAL

LEVEL = 0.05
FEWEST = 3  # collections, and methods: with three of each, the test can just reach its level
_SHUFFLES = 20_000


def ranks_of(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each collection and feature, of the algorithms' ranks by mean ARI.

    Only algorithms that ran everywhere are ranked, so that every rank is out of the same number.
    """
    scores = scores[scores["feature"] != EXTERNAL].dropna(subset="ari")
    ari = scores.pivot_table("ari", ["collection", "feature"], "algorithm", sort=False)
    return ari.dropna(axis="columns").rank(axis="columns", ascending=False)


def mean_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Each algorithm's rank in each collection, averaged over the features."""
    table = ranks_of(scores).groupby("collection", sort=False).mean().T
    table = table.reindex(columns=scores["collection"].unique())
    return table.assign(**{"mean rank": table.mean(axis="columns")}).sort_values("mean rank")


@dataclass(frozen=True)
class Friedman:
    collections: int
    ranks: pd.Series  # each method's mean, best first
    p: float
    critical_difference: float  # Nemenyi's

    def differ(self, one: str, other: str) -> bool:
        apart = abs(self.ranks[one] - self.ranks[other]) > self.critical_difference
        return bool(self.p <= LEVEL and apart)

    def ties_with_next(self, method: str) -> int:
        """How many of the methods that follow it are not shown to differ from it."""
        return sum(not self.differ(method, other) for other in self.ranks[method:].index[1:])


def friedman(ranks: pd.DataFrame) -> Friedman | None:
    """Of a row of ranks for each collection; None if there are too few.

    The p-value is from shuffling each row. The usual χ² needs more collections than papers have.
    """
    collections, methods = ranks.shape
    if min(collections, methods) < FEWEST:
        return None
    random, totals = np.random.default_rng(0), np.zeros((_SHUFFLES, methods))
    for row in ranks.to_numpy():
        totals += random.permuted(np.tile(row, (_SHUFFLES, 1)), axis=1)
    as_spread = ((totals**2).sum(axis=1) >= (ranks.sum() ** 2).sum()).sum()
    spread = (methods * (methods + 1) / (12 * collections)) ** 0.5
    return Friedman(
        collections,
        ranks.mean().sort_values(kind="stable"),
        (as_spread + 1) / (_SHUFFLES + 1),
        studentized_range.ppf(1 - LEVEL, methods, np.inf) * spread,
    )
