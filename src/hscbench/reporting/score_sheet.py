"""scores.csv: the scores of all of a collection's studies, each run once."""

from pathlib import Path

from hscbench.clustering.method import CHANCE
from hscbench.evaluation.columns import COLUMNS, MEASURES
from hscbench.support.storage import UNDEFINED, read_csv, write_csv

type Row = dict[str, str]


def merged_scores(files: list[Path]) -> list[Row]:
    """Where two studies have a run, the first's row stands: the paper's times are Table 3's."""
    rows: dict[tuple[str, ...], Row] = {}
    for table in map(read_csv, files):
        for cells in zip(*table.values(), strict=True):
            rows.setdefault(cells[:3], dict(zip(table, cells, strict=True)))
    return sorted(rows.values(), key=lambda row: row["algorithm"] == CHANCE.algorithm)


def write_scores(file: Path, rows: list[Row]) -> None:
    def cell(row: Row, column: str) -> str | float:
        return (
            float(row[column]) if column in MEASURES and row[column] != UNDEFINED else row[column]
        )

    write_csv(file, {column: [cell(row, column) for row in rows] for column in COLUMNS})
