"""Build reference classes from the images' keywords."""

from dataclasses import dataclass
from pathlib import Path

from hscbench.datasets.files import nameable_ids
from hscbench.datasets.keywords import keyword_vectors, read_keywords, read_thesaurus
from hscbench.datasets.scan import Scan
from hscbench.evaluation.keyword_classes import build_classes, name_classes, size_table
from hscbench.features.shards import decoded_files
from hscbench.jobs.job import job
from hscbench.support.storage import read_json, write_csv


@dataclass
class Settings:
    keywords: Path
    thesaurus: Path | None
    id_column: str | None
    keyword_constraint: float
    keyword_stop: float
    keyword_least_size: int


@job
def main(
    scan: Path, shards: list[Path], settings: Settings, labels: Path, sizes: Path, names: Path
) -> None:
    files = decoded_files(read_json(scan, Scan), shards)
    ids = [file.id for file in files if file.is_usable]
    lists = read_keywords(settings.keywords, nameable_ids(files), ids, settings.id_column)
    broader = read_thesaurus(settings.thesaurus) if settings.thesaurus else {}
    limits = settings.keyword_constraint, settings.keyword_stop, settings.keyword_least_size
    classes = build_classes(keyword_vectors(lists, broader)[0], *limits)
    named, labelled = name_classes(classes["constrained"], lists, ids)
    write_csv(sizes, size_table(classes))
    write_csv(names, named)
    write_csv(labels, labelled)
