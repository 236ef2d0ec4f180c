"""Which files and folders a user's method reads, so that a change to one of them reruns it."""

import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from hscbench.support.fingerprint import PACKAGE, digest
from hscbench.support.listing import is_hidden, stamp
from hscbench.support.storage import RESULTS, file_sha256

_LARGE_FILE = 2**24
_START = Path.cwd()
_read: set[Path] = set()
_written: set[Path] = set()
_ours = threading.local()


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.listdir", "os.scandir") or getattr(_ours, "on", False):
        return
    if isinstance(arguments[0], int) or "importlib" in sys._getframe(1).f_code.co_filename:
        return  # modules are found in sys.modules
    # Opening to read and write is reading: np.memmap does so by default.
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT)
    (_written if writes else _read).add(Path(os.fsdecode(arguments[0] or ".")).absolute())


@cache
def watch_reading() -> None:
    """From now on. It sees what Python opens, not what a C library opens by itself."""
    sys.addaudithook(_note)


@contextmanager
def unwatched() -> Iterator[None]:
    """For hscbench's own reading."""
    before, _ours.on = getattr(_ours, "on", False), True
    try:
        yield
    finally:
        _ours.on = before


def _state(path: Path) -> str:
    """Of whatever a link leads to today. A folder's is the names in it."""
    if path.is_dir():
        names = {each.name for each in path.iterdir() if not is_hidden(each.name)}
        return digest(sorted(names - {RESULTS.name, "__pycache__"}))
    is_small = path.is_file() and path.stat().st_size < _LARGE_FILE
    return file_sha256(path) if is_small else stamp(path)


def are_unchanged(states: dict[str, str]) -> bool:
    with unwatched():
        return all(_state(Path(name)) == state for name, state in states.items())


def files_read() -> dict[str, str]:
    """The state of those that are not Python's, a library's, the system's or a cache's.

    Those inside the project are named from its folder, so that a copy of it watches its own.
    """
    if not watch_reading.cache_info().currsize:
        return {}
    others = [*map(sysconfig.get_path, ("stdlib", "platstdlib")), PACKAGE, _START / ".snakemake"]
    others += ["/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share", Path.home() / ".cache"]
    others += [folder for folder in sys.path if folder.endswith("-packages")]
    others += filter(None, [os.environ.get("NUMBA_CACHE_DIR")])
    skipped = tuple(f"{os.path.realpath(str(folder))}{os.sep}" for folder in others)
    modules = [each for name, each in list(sys.modules.items()) if not name.startswith("__m")]
    sources = {getattr(each, "__dict__", {}).get("__file__") for each in modules}
    imported = {_START / f for f in sources if isinstance(f, str) and not f.startswith(skipped)}
    made = _written | {file.parent for file in _written}
    with unwatched():
        return {
            str(path.relative_to(_START) if path.is_relative_to(_START) else path): _state(path)
            for path in sorted((_read - made) | imported)
            if not f"{path.resolve()}{os.sep}".startswith(skipped)
        }
