"""Digests of code and settings: what tells a fresh result from a stale one."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

import msgspec

PACKAGE = Path(__file__).parents[1]

# Planning reads every module, and this is thirty times quicker than parsing them.
# A test holds it to what the parser finds.
_IMPORT = re.compile(
    r"^[ \t]*(?:lazy[ \t]+)?from (hscbench[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE
)


def digest(*values: object) -> str:
    """A short digest of anything that JSON can hold."""
    text = json.dumps(msgspec.to_builtins(values, enc_hook=str))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def module_file(module: str) -> Path | None:
    """The source of one of our modules, found without importing it."""
    stem = PACKAGE.joinpath(*module.split(".")[1:])
    return next((f for f in (stem.with_suffix(".py"), stem / "__init__.py") if f.is_file()), None)


@cache
def _source(file: Path) -> str:
    return file.read_text(encoding="utf-8")


@cache
def direct_imports(file: Path) -> frozenset[Path]:
    """The modules of this package that a file imports."""
    found = set()
    for module, names in _IMPORT.findall(_source(file)):
        for name in re.findall(r"\w+", re.sub(r"\bas \w+|#.*", "", names)):
            found.add(module_file(f"{module}.{name}") or module_file(module))
    return frozenset(file for file in found if file)


@cache
def source_digest(file: Path) -> str:
    """A digest of a file and of every module of this package that it imports, however deep."""
    files, pending = set(), [file]
    while pending:
        if (current := pending.pop()) not in files:
            files.add(current)
            pending.extend(direct_imports(current))
    return digest(sorted(_source(each) for each in files))


def module_digest(module: str) -> str:
    """`source_digest` of one of our modules, by its dotted name."""
    file = module_file(module)
    if file is None:
        raise ModuleNotFoundError(module)
    return source_digest(file)
