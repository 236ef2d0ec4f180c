"""How well one partition matches the classes. A score that is undefined is NaN.

All come from one table of counts. scikit-learn's functions, which the tests hold these to, check
their input and count again for each score: that was most of the time of a small run.
"""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from scipy.special import gammaln


def contingency(truth: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Images by class and cluster. Both are numbered from 0."""
    shape = truth.max() + 1, labels.max() + 1
    return np.bincount(truth * shape[1] + labels, minlength=shape[0] * shape[1]).reshape(shape)


def pair_scores(truth: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """The Rand index and its adjusted form."""
    return _pair_scores(contingency(truth, labels))


def _pair_scores(counts: np.ndarray) -> dict[str, float]:
    sizes = (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum())
    both, in_class, in_cluster, pairs = (int((each * (each - 1)).sum()) for each in sizes)
    spread = (in_class + in_cluster) * pairs - 2 * in_class * in_cluster
    return {
        "rand": (pairs + 2 * both - in_class - in_cluster) / pairs,
        "ari": 2 * (both * pairs - in_class * in_cluster) / spread if spread else np.nan,
    }


def _entropy(sizes: np.ndarray) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return -shares @ np.log(shares)


def _expected_information(classes: np.ndarray, clusters: np.ndarray) -> float:
    """The mean mutual information of random partitions with these sizes (Vinh, Epps and Bailey)."""
    n, total = classes.sum(), 0.0
    log_factorial = gammaln(np.arange(1, n + 2))

    def log_choose(whole: np.ndarray, part: np.ndarray) -> np.ndarray:
        return log_factorial[whole] - log_factorial[part] - log_factorial[whole - part]

    sizes, times = np.unique(clusters[clusters > 0], return_counts=True)
    for a, a_times in zip(*np.unique(classes[classes > 0], return_counts=True), strict=True):
        overlaps = np.arange(1, min(a, sizes[-1]) + 1)
        which, place = np.nonzero(
            (overlaps <= sizes[:, None]) & (overlaps >= a + sizes[:, None] - n)
        )
        b, shared = sizes[which], overlaps[place]
        odds = np.exp(log_choose(a, shared) + log_choose(n - a, b - shared) - log_choose(n, b))
        total += a_times * (times[which] * odds) @ (shared / n * np.log(n / a * shared / b))
    return total


def score(truth: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    counts = contingency(truth, labels)
    scores = _pair_scores(counts)
    classes, clusters = counts.sum(axis=1), counts.sum(axis=0)
    mean_entropy = (_entropy(classes) + _entropy(clusters)) / 2
    information = max(0.0, 2 * mean_entropy - _entropy(counts))
    by_chance = _expected_information(classes, clusters)
    # Both partitions are one cluster, or both are all single images: 0/0.
    trivial = np.isnan(scores["ari"])
    return scores | {
        "ami": np.nan if trivial else (information - by_chance) / (mean_entropy - by_chance),
        "nmi": information / mean_entropy if mean_entropy else np.nan,
        "accuracy": counts[linear_sum_assignment(-counts)].sum() / len(truth),
        "purity": counts.max(axis=0).sum() / len(truth),
    }


def cluster_purities(truth: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """Each cluster's commonest class and its share, the purity; and its class by the best
    one-to-one matching (-1 if it gets none), with that class's share."""
    counts = contingency(truth, labels)
    present, used = np.flatnonzero(counts.any(axis=1)), np.flatnonzero(counts.any(axis=0))
    counts = counts[np.ix_(present, used)]
    classes, clusters = linear_sum_assignment(-counts)
    matched, matching = np.full(len(used), -1), np.full(len(used), np.nan)
    matched[clusters], matching[clusters] = present[classes], counts[classes, clusters]
    sizes = counts.sum(axis=0)
    return pd.DataFrame(
        {"cluster": used, "size": sizes}
        | {"commonest": present[counts.argmax(axis=0)], "purity": counts.max(axis=0) / sizes}
        | {"matched": matched, "matched_share": matching / sizes}
    )


def evenness(labels: np.ndarray) -> float:
    """The entropy of the cluster sizes over its greatest value: 1 when all are equal."""
    sizes = np.unique(labels, return_counts=True)[1]
    return _entropy(sizes) / np.log(len(sizes)) if len(sizes) > 1 else np.nan


def neighbour_accuracy(truth: np.ndarray, distances: np.ndarray) -> float:
    """The share of images whose nearest other image has their class."""
    nearest = [np.delete(row, image).argmin() for image, row in enumerate(distances)]
    return float(np.mean(truth[nearest + (nearest >= np.arange(len(truth)))] == truth))
