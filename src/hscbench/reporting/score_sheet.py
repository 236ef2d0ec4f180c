"""scores.csv: the scores of all of a collection's studies, each run once."""

from pathlib import Path
from typing import Any

from hscbench.storage import UNDEFINED, read_csv
from hscbench.studies import SCORES

MEASURES = (*SCORES, "seconds")
COLUMNS = ("feature", "algorithm", "seed", "clusters", *MEASURES)


def merged_scores(files: list[Path]) -> list[dict[str, Any]]:
    rows: dict[tuple[str, ...], dict[str, Any]] = {}
    for table in map(read_csv, files):
        for cells in zip(*table.values(), strict=True):
            row: dict[str, Any] = dict(zip(table, cells, strict=True))
            rows[cells[:3]] = row | {s: float(row[s]) for s in MEASURES if row[s] != UNDEFINED}
    return sorted(rows.values(), key=lambda row: row["algorithm"] == "chance")
