"""The software and the machine that a result is computed with."""

import platform
import re
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from hscbench.support.reading import unwatched

_MODULES = "hscbench numpy scipy numba llvmlite pandas matplotlib seaborn tifffile imagecodecs "
_MODULES += "torch torchvision transformers timm onnxruntime evoc infomap pynndescent"
_PACKAGES = {name: name for name in _MODULES.split()} | {
    "sklearn": "scikit-learn",
    "skimage": "scikit-image",
    "PIL": "pillow",
    "graspologic_native": "graspologic-native",
    "umap": "umap-learn",
    "finch": "finch-clust",
}


@cache
def installed_versions() -> dict[str, str]:
    """Of the libraries that a result may depend on."""
    versions = {}
    with unwatched():
        for package in _PACKAGES.values():
            with suppress(PackageNotFoundError):
                versions[package] = version(package)
    return versions


def loaded_versions() -> dict[str, str]:
    """Of those that this process has imported."""
    loaded = {package for module, package in _PACKAGES.items() if module in sys.modules}
    versions = {name: number for name, number in installed_versions().items() if name in loaded}
    return {"python": platform.python_version()} | versions


@cache
def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()} ({platform.machine()})"
