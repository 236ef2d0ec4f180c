"""Progress bars for long loops."""

import sys
from collections.abc import Iterable


def progress[Item](items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """Show a progress bar in a terminal or a notebook, if the loop turns out to be long."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        return items
    from tqdm import tqdm  # a job on a cluster starts sooner without it

    return tqdm(items, what, total, leave=False, delay=3)
