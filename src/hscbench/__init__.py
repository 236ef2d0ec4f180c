"""hscbench: a reproducible benchmark of image clustering."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that a job pays only for the libraries that it needs.
_HOMES = {
    "read_image": "datasets.images.reader",
    "describe": "features.describe",
    "fuse": "features.fused",
    "pairwise": "distances",
    "Agglomerative": "clustering.agglomerative",
    "ShiMalik": "clustering.shi_malik",
    "HSC": "clustering.hsc",
    "HSCPlus": "clustering.hsc_plus",
    "NJW": "clustering.njw",
    "LBG": "clustering.lbg",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hscbench' has no attribute {name!r}")
    return getattr(import_module(f"hscbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
