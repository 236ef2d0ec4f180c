"""Algorithms compared over several collections."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import rankdata, wilcoxon

from hscbench.clustering.method import EXTERNAL

ALPHA = 0.05
FEWEST = 3  # collections
_SHUFFLES = 20_000


def ari_of(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each collection and feature, of the mean ARI of each algorithm.

    Only algorithms that ran everywhere are in it, so that every rank is out of the same number.
    """
    scores = scores[scores["feature"] != EXTERNAL].dropna(subset="ari")
    ari = scores.pivot_table("ari", ["collection", "feature"], "algorithm", sort=False)
    return ari.dropna(axis="columns")


def _ranks(ari: pd.DataFrame) -> pd.DataFrame:
    return ari.rank(axis="columns", ascending=False)


def mean_ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """Each algorithm's rank in each collection, averaged over the features."""
    table = _ranks(ari_of(scores)).groupby("collection", sort=False).mean().T
    table = table.reindex(columns=scores["collection"].unique())
    return table.assign(**{"mean rank": table.mean(axis="columns")}).sort_values("mean rank")


def friedman_p(ari: pd.DataFrame) -> float:
    """From shuffling each collection's ranks. The usual χ² needs more of them than papers have."""
    random, ranks = np.random.default_rng(0), _ranks(ari).to_numpy()
    totals = np.sum([random.permuted(np.tile(row, (_SHUFFLES, 1)), axis=1) for row in ranks], 0)
    as_spread = ((totals**2).sum(axis=1) >= (ranks.sum(axis=0) ** 2).sum()).sum()
    return (as_spread + 1) / (_SHUFFLES + 1)


def holm(p: np.ndarray) -> np.ndarray:
    """The p-values, corrected for their number (Holm, 1979)."""
    order = np.argsort(p, kind="stable")
    return np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)[order.argsort()]


@dataclass(frozen=True)
class Comparison:
    """Wilcoxon's signed-rank test of each two methods, as Benavoli, Corani and Mangili advise
    (JMLR 17(5), 2016): unlike a test of mean ranks, it does not depend on the other methods."""

    ari: pd.DataFrame  # collections × methods
    ranks: pd.Series  # each method's mean, best first
    pairs: pd.DataFrame  # by the better and the worse of two: wins, losses, p, corrected_p

    @classmethod
    def of(cls, ari: pd.DataFrame) -> Comparison:
        ranks, rows = _ranks(ari).mean().sort_values(kind="stable"), []
        for one, other in combinations(ranks.index, 2):
            gaps = (ari[one] - ari[other]).to_numpy()
            gaps = gaps[gaps != 0]
            if np.sign(gaps) @ rankdata(abs(gaps)) < 0:
                one, other, gaps = other, one, -gaps
            p = wilcoxon(gaps).pvalue if len(gaps) else 1.0
            rows.append((one, other, (gaps > 0).sum(), (gaps < 0).sum(), p))
        pairs = pd.DataFrame(rows, columns=["better", "worse", "wins", "losses", "p"])
        pairs["corrected_p"] = holm(pairs["p"].to_numpy())
        return cls(ari, ranks, pairs)

    def behind(self, method: str) -> list[str]:
        """Those that it is shown to beat."""
        shown = self.pairs[(self.pairs["better"] == method) & (self.pairs["corrected_p"] <= ALPHA)]
        beaten = set(shown["worse"])
        return [name for name in self.ranks.index if name in beaten]

    def ties_with_next(self, method: str) -> int:
        """How many of the methods that follow it make a run in which no two are shown to differ."""
        run = [method]
        for name in self.ranks[method:].index[1:]:
            if any(name in self.behind(each) or each in self.behind(name) for each in run):
                break
            run.append(name)
        return len(run) - 1

    @property
    def collections_needed(self) -> int:
        """With fewer, not even a method that wins on them all is shown to be ahead."""
        return math.ceil(math.log2(2 * len(self.pairs) / ALPHA))
