"""How well `hsc_plus` estimates k.

python benchmarks/cluster_count.py results/wang/features/fused.npy ...
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, make_blobs
from sklearn.metrics import adjusted_rand_score

from hscbench import HSCPlus
from hscbench.evaluation.shapes import make_shapes
from hscbench.evaluation.truth import Truth
from hscbench.features.registry import FEATURES
from hscbench.support.storage import read_csv

SEEDS = 3


def row(title: str, X: np.ndarray, truth: np.ndarray, metric: str = "l1") -> str:
    k = len(set(truth))
    free, told = ([HSCPlus(each, metric, s).fit(X) for s in range(SEEDS)] for each in (None, k))
    estimates = ", ".join(str(fit.n_clusters_) for fit in free)
    ari = [np.mean([adjusted_rand_score(truth, f.labels_) for f in fits]) for fits in (free, told)]
    return f"| {title} | {k} | {estimates} | {ari[0]:.2f} | {ari[1]:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("features", type=Path, nargs="*")
    print("| Collection | Classes | Estimates | ARI | ARI with k given |\n|---|--:|--:|--:|--:|")
    for file in parser.parse_args().features:
        results, metric = file.parents[1], FEATURES[file.stem].metric
        truth = Truth.of(read_csv(results / "images.csv")["label"]).codes
        print(row(f"{results.name}, `{file.stem}`", np.load(file), truth, metric))
    print(row("scikit-learn's digits", *load_digits(return_X_y=True)))
    for name in ("rings", "moons"):
        print(row(name, *make_shapes()[name]))
    for count, title in ((25, "25 blobs"), (1, "one blob")):
        print(row(title, *make_blobs(2000, 16, centers=count, random_state=0)))


if __name__ == "__main__":
    main()
