"""Runs steps in a child process, so that one which crashes does not take the others with it."""

import multiprocessing
import signal
from collections.abc import Callable
from typing import Any

from hscbench.support.progress import progress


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
    count: int, step: Callable[[int], None], crashed: Callable[[int, str], None]
) -> None:
    """Take each step in order. What a step raises is raised here; `crashed` hears of a crash."""
    context = multiprocessing.get_context("fork")
    current: Any = context.RawValue("i", 0)
    raised = context.SimpleQueue()

    def take_steps() -> None:
        try:
            for index in progress(range(current.value, count), "methods"):
                step(index)
                current.value = index + 1
        except (Exception, KeyboardInterrupt) as error:
            raised.put(error)
        _stop_workers()

    while current.value < count:
        child = context.Process(target=take_steps)
        child.start()
        child.join()
        if not raised.empty():
            raise raised.get()
        if current.value < count:
            crashed(current.value, _how_it_ended(child.exitcode or 0))
            current.value += 1
