"""The data of the figure that shows the map by class beside the map by cluster."""

import numpy as np
import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.evaluation.truth import Truth
from hscbench.reporting.draft import Draft


def add_map(
    draft: Draft,
    pair: Pair,
    mapped: tuple[np.ndarray, np.ndarray] | None,
    ids: list[str],
    labels: np.ndarray,
    truth: Truth,
) -> None:
    """`mapped` is rows and their points. Labels that were made elsewhere have none."""
    rows, points = mapped or (np.empty(0, int), np.empty((0, 2)))
    classes = np.array(truth.names or [""], object)[truth.codes]
    data = pd.DataFrame({"id": np.array(ids, object)[rows], "x": points[:, 0], "y": points[:, 1]})
    data = data.round(4).assign(**{"class": classes[rows], "cluster": labels[rows]})
    some = f"{len(rows):,} of the images" if 0 < len(rows) < len(ids) else "The images"
    by = "by class, and by the clusters" if truth.names else "by the clusters"
    caption = (
        f"{some}, placed near their neighbours under {pair.feature}: {by} of {pair.algorithm}."
    )
    caption += " A cluster has the colour of the class that it is matched with." * bool(truth.names)
    draft.remark = ""
    draft.add_figure("class_map", "The map", caption, data)
