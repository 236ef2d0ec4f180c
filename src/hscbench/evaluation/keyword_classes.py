"""Reference classes built from keywords by agglomeration and a filter."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hscbench.clustering.agglomerative.estimator import Agglomerative
from hscbench.datasets.keywords import folded
from hscbench.distances.matrix import pairwise

LINKAGES = ("single", "complete", "constrained")


@dataclass(frozen=True)
class KeywordClass:
    members: np.ndarray
    dropped: str  # why the filter drops it; empty if it is kept


def _filtered(members: np.ndarray, vectors: np.ndarray, least_size: int) -> KeywordClass:
    if len(members) < least_size:
        return KeywordClass(members, f"its keyword class has fewer than {least_size} images")
    if (vectors[members] == vectors[members[0]]).all():
        return KeywordClass(members, "all of its keyword class have the same keywords")
    return KeywordClass(members, "")


def build_classes(
    vectors: np.ndarray, constraint: float, stop: float, least_size: int
) -> dict[str, list[KeywordClass]]:
    """Each linkage's classes, largest first."""
    distances, classes = pairwise(vectors, "cosine"), {}
    for linkage in LINKAGES:
        labels = (
            Agglomerative(
                n_clusters=None,
                linkage=linkage,
                metric="cosine",
                threshold=stop,
                constraint=constraint,
            )
            .fit(vectors, distances=distances)
            .labels_
        )
        groups = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
        groups.sort(key=lambda members: (-len(members), members[0]))
        classes[linkage] = [_filtered(members, vectors, least_size) for members in groups]
    return classes


def size_table(classes: dict[str, list[KeywordClass]]) -> pd.DataFrame:
    """A row for each class of each linkage."""
    rows = [
        (linkage, len(each.members), int(not each.dropped))
        for linkage, found in classes.items()
        for each in found
    ]
    return pd.DataFrame(rows, columns=["linkage", "size", "kept"])


def name_classes(
    classes: list[KeywordClass], keywords: list[list[str]], ids: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The kept classes with their three commonest keywords, and a table of labels."""
    spelling = {folded(word): word for words in reversed(keywords) for word in words}
    labels = pd.DataFrame({"id": ids, "label": "", "dropped": ""})
    rows: list[tuple[str, int, str]] = []
    for each in classes:
        labels.loc[each.members, "dropped"] = each.dropped
        if not each.dropped:
            counts = Counter(w for i in each.members for w in {folded(w) for w in keywords[i]})
            top = [spelling[word] for word in sorted(counts, key=lambda w: (-counts[w], w))[:3]]
            rows.append((f"{len(rows) + 1} {top[0]}", len(each.members), ", ".join(top)))
            labels.loc[each.members, "label"] = rows[-1][0]
    return pd.DataFrame(rows, columns=["class", "size", "keywords"]), labels
