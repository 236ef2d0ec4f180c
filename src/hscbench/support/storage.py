"""How the workflow's own files are read, and written whole or not at all."""

import csv
import hashlib
import math
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import msgspec
from platformdirs import user_cache_path

if TYPE_CHECKING:
    from pandas import DataFrame

RESULTS = Path("results")
UNDEFINED = "n/a"
# Each is called with a finished file and the name that it is about to take.
before_writing: list[Callable[[Path, Path], None]] = []

_PARTIAL = ".partial."
# A spreadsheet would run such a cell as a formula; an apostrophe before it makes it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def scratch_for(path: Path) -> Iterator[Path]:
    """A place of the same name on the same disk, which is cleared afterwards."""
    scratch = path.with_name(_PARTIAL + path.name)
    remove(scratch)  # what a killed run left
    scratch.mkdir(parents=True)
    try:
        yield scratch / path.name
    finally:
        remove(scratch)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A place to write a file, which takes the name `path` only once it is complete."""
    with scratch_for(path) as partial:
        yield partial
        for listener in before_writing:
            listener(partial, path)
        partial.replace(path)


def whole_files(folder: Path, pattern: str) -> list[Path]:
    """Those that match, without what another job is still writing, or a kill left half written."""
    return [
        file
        for file in folder.glob(pattern)
        if not any(part.startswith(_PARTIAL) for part in file.relative_to(folder).parts)
    ]


def file_sha256(path: Path) -> str:
    with path.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def read_json[Value](path: Path, kind: type[Value]) -> Value:
    return msgspec.json.decode(path.read_bytes(), type=kind)


def recall[Value](path: Path, kind: type[Value]) -> Value | None:
    """What an earlier run left, if it is there and of this kind."""
    try:
        return read_json(path, kind)
    except FileNotFoundError, msgspec.DecodeError:
        return None


def write_bytes(path: Path, content: bytes) -> None:
    with whole(path) as partial:
        partial.write_bytes(content)


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("hscbench"))


def write_cached(path: Path, content: bytes) -> None:
    """Jobs may write one file at once. Without a writable cache they are slower, but right."""
    partial = path.with_name(f"partial-{os.urandom(8).hex()}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        partial.replace(path)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, value: object, indent: int = -1) -> None:
    write_bytes(path, msgspec.json.format(msgspec.json.encode(value), indent=indent) + b"\n")


def write_array(path: Path, array: Any) -> None:
    import numpy as np  # planning does without it

    with whole(path) as partial:
        np.save(partial, array)


def unguarded(cell: str) -> str:
    """A cell as it was before `write_csv` guarded it against being run as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return UNDEFINED
    return f"{value:.10g}" if isinstance(value, float) else value


def write_csv(path: Path, columns: Mapping[str, Iterable[Any]] | DataFrame) -> None:
    """Write columns (a dict or a data frame) so that text stays text in a spreadsheet."""
    with whole(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        # The writer quotes a carriage return only if its own lines end in one; ours do not.
        writer = csv.writer(SimpleNamespace(write=lambda line: file.write(line[:-2] + "\n")))
        writer.writerow(map(_cell, columns))
        writer.writerows(zip(*(map(_cell, cells) for _, cells in columns.items()), strict=True))


def read_csv(path: Path) -> dict[str, list[str]]:
    """The columns of a file from `write_csv`, as text."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return {unguarded(name): [unguarded(row[i]) for row in rows] for i, name in enumerate(header)}
