"""Build reference classes from the images' keywords."""

from pathlib import Path
from typing import Any

from hscbench.datasets.keywords import keyword_vectors, read_keywords, read_thesaurus
from hscbench.datasets.labels import image_ids
from hscbench.evaluation.keyword_classes import build_classes, name_classes, size_table
from hscbench.storage import read_json, write_csv


def main(
    files: Path,
    keywords: Path,
    thesaurus: list[Path],
    labels: Path,
    sizes: Path,
    named: Path,
    options: dict[str, Any],
) -> None:
    found = read_json(files)
    ids = image_ids(found, readable=True)
    lists = read_keywords(keywords, image_ids(found, readable=False), ids)
    vectors, _ = keyword_vectors(lists, read_thesaurus(thesaurus[0]) if thesaurus else {})
    classes = build_classes(vectors, **options)
    write_csv(sizes, size_table(classes))
    for file, table in zip(
        (named, labels), name_classes(classes["constrained"], lists, ids), strict=True
    ):
        write_csv(file, table)
