"""The files below a folder, and a digest that changes when any of them does."""

import hashlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from hscbench.errors import InputError

OWN_NOTES = ".hscbench"
_FIRST_LOGS = ("logs/download.log", "logs/summary.log", "logs/fetch.log", "logs/rank.log")
_SIGNS = {OWN_NOTES, "logs", "provenance.json"}
# The bins, caches and snapshots of Windows, macOS, Linux and network drives.
_OF_SYSTEMS = {
    "$recycle.bin", "recycler", "system volume information", "found.000", "__macosx",
    "network trash folder", "temporary items", "lost+found", "__pycache__", "@eadir", "#recycle",
    "#snapshot", "@recycle", "@recently-snapshot", "@__thumb", "~snapshot",
}  # fmt: skip


def is_results(folder: Path) -> bool:
    """Whether hscbench made this folder. One that was copied may have lost its hidden notes."""
    if any((folder / sign).exists() for sign in (OWN_NOTES, *_FIRST_LOGS)):
        return True
    provenance = folder / "provenance.json"
    return provenance.is_file() and b'"sigma_and_groups"' in provenance.read_bytes()


def stamp(path: str | Path) -> str:
    """Changes whenever the file does. The change time catches a copy that kept its date."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each of a million files is slow
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _can_list(folder: str) -> bool:
    return os.access(folder, os.R_OK | os.X_OK)


def walk(folder: Path, most: int | None = None) -> Iterator[tuple[str, str]]:
    """Each file's path below `folder`, with slashes, and its full path.

    Links are followed. hscbench's own results are passed over, wherever they lie.
    """
    pending, count = [("", str(folder), {str(folder.resolve())})], 0
    while pending:
        prefix, current, above = pending.pop()
        with os.scandir(current) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        if (
            prefix
            and _SIGNS.intersection(entry.name for entry in entries)
            and is_results(Path(current))
        ):
            continue
        for entry in entries:
            if not entry.is_dir():
                count += 1
                if most is not None and count > most:
                    raise InputError(f"{folder} holds more than max_files={most:,} files")
                yield prefix + entry.name, entry.path
            elif entry.name == ".snakemake" or (
                is_hidden(entry.name) and not _can_list(entry.path)
            ):
                continue
            elif (real := os.path.realpath(entry.path)) not in above:
                pending.append((f"{prefix}{entry.name}/", entry.path, above | {real}))


def listing_digest(path: Path, keep: Callable[[str], bool] = lambda name: True) -> str:
    """A digest of the names, sizes and times of a file, or of all the files below a folder."""
    files = walk(path) if path.is_dir() else [("", str(path))]
    lines = (f"{name} {stamp(full)}" for name, full in files if keep(name))
    return hashlib.sha256(os.fsencode("\n".join(lines))).hexdigest()[:16]


def is_hidden(name: str) -> bool:
    """True of what operating systems and editors leave among the user's files."""
    return any(part.startswith(".") or part.lower() in _OF_SYSTEMS for part in name.split("/"))
