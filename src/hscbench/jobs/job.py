"""Runs a script's `main` as a Snakemake job: with typed arguments, a log and plain errors."""

import logging
import resource
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from hscbench.errors import ERROR, InputError, escape_unprintable
from hscbench.planning.ownership import Ledger, Written, checksum
from hscbench.planning.paths import HOME, Folder
from hscbench.support.storage import before_writing, write_bytes

DONE, INTERRUPTED = "done: ", "interrupted"
_NO_ROOM = 10**6  # bytes; NumPy reports a full disk without saying so
log = logging.getLogger("hscbench")


def job_name(rule: str, wildcards: Mapping[str, str]) -> str:
    return "/".join(
        [rule, *(value for key, value in sorted(wildcards.items()) if key != "collection")]
    )


def leave_empty(outputs: Iterable[Path]) -> None:
    """Snakemake wants every output of a job, or goes no further. Those that could not be made
    are empty until the run ends."""
    for file in outputs:
        if not file.exists():
            write_bytes(file, b"")


def _arguments(main: Callable[..., Any], snakemake: Any, folder: Folder) -> dict[str, Any]:
    """Each is the rule's input, output, parameter or wildcard of that name, in its own type."""
    parts = (snakemake.wildcards, snakemake.input, snakemake.output, snakemake.params)
    given = {name: value for part in parts for name, value in part.items()}
    given |= {"folder": folder, "outputs": snakemake.output}
    return {
        name: msgspec.convert(
            list(value) if isinstance(value := given[name], list) else value,
            kind,
            strict=name not in snakemake.wildcards.keys(),  # noqa: SIM118 - it is no dict
            dec_hook=lambda kind, text: kind(text),
        )
        for name, kind in get_type_hints(main).items()
        if name != "return"
    }


def _call(main: Callable[..., Any], snakemake: Any) -> None:
    folder = Folder(Path(snakemake.log[0]).parts[1])
    ledger, name = Ledger(folder), job_name(snakemake.rule, dict(snakemake.wildcards.items()))
    sources = ledger.sources_among(map(Path, snakemake.input))

    def record(content: Path, file: Path) -> None:
        ledger.record(file, Written(checksum(content), name, sources))

    def record_if_public(content: Path, file: Path) -> None:
        """Before it takes its name, so that no kill leaves a file of ours unrecorded."""
        private = (folder.work, folder.notes, folder.photos)
        if file.is_relative_to(folder.root) and not any(map(file.is_relative_to, private)):
            if file.exists() and checksum(file) != (ledger.find(file) or Written("")).checksum:
                ledger.set_aside(file)
            record(content, file)

    before_writing.append(record_if_public)
    outcomes = main(**_arguments(main, snakemake, folder)) or []
    for file in map(Path, snakemake.output):
        if file.is_relative_to(folder.work):
            record(file, file)
    failures = dict.fromkeys(each.failure for each in outcomes if each.failure)
    for failure in failures:
        log.error("%s%s", ERROR, failure)
    reads = {file: state for each in outcomes for file, state in each.reads.items()}
    ledger.record_job(name, replace(ledger.job(name), failed=bool(failures), reads=reads))


def _run(main: Callable[..., Any], snakemake: Any) -> int:
    log_file = snakemake.log[0]
    logging.basicConfig(filename=log_file, filemode="w", encoding="utf-8", format="%(message)s")
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # the disk may be full
    log.setLevel(logging.INFO)
    escape_unprintable()
    # A user's module may have the name of one of our scripts.
    sys.path[:] = [each for each in sys.path if Path(each).name != (HOME / "scripts").name]
    try:
        _call(main, snakemake)
    except KeyboardInterrupt:
        log.info(INTERRUPTED)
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


def job[Main: Callable[..., Any]](main: Main) -> Main:
    """Run `main` now, if Snakemake started this script. It may return its methods' outcomes."""
    if snakemake := main.__globals__.get("snakemake"):
        sys.exit(_run(main, snakemake))
    return main
