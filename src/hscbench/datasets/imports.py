"""Features and cluster labels that were made elsewhere."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from hscbench.datasets.embeddings import READERS, read_embeddings
from hscbench.datasets.joining import id_columns, images_of, match_ids, one_each, same_partition
from hscbench.datasets.user_tables import SPELLINGS, UserTable, plain, read_table
from hscbench.errors import InputError

_MAY_BE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_UNNAMED = re.compile(r"(unnamed:[\d.]+)?")  # pandas and R write their row numbers there
_ROW_NUMBERS = ("index", "idx", "level0", "row", "rowid", "rownumber")
_FEWEST_TO_TELL = 8  # in fewer rows, a true feature could count them by chance


def _other_columns(table: UserTable, id_column: str | None) -> list[int]:
    ids = [*id_columns(table, id_column), *table.named(*SPELLINGS["id"])]
    unnamed = [i for i, name in enumerate(table.header) if _UNNAMED.fullmatch(plain(name))]
    return [i for i in range(len(table.header)) if i not in ids + unnamed]


def _numbers(table: UserTable, columns: list[int]) -> np.ndarray:
    for names, reason in (
        ((*SPELLINGS["label"], "target"), "features hold no labels"),
        (_ROW_NUMBERS, "it counts the rows"),
    ):
        if stray := [index for index in table.named(*names) if index in columns]:
            raise InputError(f"{table.path}: remove the column {table.header[stray[0]]}; {reason}")
    cells = [row[column] for row in table.rows.values() for column in columns]
    if not cells:
        raise InputError(f"{table.path} has no column of numbers beside the ids")
    decimal_comma = not any("." in cell for cell in cells) and any(
        "," in cell and not _MAY_BE_THOUSANDS.fullmatch(cell) for cell in cells
    )

    def number(line: int, column: int) -> float:
        cell = table.rows[line][column]
        try:
            return float((cell.replace(",", ".") if decimal_comma else cell).replace("−", "-"))
        except ValueError:
            raise InputError(
                f"{table.path}, line {line}: '{cell}' in the column {table.header[column]} is not "
                "a plain number such as 1234.5"
            ) from None

    return np.array([[number(line, column) for column in columns] for line in table.rows])


def _why_stray(column: np.ndarray, labels: list[str | None]) -> str | None:
    """Why a column, in the file's order, is no feature."""
    if len(column) < _FEWEST_TO_TELL or not np.isfinite(column).all() or (column % 1).any():
        return None
    if (np.diff(column) > 0).all() or (np.diff(np.sort(column)) == 1).all():
        return "it counts the rows"
    pairs = [(value, label) for value, label in zip(column, labels, strict=True) if label]
    if 1 < len(set(pairs)) < len(pairs) and same_partition(*zip(*pairs, strict=True)):
        return "it equals the labels"
    return None


def read_features(
    path: Path, ids: list[str], labels: dict[str, str], id_column: str | None = None
) -> np.ndarray:
    """A row for each image of `labels`, from a table or from a file of arrays.

    The labels serve only to refuse a column that would hand them to the algorithms.
    """
    if path.suffix.lower() in READERS:
        if not (arrays := read_embeddings(path)).ids:
            raise InputError(f"{path} needs an array 'ids' beside 'features', to name the images")
        matrix, images = arrays.features.astype(float), match_ids(path, arrays.ids, ids)
        names = [f"{index} (counting from 0)" for index in range(matrix.shape[1])]
    else:
        table = read_table(path, {"id": id_column})
        columns = _other_columns(table, id_column)
        matrix, images = _numbers(table, columns), images_of(table, ids, id_column)
        names = [table.header[column] for column in columns]
    row_labels = [labels.get(image) for image in images]
    for name, column in zip(names, matrix.T, strict=True):
        if reason := _why_stray(column, row_labels):
            raise InputError(f"{path}: remove the column {name}; {reason}")
    found = one_each(path, images, [row.tobytes() for row in matrix], labels, "feature vector")
    return np.stack([np.frombuffer(found[image]) for image in labels])


def _cluster_names(table: UserTable, column: int) -> list[str]:
    """Clusters are all named or all numbered: among numbers, a word means a missing value."""
    cells, numbers = table.cells(column), {}
    for cell in set(cells):
        with suppress(ValueError):
            if float(cell).is_integer():
                numbers[cell] = f"{float(cell):020.0f}"
    for line, cell in zip(table.rows, cells, strict=True):
        if numbers and cell and cell not in numbers:
            raise InputError(f"{table.path}, line {line}: '{cell}' is not a cluster's number")
    return [numbers.get(cell, cell) for cell in cells]


def read_clusters(
    path: Path, ids: list[str], needed: list[str], id_column: str | None = None
) -> np.ndarray:
    """A row of cluster numbers for each run: the column `cluster`, or `seed_0`, `seed_1`, …"""
    table = read_table(path, {"id": id_column})
    others = _other_columns(table, id_column)
    runs = [i for i in others if re.fullmatch(r"cluster|seed\d+", plain(table.header[i]))]
    if not runs and len(others) != 1:
        raise InputError(f"{path} needs a column called cluster, or seed_0, seed_1 and so on")
    images, numbered = images_of(table, ids, id_column), []
    for column in runs or others:
        found = one_each(path, images, _cluster_names(table, column), needed, "cluster")
        numbered.append(np.unique([found[image] for image in needed], return_inverse=True)[1])
    return np.array(numbered)
