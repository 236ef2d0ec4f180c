"""Takes over a results folder that has no notes of ours: one of format 1, or a copy."""

import os
from pathlib import Path
from typing import Any

from hscbench.planning.identity import identify
from hscbench.planning.ownership import Described, claim
from hscbench.planning.paths import FIGURE_FORMATS, Folder
from hscbench.planning.studies import STUDIES
from hscbench.support.listing import is_results, walk
from hscbench.support.storage import file_sha256, recall, remove, write_json

_FORMAT_1_WORK = "shards runs files.json labelled.json members.json last_scan.json last_shards.json"


def _is_labels(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.readline().startswith(b"id,seed_")


def adopt(folder: Folder, features: list[str]) -> None:
    if folder.ledger.exists() or not is_results(folder.root):
        return
    provenance = recall(folder.provenance, dict[str, Any]) or {"checksums": {}}
    summary = recall(folder.work / "summary.json", dict[str, Any]) or {}
    source = recall(folder.work / "source.json", dict[str, Any]) or {}
    if folder.images.exists():
        content = summary.get("content") or provenance["checksums"].get("pixels") or ""
        write_json(folder.described, Described(content, file_sha256(folder.images)))
    if source.get("root"):
        write_json(folder.identity, identify(source["origin"], Path(source["root"])))
    if folder.photos.is_dir():
        listed = recall(folder.work / "files.json", list[dict[str, Any]])
        paths = listed and {Path(file["path"]) for file in listed}
        names = [name for name, path in walk(folder.photos) if not paths or Path(path) in paths]
        write_json(folder.unpacked, [*map(os.fsencode, names)])
    names = [*features, *(log.stem for log in folder.logs.glob("*/*.log"))]
    files = [*folder.published, folder.images, folder.audit, folder.keyword_labels]
    files += [*map(folder.feature, names), *map(folder.distances, names)]
    files += [folder.root / name for name in provenance["checksums"]]
    files += filter(_is_labels, folder.root.glob("clusters/*/*.csv"))
    for study in STUDIES.values():
        files += study.tabulated(folder) + study.drawn(folder, FIGURE_FORMATS)
    claim(folder, filter(Path.is_file, files))


def drop_old_work(folder: Folder) -> None:
    for name in _FORMAT_1_WORK.split():
        remove(folder.work / name)
