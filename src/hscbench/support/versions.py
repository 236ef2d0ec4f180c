"""The software and the machine that a result is computed with."""

import platform
import re
import sys
from functools import cache
from pathlib import Path

_PACKAGES = {"sklearn": "scikit-learn", "skimage": "scikit-image", "PIL": "pillow"}
_MODULES = """hscbench numpy scipy numba llvmlite pandas matplotlib seaborn tifffile imagecodecs
    torch transformers""".split()  # noqa: SIM905


def loaded_versions() -> dict[str, str]:
    """Of the libraries that this process has imported."""
    loaded = [name for name in (*_MODULES, *_PACKAGES) if name in sys.modules]
    versions = {_PACKAGES.get(name, name): str(sys.modules[name].__version__) for name in loaded}
    return {"python": platform.python_version()} | versions


@cache
def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.processor()} ({platform.machine()})"
