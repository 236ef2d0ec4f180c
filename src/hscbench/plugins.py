"""Methods named as `package.module:name` or `path/to/file.py:name`."""

import importlib.util
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hscbench.errors import InputError


def split_target(target: str) -> tuple[Path | None, str]:
    """The file that a target names, if it names one, and what to take from it."""
    place, _, name = target.rpartition(":")
    if target.endswith(".py"):
        raise InputError(f"{target} needs the name of what to take from it, as in {target}:Name")
    return (Path(place).expanduser(), name) if place.endswith(".py") else (None, target)


def load(target: str) -> Any:
    file, name = split_target(target)
    sys.path.append(str(file.parent.resolve() if file else Path.cwd()))
    # Bytecode is checked by size and whole seconds, which can miss an edit; and the folder is
    # the user's.
    sys.dont_write_bytecode = True
    if file is None:
        return pkgutil.resolve_name(name)
    spec = importlib.util.spec_from_file_location(f"own_{file.stem}", file)
    assert spec is not None and spec.loader is not None  # true of any name that ends in .py
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return getattr(module, name)


@contextmanager
def blaming(who: str) -> Iterator[None]:
    """Turn whatever goes wrong inside into a message that names the method."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{who}: {error}") from None
    except (Exception, SystemExit) as error:
        raise InputError(f"{who}: it raised {type(error).__name__}: {error}") from error
