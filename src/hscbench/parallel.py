"""Threads for work that releases the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """The cores that this process may use. Snakemake sets OMP_NUM_THREADS to a job's threads."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    return max(1, min([cores or 1, *(int(limit) for limit in limits if limit.isdigit())]))


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """Threads that wait for work: starting them anew is a fifth of a small distance matrix.

    A forked child inherits none, so each process has its own.
    """
    return ThreadPoolExecutor(os.cpu_count())


def thread_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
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
