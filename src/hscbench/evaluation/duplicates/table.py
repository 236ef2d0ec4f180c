"""duplicates.csv: a line for each image that is in a group."""

from collections import defaultdict
from pathlib import Path

from hscbench.support.storage import read_csv, write_csv


def write_groups(file: Path, groups: list[list[int]], ids: list[str]) -> None:
    numbers = [number for number, group in enumerate(groups) for _ in group]
    write_csv(file, {"group": numbers, "id": [ids[row] for group in groups for row in group]})


def read_groups(file: Path, ids: list[str]) -> list[list[int]]:
    rows, groups = {image: row for row, image in enumerate(ids)}, defaultdict(list)
    for number, image in zip(*read_csv(file).values(), strict=True):
        groups[number].append(rows[image])
    return list(groups.values())
