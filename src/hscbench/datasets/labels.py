"""Each image's class, and the audit of every file."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from hscbench.datasets.joining import images_of, one_each, same_partition
from hscbench.datasets.user_tables import read_table
from hscbench.errors import InputError

DROPPED = "dropped from the labels"
File = dict[str, Any]  # see `scan.File`; naming it here would make every rule import Pillow


def image_ids(files: list[File], readable: bool) -> list[str]:
    left_out = ("ignored", "unreadable") if readable else ("ignored",)
    return [file["id"] for file in files if file["status"] not in left_out]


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


def audit(files: list[File], labels: dict[str, str], dropped: dict[str, str]) -> list[File]:
    """The files with their labels, and with copies and dropped images marked."""
    audited = [file | {"label": labels.get(file["id"])} for file in files]
    copies = defaultdict(list)
    for file in audited:
        if file["id"] in dropped:
            file.update(status="ignored", detail=f"{DROPPED}: {dropped[file['id']]}")
        elif file["pixels"]:
            copies[file["pixels"]].append(file)
    for group in (group for group in copies.values() if len(group) > 1):
        conflict = "the labels differ" if len({file["label"] for file in group}) > 1 else ""
        for file in group:
            twin = group[1] if file is group[0] else group[0]
            others = f" and {len(group) - 2:,} more" * (len(group) > 2)
            notes = (f"the same pixels as {twin['id']}{others}", conflict, file["detail"])
            file.update(status="duplicate", detail="; ".join(filter(None, notes)))
    return audited
