"""Which files a user's method imports or reads, so that a change to one of them reruns it."""

import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from hscbench.support.fingerprint import PACKAGE

_read: set[str] = set()
_written: set[str] = set()
_ours = threading.local()


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int) and not getattr(_ours, "on", False):
        writes = arguments[2] & (os.O_WRONLY | os.O_RDWR)
        (_written if writes else _read).add(os.fsdecode(arguments[0]))


@cache
def watch_reading() -> None:
    """From now on. It sees what Python opens, not what a C library opens by itself."""
    sys.addaudithook(_note)


@contextmanager
def unwatched() -> Iterator[None]:
    """For hscbench's own reading of the images."""
    _ours.on = True
    try:
        yield
    finally:
        _ours.on = False


def files_read(results: Path) -> list[Path]:
    """Those that are not Python's, a library's, the system's, a cache's or our own `results`."""
    if not _read:
        return []
    others = [*map(sysconfig.get_path, ("stdlib", "platstdlib")), PACKAGE, results]
    others += ["/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share", Path.home() / ".cache"]
    others += [folder for folder in sys.path if folder.endswith("-packages")]
    others += filter(None, [os.environ.get("NUMBA_CACHE_DIR")])
    skipped = tuple(f"{Path(str(folder)).resolve()}{os.sep}" for folder in others)
    imported = {
        vars(each).get("__file__")
        for each in list(sys.modules.values())
        if hasattr(each, "__dict__")
    }
    names = {
        name
        for name in (_read - _written) | imported
        if isinstance(name, str) and not name.endswith(".pyc")
    }
    files = {Path(name).resolve() for name in names if not name.startswith(skipped)}
    return sorted(file for file in files if not str(file).startswith(skipped) and file.is_file())
