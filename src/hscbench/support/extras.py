"""Optional dependencies, looked for without the seconds that importing them takes."""

import sys
from collections.abc import Iterable
from importlib.util import find_spec

from hscbench.errors import InputError


def missing(packages: Iterable[str]) -> list[str]:
    return [package for package in packages if not find_spec(package)]


def require_extra(what: str, extra: str | None, packages: Iterable[str]) -> None:
    if absent := missing(packages):
        advice = f'run pip install ".[{extra}]" in a clone of hscbench'
        if {"onnxruntime", "infomap"}.intersection(absent) and sys.version_info >= (3, 15):
            advice = "it has no build for Python 3.15, so use Python 3.14"
            advice += ", or precision: float32" if "onnxruntime" in absent else ""
        raise InputError(f"{what} needs {' and '.join(absent)}: {advice}")
