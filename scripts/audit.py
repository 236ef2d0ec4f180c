"""Give each image its label, and account for every file."""

from pathlib import Path

from hscbench.datasets import labels, wang
from hscbench.datasets.folder_classes import labels_from_folders
from hscbench.storage import read_json, write_csv, write_json


def main(files: Path, table: list[Path], audit: Path, labelled: Path, labels_from: str) -> None:
    found = read_json(files)
    ids = labels.image_ids(found, readable=True)
    dropped: dict[str, str] = {}
    if labels_from == "table":
        classes, dropped = labels.labels_from_table(table[0], labels.image_ids(found, False), ids)
    elif labels_from == "folders":
        classes = dict(zip(ids, labels_from_folders(ids), strict=True))
    else:
        classes = {image: wang.label_of(image) if labels_from == "wang" else "" for image in ids}
    audited = labels.audit(found, classes, dropped)
    write_csv(audit, {key: [file[key] for file in audited] for key in ("id", "status", "detail")})
    write_json(labelled, audited)
