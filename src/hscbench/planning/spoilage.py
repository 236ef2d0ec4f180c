"""Makes Snakemake run the jobs that failed, or whose results were changed or deleted."""

import time
from pathlib import Path

from hscbench.planning.paths import LOCKS, Folder
from hscbench.support.jobs import has_finished
from hscbench.support.storage import recall, write_json
from hscbench.support.tasks import drop_void_receipts


def spoilt_at(folder: Folder, *files: Path) -> float:
    """When one of these receipts was last found void, or one of these logs to end in failure;
    without any, when that was last so of any. A job watches this, since Snakemake remakes a
    missing file only for a later job that has a reason of its own to run."""
    times = recall(folder.spoilt, dict[str, float]) or {}
    return max((times.get(str(file), 0) for file in files or times), default=0)


def notice_spoilt_results(folder: Folder) -> None:
    if any(LOCKS.glob("*")):  # another run is at work
        return
    found = dict.fromkeys(map(str, drop_void_receipts(folder.receipts)), time.time())
    for log in folder.logs.rglob("*.log"):
        if not has_finished(log):
            found[str(log)] = log.stat().st_mtime
    if found:
        write_json(folder.spoilt, (recall(folder.spoilt, dict[str, float]) or {}) | found)
