"""How the workflow's own files are written and read."""

import csv
import hashlib
import json
import math
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

UNDEFINED = "n/a"

# A spreadsheet would run such a cell as a formula; an apostrophe before it makes it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """A place to write a file or folder, which takes the name `path` only once it is complete."""
    scratch = path.with_name(f".partial.{path.name}")
    remove(scratch)  # what a killed run left
    scratch.mkdir(parents=True)
    try:
        yield (partial := scratch / path.name)
        if partial.is_dir():
            remove(path)
        partial.replace(path)
    finally:
        remove(scratch)


def file_sha256(path: Path) -> str:
    with path.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, value: Any, indent: int | None = None) -> None:
    path.write_text(json.dumps(value, indent=indent) + "\n", encoding="utf-8")


def unguarded(cell: str) -> str:
    """A cell as it was before `write_csv` guarded it against being run as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return UNDEFINED
    return f"{value:.10g}" if isinstance(value, float) else value


def write_csv(path: Path, columns: Mapping[str, Iterable[Any]]) -> None:
    """Write columns (a dict or a data frame) so that text stays text in a spreadsheet."""
    with path.open("w", encoding="utf-8", newline="") as file:
        # The writer quotes a carriage return only if its own lines end in one; ours do not.
        writer = csv.writer(SimpleNamespace(write=lambda line: file.write(line[:-2] + "\n")))
        writer.writerow(map(_cell, columns))
        writer.writerows(zip(*(map(_cell, columns[name]) for name in columns), strict=True))


def read_csv(path: Path) -> dict[str, list[str]]:
    """The columns of a file from `write_csv`, as text."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return {unguarded(name): [unguarded(row[i]) for row in rows] for i, name in enumerate(header)}


def recall(path: Path, key: Any) -> list[Any]:
    """What `remember` kept under this key. It saves work, and no result depends on it."""
    kept = read_json(path) if path.exists() else {}
    return kept["items"] if kept and kept["key"] == key else []


def remember(path: Path, key: Any, items: list[Any]) -> None:
    with whole(path) as file:
        write_json(file, {"key": key, "items": items})
