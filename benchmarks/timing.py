"""Times a whole `hscbench` command, as a user would run it."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process


def timed(folder: Path, *arguments: object, **variables: str) -> Timing:
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "hscbench", *map(str, arguments)]
    with (folder / "output.txt").open("w") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed; see {folder / 'output.txt'}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1e3)
