"""Decode one shard's images, once, and describe them by each feature of a batch."""

from dataclasses import dataclass
from pathlib import Path

from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.scan import Scan
from hscbench.features.extractor import Extractor
from hscbench.features.shards import DECODING, describe_shard
from hscbench.jobs.job import job
from hscbench.planning.paths import Folder
from hscbench.support.steps import Outcome
from hscbench.support.storage import read_json


@dataclass
class Settings:
    extractors: list[Extractor]
    shards: int
    audits: bool


@job
def main(
    folder: Folder,
    scan: Path,
    options: Path,
    shard: int,
    settings: Settings,
    forced: list[Path],
    vectors: Path,
) -> list[Outcome]:
    files = read_json(scan, Scan).shard(shard, settings.shards)
    extractors = settings.extractors + [DECODING] * settings.audits
    reading, cache = read_json(options, ReadOptions), folder.cache / "vectors"
    return describe_shard(files, extractors, reading, vectors, cache, use_cache=not forced)
