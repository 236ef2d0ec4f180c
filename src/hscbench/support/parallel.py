"""Threads for work that releases the GIL."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController


def thread_count() -> int:
    """The cores that this process may use. Snakemake sets OMP_NUM_THREADS to a job's threads."""
    limits = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    return max(
        1, min([os.process_cpu_count() or 1, *(int(limit) for limit in limits if limit.isdigit())])
    )


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """Threads that wait for work: starting them anew is a fifth of a small distance matrix.

    A forked child inherits none, so each process has its own.
    """
    return ThreadPoolExecutor(os.process_cpu_count())


def thread_map[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in threads. Results keep their order, whatever the thread count."""
    waiting = deque(enumerate(items))
    results: list[Any] = [None] * len(waiting)

    def drain() -> None:
        try:
            while True:
                try:
                    index, item = waiting.popleft()
                except IndexError:
                    return
                results[index] = work(item)
        finally:
            waiting.clear()  # after an error, the other threads stop too

    threads = min(thread_count(), len(waiting))
    helping = [_helpers(os.getpid()).submit(drain) for _ in range(threads - 1)]
    try:
        drain()
    finally:
        # The caller works too and never waits for a helper to start, so calls can nest.
        for helper in helping:
            if not helper.cancel():
                helper.result()
    return results


@lru_cache(4)
def _thread_pools(api: str, modules: int) -> ThreadpoolController:
    """Finding the libraries takes milliseconds, and only an import brings a new one."""
    return ThreadpoolController().select(user_api=api)


_blas_lock = threading.Lock()
_blas_holders: list[Any] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """How BLAS shares out a sum changes its last digits.

    The limit is the whole process's, so the first thread in sets it and the last out lifts it.
    """
    with _blas_lock:
        pools = _thread_pools("blas", len(sys.modules))
        _blas_holders.append(_blas_holders[0] if _blas_holders else pools.limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            limit = _blas_holders.pop()
            if not _blas_holders:
                limit.restore_original_limits()


def one_openmp_thread() -> Any:
    """The same for OpenMP, whose limit is the calling thread's alone."""
    return _thread_pools("openmp", len(sys.modules)).limit(limits=1)


@contextmanager
def one_torch_thread() -> Iterator[None]:
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
