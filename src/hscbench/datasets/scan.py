"""Finds out what each file of a collection is, by decoding it."""

import hashlib
import os
import posixpath
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import TypedDict

from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.images.reader import decode
from hscbench.datasets.listing import is_hidden, stamp, walk
from hscbench.errors import InputError, some
from hscbench.parallel import thread_count
from hscbench.progress import progress

# Formats that we cannot read are here too, so that such photos are never dropped in silence.
_SUFFIXES = "jpg jpeg jpe jfif png webp tif tiff bmp gif ppm pgm pbm pnm avif jp2 "
_SUFFIXES += "heic heif jxl cr2 cr3 nef arw dng orf raf rw2"
IMAGE_SUFFIXES = tuple(f".{suffix}" for suffix in _SUFFIXES.split())
_BATCH = 50


class File(TypedDict):
    id: str
    path: str
    stamp: str
    status: str  # ok, converted, ignored or unreadable
    detail: str
    pixels: str  # a digest of the decoded image, or empty


def _as_id(name: str) -> str:
    """The same id on every system: macOS decomposes accents, and names need not be UTF-8."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def _find(root: Path, max_files: int) -> list[File]:
    files = []
    for name, path in walk(root, max_files):
        why_not = "" if name.lower().endswith(IMAGE_SUFFIXES) else "not an image, by its name"
        why_not = "a hidden or system file" if is_hidden(name) else why_not
        status = "ignored" if why_not else "ok"
        files.append(
            File(
                id=_as_id(name),
                path=path,
                stamp=stamp(path),
                status=status,
                detail=why_not,
                pixels="",
            )
        )
    folders = {posixpath.dirname(file["id"]) for file in files if file["status"] == "ok"}
    if not folders:
        raise InputError(f"there are no images among the {len(files):,} files of {root}")
    wrapping = posixpath.commonpath(folders) + "/"
    for file in files:
        file["id"] = file["id"].removeprefix(wrapping)
    names = Counter(file["id"] for file in files if file["status"] == "ok")
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f"two files differ only in how their accents are coded: {some(twice)}")
    return sorted(files, key=lambda file: file["id"])


def _examine(file: File, max_side: int, max_pixels: int) -> None:
    try:
        if not Path(file["path"]).is_file():
            raise InputError("a broken link, or not a plain file")
        with Path(file["path"]).open("rb") as opened:
            image, notes = decode(opened, ReadOptions(max_side, max_pixels))
    except (InputError, OSError) as error:
        file["status"], file["detail"] = (
            "unreadable",
            getattr(error, "strerror", None) or str(error),
        )
        return
    pixels = hashlib.sha256(image.data)
    pixels.update(str(image.shape).encode())
    file["pixels"] = pixels.hexdigest()[:24]
    file["status"], file["detail"] = "converted" if notes else "ok", "; ".join(notes)


def scan(
    root: Path, earlier: list[File], max_side: int, max_pixels: int, max_files: int
) -> list[File]:
    """Every file below `root`. Those unchanged since the `earlier` scan are not decoded again."""
    known = {(file["path"], file["stamp"]): file for file in earlier if file["pixels"]}
    files, new = _find(root, max_files), []
    for file in files:
        if file["status"] == "ignored":
            continue
        if same := known.get((file["path"], file["stamp"])):
            file.update(same | {"id": file["id"]})
        else:
            new.append(file)

    def examine(start: int) -> list[File]:
        for file in (batch := new[start : start + _BATCH]):
            _examine(file, max_side, max_pixels)
        return batch

    with ThreadPoolExecutor(thread_count()) as pool:
        done = chain.from_iterable(pool.map(examine, range(0, len(new), _BATCH)))
        for _ in progress(done, "checking images", len(new)):
            pass
    return files
