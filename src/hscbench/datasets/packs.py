"""Many small images of one size, kept as one array and not as a file each."""

import hashlib
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from hscbench.datasets.files import File
from hscbench.support.listing import stamp
from hscbench.support.storage import read_csv, write_csv

_IMAGES, _INDEX = "images.npy", "index.csv"

type Split = tuple[np.ndarray, list[str]]  # its images, grey or RGB, and their classes


def write_pack(folder: Path, splits: Mapping[str, Split]) -> str:
    """An image's id is its split and its place there, as in train/00012."""
    ids = [f"{name}/{n:05}" for name, (images, _) in splits.items() for n in range(len(images))]
    labels = [label for _, labels in splits.values() for label in labels]
    write_csv(folder / _INDEX, {"id": ids, "label": labels})
    np.save(folder / _IMAGES, np.concatenate([images for images, _ in splits.values()]))
    return str(folder)


def pack_digest(folder: Path) -> str:
    """Of a pack's content, or empty where there is none."""
    files = [folder / _IMAGES, folder / _INDEX]
    if not all(map(Path.is_file, files)):
        return ""
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def listing(root: Path) -> list[File]:
    index, location, now = read_csv(root / _INDEX), root / _IMAGES, stamp(root / _IMAGES)
    checksums = (hashlib.sha256(image).hexdigest()[:24] for image in np.load(location))
    rows = enumerate(zip(index["id"], index["label"], checksums, strict=True))
    return [
        File(image, os.fsencode(location), now, checksum=checksum, label=label, row=row)
        for row, (image, label, checksum) in rows
    ]


@lru_cache(1)
def _mapped(path: str, _stamp: str) -> np.ndarray:
    return np.asarray(np.load(path, "r"))


def packed_image(file: File) -> np.ndarray:
    image = _mapped(file.path, file.stamp)[file.row]
    return image.copy() if image.ndim == 3 else np.repeat(image[..., None], 3, axis=2)
