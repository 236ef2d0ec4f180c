"""How well one partition matches the classes. A score that is undefined is NaN."""

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix


def pair_scores(truth: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """The Rand index and its adjusted form, from one count of the pairs."""
    (apart, joined), (parted, together) = metrics.pair_confusion_matrix(truth, labels).astype(float)
    spread = (together + parted) * (parted + apart) + (together + joined) * (joined + apart)
    return {
        "rand": (apart + together) / (apart + together + joined + parted),
        "ari": 2 * (together * apart - parted * joined) / spread if spread else np.nan,
    }


def score(truth: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    counts = contingency_matrix(truth, labels)
    scores = pair_scores(truth, labels)
    # Both partitions are one cluster, or both are all single images: 0/0, which scikit-learn
    # reports as a perfect 1.
    trivial = np.isnan(scores["ari"])
    return scores | {
        "ami": np.nan if trivial else metrics.adjusted_mutual_info_score(truth, labels),
        "nmi": np.nan if counts.size == 1 else metrics.normalized_mutual_info_score(truth, labels),
        "accuracy": counts[linear_sum_assignment(-counts)].sum() / len(truth),
        "purity": counts.max(axis=0).sum() / len(truth),
    }


def cluster_purities(truth: np.ndarray, labels: np.ndarray) -> pd.DataFrame:
    """Each cluster's size, purity, and class by best one-to-one matching (-1 if it gets none)."""
    counts = contingency_matrix(truth, labels)
    classes, clusters = linear_sum_assignment(-counts)
    matched = np.full(counts.shape[1], -1)
    matched[clusters] = np.unique(truth)[classes]
    sizes = counts.sum(axis=0)
    return pd.DataFrame(
        {
            "cluster": np.unique(labels),
            "matched": matched,
            "size": sizes,
            "purity": counts.max(axis=0) / sizes,
        }
    )


def evenness(labels: np.ndarray) -> float:
    """The entropy of the cluster sizes over its greatest value: 1 when all are equal."""
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -(shares @ np.log(shares)) / np.log(len(shares)) if len(shares) > 1 else np.nan


def neighbour_accuracy(truth: np.ndarray, distances: np.ndarray) -> float:
    """The share of images whose nearest other image has their class."""
    nearest = [np.delete(row, image).argmin() for image, row in enumerate(distances)]
    return float(np.mean(truth[nearest + (nearest >= np.arange(len(truth)))] == truth))
