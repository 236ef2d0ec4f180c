"""What each stage of `hsc_plus` earns: its mean ARI with that stage taken out.

    python benchmarks/ablation.py DATA FASHION --results results/{wang,corel5k,coreldb}

Each variant is the method under another `Design`. The cases are the development set's of at most
`--largest` images, and the made-up ones of cluster_count.py. Bursts have bursts.py.
"""

import argparse
from dataclasses import replace

import cluster_count
import labelled
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import adjusted_rand_score

from hscbench.clustering.hsc_plus.design import Design
from hscbench.clustering.hsc_plus.stages import partition

WITH_K = {
    "the whole method": {},
    "no square roots": {"roots": False},
    "no whitening": {"noise_floor": 1e6},
    "rows not drawn to length 1": {"lift": Design.far},
    "no neighbours under L1 itself": {"own_metric": 0},
    "weights by rank alone": {"decay": 0},
    "no bonus for mutual edges": {"mutual": 0},
    "no components or outliers": {"gap": 1e6},
    "no folding of bursts": {"leak": -1},
    "no test for strays": {"strays": 1},
    "no restarts": {"restarts": 0},
    "never merged": {"saving": 0},
    "always merged": {"saving": 1e9},
}
WITHOUT_K = {
    "the whole method": {},
    "the shortest walk for all": {"smoothing": 0},
    "no test against a Gaussian": {"margin": -1e9},
    "no valleys": {"flat": 0},
    "the best resolution alone": {"tolerance": 1e-3},
}


def cluster(X, n_clusters, metric, seed, **changes):
    found = partition(X, n_clusters, metric, seed, replace(Design(), **changes))
    return found.labels[found.node_of]


def scores(case, seed):
    for k, variants in ((case.k, WITH_K), (None, WITHOUT_K)):
        for variant, changes in variants.items():
            labels = cluster(case.X, k, case.metric, seed, **changes)
            ari = adjusted_rand_score(case.truth, labels)
            yield "given" if k else "unknown", variant, case.group, seed, ari


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    labelled.add_folders(parser)
    labelled.add_results(parser)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--largest", type=int, default=3500)
    options = parser.parse_args()
    real = labelled.development(options.data, options.fashion, options.results)
    real = [case for case in real if len(case.X) <= options.largest]
    runs = [(case, seed) for seed in range(options.seeds) for case in real] + [
        (labelled.Case("made up", name, *make(seed), "l1"), seed)
        for seed in range(options.seeds)
        for name, make in cluster_count.CASES.items()
    ]
    found = Parallel(-1)(delayed(lambda *run: [*scores(*run)])(*run) for run in runs)
    table = pd.DataFrame(
        [row for rows in found for row in rows], columns=["k", "variant", "group", "seed", "ari"]
    )
    table["group"] = np.where(table["group"].isin(labelled.CUTS), "uneven cuts", table["group"])
    means = table.pivot_table("ari", ["k", "variant"], "group", sort=False)
    print(means.reset_index().to_markdown(index=False, floatfmt=".3f"))


if __name__ == "__main__":
    main()
