"""List a collection's files, and refuse at once what they cannot give."""

from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

from hscbench.datasets.files import find_files, leave_out
from hscbench.datasets.images.limits import Range, ReadOptions
from hscbench.datasets.info import describe_dataset
from hscbench.datasets.labels import Labelling, give_labels
from hscbench.datasets.scan import Scan, choose_ranges, examine
from hscbench.datasets.selection import Selection
from hscbench.datasets.sources import Source
from hscbench.jobs.job import job
from hscbench.planning.paths import Folder
from hscbench.planning.studies import Needs
from hscbench.support.fingerprint import digest, module_digest
from hscbench.support.storage import read_json, recall, write_json


@dataclass
class Settings:
    function: str | None
    exclude: list[str]
    selection: Selection
    max_files: int
    options: ReadOptions
    value_range: Range | None


@job
def main(
    folder: Folder,
    source: Path,
    settings: Settings,
    labelling: Labelling | None,
    needs: Needs,
    scan: Path,
    options: Path,
) -> None:
    root = (place := read_json(source, Source).root) and Path(place).absolute()
    if settings.function:
        files = resolve_name(settings.function)(root)
    else:
        files = find_files(Path(str(root)), settings.max_files)
    leave_out(files, settings.exclude)
    settings.selection.apply(files)
    if labelling:
        give_labels(labelled := [*map(copy, files)], labelling)
        needs.possible_studies(describe_dataset(labelled))
    found = Scan(files, digest(module_digest("hscbench.datasets.scan"), settings.options))
    earlier = folder.cache / "scan.json"  # a file is read again only if its size or times differ
    if root:
        examine(found, recall(earlier, Scan), settings.options)
    write_json(
        options, replace(settings.options, ranges=choose_ranges(found, settings.value_range))
    )
    write_json(earlier, found)
    write_json(scan, found)
