"""How often a sole winner is declared among equal methods, and how often a real lead is found.

    python benchmarks/winners.py [--trials 300]

On one collection, each method is k-means, run as the workflow runs it, on a view of its own of the
same overlapping blobs. A lead is a view with less noise. Over several collections, each method's
ARI is the collection's own level and noise; a lead is counted in deviations of that noise.
"""

import argparse

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.runner import Trial
from hscbench.evaluation.ranking import Comparison
from hscbench.evaluation.scores import pair_scores
from hscbench.evaluation.standings import against_best

CENTRES = np.random.default_rng(0).normal(size=(4, 8))


def on_one(methods, spread, lead, trial):
    """The sole winner, or −1; and the first method's ARI less the second's."""
    random, whole, halves = np.random.default_rng([methods, trial]), {}, {}
    truth = random.integers(4, size=400)
    for number in range(methods):
        noise = spread * (1 - lead * (number == 0)) * random.normal(size=(400, 8))
        method = Method(Pair("f", str(number)), "sklearn.cluster:KMeans", {"n_init": 2})
        run = Trial(method, Repeats(4, trial, 3, 10), CENTRES[truth] + noise).run()
        whole[method.pair] = np.mean([pair_scores(truth, each)["ari"] for each in run.labels])
        halves[method.pair] = np.array([pair_scores(truth[r], x)["ari"] for r, x in run.halves])
    level = np.flatnonzero(against_best(pd.Series(whole), halves)["ties_with_best"])
    return level[0] if len(level) == 1 else -1, -np.diff([*whole.values()])[0]


def over_several(methods, collections, lead, trial):
    random = np.random.default_rng([methods, collections, trial])
    ari = random.normal(size=(collections, methods)) + 5 * random.normal(size=(collections, 1))
    test = Comparison.of(pd.DataFrame(ari + lead * (np.arange(methods) == 0)).rename(columns=str))
    first = test.ranks.index[0]
    return int(first) if len(test.behind(first)) == methods - 1 else -1, lead


def cells(simulate, case, leads, trials):
    for lead in leads:
        found = Parallel(-1)(delayed(simulate)(*case, lead, trial) for trial in range(trials))
        winners, gaps = np.transpose(found)
        rate = np.mean(winners == 0 if lead else winners >= 0)
        yield f"{rate:.1%}" + (f" (lead {gaps.mean():.2f})" if lead else "")


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--trials", type=int, default=300)
trials = parser.parse_args().trials
print("| Case | Among equals | A small lead | A large lead |\n|---|--:|--:|--:|")
for methods, spread in ((2, 1.0), (5, 1.0), (2, 0.5)):
    row = cells(on_one, (methods, spread), (0, 0.15, 0.3), trials)
    print(f"| One collection, {methods} methods, noise {spread} | {' | '.join(row)} |", flush=True)
for methods, collections in ((2, 6), (2, 20), (5, 10), (10, 20)):
    row = cells(over_several, (methods, collections), (0, 1, 3), trials * 20 // methods)
    print(f"| {collections} collections, {methods} methods | {' | '.join(row)} |", flush=True)
