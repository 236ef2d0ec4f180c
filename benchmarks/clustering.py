"""Time distances and clustering beside their peers, from descriptors to labels.

    python benchmarks/clustering.py results/coreldb

The folder is a run's results, with the features `ehd` (150 values) and `invariant` (512).
Both sides may use every core.
"""

import argparse
import csv
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import fastcluster
import numpy as np
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import SpectralClustering
from sklearn.metrics.pairwise import additive_chi2_kernel
from sklearn.neighbors import kneighbors_graph

import hscbench
from hscbench.support.parallel import thread_count

Method = Callable[[np.ndarray, int], object]

CASES = ("all", "1000", "512")
SAMPLE_SIZE, SAMPLE_CLUSTERS = 1000, 10
WARM_UP_SIZE = 300
MOST_REPEATS, REPEAT_SECONDS = 50, 5


def average_linkage(X: np.ndarray, k: int) -> np.ndarray:
    tree = fastcluster.linkage(pdist(X, "cityblock"), "average", preserve_input=False)
    return fcluster(tree, k, "maxclust")


def gaussian_spectral(X: np.ndarray, k: int) -> np.ndarray:
    """The affinity that ours use by default, built in place."""
    matrix = squareform(pdist(X, "cityblock"))
    sigma = matrix.min(axis=1, where=matrix > 0, initial=np.inf).mean()
    matrix *= matrix
    matrix *= -0.5 / sigma**2
    np.exp(matrix, out=matrix)
    return SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(matrix)


def neighbour_spectral(X: np.ndarray, k: int) -> np.ndarray:
    graph = kneighbors_graph(X, 10, metric="manhattan", include_self=True, n_jobs=-1)
    spectral = SpectralClustering(k, affinity="precomputed", random_state=0)
    return spectral.fit_predict((graph + graph.T) / 2)


def our_distances(metric: str) -> Method:
    return lambda X, _: hscbench.pairwise(X, metric)


def our_clusters(estimator: str, **parameters: str) -> Method:
    return lambda X, k: getattr(hscbench, estimator)(n_clusters=k, **parameters).fit_predict(X)


PEERS: dict[str, Method] = {
    "SciPy `pdist`, cityblock": lambda X, _: pdist(X, "cityblock"),
    "scikit-learn `additive_chi2_kernel`": lambda X, _: additive_chi2_kernel(X),
    "SciPy `pdist`, jensenshannon": lambda X, _: pdist(X, "jensenshannon"),
    "`pdist` and fastcluster": average_linkage,
    "`pdist` and scikit-learn spectral": gaussian_spectral,
    "scikit-learn L1 neighbours and spectral": neighbour_spectral,
}
L1, CHI2, JENSEN_SHANNON, FASTCLUSTER, GAUSSIAN, NEIGHBOURS = PEERS


class Line(NamedTuple):
    title: str
    ours: Method
    peer: str


LINES = {
    "l1": Line("`pairwise`, L1", our_distances("l1"), L1),
    "chi2": Line("`pairwise`, χ²", our_distances("chi2"), CHI2),
    "jensenshannon": Line(
        "`pairwise`, Jensen-Shannon", our_distances("jensenshannon"), JENSEN_SHANNON
    ),
    "average": Line(
        "`Agglomerative`, average", our_clusters("Agglomerative", linkage="average"), FASTCLUSTER
    ),
    "hsc": Line("`HSC`", our_clusters("HSC"), GAUSSIAN),
    "shi_malik": Line("`ShiMalik`", our_clusters("ShiMalik"), GAUSSIAN),
    "njw": Line("`NJW`", our_clusters("NJW"), GAUSSIAN),
    "hsc_plus": Line("`HSCPlus`", our_clusters("HSCPlus"), NEIGHBOURS),
}


def load_case(folder: Path, case: str) -> tuple[np.ndarray, int]:
    """Descriptors in a seeded shuffle, and the number of clusters."""
    feature = "invariant" if case == "512" else "ehd"
    X = np.load(folder / "features" / f"{feature}.npy").astype(np.float64)
    X = np.random.default_rng(0).permutation(X)
    if case == "1000":
        return X[:SAMPLE_SIZE], SAMPLE_CLUSTERS
    with (folder / "images.csv").open(encoding="utf-8", newline="") as table:
        return X, len({row["label"] for row in csv.DictReader(table)})


def seconds(method: Method, X: np.ndarray, k: int) -> float:
    """The best wall time after a warm-up. What is slow runs only once."""
    method(X[:WARM_UP_SIZE], min(k, SAMPLE_CLUSTERS))
    time.sleep(0.3)  # BLAS threads spin for a while after the other side's work
    times: list[float] = []
    while len(times) < MOST_REPEATS and sum(times) < REPEAT_SECONDS:
        start = time.perf_counter()
        method(X, k)
        times.append(time.perf_counter() - start)
    return min(times)


def table_rows(X: np.ndarray, k: int, lines: list[Line]) -> Iterator[str]:
    peer_seconds: dict[str, float] = {}
    for line in lines:
        ours = seconds(line.ours, X, k)
        if line.peer not in peer_seconds:
            peer_seconds[line.peer] = seconds(PEERS[line.peer], X, k)
        peer = peer_seconds[line.peer]
        yield (
            f"| {len(X):,} × {X.shape[1]}, k = {k} | {line.title} | {ours:.3g} | {line.peer} "
            f"| {peer:.3g} | {peer / ours:.1f}× |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=LINES, default=list(LINES))
    parser.add_argument("--case", nargs="+", choices=CASES, default=CASES)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "Graph is not fully connected")
    print(f"Cores: {thread_count()}\n")
    print("| Case | Ours | Seconds | Peer | Seconds | Ratio |")
    print("|---|---|--:|---|--:|--:|")
    lines = [LINES[name] for name in arguments.only]
    for case in arguments.case:
        for row in table_rows(*load_case(arguments.folder, case), lines):
            print(row, flush=True)


if __name__ == "__main__":
    main()
