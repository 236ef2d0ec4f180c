"""The files below a folder, and a digest that changes when any of them does."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from hscbench.errors import InputError


def stamp(path: str | Path) -> str:
    """Changes whenever the file does. The change time catches a copy that kept its date."""
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path for each of a million files is slow
    except OSError:
        return "missing"
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def walk(folder: Path, most: int | None = None) -> Iterator[tuple[str, str]]:
    """Each file's path below `folder`, with slashes, and its full path. Links are followed."""
    own = {str(Path(name).resolve()) for name in ("results", ".snakemake")}  # this run's files
    pending, count = [("", str(folder), {str(folder.resolve())})], 0
    while pending:
        prefix, current, above = pending.pop()
        with os.scandir(current) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        for entry in entries:
            if not entry.is_dir():
                count += 1
                if most is not None and count > most:
                    raise InputError(f"{folder} holds more than max_files={most:,} files")
                yield prefix + entry.name, entry.path
            elif (real := os.path.realpath(entry.path)) not in above and real not in own:
                pending.append((f"{prefix}{entry.name}/", entry.path, above | {real}))


def listing_digest(path: Path, most: int | None = None, suffix: str = "") -> str:
    """A digest of the names, sizes and times of a file, or of all the files below a folder."""
    files = walk(path, most) if path.is_dir() else [("", str(path))]
    lines = (f"{name} {stamp(full)}" for name, full in files if name.endswith(suffix))
    return hashlib.sha256(os.fsencode("\n".join(lines))).hexdigest()[:16]


def is_hidden(name: str) -> bool:
    """True of what operating systems and editors leave among the user's files."""
    return any(part.startswith(".") or part in ("__MACOSX", "@eaDir") for part in name.split("/"))
