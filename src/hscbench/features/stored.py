"""Descriptors stored in `results/reference/`, which stand in for missing photos.

They are tied to what their extractor computes: its settings, and its output on generated images.
"""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from hscbench.datasets.images.reader import read_image
from hscbench.errors import InputError
from hscbench.features.extractor import Extractor
from hscbench.support.plugins import load, parameters_of
from hscbench.support.storage import read_json, recall, write_json

MANIFEST, PROBES = "features.json", "probes.npz"
PROBE_TOLERANCE = 0.001  # in L1: about fifty pixels of a histogram in another bin
_PROBE_SIZES = ((384, 256), (256, 384), (384, 256))


@dataclass(frozen=True)
class Behaviour:
    """What an extractor is known by."""

    settings: dict[str, Any]
    outputs: np.ndarray  # a row for each probe image


@dataclass(frozen=True)
class _Entry:
    settings: dict[str, Any]
    sha256: str


def _probe_file(size: tuple[int, int], seed: int) -> np.ndarray:
    """A JPEG's bytes: smooth colours, grain of growing strength, flat shapes and sharp lines."""
    random = np.random.default_rng(seed)
    smooth = Image.fromarray(random.integers(256, size=(6, 6, 3), dtype=np.uint8)).resize(size)
    grain = random.normal(size=(size[1], size[0], 1)) * np.linspace(0, 5, size[0])[:, None] ** 2
    image = Image.fromarray((np.asarray(smooth) + grain).clip(0, 255).astype(np.uint8))
    pen = ImageDraw.Draw(image)
    for draw in [pen.polygon] * 6 + [pen.line] * 20:
        corners = [tuple(corner) for corner in random.integers(size, size=(3, 2)).tolist()]
        draw(corners, tuple(random.integers(256, size=3).tolist()))
    image.save(file := io.BytesIO(), "JPEG")
    return np.frombuffer(file.getvalue(), np.uint8)


def _probes(reference: Path) -> dict[str, np.ndarray]:
    """The probe images, and each extractor's output on them. Once made, the images are kept."""
    if not (reference / PROBES).exists():
        return {f"image {i}": _probe_file(size, i) for i, size in enumerate(_PROBE_SIZES)}
    with np.load(reference / PROBES) as arrays:
        return dict(arrays)


def _observe(reference: Path, extractor: Extractor, max_side: int) -> Behaviour:
    """A function that needs a model to run offers a `probe`, which computes the model's input."""
    files = [file for name, file in _probes(reference).items() if name.startswith("image ")]
    images = [read_image(io.BytesIO(file.tobytes()), max_side) for file in files]
    function, parameters = load(extractor.function), extractor.parameters
    _, *arguments = parameters_of(function).values()
    probe = getattr(function, "probe", lambda image: function(image, **parameters))
    settings = {argument.name: argument.default for argument in arguments} | parameters
    return Behaviour(settings, np.array([probe(image) for image in images]))


def _checksum(matrix: np.ndarray) -> str:
    return hashlib.sha256(matrix.tobytes()).hexdigest()


def read_stored(reference: Path, name: str) -> np.ndarray:
    with np.load(reference / "features" / f"{name}.npz") as arrays:
        return arrays["features"]


def restore(reference: Path, extractor: Extractor, max_side: int) -> np.ndarray:
    """The stored matrix, provided that today's extractor behaves as the one that made it."""
    name = extractor.name
    entry = read_json(reference / MANIFEST, dict[str, _Entry]).get(name)
    if entry is None:
        raise InputError("it is not among the stored descriptors")
    today, then = _observe(reference, extractor, max_side), _probes(reference)[name]
    if today.settings != entry.settings:
        raise InputError("its settings differ from those that made its stored descriptors")
    same_shape = today.outputs.shape == then.shape
    if not (same_shape and np.abs(today.outputs - then).sum(axis=1).max() <= PROBE_TOLERANCE):
        raise InputError("it computes other values than when its stored descriptors were made")
    matrix = read_stored(reference, name)
    if _checksum(matrix) != entry.sha256:
        raise InputError("its stored descriptors are damaged")
    return matrix


def store(reference: Path, extractor: Extractor, max_side: int, matrix: np.ndarray) -> None:
    name, manifest = extractor.name, reference / MANIFEST
    entries, behaviour = (
        recall(manifest, dict[str, _Entry]) or {},
        _observe(reference, extractor, max_side),
    )
    entries[name] = _Entry(behaviour.settings, _checksum(matrix))
    (reference / "features").mkdir(parents=True, exist_ok=True)
    probes: Any = _probes(reference) | {name: behaviour.outputs}
    np.savez_compressed(reference / "features" / f"{name}.npz", features=matrix)
    np.savez_compressed(reference / PROBES, **probes)
    write_json(manifest, dict(sorted(entries.items())), indent=2)
