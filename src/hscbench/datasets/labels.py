"""Each image's class, and the audit of every file."""

import posixpath
from collections import defaultdict
from pathlib import Path
from typing import Any

from hscbench.datasets.joining import match_ids, one_each
from hscbench.datasets.user_tables import read_table
from hscbench.errors import InputError, some

DROPPED = "dropped from the labels"
File = dict[str, Any]  # see `scan.File`; naming it here would make every rule import Pillow


def image_ids(files: list[File], readable: bool) -> list[str]:
    left_out = ("ignored", "unreadable") if readable else ("ignored",)
    return [file["id"] for file in files if file["status"] not in left_out]


def labels_from_folders(files: list[File]) -> dict[str, str]:
    """The class is the folder that holds the image. Without folders there are no classes."""
    ids = image_ids(files, readable=True)
    labels = {image: posixpath.basename(posixpath.dirname(image)) for image in ids}
    loose = [image for image, label in labels.items() if not label]
    if 0 < len(loose) < len(labels):
        raise InputError(
            f"these images lie outside the class folders, so they have no label: {some(loose)}. "
            "Move them, or give labels=none to cluster without labels"
        )
    return labels


def labels_from_table(path: Path, files: list[File]) -> tuple[dict[str, str], dict[str, str]]:
    """Labels, and the reason for each image that a `dropped` column leaves out on purpose."""
    table = read_table(path, "id", "label")
    images = match_ids(path, table.column("id"), image_ids(files, readable=False))
    labels = table.column("label")
    reasons = table.column("dropped") if "dropped" in table.header else [""] * len(images)
    rows = zip(images, labels, reasons, strict=True)
    dropped = {image: reason for image, label, reason in rows if reason and not label}
    needed = [image for image in image_ids(files, readable=True) if image not in dropped]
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
