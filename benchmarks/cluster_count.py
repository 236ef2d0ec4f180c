"""How `hsc_plus` does on made-up data whose right answer is plain, with k given and without.

python benchmarks/cluster_count.py
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from hscbench import HSCPlus


def separated(sizes, dimensions, seed):
    return make_blobs(sizes, dimensions, center_box=(-100, 100), random_state=seed)


def any_sizes(seed):
    """2 to 30 classes of 4 to 1,000 rows, in 4 to 256 dimensions."""
    rng = np.random.default_rng(seed)
    sizes = (4 * 250 ** rng.random(rng.integers(2, 31)) ** 2).astype(int)
    return separated(sizes, int(2 ** rng.uniform(2, 8)), seed)


def copies(seed):
    return make_blobs([300] * 3 + [200] * 2, 32, cluster_std=[1, 1, 1, 0, 0], random_state=seed)


def outliers(seed):
    """One blob and four far points, each a class."""
    X, _ = separated([1000], 2 ** (seed % 6 + 1), seed)
    far = X[0] + 100 * np.random.default_rng(seed).normal(size=(4, X.shape[1]))
    return np.vstack([X, far]), np.append(np.zeros(1000, int), [1, 2, 3, 4])


CASES = {
    "1,000 and 9 × 10, far apart": partial(separated, [1000] + [10] * 9, 32),
    "100 × 4, far apart": partial(separated, [4] * 100, 32),
    "Random sizes from 4 to 1,000, far apart": any_sizes,
    "3 × 300, and 2 × 200 exact copies": copies,
    "One blob of 2,000 in 32 dimensions": partial(separated, [2000], 32),
    "One blob of 200 in 384 dimensions": partial(separated, [200], 384),
    "One blob of 2,000 in 2 dimensions": partial(separated, [2000], 2),
    "One blob of 2,000 in 1 dimension": partial(separated, [2000], 1),
    "One blob and four far outliers": outliers,
    "Two rings": lambda seed: make_circles(1000, noise=0.05, factor=0.5, random_state=seed),
    "Two moons": lambda seed: make_moons(1000, noise=0.07, random_state=seed),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=20)
    seeds, rows = range(parser.parse_args().seeds), {}
    for title, make in CASES.items():
        runs = []
        for X, truth in map(make, seeds):
            k = len(set(truth))
            told, free = (HSCPlus(each).fit_predict(X) for each in (k, None))
            scores = [adjusted_rand_score(truth, labels) for labels in (told, free)]
            runs.append([*scores, free.max() + 1 == k])
        rows[title] = [*np.mean(runs, axis=0), np.min(runs, axis=0)[0]]
    columns = ["ARI, k given", "ARI, k unknown", "k is right", "least ARI, k given"]
    print(pd.DataFrame(rows, columns).T.to_markdown(floatfmt=".3f"))


if __name__ == "__main__":
    main()
