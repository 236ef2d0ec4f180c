"""Each image's class."""

import re
from dataclasses import dataclass
from pathlib import Path

from hscbench.datasets.files import DROPPED, File, nameable_ids
from hscbench.datasets.folder_classes import labels_by_pattern, labels_from_folders
from hscbench.datasets.joining import images_of, one_each, same_partition
from hscbench.datasets.user_tables import read_table
from hscbench.errors import InputError


@dataclass(frozen=True)
class Labelling:
    """Where the classes come from. With nothing set, they are the class folders."""

    none: bool = False
    table: str | None = None
    id_column: str | None = None
    label_column: str | None = None
    pattern: str | None = None
    listed: bool = False  # a named collection's files come with theirs


def tidy(label: str) -> str:
    """Labels that look alike are alike, whatever spaces and invisible marks they hold."""
    return " ".join(re.sub("[\u200b\u200e\u200f\u2060\ufeff\xad]", "", label).split())


def labels_from_table(
    path: Path,
    ids: list[str],
    needed: list[str],
    id_column: str | None = None,
    label_column: str | None = None,
) -> tuple[dict[str, str], dict[str, str]]:
    """Labels, and the reason for each image that a `dropped` column leaves out on purpose."""
    table = read_table(path, {"id": id_column, "label": label_column})
    images = images_of(table, ids, id_column)
    (name, labels), *others = (
        (table.header[index], [*map(tidy, table.cells(index))])
        for index in table.candidates["label"]
    )
    for other_name, other in others:
        if not same_partition(labels, other):
            raise InputError(
                f"{path}: the columns {name} and {other_name} disagree on the classes. "
                "Choose with label_column="
            )
    reasons = next(map(table.cells, table.named("dropped")), [""] * len(images))
    rows = zip(images, labels, reasons, strict=True)
    dropped = {image: reason for image, label, reason in rows if reason and not label}
    needed = [image for image in needed if image not in dropped]
    found = one_each(path, images, labels, needed, "label")
    return {image: found[image] for image in needed}, dropped


def give_labels(files: list[File], how: Labelling) -> None:
    """Label each usable image, and mark those that a table drops."""
    images = [file for file in files if file.is_usable]
    ids = [file.id for file in images]
    dropped: dict[str, str] = {}
    if how.none or not ids:
        labels: dict[str, str] = {}
    elif how.table:
        labels, dropped = labels_from_table(
            Path(how.table), nameable_ids(files), ids, how.id_column, how.label_column
        )
    elif how.listed and not how.pattern:
        return
    else:
        found = labels_by_pattern(ids, how.pattern) if how.pattern else labels_from_folders(ids)
        labels = dict(zip(ids, map(tidy, found), strict=True))
    for file in images:
        file.label = labels.get(file.id, "")
        if file.id in dropped:
            file.status, file.detail = "ignored", f"{DROPPED}: {dropped[file.id]}"
