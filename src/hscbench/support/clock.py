"""The CPU time of a piece of work and of its workers, less what Numba spends on compiling."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil
from numba.core.event import Listener, install_listener


class _Compiling(Listener):
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock, self.depth, self.seconds = clock, 0, 0.0

    def on_start(self, event: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self.seconds -= self.clock()

    def on_end(self, event: Any) -> None:
        self.depth -= 1
        if not self.depth:
            self.seconds += self.clock()


def _workers_seconds() -> float:
    """The CPU time of this process's descendants, living or ended."""
    seconds = sum(os.times()[2:4])
    with suppress(ChildProcessError):  # it has none; listing them takes longer than many a fit
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        for worker in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(worker.cpu_times()[:4])
    return seconds


def timed[Result](
    work: Callable[[], Result], clock: Callable[[], float] = time.process_time
) -> tuple[Result, float]:
    """A warm-up is not enough: UMAP, for one, compiles other code once the input is large."""
    with install_listener("numba:compiler_lock", _Compiling(clock)) as compiling:
        workers, start = _workers_seconds(), clock()
        result = work()
        own = clock() - start - compiling.seconds
        return result, own + max(0, _workers_seconds() - workers)
