"""How often the 95% interval covers the true ARI, or the true difference between two methods.

    python benchmarks/coverage.py [--collections 300] [--jobs 2]

Many collections are drawn from each of three populations, and each is run as the workflow would
run it. The true value is the mean over all of them.
"""

import argparse
from itertools import combinations

import numpy as np
from joblib import Parallel, delayed

from hscbench import pairwise
from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.registry import ALGORITHMS
from hscbench.clustering.runner import Trial
from hscbench.evaluation.scores import pair_scores
from hscbench.evaluation.statistics import over_halves
from hscbench.features.stored import read_stored
from hscbench.planning.paths import REFERENCE

ONE_START = "kmeans, one start"


def blobs(classes, images, dimensions, distance):
    centres = distance * np.random.default_rng(0).normal(size=(classes, dimensions))

    def draw(random):
        truth = random.integers(classes, size=images)
        return centres[truth] + random.normal(size=(images, dimensions)), truth

    return draw


def like_wang(random):
    """Each class is the Gaussian with the mean and covariance of its edge histograms."""
    by_class = read_stored(REFERENCE, "ehd").reshape(10, 100, -1)
    means, truth = by_class.mean(axis=1), random.integers(10, size=1000)
    spread = (by_class - means[:, None]) / np.sqrt(99)
    return means[truth] + np.einsum(
        "ni,nid->nd", random.normal(size=(1000, 100)), spread[truth]
    ), truth


POPULATIONS = {
    "4 overlapping blobs, 600 points": (blobs(4, 600, 8, 0.9), 4, ["kmeans", "ward", "spectral"]),
    "40 blobs of about 10 points": (blobs(40, 400, 32, 0.75), 40, ["hsc_plus", ONE_START, "ward"]),
    "Like Wang's `ehd`": (
        like_wang,
        10,
        ["hsc", "spectral", "hierarchical", ONE_START, "hsc_plus"],
    ),
}


def run_once(population, number, names):
    """For each method, its ARI on the whole collection and then on each half."""
    draw, classes, _ = POPULATIONS[population]
    X, truth = draw(np.random.default_rng([1, number]))
    found = []
    for name in names:
        traits = ALGORITHMS[name.partition(",")[0]]
        parameters = traits.parameters | ({"n_init": 1} if name == ONE_START else {})
        method = Method(Pair("", name), traits.estimator, parameters)
        distances = pairwise(X) if traits.reads_distances else None
        run = Trial(method, Repeats(classes, number, 10, 10), X, distances).run()
        whole = np.mean([pair_scores(truth, labels)["ari"] for labels in run.labels])
        found.append([whole, *(pair_scores(truth[rows], part)["ari"] for rows, part in run.halves)])
    return found


def coverage(values, halves):
    true = values[:, 0].mean()
    intervals = [over_halves(row[0], row[1 : 1 + halves]) for row in values]
    return 100 * np.mean([each.low <= true <= each.high for each in intervals])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--collections", type=int, default=300)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--only", nargs="+", help="methods")
    given = parser.parse_args()
    print("| Population | Method or difference | True value | 10 halves, % | 5 halves, % |")
    print("|---|---|--:|--:|--:|")
    for population, (_, _, usual) in POPULATIONS.items():
        names = [name for name in usual if name in (given.only or usual)]
        if not names:
            continue
        runs = Parallel(given.jobs)(
            delayed(run_once)(population, i, names) for i in range(given.collections)
        )
        cases = dict(zip(names, np.swapaxes(runs, 0, 1), strict=True))
        cases |= {f"{a} − {b}": cases[a] - cases[b] for a, b in combinations(names, 2)}
        for name, values in cases.items():
            figures = " | ".join(f"{coverage(values, halves):.1f}" for halves in (10, 5))
            print(f"| {population} | {name} | {values[:, 0].mean():.3f} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
