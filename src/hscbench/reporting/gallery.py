"""A close look at a clustering, for the report: confusions, a tree, a map and contact sheets."""

from typing import Any

import numpy as np
from scipy.cluster.hierarchy import dendrogram
from scipy.optimize import linear_sum_assignment

from hscbench.datasets.files import File
from hscbench.evaluation import geometry
from hscbench.evaluation.scores import contingency
from hscbench.evaluation.truth import Truth
from hscbench.reporting.contact_sheets import MOST_SHEETS, PER_STRIP, Sheets

_MOST_ROWS = 100


def confusion(title: str, truth: Truth, labels: np.ndarray) -> dict[str, Any]:
    """Classes by clusters, ordered so that the best matching runs down the diagonal."""
    counts = contingency(truth.codes, labels)
    matched = [list(each) for each in linear_sum_assignment(-counts)]
    rows, columns = (
        [*first, *np.setdiff1d(range(size), first)][:_MOST_ROWS]
        for first, size in zip(matched, counts.shape, strict=True)
    )
    return {
        "title": title,
        "classes": [truth.names[row] for row in rows],
        "sizes": counts.sum(axis=1)[rows].tolist(),
        "clusters": [int(column) for column in columns],
        "counts": counts[np.ix_(rows, columns)].tolist(),
        "cut_short": max(counts.shape) > _MOST_ROWS,
    }


def _tree(
    X: np.ndarray, labels: np.ndarray, metric: str, names: list[str]
) -> dict[str, Any] | None:
    if len(names) < 2:
        return None
    merges = geometry.centre_tree(geometry.centres(X, labels, len(names)), metric)
    drawn = dendrogram(merges, labels=names, no_plot=True)
    tallest = merges[:, 2].max()
    # SciPy puts leaf i at 10 i + 5; the page wants it at i, and heights from 0 to 1.
    links = np.stack([np.divide(drawn["dcoord"], tallest or 1), np.divide(drawn["icoord"], 10)], 2)
    return {"leaves": drawn["ivl"], "links": links.round(3).tolist(), "tallest": f"{tallest:.3g}"}


def _map(X: np.ndarray, labels: np.ndarray, metric: str, ids: list[str]) -> list[list[Any]]:
    rows = geometry.sample_rows(len(X), geometry.MAP_IMAGES)
    points = geometry.flat_map(X[rows], metric)
    points = (points - (points.max(axis=0) + points.min(axis=0)) / 2) / (
        np.ptp(points, axis=0).max() or 1
    )
    return [
        [*xy, int(labels[row]), ids[row]]
        for xy, row in zip(points.round(3).tolist(), rows, strict=True)
    ]


def close_look(
    X: np.ndarray | None,
    labels: np.ndarray,
    metric: str,
    truth: Truth,
    images: list[File],
    maker: Sheets,
) -> dict[str, Any]:
    """The tree, the map and each cluster's sheet.

    Labels that were made elsewhere come without vectors, and get sheets alone.
    """
    first, last = ("first", "last") if X is None else ("most typical", "least typical")
    sheets, names = [], []
    for cluster in range(min(labels.max() + 1, MOST_SHEETS)):
        members = np.flatnonzero(labels == cluster)
        members = members if X is None else geometry.typical_first(X, members, metric)
        commonest = np.bincount(truth.codes[members]).argmax()
        fitting = truth.codes[members] == commonest
        title = f"Cluster {cluster}: {len(members):,} {'images' if len(members) > 1 else 'image'}"
        names.append(f"{cluster} {truth.names[commonest]}" if truth.names else str(cluster))
        if truth.names:
            title += f", {fitting.mean():.0%} {truth.names[commonest]}"
            rows = {first: members[fitting], "misplaced": members[~fitting]}
        else:
            rows = {first: members, last: members[PER_STRIP:][::-1]}
        strips = {
            kind: maker.strip(
                [images[i] for i in shown[:PER_STRIP]], f"{cluster}_{kind.replace(' ', '_')}"
            )
            for kind, shown in rows.items()
            if len(shown) and images[0].path
        }
        sheets += [{"title": title, "strips": strips}] if strips else []
    return {
        "tree": None if X is None else _tree(X, labels, metric, names),
        "map": None if X is None else _map(X, labels, metric, [image.id for image in images]),
        "sheets": sheets,
        "not_shown": int(labels.max() + 1 - len(names)),
    }
