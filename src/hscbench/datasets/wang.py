"""The Wang collection: Wang, Li and Wiederhold, IEEE TPAMI 23(9), 2001."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from hscbench.datasets.archives import members
from hscbench.datasets.download import download, public_name
from hscbench.datasets.files import File
from hscbench.datasets.sources import Source, Store, Supply
from hscbench.errors import InputError
from hscbench.support.listing import is_hidden, stamp, walk

URLS = (
    "http://wang.ist.psu.edu/~jwang/test1.tar",
    "https://github.com/singh-atenekom/image-retrieval/archive/"
    "a75a3b1c4f4c30858eb9a943d616eb89850bf718.tar.gz",
    "https://github.com/Peter1426/CS4185_2025_Project/archive/"
    "b92661eacd9b3be4142ef3264bcb3fbb467a36ab.tar.gz",
)
# Of the photos, joined in numeric order. No checksum of an archive is known.
SHA256 = "2b77e07fdb475a15414e846deaad0272e186e8d7b86cca847a5ef8e3e6940bb4"
CLASSES = (
    "africa",
    "beach",
    "buildings",
    "buses",
    "dinosaurs",
    "elephants",
    "flowers",
    "horses",
    "mountains",
    "food",
)
IDS = tuple(f"{number}.jpg" for number in range(1000))
_LARGEST_PHOTO = 500_000
_PHOTO = re.compile(r"(.*/)?[0-9]{1,3}\.jpe?g", re.IGNORECASE)


def listing(root: Path | None) -> list[File]:
    files = [File(image, label=CLASSES[number // 100]) for number, image in enumerate(IDS)]
    if root:
        for file in files:
            file.location, file.stamp = os.fsencode(root / file.id), stamp(root / file.id)
    return files


def _candidates(place: Path) -> Iterator[tuple[str, bytes]]:
    """Files named like Wang's photos. Nothing else in an archive is unpacked."""
    if place.is_dir():
        for name, path in walk(place):
            if _PHOTO.fullmatch(name) and Path(path).stat().st_size < _LARGEST_PHOTO:
                yield name, Path(path).read_bytes()
    else:
        with members(place) as found:
            for member in found:
                if member.plain and _PHOTO.fullmatch(member.name) and member.size < _LARGEST_PHOTO:
                    yield member.name.removeprefix("./"), member.open().read()


def verified_photos(place: Path) -> list[bytes]:
    """The 1,000 photos in a folder or archive, flat or in class folders, checked by content."""
    below: dict[str, dict[int, bytes]] = defaultdict(dict)
    for name, content in _candidates(place):
        if not is_hidden(name):
            path = Path(name)
            # Other numbered photos may lie about, so each enclosing folder is tried by itself.
            for folder in path.parents:
                below[str(folder)][int(path.stem)] = content
    for photos in below.values():
        ordered = [photos[number] for number in sorted(photos)]
        if hashlib.sha256(b"".join(ordered)).hexdigest() == SHA256:
            return ordered
    if (count := len(below["."])) < len(IDS):
        raise InputError(f"{place} holds {count:,} of Wang's photos 0.jpg to 999.jpg")
    raise InputError(f"the photos in {place} are not Wang's own: their SHA-256 differs")


def _is_whole(folder: Path) -> bool:
    content = b"".join((folder / name).read_bytes() for name in IDS if (folder / name).is_file())
    return hashlib.sha256(content).hexdigest() == SHA256


def _write(photos: list[bytes], folder: Path) -> str:
    folder.mkdir()
    for name, content in zip(IDS, photos, strict=True):
        (folder / name).write_bytes(content)
    return str(folder)


def fetch(supply: Supply, store: Store) -> Source:
    """The user's copy, else the photos kept earlier, else a download, else no photos at all."""
    photos = verified_photos(Path(supply.place)) if supply.place else None
    if _is_whole(store.kept):
        return Source("a local copy" if photos else "an earlier run", str(store.kept), SHA256)
    if photos:
        return Source("a local copy", _write(photos, store.new), SHA256)
    failures = [supply.found_instead()] if supply.data_dir else []
    for url in [] if supply.offline else supply.urls:
        with TemporaryDirectory(prefix=".partial.", dir=store.downloads) as scratch:
            archive = Path(scratch, "download")
            try:
                download(url, archive, supply.timeout_seconds)
                root = _write(verified_photos(archive), store.new)
                return Source(public_name(url), root, SHA256, failures)
            except InputError as error:
                failures.append(str(error).replace(str(archive), public_name(url)))
    return Source("stored descriptors", None, failures=failures)
