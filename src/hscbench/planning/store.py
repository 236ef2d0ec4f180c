"""What earlier jobs left in a collection's folder, read back for later ones."""

from collections.abc import Callable
from dataclasses import dataclass

from hscbench.clustering.method import Pair
from hscbench.datasets.census import Census
from hscbench.datasets.files import File, nameable_ids
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.scan import Decoding, Scan, apply_decodings
from hscbench.planning.ownership import discard_sheets
from hscbench.planning.paths import Folder
from hscbench.support.storage import read_json, remove, write_bytes
from hscbench.support.tasks import Record, require_success

DECODING = "decoding.files"  # as a task's name; no feature's has a dot


@dataclass(frozen=True)
class ScanSummary:
    """As much of the scan as planning reads."""

    images: int
    shards: list[str]
    options: ReadOptions
    early: Census | None  # where it is known without decoding
    state: str  # changes with the scan


def decoded_files(folder: Folder) -> list[File]:
    """The scan's files, with what decoding them showed."""
    scan = read_json(folder.scan, Scan)
    decodings: dict[str, Decoding] = {}
    for shard in scan.shards:
        require_success(folder.record("extract", shard, DECODING))
        decodings |= read_json(folder.decodings(shard), dict[str, Decoding])
    apply_decodings(scan.files, decodings)
    return scan.files


def admitted_images(folder: Folder) -> list[File]:
    """The images that every method sees, in the row order of every array."""
    return [file for file in read_json(folder.files, list[File]) if file.is_usable]


def known_ids(folder: Folder) -> list[str]:
    """The ids that a user's table may name."""
    return nameable_ids(read_json(folder.files, list[File]))


def feature_record(folder: Folder, feature: str) -> Record:
    return read_json(folder.record("gather", feature), Record)


def run_record(folder: Folder, pair: Pair) -> Record:
    return read_json(folder.record("cluster", *pair), Record)


def drop_old_shards(folder: Folder) -> None:
    current = read_json(folder.scan_summary, ScanSummary).shards
    for place in (folder.shards, folder.records("extract"), folder.receipts / "extract"):
        for shard in place.glob("*"):
            if shard.name not in current:
                remove(shard)


def sheet_writer(folder: Folder, study: str) -> Callable[[str, bytes], None]:
    """Removes the study's old contact sheets."""
    discard_sheets(folder, study)
    return lambda name, content: write_bytes(folder.sheets(study) / name, content)
