"""Runs steps in child processes, so that one which crashes does not take the others with it."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from typing import Any


def _how_it_ended(status: int) -> str:
    if status >= 0:
        return f"it ended its process, with exit status {status}"
    hint = ", perhaps for lack of memory" if -status == signal.SIGKILL else ""
    return f"its process was ended by {signal.Signals(-status).name}{hint}"


def _stop_workers() -> None:
    """A child waits for its own children as it ends, and joblib's stand idle for minutes."""
    if multiprocessing.active_children():
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor().shutdown()
        for worker in multiprocessing.active_children():
            worker.terminate()


def run_isolated(
    count: int, step: Callable[[int], None], crashed: Callable[[int, str], None], workers: int = 1
) -> None:
    """Take each step, beginning them in order. What a step raises is raised here; `crashed` hears
    of a crash. Each of several workers has one thread."""
    context = multiprocessing.get_context("fork")
    following: Any = context.Value("i", 0)
    current: Any = context.RawArray("i", workers)  # each worker's step
    raised = context.SimpleQueue()

    def take_steps(worker: int) -> None:
        if workers > 1:
            os.environ["OMP_NUM_THREADS"] = "1"
        try:
            while True:
                with following.get_lock():
                    current[worker], following.value = following.value, following.value + 1
                if current[worker] >= count:
                    break
                step(current[worker])
        except (Exception, KeyboardInterrupt) as error:
            following.value = current[worker] = count
            raised.put(error)
        _stop_workers()

    while following.value < count:
        children = [context.Process(target=take_steps, args=[each]) for each in range(workers)]
        for child in children:
            child.start()
        for worker, child in enumerate(children):
            child.join()
            if current[worker] < count:
                crashed(current[worker], _how_it_ended(child.exitcode or 0))
        if not raised.empty():
            raise raised.get()
