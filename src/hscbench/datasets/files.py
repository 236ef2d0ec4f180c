"""The files of a collection: their ids, and which of them count as images."""

import os
import posixpath
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import filter as matching
from pathlib import Path
from typing import Literal

from hscbench.datasets.archives import SUFFIX as ARCHIVE_SUFFIX
from hscbench.datasets.images.signatures import HEAD, IMAGE_SUFFIXES, format_of
from hscbench.errors import InputError, some
from hscbench.support.listing import is_hidden, stamp, walk

HIDDEN, NO_IMAGE = "a hidden or system file", "not an image, by its name"
MISNAMED, ARCHIVE = "an image by its content, but not by its name", "an archive, not unpacked"
EXCLUDED, DROPPED = "left out by exclude=", "dropped from the labels"
NOT_SELECTED = "outside the split or the sample"


@dataclass
class File:
    id: str
    location: bytes = b""  # empty where stored descriptors stand in for the photos
    stamp: str = ""
    status: Literal["ok", "converted", "duplicate", "ignored", "unreadable"] = "ok"
    detail: str = ""
    checksum: str = ""  # of its bytes
    pixels: str = ""  # a digest of the decoded image
    label: str = ""
    row: int | None = None  # in a pack at `location`, or among embeddings
    split: str = ""  # if its id does not say
    held_out: bool = False

    @property
    def path(self) -> str:
        return os.fsdecode(self.location)

    @property
    def is_embedding(self) -> bool:
        return self.row is not None and not self.location

    @property
    def is_usable(self) -> bool:
        return self.status not in ("ignored", "unreadable")


def nameable_ids(files: list[File]) -> list[str]:
    """The ids that a user's table may name: those of images, even of ones that were left out."""
    on_purpose = (EXCLUDED, DROPPED, NOT_SELECTED)
    return [f.id for f in files if f.status != "ignored" or f.detail.startswith(on_purpose)]


def as_id(name: str) -> str:
    """The same id on every system: macOS decomposes accents, and names need not be UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def _why_ignored(name: str, path: str) -> str:
    if is_hidden(name):
        return HIDDEN
    if name.lower().endswith(IMAGE_SUFFIXES):
        return ""
    if ARCHIVE_SUFFIX.search(name):
        return ARCHIVE
    if Path(path).is_file():
        with suppress(OSError), Path(path).open("rb") as opened:
            if format_of(opened.read(HEAD)):
                return MISNAMED if Path(name).suffix else ""
    return NO_IMAGE


def find_files(root: Path, max_files: int) -> list[File]:
    """Every file below `root`, by id: its path below the deepest folder that holds all images."""
    files = [
        File(as_id(name), os.fsencode(path), stamp(path), detail=_why_ignored(name, path))
        for name, path in walk(root, max_files)
    ]
    reasons = Counter(file.detail for file in files)
    # A few such files are backups, as in 1.jpg.old. If most are, that is how the images are named.
    accepted = ("", MISNAMED) if reasons[MISNAMED] > reasons[""] else ("",)
    for file in files:
        file.status, file.detail = (
            ("ok", "") if file.detail in accepted else ("ignored", file.detail)
        )
    images = [file for file in files if file.is_usable]
    if not images:
        archives = [file.id for file in files if file.detail == ARCHIVE]
        advice = f"; unpack {some(archives)} first" if archives else ""
        raise InputError(f"there are no images among the collection's {len(files):,} files{advice}")
    wrapping = posixpath.commonpath({posixpath.dirname(file.id) for file in images}) + "/"
    for file in files:
        file.id = file.id.removeprefix(wrapping)
    by_id = {file.id: file for file in images}
    if twice := [file.id for file in images if by_id[file.id] is not file]:
        raise InputError(f"two files differ only in how their accents are coded: {some(twice)}")
    return sorted(files, key=lambda file: file.id)


def leave_out(files: list[File], globs: Sequence[str]) -> None:
    """A glob that names a folder covers all below it."""
    by_id = {file.id: file for file in files if file.is_usable}
    for glob in map(as_id, globs):
        if not (found := matching(by_id, glob) + matching(by_id, f"{glob.rstrip('/')}/*")):
            raise InputError(f"exclude={glob} matches no image; ids look like {next(iter(by_id))}")
        for image in found:
            by_id[image].status, by_id[image].detail = "ignored", EXCLUDED
