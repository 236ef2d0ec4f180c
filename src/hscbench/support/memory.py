"""What an n×n matrix costs, and a refusal before one is allocated that cannot fit."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from hscbench.errors import InputError

LIMIT_VARIABLE = "HSCBENCH_MEMORY_GB"
GB = 10**9


def matrix_bytes(n: int, matrices: float = 1) -> int:
    """The size of that many n×n float64 matrices."""
    return math.ceil(8 * n * n * matrices)


class Memory(NamedTuple):
    """The n×n matrices that a method holds at once, where n is at most `most_rows`."""

    matrices: float = 0
    most_rows: int | None = None

    def bytes(self, n: int) -> int:
        return matrix_bytes(min(n, self.most_rows or n), self.matrices)


def memory_limit() -> float:
    """The bytes that one method may use: the machine's memory, or the user's limit if lower."""
    machine = math.inf
    if hasattr(os, "sysconf"):
        machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    setting = os.environ.get(LIMIT_VARIABLE) or "inf"
    try:
        limit = float(setting) * GB
    except ValueError:
        limit = math.nan
    if not limit > 0:
        raise InputError(f"{LIMIT_VARIABLE} must be a positive number of GB, not {setting!r}.")
    return min(machine, limit)


def require_memory(n: int, matrices: float, method: str) -> None:
    """Refuse a method that would hold more n×n matrices than fit."""
    needed, limit = matrix_bytes(n, matrices), memory_limit()
    if needed > limit:
        raise InputError(
            f"{method} needs {needed / GB:.3g} GB for {n:,} images, past the limit of "
            f"{limit / GB:.3g} GB (the machine's memory, or {LIMIT_VARIABLE}); "
            "hsc_plus and kmeans need no n×n matrix."
        )


def peak_megabytes[Result](work: Callable[[], Result]) -> tuple[Result, float]:
    """How far the process's resident memory rose during the work. Only Linux tells."""

    def peak() -> float:
        status = Path("/proc/self/status").read_bytes()
        return int(status.partition(b"VmHWM:")[2].split()[0]) * 1024 / 1e6

    try:
        Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
    except OSError:
        return work(), math.nan
    before, result = peak(), work()
    return result, peak() - before
