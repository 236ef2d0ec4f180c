"""List a collection's files, and divide its images among the jobs that decode them."""

from copy import copy
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from hscbench.datasets.census import take_census
from hscbench.datasets.files import find_files, leave_out
from hscbench.datasets.images.limits import Range, ReadOptions
from hscbench.datasets.labels import Labelling, give_labels
from hscbench.datasets.scan import Scan, choose_ranges, examine
from hscbench.datasets.selection import Selection
from hscbench.datasets.shards import PACKED_SIZE, assign_shards
from hscbench.datasets.sources import Source
from hscbench.planning.paths import Folder
from hscbench.planning.store import ScanSummary
from hscbench.support.fingerprint import digest
from hscbench.support.storage import read_json, recall, write_json


def main(
    folder: Folder,
    listed_by: str | None,
    exclude: list[str],
    selection: Selection,
    max_files: int,
    options: ReadOptions,
    value_range: Range | None,
    shard_size: int | None,
    labelling: Labelling | None,
    code: str,
) -> None:
    root, earlier = read_json(folder.source, Source).root, recall(folder.scan, Scan)
    if listed_by:
        files = resolve_name(listed_by)(root and Path(root))
    else:
        files = find_files(Path(str(root)), max_files)
    leave_out(files, exclude)
    selection.apply(files)
    early = None
    if labelling:
        give_labels(labelled := [*map(copy, files)], labelling)
        early = take_census(labelled)
    scan = Scan(files, digest(code, options), shard_size=shard_size)
    if root:
        examine(scan, earlier, options)
    kept = earlier.shards.values() if earlier and earlier.shard_size == shard_size else ()
    checksums = [file.checksum for file in files if file.checksum and file.is_usable]
    usual_size = None if files[0].row is None else PACKED_SIZE
    scan.shards = assign_shards(checksums, kept, shard_size or usual_size)
    options = replace(options, ranges=choose_ranges(scan, value_range))
    write_json(folder.scan, scan)
    summary = ScanSummary(
        len(checksums) or len(files), list(scan.shards), options, early, digest(scan)
    )
    write_json(folder.scan_summary, summary)
