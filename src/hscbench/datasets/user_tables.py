"""Tables as people save them: a header somewhere near the top, then a row for each item."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from hscbench.datasets.images.signatures import IMAGE_SUFFIXES
from hscbench.errors import InputError, some
from hscbench.support.storage import unguarded

# What each column may be called, the most telling name first.
SPELLINGS = {
    "id": ("id", "image", "imageid", "imagename", "imagepath", "img", "file", "filename",
           "filepath", "path"),
    "label": ("label", "labels", "class", "category", "classname", "classid"),
    "keywords": ("keywords", "keyword", "tags"),
    "term": ("term",),
    "broader term": ("broaderterm", "broader", "parent"),
}  # fmt: skip
_DELIMITERS = ",;\t| "
_HEADER_WITHIN = 50
_BINARY = {
    suffix: kind
    for kind, suffixes in {
        "a PyTorch file": ".pt .pth .ckpt",
        "a safetensors file": ".safetensors",
        "a Parquet file": ".parquet .pq",
        "an Arrow file": ".arrow .feather",
        "an HDF5 file": ".h5 .hdf5 .h5ad",
        "a MATLAB file": ".mat",
        "a pickle": ".pkl .pickle .joblib",
        "a NumPy file": ".npy .npz",
        "a spreadsheet": ".xlsx .xls .ods .numbers",
        "compressed": ".gz .bz2 .xz .zst .zip",
    }.items()
    for suffix in suffixes.split()
}
_SUFFIX = "|".join(map(re.escape, IMAGE_SUFFIXES))
_PATH_AND_LABEL = re.compile(rf'"?(.+?(?:{_SUFFIX}))"?\s*([,;|\s])\s*(.+)', re.IGNORECASE)

type Chosen = Mapping[str, str | None]  # the user's own name for a column, such as `id`


def plain(name: str) -> str:
    """`Image ID`, `image_id` and `ImageId` are one name."""
    return re.sub(r"[\s_-]", "", name.casefold())


@dataclass(frozen=True)
class UserTable:
    path: Path
    header: list[str]
    rows: dict[int, list[str]]  # by line number; each at least as long as the header
    candidates: dict[str, list[int]]  # for each required column, those that may be it

    def cells(self, index: int) -> list[str]:
        return [row[index] for row in self.rows.values()]

    def column(self, name: str) -> list[str]:
        return self.cells(self.candidates[name][0])

    def named(self, *names: str) -> list[int]:
        return _columns_named(self.header, names)


def _columns_named(header: list[str], names: Sequence[str]) -> list[int]:
    found = [plain(cell) for cell in header]
    return [index for name in names for index, cell in enumerate(found) if cell == name]


def _clean(cell: str) -> str:
    return unguarded(unicodedata.normalize("NFC", cell).strip().strip("\ufeff\u200b"))


def _split(line: str, delimiter: str) -> list[str]:
    return [*map(_clean, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))]


def _candidates(header: list[str], required: Chosen) -> dict[str, list[int]]:
    found = {}
    for name, chosen in required.items():
        found[name] = _columns_named(header, [plain(_clean(chosen))]) if chosen else []
        # One id_column= serves all of a collection's tables, and only the labels' must have it.
        if not found[name] and not (chosen and "label" in required):
            found[name] = _columns_named(header, SPELLINGS[name])
    return found


def _find_header(lines: list[str], required: Chosen) -> tuple[int, str] | None:
    for delimiters in (_DELIMITERS[:-1], " "):  # a title is words with spaces between them too
        for number, line in enumerate(lines[:_HEADER_WITHIN]):
            for delimiter in delimiters:
                header = _split(line, delimiter)
                if len(header) > 1 and all(_candidates(header, required).values()):
                    return number, delimiter
    return None


def _find_index_header(lines: list[str], required: Chosen) -> tuple[int, str] | None:
    """pandas and R write no name over their index. If nothing else names the images, it does."""
    for delimiter in _DELIMITERS[:-1] if "id" in required and len(lines) > 1 else "":
        first, *others = _split(lines[0], delimiter) or [""]
        is_named = not first and others and all(_candidates(["id", *others], required).values())
        # Numbers there may only count the rows, and would join numbered files by their order.
        if is_named and not "".join(_split(lines[1], delimiter)[:1]).isdigit():
            return 0, delimiter
    return None


def _as_list(path: Path, lines: list[str]) -> UserTable | None:
    """A list of `path label` without a header, as many collections come with."""
    rows = {}
    for number, line in enumerate(map(_clean, lines), 1):
        if found := _PATH_AND_LABEL.fullmatch(line):
            image, delimiter, rest = found.groups()
            values = [rest] if delimiter == " " else [*filter(None, _split(rest, delimiter))]
            if len(values) > 1 or re.fullmatch(r"[-\d.]+(\s+[-\d.]+)+", rest):
                raise InputError(
                    f"{path}, line {number}: several values follow the image, and no header row "
                    "says which is the label; add one, with the columns id and label"
                )
            rows[number] = [image, "".join(values)]
        elif re.fullmatch(r"[^\s,;|]+ +\d+", line):
            rows[number] = line.split()
        elif line.strip(_DELIMITERS):
            return None
    return UserTable(path, ["id", "label"], rows, {"id": [0], "label": [1]}) if rows else None


def _no_header(path: Path, lines: list[str], required: Chosen) -> InputError:
    """Says what the file holds instead, and what to do."""
    needed = ", ".join(chosen or name for name, chosen in required.items())
    advice = f"{path} needs a header row with the columns {needed}"
    splits = [[_split(line, d) for line in lines[:_HEADER_WITHIN]] for d in _DELIMITERS]
    table = next((rows for rows in splits if sum(len(r) > 1 for r in rows) > len(rows) / 2), [])
    if not table:
        return InputError(advice)
    width = max(map(len, table))
    header, *rows = [row for row in table if len(row) == width]
    advice += f"; its columns are {some(header, 20)}"
    marks = [[re.sub(r"\.0+$", "", cell) for cell in row] for row in rows]
    flags = [column for column in zip(*marks, strict=True) if set(column) <= {"0", "1"}]
    if "label" in required and len(flags) > 1:
        return InputError(f"{advice}. They look one-hot: give each image's class in one column")
    missing = [name for name, found in _candidates(header, required).items() if not found]
    if "id" in missing and "" in header:
        advice += ". If one with no name holds the ids, call it id"
    settings = [f"{name}_column=" for name in missing if name in ("id", "label")]
    return InputError(f"{advice}. Choose with {' and '.join(settings)}" if settings else advice)


def _lines(path: Path) -> list[str]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        if kind := _BINARY.get(path.suffix.lower()):
            raise InputError(
                f"{path} is {kind}, which is not read; save it as CSV UTF-8, or, if it holds "
                "features, as an .npz file with the arrays 'ids' and 'features'"
            )
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8")
    if re.match(r'\s*(\[\s*)?[{\[]\s*"', text):
        raise InputError(f"{path} is JSON, not a table; save it as CSV with a header row")
    return io.StringIO(text).readlines()


def read_table(path: Path, required: Chosen, ragged: bool = False) -> UserTable:
    """Read a table that has the `required` columns. `ragged` allows cells past the last one."""
    lines = _lines(path)
    try:
        found = _find_header(lines, required)
        if not found and (found := _find_index_header(lines, required)):
            lines[0] = "id" + lines[0][lines[0].index(found[1]) :]
        if found is None:
            if required == {"id": None, "label": None} and (table := _as_list(path, lines)):
                return table
            raise _no_header(path, lines, required)
        start, delimiter = found
        header = _split(lines[start], delimiter)
        body = islice(lines, start + 1, None)
        reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
        numbered = [(start + 1 + reader.line_num, [*map(_clean, row)]) for row in reader]
    except csv.Error as error:
        raise InputError(f"{path} is not a table ({error})") from None
    candidates = _candidates(header, required)
    for columns in candidates.values():
        if len({plain(header[index]) for index in columns}) < len(columns):
            raise InputError(f"{path} has two columns called {header[columns[0]]}")
    # Tables that were pasted together repeat their header.
    start_of_header = [*map(plain, header[:9])]
    rows = {n: row for n, row in numbered if any(row) and [*map(plain, row[:9])] != start_of_header}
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
    return UserTable(path, header, rows, candidates)
