"""Build reference classes from the images' keywords."""

from pathlib import Path

from hscbench.datasets.files import nameable_ids
from hscbench.datasets.keywords import keyword_vectors, read_keywords, read_thesaurus
from hscbench.evaluation.keyword_classes import build_classes, name_classes, size_table
from hscbench.planning.paths import Folder
from hscbench.planning.store import decoded_files
from hscbench.support.storage import write_csv


def main(
    folder: Folder,
    keywords: str,
    thesaurus: str | None,
    id_column: str | None,
    constraint: float,
    stop: float,
    least_size: int,
) -> None:
    files = decoded_files(folder)
    ids = [file.id for file in files if file.is_usable]
    lists = read_keywords(Path(keywords), nameable_ids(files), ids, id_column)
    vectors, _ = keyword_vectors(lists, read_thesaurus(Path(thesaurus)) if thesaurus else {})
    classes = build_classes(vectors, constraint, stop, least_size)
    named, labels = name_classes(classes["constrained"], lists, ids)
    write_csv(folder.keyword_sizes, size_table(classes))
    write_csv(folder.keyword_names, named)
    write_csv(folder.keyword_labels, labels)
