"""Numba kernels, cached on disk so that they are never stale and jobs can share them.

Numba's public `cache=True` is safe for neither. It checks only the file of the function itself,
so it misses an edit to a callee in another file. And it numbers its files through one index,
without a lock, so two jobs that compile different signatures at once can load each other's code.
Its settings change neither, so this extends its private cache, and pyproject.toml bounds its
version. tests/test_jit.py holds both properties.
"""

import inspect
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, overload

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

from hscbench.support.fingerprint import digest, source_digest
from hscbench.support.storage import cache_folder, write_cached


class _Entries:
    """One file for each compiled signature, named by all that the code depends on."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        sources = source_digest(Path(inspect.getfile(function)))
        self.folder = cache_folder() / "kernels" / sources

    def _file(self, key: tuple[Any, ...]) -> Path:
        signature, processor = key[:2]
        # Kernels from one factory differ only in the functions and constants they close over.
        cells = [cell.cell_contents for cell in self.function.__closure__ or ()]
        closure = [getattr(value, "__qualname__", value) for value in cells]
        code = self.function.__code__
        where = (code.co_qualname, code.co_firstlineno, code.co_code.hex())
        versions = (sys.version, numba.__version__, np.__version__)
        return self.folder / digest(where, closure, str(signature), processor, versions)

    def load(self, key: tuple[Any, ...]) -> Any:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads(self._file(key).read_bytes())
        return None

    def save(self, key: tuple[Any, ...], compiled: Any) -> None:
        write_cached(self._file(key), dumps(compiled))


class _Locator:
    """Keeps Numba from making a cache folder of its own, beside sources that may be read-only."""

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> _Locator:
        return cls()

    def _nothing(self) -> str:
        return ""

    ensure_cache_path = get_cache_path = get_source_stamp = get_disambiguator = _nothing


class _Serialiser(CompileResultCacheImpl):
    _locator_classes: Any = (_Locator,)


class _Cache(FunctionCache):
    _impl_class = _Serialiser

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file: Any = _Entries(function)


@overload
def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function: ...
@overload
def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` without the GIL and with our cache. Use as `@kernel` or `@kernel(...)`."""
    if function is None:
        return lambda function: _compiled(function, options)
    return _compiled(function, options)


def _compiled(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    compiled: Any = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT returns the function itself
        compiled._cache = _Cache(function)
    return compiled
