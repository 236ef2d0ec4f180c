"""Wang's descriptors as stored in `results/reference/`, which stand in for missing photos."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np

from hscbench.errors import InputError
from hscbench.fingerprint import digest
from hscbench.storage import read_json, write_json

MANIFEST = "features.json"
_ASK = "It needs the photos: give a folder or archive of them as --config wang=PATH"


def _checksum(matrix: np.ndarray) -> str:
    return hashlib.sha256(matrix.tobytes()).hexdigest()


def read_stored(reference: Path, name: str) -> np.ndarray:
    with np.load(reference / "features" / f"{name}.npz") as arrays:
        return arrays["features"]


def restore(reference: Path, extractor: dict[str, Any]) -> np.ndarray:
    """The stored matrix, provided that this very code and these settings made it."""
    name = extractor["name"]
    entry = read_json(reference / MANIFEST).get(name)
    if entry is None:
        raise InputError(f"feature {name} is not among the stored descriptors. {_ASK}")
    if entry["extractor"] != digest(extractor):
        raise InputError(
            f"the code or settings of feature {name} differ from those that made its stored "
            f"descriptors. {_ASK}"
        )
    matrix = read_stored(reference, name)
    if _checksum(matrix) != entry["sha256"]:
        raise InputError(f"the stored descriptors of feature {name} are damaged. {_ASK}")
    return matrix


def store(reference: Path, extractor: dict[str, Any], matrix: np.ndarray) -> None:
    name, manifest = extractor["name"], reference / MANIFEST
    entries = read_json(manifest) if manifest.exists() else {}
    entries[name] = {"extractor": digest(extractor), "sha256": _checksum(matrix)}
    (reference / "features").mkdir(parents=True, exist_ok=True)
    np.savez_compressed(reference / "features" / f"{name}.npz", features=matrix)
    write_json(manifest, dict(sorted(entries.items())), indent=2)
