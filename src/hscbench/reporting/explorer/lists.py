"""What the page shows of a collection, as columns for the CSV files beside it."""

from typing import Any

from hscbench.reporting.explorer.contents import Contents

type Columns = dict[str, list[Any]]


def outlier_columns(contents: Contents) -> Columns:
    found = contents.oddities.outliers
    return {"id": [contents.ids[row] for row, _ in found], "feature": [name for _, name in found]}


def doubtful_columns(contents: Contents) -> Columns:
    found, names = contents.oddities.doubtful, contents.classes
    return {
        "id": [contents.ids[row] for row, _ in found],
        "label": [names[contents.labels[row]] for row, _ in found],
        "suggested": [names[theirs] for _, theirs in found],
    }


def map_columns(contents: Contents) -> Columns:
    maps, mapped = contents.maps, [contents.ids[row] for row in contents.mapped]
    return {
        "id": mapped * len(maps),
        "feature": [name for name in maps for _ in mapped],
        "x": [x for across, _ in maps.values() for x in across],
        "y": [y for _, down in maps.values() for y in down],
    }
