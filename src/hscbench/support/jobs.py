"""Runs one of `scripts/` as a job, with a log and plain errors.

    python -m hscbench.support.jobs SCRIPT ARGUMENTS LOG

ARGUMENTS is a JSON object. The script's `main` gets each as the type that it declares.
"""

import json
import logging
import resource
import runpy
import shutil
import sys
from pathlib import Path
from typing import get_type_hints

import msgspec

from hscbench.errors import ERROR, InputError

DONE = "done: "
_NO_ROOM = 10**6  # bytes; NumPy reports a full disk without saying so
log = logging.getLogger("hscbench")


def has_finished(log_file: Path) -> bool:
    lines = log_file.read_text("utf-8", "replace").splitlines()
    return any(line.startswith(DONE) for line in lines)


def _call(script: str, arguments: str) -> None:
    main = runpy.run_path(script)["main"]
    kinds = get_type_hints(main)
    main(
        **{
            name: msgspec.convert(value, kinds[name])
            for name, value in json.loads(arguments).items()
        }
    )


def run(script: str, arguments: str, log_file: str) -> int:
    logging.basicConfig(filename=log_file, filemode="w", encoding="utf-8", format="%(message)s")
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # the disk may be full
    log.setLevel(logging.INFO)
    try:
        _call(script, arguments)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        message = str(error) if expected else f"{error!r}; the traceback is in {log_file}"
        if isinstance(error, OSError) and shutil.disk_usage(".").free < _NO_ROOM:
            print(f"{ERROR}the disk is full ({message})", file=sys.stderr)
        log.error("%s%s", ERROR, " ".join(message.splitlines()), exc_info=not expected)
        return 1
    used = [*map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))]
    seconds = sum(each.ru_utime + each.ru_stime for each in used)
    megabytes = max(each.ru_maxrss for each in used) / (1e6 if sys.platform == "darwin" else 1e3)
    log.info("%s%.2f s of CPU, %.0f MB at the peak", DONE, seconds, megabytes)
    return 0


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:]))
