"""Methods named as `package.module:name` or `path/to/file.py:name`."""

import ast
import errno
import importlib.machinery
import importlib.util
import inspect
import os
import pkgutil
import sys
from annotationlib import Format
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from hscbench.errors import InputError
from hscbench.support.fingerprint import digest, module_digest
from hscbench.support.listing import listing_digest
from hscbench.support.reading import watch_reading


def split_target(target: str) -> tuple[Path | None, str]:
    """The file that a target names, if it names one, and what to take from it."""
    place, _, name = target.rpartition(":")
    if target.endswith(".py"):
        raise InputError(f"{target} needs the name of what to take from it, as in {target}:Name")
    return (Path(place).expanduser(), name) if place.endswith(".py") else (None, target)


def _import_file(file: Path) -> ModuleType:
    """Under its own name where that is free, so that worker processes can import it too."""
    known = None if "." in file.stem else importlib.util.find_spec(file.stem)
    free = known and known.origin and Path(known.origin).resolve() == file
    spec = importlib.util.spec_from_file_location(
        file.stem if free else f"own_{digest(file)}", file
    )
    assert spec is not None and spec.loader is not None  # true of any name that ends in .py
    if free and spec.name in sys.modules:
        return sys.modules[spec.name]
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[spec.name]
        raise
    if not free:
        import cloudpickle

        cloudpickle.register_pickle_by_value(module)
    return module


@cache
def load(target: str) -> Any:
    if target.startswith(("hscbench.", "sklearn.")):
        return pkgutil.resolve_name(target)
    file, name = split_target(target)
    watch_reading()
    sys.path += [str(file.resolve().parent)] if file else []
    sys.path.append(str(Path.cwd()))
    # Bytecode is checked by size and whole seconds, which can miss an edit; and the folder is
    # the user's.
    sys.dont_write_bytecode = True
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    return getattr(_import_file(file.resolve()), name) if file else pkgutil.resolve_name(name)


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    """Its annotations are not evaluated: they may name what only a type checker imports."""
    return inspect.signature(function, annotation_format=Format.STRING).parameters


@contextmanager
def blaming(start: str = "") -> Iterator[None]:
    """Turn whatever goes wrong inside into a message, which begins with `start`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{start}{error}") from error.__cause__
    except (Exception, SystemExit) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise InputError(f"{start}it raised {type(error).__name__}: {error}") from error


def _with_neighbours(file: Path, found: dict[Path, bytes]) -> dict[Path, bytes]:
    """The content of a user's file, and of the modules beside it that it imports."""
    found[file] = file.read_bytes()
    with suppress(SyntaxError, ValueError):  # its own job reports that, and the others go on
        for node in ast.walk(ast.parse(found[file])):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            for top in {module.partition(".")[0] for module in modules if module}:
                for other in [*file.parent.glob(f"{top}.py"), *file.parent.glob(f"{top}/**/*.py")]:
                    if other not in found:
                        _with_neighbours(other, found)
    return found


def code_digest(target: str) -> str:
    """A digest of the code behind a target, found without running any of it."""
    if target.startswith("hscbench."):
        with suppress(ModuleNotFoundError):
            return module_digest(target.partition(":")[0])
    file, name = split_target(target)
    if file is None:
        top = name.replace(":", ".").partition(".")[0]
        spec = importlib.util.find_spec(top) or importlib.machinery.PathFinder.find_spec(top, ["."])
        if spec is None:
            raise InputError(f"{target}: there is no module '{top}' here")
        if spec.submodule_search_locations:
            folders = map(Path, spec.submodule_search_locations)
            return digest(
                [
                    listing_digest(folder, keep=lambda name: name.endswith(".py"))
                    for folder in folders
                ]
            )
        file = Path(spec.origin or top)
    if not file.is_file():
        raise InputError(f"{target}: there is no file {file}")
    return digest(sorted(_with_neighbours(file, {}).values()))
