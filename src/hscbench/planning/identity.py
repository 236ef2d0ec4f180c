"""Tells a collection that moved or grew from another of the same name."""

from dataclasses import dataclass
from pathlib import Path

from hscbench.datasets.images.signatures import IMAGE_SUFFIXES
from hscbench.errors import InputError
from hscbench.planning.paths import Folder
from hscbench.support.fingerprint import digest
from hscbench.support.listing import is_hidden, walk
from hscbench.support.storage import file_sha256, read_csv, recall

_SAMPLE = 64


@dataclass(frozen=True)
class Identity:
    place: str  # a digest of where it was
    files: int
    sample: dict[str, int]  # the checksums and sizes of some of its images


def _images(root: Path) -> list[Path]:
    if root.is_file():  # of embeddings
        return [root]
    files = [Path(path) for name, path in walk(root) if not is_hidden(name)]
    return [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES] or files


def identify(place: str | None, root: Path) -> Identity:
    files = _images(root) if root.exists() else []
    sample = [file for file in files[:: len(files) // _SAMPLE + 1] if file.is_file()]
    return Identity(digest(place), len(files), {file_sha256(f): f.stat().st_size for f in sample})


def require_same_collection(folder: Folder, now: Identity, root: Path) -> None:
    """It is the same if it lies where it did, or if half of the smaller is in the larger."""
    before = recall(folder.identity, Identity)
    if not folder.images.exists() or (before and before.place == now.place):
        return
    if before and before.sample:
        sizes = set(before.sample.values())
        alike = [file for file in _images(root) if file.is_file() and file.stat().st_size in sizes]
        found = len(before.sample.keys() & map(file_sha256, alike)) / len(before.sample)
        shared = found * before.files / min(before.files, now.files or 1)
    else:  # its files were not at hand, so their names must do
        names = {Path(image).name for image in read_csv(folder.images)["id"]}
        shared = len(names & {file.name for file in _images(root)}) / len(names)
    if shared < 0.5:
        raise InputError(
            f"{folder.root} holds the results of other images. Give these a folder of their own, "
            "as in --config name=OTHER, or delete that one"
        )
