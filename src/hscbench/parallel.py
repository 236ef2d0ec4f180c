"""Threads for work that releases the GIL."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """The cores that this process may use. Snakemake sets OMP_NUM_THREADS to a job's threads."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = (os.environ.get(name, "") for name in ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"))
    return max(1, min([cores or 1, *(int(limit) for limit in limits if limit.isdigit())]))


def thread_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in threads. Results keep their order, whatever the thread count."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
