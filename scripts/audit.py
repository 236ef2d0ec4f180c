"""Account for every file: how it was read, its label, and whether it is a copy."""

from dataclasses import dataclass
from pathlib import Path

from hscbench.datasets.info import mark_copies
from hscbench.datasets.labels import Labelling, give_labels
from hscbench.datasets.scan import Scan
from hscbench.features.shards import decoded_files
from hscbench.jobs.job import job
from hscbench.support.storage import read_json, write_csv, write_json


@dataclass
class Settings:
    labelling: Labelling


@job
def main(scan: Path, shards: list[Path], settings: Settings, audit: Path, files: Path) -> None:
    found = decoded_files(read_json(scan, Scan), shards)
    give_labels(found, settings.labelling)
    mark_copies(found)
    write_csv(audit, {key: [getattr(f, key) for f in found] for key in ("id", "status", "detail")})
    write_json(files, found)
