"""What every script in `scripts/` shares: arguments, a log, whole outputs and plain errors."""

import json
import logging
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from hscbench.errors import InputError
from hscbench.storage import whole

ERROR = "hscbench: error: "
Item = TypeVar("Item")


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """Show a progress bar, if the loop turns out to be long."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(items, what, total, leave=False, delay=max(3, interval), mininterval=interval)


def _paths(files: dict[str, Any], convert: Callable[[str], Path]) -> dict[str, Any]:
    return {
        name: convert(value) if isinstance(value, str) else [convert(each) for each in value]
        for name, value in files.items()
    }


def run(main: Callable[..., None]) -> None:
    """Call `main` with the rule's named inputs, outputs and settings as keyword arguments."""
    files, settings, log = json.loads(sys.argv[1]), json.loads(sys.argv[2]), sys.argv[3]
    logging.basicConfig(filename=log, filemode="w", encoding="utf-8", format="%(message)s")
    logging.getLogger("hscbench").setLevel(logging.INFO)
    logging.captureWarnings(True)
    try:
        with ExitStack() as outputs:
            main(
                **_paths(files["input"], Path),
                **_paths(files["output"], lambda name: outputs.enter_context(whole(Path(name)))),
                **settings,
            )
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        expected = isinstance(error, InputError | OSError)
        message = str(error) if expected else f"{error!r}; the traceback is in {log}"
        # Where a user's own method raised, its traceback is worth keeping too.
        cause = error.__cause__ if expected else error
        logging.raiseExceptions = False  # the disk may be full
        logging.error("%s%s", ERROR, " ".join(message.splitlines()), exc_info=cause)
        sys.exit(ERROR + message)
