"""A contact sheet for each cluster of one method, as files."""

import numpy as np

from hscbench.datasets.files import File
from hscbench.evaluation.truth import Truth
from hscbench.reporting.contact_sheets import MOST_SHEETS, PER_STRIP, Sheets


def write_cluster_sheets(
    labels: list[int], typicality: list[int] | None, truth: Truth, images: list[File], maker: Sheets
) -> None:
    first, last = ("most_typical", "least_typical") if typicality else ("first", "last")
    order = np.argsort(np.negative(typicality or [0] * len(labels)), kind="stable")
    clusters = np.array(labels)[order]
    for cluster in range(min(clusters.max() + 1, MOST_SHEETS)):
        members = order[clusters == cluster]
        fitting = truth.codes[members] == np.bincount(truth.codes[members]).argmax()
        strips = {first: members[fitting]}
        strips |= (
            {"misplaced": members[~fitting]} if truth.names else {last: members[PER_STRIP:][::-1]}
        )
        for kind, rows in strips.items():
            if len(rows):
                maker.strip([images[row] for row in rows[:PER_STRIP]], f"{cluster}_{kind}")
