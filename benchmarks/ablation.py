"""What each step of `hsc_plus` earns: its mean ARI with that step taken out.

    python benchmarks/ablation.py results/wang results/coreldb

A folder is a run's results: features/<name>.npy, and images.csv with the columns id and label.
Each variant is the real estimator with one function or constant replaced.
"""

import argparse
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize
from tqdm import tqdm

from hscbench.clustering.hsc_plus._neighbour_graph import neighbour_count, rank_weights
from hscbench.clustering.hsc_plus.estimator import HSCPlus, root_histograms
from hscbench.clustering.spectral.knn import SpectralKNN
from hscbench.distances import nearest_neighbours
from hscbench.features.registry import FEATURES

PAPER_FEATURES = ["ehd", "invariant", "relational", "tamura"]
PEER = "spectral_knn, given the same square roots"


def no_folding(X, metric, n_clusters):
    neighbours, _ = nearest_neighbours(X, neighbour_count(len(X), n_clusters), metric)
    return X, np.arange(len(X)), neighbours


def one_way_graph(neighbours):
    ranks = rank_weights(neighbours)
    return ranks + ranks.T


def equal_weights(neighbours):
    return rank_weights(neighbours).sign()


def leading_vectors(spectrum, n_clusters):
    return normalize(spectrum.vectors[:, :n_clusters]).astype(np.float32)


def k_means(embedding, n_clusters, rng):
    return KMeans(n_clusters, n_init=4, random_state=rng.integers(2**31)).fit_predict(embedding)


VARIANTS = {
    "the whole method": None,
    "no square roots": ("estimator.root_histograms", lambda X, metric: X),
    "no folding of bursts": ("estimator.fold_bursts", no_folding),
    "one-way ties count in full": ("estimator.mutual_graph", one_way_graph),
    "neighbours not weighted by rank": ("_neighbour_graph.rank_weights", equal_weights),
    "k eigenvectors, not faded": ("estimator.diffusion_embedding", leading_vectors),
    "k-means in place of merging": ("estimator.tightest_merge", k_means),
    "no settling after merging": ("_merging.CLUSTER_ITERATIONS", 0),
    "one try, not four": ("_merging.TRIES", 1),
}


def cluster(variant, X, n_clusters, metric, seed):
    if variant == PEER:
        peer = SpectralKNN(n_clusters, metric, random_state=seed)
        return peer.fit_predict(root_histograms(X, metric))
    change = VARIANTS[variant]
    with patch(f"hscbench.clustering.hsc_plus.{change[0]}", change[1]) if change else nullcontext():
        return HSCPlus(n_clusters, metric, seed).fit_predict(X)


def scores(folder, features, variants, seeds, subsets):
    """One record for each feature, variant and seed, with rows shuffled as the workflow does."""
    labels = pd.read_csv(folder / "images.csv", dtype=str, keep_default_na=False)["label"]
    truth, classes = pd.factorize(labels)
    for feature in features:
        X = np.load(folder / "features" / f"{feature}.npy")
        metric = FEATURES[feature].metric
        for seed in tqdm(range(seeds), f"{folder.name} {feature}", leave=False, disable=None):
            random = np.random.default_rng(seed)
            order = random.permutation(len(X))
            if subsets:
                order = order[np.isin(truth[order], random.permutation(len(classes))[:10])]
            for variant in variants:
                found = cluster(variant, X[order], len(set(truth[order])), metric, seed)
                yield variant, folder.name, seed, adjusted_rand_score(truth[order], found)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--features", nargs="+", default=PAPER_FEATURES, choices=FEATURES)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--peer", action="store_true", help=f"add a row for {PEER} (slow)")
    parser.add_argument("--subsets", action="store_true", help="ten other classes for each seed")
    options = parser.parse_args()
    variants = [*VARIANTS, PEER] if options.peer else list(VARIANTS)
    for folder in options.folders:
        for name in ["images.csv", *(f"features/{each}.npy" for each in options.features)]:
            if not (folder / name).is_file():
                parser.error(f"{folder} has no {name}")
    records = pd.DataFrame(
        [
            record
            for folder in options.folders
            for record in scores(folder, options.features, variants, options.seeds, options.subsets)
        ],
        columns=["variant", "collection", "seed", "ari"],
    )
    by_seed = records.groupby(["variant", "collection", "seed"], sort=False)["ari"].mean()
    over_seeds = by_seed.groupby(["variant", "collection"], sort=False)
    cells = over_seeds.apply(lambda ari: f"{ari.mean():.3f} ± {ari.sem():.3f}")
    print(f"Mean ARI over {', '.join(options.features)}, ± its standard error over seeds\n")
    print(cells.unstack().loc[variants].to_markdown())


if __name__ == "__main__":
    main()
