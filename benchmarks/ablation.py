"""What each step of `hsc_plus` earns: its mean ARI with that step taken out.

    python benchmarks/ablation.py DATA FASHION --results results/wang

Each variant is the real estimator with one function or constant replaced. The unbalanced cases
are cut from the suite's collections.
"""

import argparse
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import labelled
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from hscbench import HSCPlus
from hscbench.clustering.hsc_plus._views import find_neighbours


def no_folding(X, metric, n_clusters):
    return X, np.arange(len(X)), find_neighbours(X, metric)


# The name that is replaced, its new value, and whether k is given.
VARIANTS = {
    "the whole method": (None, None, True),
    "no square roots": ("_views.are_histograms", lambda X: False, True),
    "no folding of bursts": ("_partitioner.fold_bursts", no_folding, True),
    "no learnt view": ("_partitioner.VIEW_SHARES", (1, 0), True),
    "the learnt view alone": ("_partitioner.VIEW_SHARES", (0, 1), True),
    "no bonus for mutual edges": ("_graph.MUTUAL", 0, True),
    "weights by rank alone": ("_graph.DISTANCE_DECAY", 0, True),
    "modularity's penalty alone": ("_communities.ROOTS", (0, 0, 0), True),
    "k unknown": (None, None, False),
    "k unknown, no smoothing": ("_communities.STEPS_TO_COUNT", 0, False),
}


def cluster(variant, X, n_clusters, metric, seed):
    name, value, given = VARIANTS[variant]
    with patch(f"hscbench.clustering.hsc_plus.{name}", value) if name else nullcontext():
        return HSCPlus(n_clusters if given else None, metric, seed).fit_predict(X)


def unbalanced(data):
    images, digits = labelled.idx_images(data / "mnist")
    for name, sizes in (("tail", np.geomspace(2500, 50, 10)), ("one large", [4000] + [150] * 9)):
        chosen, classes = labelled.with_sizes(images, digits, [*map(int, sizes)])
        yield labelled.Case("unbalanced", name, labelled.pixel_rows(chosen), classes, "euclidean")
    X, classes = labelled.dinov2(data, "coreldb")
    by_size = pd.Series(classes).value_counts().index
    for name, sizes in (("zipf", 550 / np.arange(1, 31)), ("two large", [550, 500] + [10] * 18)):
        kept = zip(by_size, sizes, strict=False)
        rows = np.concatenate([np.flatnonzero(classes == each)[: int(size)] for each, size in kept])
        yield labelled.Case("unbalanced", name, X[rows], classes[rows], "cosine")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    labelled.add_folders(parser)
    parser.add_argument("--results", nargs="+", type=Path, default=[])
    parser.add_argument("--seeds", type=int, default=3)
    options, records = parser.parse_args(), []
    sources = labelled.suite(options.data, options.fashion), unbalanced(options.data)
    for case in chain(*sources, *map(labelled.hand_made, options.results)):
        for variant in VARIANTS:
            for seed in range(options.seeds):
                labels = cluster(variant, case.X, case.k, case.metric, seed)
                records.append((variant, case.group, adjusted_rand_score(case.truth, labels)))
    table = pd.DataFrame(records, columns=["variant", "group", "ari"])
    print(table.pivot_table("ari", "variant", "group", sort=False).to_markdown(floatfmt=".3f"))


if __name__ == "__main__":
    main()
