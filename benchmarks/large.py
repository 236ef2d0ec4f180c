"""Time `HSCPlus`, the search for neighbours and `pairwise` on large inputs, beside their peers.

    python benchmarks/large.py DATA FASHION --only evoc neighbours pairwise many_clusters
    python benchmarks/large.py DATA FASHION --only million_neighbours
    python benchmarks/large.py DATA FASHION --only million

Both sides may use every core, and compiling is not counted. Run `million` alone, since it reports
the peak memory of the whole process.
"""

import argparse
import resource
import time
from functools import partial

import labelled
import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, pairwise_distances

from hscbench import HSCPlus, nearest_neighbours, pairwise
from hscbench.clustering.hsc_plus._space import Space
from hscbench.clustering.hsc_plus.design import Design
from hscbench.clustering.peers._library import without_noise
from hscbench.support.parallel import thread_count

WARM_UP, PROBES, NEIGHBOURS = 13_000, 1000, Design.neighbours


def timed(work):
    """The result, and the wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, {"seconds": time.perf_counter() - wall, "CPU seconds": time.process_time() - cpu}


def pixel_sets(options):
    for name, folder in (("MNIST", options.data / "mnist"), ("Fashion-MNIST", options.fashion)):
        images, classes = labelled.idx_images(folder)
        yield name, labelled.pixel_rows(images), classes


def evoc(options):
    from evoc import EVoC

    methods = {
        "HSCPlus, k given": lambda seed: HSCPlus(10, "euclidean", seed),
        "HSCPlus, k unknown": lambda seed: HSCPlus(None, "euclidean", seed),
        "EVoC": lambda seed: EVoC(random_state=seed),
    }
    for name, X, classes in pixel_sets(options):
        for make in methods.values() if name == "MNIST" else ():
            make(0).fit_predict(X[:WARM_UP])
        for seed in range(options.seeds):
            for method, make in methods.items():
                labels, times = timed(partial(make(seed).fit_predict, X))
                # Placing EVoC's noise raises its score, and is not counted in its time.
                ari = adjusted_rand_score(classes, without_noise(labels, X, "cosine")[0])
                yield {"case": name, "method": method, **times, "ARI": ari, "k": labels.max() + 1}


def recall(X: np.ndarray, found: np.ndarray) -> float:
    """The share of the first rows' true neighbours that are in their lists."""
    true = nearest_neighbours(X, NEIGHBOURS + 1, "euclidean", X[:PROBES])[0][:, 1:]
    return np.mean(
        [np.isin(each, listed).mean() for each, listed in zip(true, found, strict=False)]
    )


def reduced(X: np.ndarray) -> np.ndarray:
    return Space(X, Design()).embed(X)


def searches():
    import faiss
    import pipnn
    from pynndescent import NNDescent

    def by_faiss(recipe, X, **settings):
        index = faiss.index_factory(X.shape[1], recipe.format(cells=int(len(X) ** 0.5)))
        for name, value in settings.items():
            faiss.ParameterSpace().set_index_parameter(index, name, value)
        index.train(X)
        index.add(X)
        return index.search(X, NEIGHBOURS + 1)[1]

    return {
        "ours": lambda X: nearest_neighbours(X, NEIGHBOURS, "euclidean", exact=False)[0],
        "pipnn": lambda X: pipnn.self_knn_graph(X, n_neighbors=NEIGHBOURS)[0],
        "pynndescent": lambda X: NNDescent(X, n_neighbors=NEIGHBOURS + 1).neighbor_graph[0],
        "faiss IVF, 6 cells": partial(by_faiss, "IVF{cells},Flat", nprobe=6),
        "faiss HNSW16": partial(by_faiss, "HNSW16"),
    }


def search_times(name, X, methods):
    for method, search in methods:
        search(X[:WARM_UP])
        found, times = timed(partial(search, X))
        yield {"case": name, "method": method, **times, "recall": recall(X, found)}


def neighbours(options):
    for name, X, _ in pixel_sets(options):
        components = PCA(Design.dimensions, random_state=0).fit_transform(X)
        yield from search_times(name, components, searches().items())


def distances(options):
    import faiss

    X = np.random.default_rng(0).normal(size=(10_000, 384))
    single = X.astype(np.float32)
    methods = {
        ("euclidean", "ours"): lambda: pairwise(X, "euclidean"),
        ("euclidean", "scikit-learn"): lambda: pairwise_distances(X),
        ("euclidean", "faiss, float32, no roots"): lambda: faiss.pairwise_distances(single, single),
        ("cosine", "ours"): lambda: pairwise(X, "cosine"),
        ("cosine", "scikit-learn"): lambda: pairwise_distances(X, metric="cosine"),
    }
    for (metric, method), work in methods.items():
        runs = [timed(work)[1] for _ in range(options.seeds + 1)]
        yield {"case": metric, "method": method, **min(runs, key=lambda run: run["seconds"])}


def gaussian_classes(n, dimensions, k):
    """Overlapping classes, the largest 15 times the smallest, with a decaying spectrum."""
    rng, shares = np.random.default_rng(0), np.geomspace(1, 15, k)
    classes = rng.choice(k, n, p=shares / shares.sum())
    spreads = (np.arange(1, dimensions + 1) ** -0.5).astype(np.float32)
    centres = 0.6 * rng.standard_normal((k, dimensions), np.float32)
    X = rng.standard_normal((n, dimensions), np.float32)
    for top in range(0, n, 10_000):
        X[top : top + 10_000] += centres[classes[top : top + 10_000]]
    X *= spreads
    return X, classes


def many_clusters(options):
    X, _ = gaussian_classes(100_000, 32, 100)
    HSCPlus(10, "euclidean").fit(X[:WARM_UP])
    for k in (10, 5000):
        times = timed(partial(HSCPlus(k, "euclidean").fit, X))[1]
        yield {"case": "100,000 × 32", "method": f"HSCPlus, k = {k}", **times}


def million(options):
    X, classes = gaussian_classes(10**6, 384, 100)
    HSCPlus(100, "euclidean").fit(X[:WARM_UP])
    labels, times = timed(lambda: HSCPlus(100, "euclidean").fit_predict(X))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    scores = {"ARI": adjusted_rand_score(classes, labels), "peak GB, with the input": peak}
    yield {"case": "1,000,000 × 384", "method": "HSCPlus", **times, **scores}


def million_neighbours(options):
    X = reduced(gaussian_classes(10**6, 384, 100)[0])
    yield from search_times("1,000,000 × 129", X, [*searches().items()][:3])


PARTS = {
    "evoc": evoc,
    "neighbours": neighbours,
    "pairwise": distances,
    "many_clusters": many_clusters,
    "million": million,
    "million_neighbours": million_neighbours,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    labelled.add_folders(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS)[:-2])
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    print(f"Cores: {thread_count()}")
    for part in options.only:
        rows = pd.DataFrame(PARTS[part](options))
        means = rows.groupby(["case", "method"], sort=False).mean().reset_index()
        print(f"\n{means.to_markdown(index=False, floatfmt='.3f')}", flush=True)


if __name__ == "__main__":
    main()
