"""Tables as people save them: a header somewhere near the top, then a row for each item."""

import csv
import io
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hscbench.errors import InputError
from hscbench.storage import unguarded

_OTHER_NAMES = {
    "id": ("image", "image id", "file", "filename", "file name", "path"),
    "label": ("labels", "class", "category"),
    "keywords": ("keyword", "tags"),
    "broader term": ("broader", "parent"),
}
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class UserTable:
    path: Path
    delimiter: str
    header: list[str]  # in lower case, the required columns under their own names
    rows: dict[int, list[str]]  # by line number; each at least as long as the header

    def column(self, name: str) -> list[str]:
        index = self.header.index(name)
        return [row[index] for row in self.rows.values()]


def _clean(cell: str) -> str:
    return unguarded(unicodedata.normalize("NFC", cell).strip().strip("\ufeff\u200b"))


def _as_header(cells: list[str], required: Iterable[str]) -> list[str] | None:
    header = [" ".join(_clean(cell).lower().replace("_", " ").split()) for cell in cells]
    for name in required:
        spellings = [each for each in (name, *_OTHER_NAMES.get(name, ())) if each in header]
        if not spellings:
            return None
        header = [name if cell == spellings[0] else cell for cell in header]
    return header if len(header) > 1 else None


def _find_header(lines: list[str], required: tuple[str, ...]) -> tuple[int, str, list[str]] | None:
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if header := _as_header(cells, required):
                return number, delimiter, header
    return None


def read_table(path: Path, *required: str, ragged: bool = False) -> UserTable:
    """Read a table that has the `required` columns. `ragged` allows cells past the last one."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8")
    lines = io.StringIO(text).readlines()
    try:
        found = _find_header(lines, required)
        if found is None:
            raise InputError(f"{path} needs a header row with the columns {', '.join(required)}")
        start, delimiter, header = found
        reader = csv.reader(
            islice(lines, start + 1, None), delimiter=delimiter, skipinitialspace=True
        )
        numbered = [(start + 1 + reader.line_num, [*map(_clean, row)]) for row in reader]
    except csv.Error as error:
        raise InputError(f"{path} is not a table ({error})") from None
    if twice := [name for name in required if header.count(name) > 1]:
        raise InputError(f"{path} has two columns called {twice[0]}")
    # Tables that were pasted together repeat their header.
    rows = {n: row for n, row in numbered if any(row) and not _as_header(row[:9], required)}
    while not header[-1]:
        header.pop()
    for line, row in rows.items():
        if any(row[len(header) :]) and not ragged:
            raise InputError(
                f"{path}, line {line}: more cells than columns; "
                f"put quotes round a value that holds {delimiter!r}"
            )
        row.extend([""] * (len(header) - len(row)))
    if not rows:
        raise InputError(f"{path} has a header but no rows")
    return UserTable(path, delimiter, header, rows)
