"""The time that a piece of work takes, less what Numba spends on compiling inside it."""

from collections.abc import Callable
from typing import Any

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


def timed[Result](work: Callable[[], Result], clock: Callable[[], float]) -> tuple[Result, float]:
    """A warm-up is not enough: UMAP, for one, compiles other code once the input is large."""
    with install_listener("numba:compiler_lock", _Compiling(clock)) as compiling:
        start = clock()
        result = work()
        return result, clock() - start - compiling.seconds
