"""Runs one of `scripts/` as a job, with a log, whole outputs and plain errors.

    python -m hscbench.jobs SCRIPT FILES SETTINGS LOG

The script's `main` gets the rule's named inputs, outputs and settings as keyword arguments.
"""

import gc
import json
import logging
import resource
import runpy
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from hscbench.errors import ERROR, InputError
from hscbench.storage import whole

_NO_ROOM = 10**6  # bytes; NumPy reports a full disk without saying so
log = logging.getLogger("hscbench")


def _paths(files: dict[str, Any], convert: Callable[[str], Path]) -> dict[str, Any]:
    return {
        name: convert(value) if isinstance(value, str) else [convert(each) for each in value]
        for name, value in files.items()
    }


def _call(script: str, files: dict[str, Any], settings: dict[str, Any]) -> None:
    main = runpy.run_path(script)["main"]
    with ExitStack() as outputs:
        main(
            **_paths(files["input"], Path),
            **_paths(files["output"], lambda name: outputs.enter_context(whole(Path(name)))),
            **settings,
        )


def run(script: str, files: str, settings: str, log_file: str) -> int:
    logging.basicConfig(filename=log_file, filemode="w", encoding="utf-8", format="%(message)s")
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # the disk may be full
    log.setLevel(logging.INFO)
    try:
        _call(script, json.loads(files), json.loads(settings))
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        message = str(error) if expected else f"{error!r}; the traceback is in {log_file}"
        if isinstance(error, OSError) and shutil.disk_usage(".").free < _NO_ROOM:
            message = f"the disk is full ({message})"
        # Where a user's own method raised, its traceback is worth keeping too.
        cause = error.__cause__ if expected else error
        log.error("%s%s", ERROR, " ".join(message.split()), exc_info=cause)
        print(ERROR + message, file=sys.stderr)
        return 1
    used = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    log.info("done: %.2f s of CPU, %.0f MB at the peak", used.ru_utime + used.ru_stime, megabytes)
    return 0


if __name__ == "__main__":
    # Most jobs are short. Collecting garbage all through their imports, and again as Python
    # shuts down, would be a fifth of their time.
    gc.set_threshold(100_000)
    # CPython keeps frames in 16 kB chunks, and maps and unmaps one at each call across a chunk's
    # end: 36,000 times while SciPy is imported. One large frame makes a chunk with room for all.
    run.__code__ = run.__code__.replace(co_stacksize=70_000)
    status = run(*sys.argv[1:])
    gc.freeze()
    sys.exit(status)
