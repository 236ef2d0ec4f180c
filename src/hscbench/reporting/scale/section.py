"""The table of times and memory, and the data of its figure."""

import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.tables import records
from hscbench.reporting.context import Context
from hscbench.reporting.draft import Draft, shown_seconds
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.section import Section

_MEASURED = (
    "Seconds are the CPU time of one clustering, without features or distances. Memory is how far "
    "a new process's resident memory rose, with its copies of the features and any distance matrix."
)


def build(scores: pd.DataFrame, context: Context, remark: str) -> Draft:
    """`scores` has a row for each method and size."""
    data = scores.sort_values([*PAIR, "images"])[[*PAIR, "images", "seconds", "megabytes", "ari"]]
    largest = data[data["images"] == data["images"].max()]
    numbers = {"scale_images": f"{data['images'].max():,}"}
    for end, pick in (("least", pd.Series.min), ("most", pd.Series.max)):
        numbers[f"scale_{end}_seconds"] = shown_seconds(pick(largest["seconds"]))
        numbers[f"scale_{end}_megabytes"] = shown(pick(largest["megabytes"]), ".0f")
    finding = (
        "On {scale_images} images, the methods take from {scale_least_seconds} to "
        "{scale_most_seconds} s, and from {scale_least_megabytes} to {scale_most_megabytes} MB."
    )
    draft = Draft(Section("Time and memory", finding, numbers), remark)
    rows = [
        [
            row["feature"],
            row["algorithm"],
            f"{row['images']:,}",
            shown_seconds(row["seconds"]),
            shown(row["megabytes"], ".0f"),
            shown(row["ari"]),
        ]
        for row in records(data)
    ]
    header = ["Feature", "Algorithm", "Images", "Seconds", "Peak MB", "ARI"]
    caption = f"Each method on nested samples, at the first seed. {_MEASURED}"
    draft.add_table(Table(context.study, "By the number of images", caption, header, rows, 2), data)
    named = data.assign(method=[str(Pair(*each)) for each in data[PAIR].to_numpy()])
    draft.add_figure(context.study, "Time and memory against size", _MEASURED, named)
    return draft
