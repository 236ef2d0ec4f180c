"""Progress bars for long loops."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """Show a progress bar, if the loop turns out to be long."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(items, what, total, leave=False, delay=max(3, interval), mininterval=interval)
