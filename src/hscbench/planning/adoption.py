"""The record of a results folder that has none: one of format 1 or 2, or a copy without it."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from hscbench.planning.identity import identify
from hscbench.planning.ownership import Ledger, Written, checksum
from hscbench.planning.paths import FIGURE_FORMATS, RANKS, SUMMARY, Folder
from hscbench.planning.studies import STUDIES
from hscbench.support.listing import is_results, walk
from hscbench.support.storage import recall, remove, whole_files, write_json

_SHEET = re.compile(r"\d+(_(most_typical|least_typical|misplaced|first|last))?\.jpg")


def _json(file: Path) -> dict[str, Any]:
    return recall(file, dict[str, Any]) or {}


def _is_labels(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.readline().startswith(b"id,seed_") and ".edited." not in file.name


def _written_by_format_2(folder: Folder) -> dict[Path, str]:
    """Its jobs noted each CSV file's checksum, and their other files' names."""
    notes = [_json(file) for file in whole_files(folder.work, "receipts/**/*.json")]
    records = whole_files(folder.work, "records/**/*.json")
    notes += [_json(file).get("receipt", {}) for file in records]
    states = {Path(name): state for each in notes for name, state in each.get("files", {}).items()}
    return {
        file: state if file.suffix == ".csv" else ""
        for file, state in states.items()
        if file.is_relative_to(folder.root) and not file.is_relative_to(folder.work)
    }


def _earlier_files(folder: Folder) -> dict[Path, Written]:
    checksums = _json(folder.provenance).get("checksums", {})
    known = {folder.root / name: each for name, each in checksums.items() if name.endswith(".csv")}
    known |= (noted := _written_by_format_2(folder))
    described = _json(folder.notes / "images.json")
    files = [*folder.published, folder.images, folder.audit, folder.keyword_labels, *known]
    if all(map(Path.is_file, folder.lists)):  # earlier formats had none, so one alone is a user's
        files += folder.lists
    files += [f for f in folder.root.glob("sheets/*/*") if _SHEET.fullmatch(f.name)]
    files = [f for f in files if f.parent.parent != folder.sheets("") or f.parent.name in STUDIES]
    if folder == SUMMARY:
        files += [*RANKS, *([] if noted else folder.root.glob("[tf]*/*"))]
    else:
        files += [f for each in STUDIES.values() for f in each.files(folder, FIGURE_FORMATS)]
    if not noted:
        names = [Path(name).stem for name in checksums if name.endswith(".npy")]
        names += [log.stem for log in folder.logs.glob("*/*.log")]
        files += [*map(folder.feature, names), *map(folder.distances, names)]
        files += filter(_is_labels, whole_files(folder.root, "clusters/*/*.csv"))
    content = described.get("content") or _json(folder.work / "summary.json").get("content")
    sources = {"work/content.txt": sha256((content or checksums.get("pixels") or "").encode())}
    by_images = {name: each.hexdigest() for name, each in sources.items()}
    known[folder.images] = described.get("table") or checksum(folder.images)
    by_labels = by_images | {folder.images.name: known[folder.images]}
    if folder == SUMMARY:  # the next run of any collection may leave it behind
        others = folder.root.parent.glob("*/provenance.json")
        by_labels = {f"../{each.parent.name}/{each.name}": checksum(each) for each in others}
    return {
        file: Written(
            known.get(file) or checksum(file),
            sources=by_images
            if file.suffix == ".npy" or "clusters" in file.parts[2:]
            else by_labels,
        )
        for file in filter(Path.is_file, files)
    }


def ledger_of(folder: Folder) -> Ledger:
    """Nothing is written until `adopt`."""
    ledger = Ledger(folder)
    if not ledger.file_notes.exists() and is_results(folder.root):
        ledger.files = _earlier_files(folder)
    return ledger


def adopt(ledger: Ledger) -> None:
    folder = ledger.folder
    if ledger.file_notes.exists() or not ledger.files:
        return
    if (source := _json(folder.work / "source.json")).get("root"):
        write_json(folder.identity, identify(source["origin"], Path(source["root"])))
    if folder.photos.is_dir():
        listed = recall(folder.work / "files.json", list[dict[str, Any]])
        paths = listed and {Path(file["path"]) for file in listed}
        names = [name for name, path in walk(folder.photos) if not paths or Path(path) in paths]
        noted = recall(folder.notes / "photos.json", list[bytes])
        unpacked = noted or [name.encode(errors="surrogateescape") for name in names]
        write_json(folder.unpacked, [(name, "") for name in unpacked])
    # Snakemake has planned on working files that are in today's places, so those must stay.
    for old in [] if folder.files.exists() else [*folder.work.glob("*"), *folder.logs.glob("*")]:
        if not old.name.startswith(("download-", "pack.json")) and old.name not in STUDIES:
            remove(old)
    for file, written in list(ledger.files.items()):
        ledger.record(file, written)
