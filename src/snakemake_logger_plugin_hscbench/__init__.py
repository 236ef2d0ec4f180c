"""Shows a run's progress by stage. Snakemake finds this as `--logger hscbench`, by its name."""

import logging
import re
import sys
import time

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

_STAGES = {
    "download": "Fetching",
    "scan": "Listing the files",
    "extract": "Describing the images",
    "embed": "Describing the images",
    "keyword_classes": "Building classes from keywords",
    "features": "Computing features and distances",
    "cluster": "Clustering",
    "cluster_subsets": "Clustering parts of the collection",
    "score": "Scoring",
    "figures": "Drawing",
    "report": "Writing the report",
    "summary": "Comparing the collections",
}
# What Snakemake says of any failed job. The run ends with the job's own message.
_ROUTINE = re.compile(
    r"CalledProcessError|At least one job did not|Exiting because|Removing output files"
    r"|Shutting down|Will exit after|Job failed, going on|Complete log|Cannot restore"
)
_MOST_STEPS, _LEAST_SECONDS = 20, 30


class LogHandler(LogHandlerBase):
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._started = self._last_line = time.monotonic()
        self._stages: set[str] = set()
        self._step = 0

    def _say(self, text: str) -> None:
        self._last_line = time.monotonic()
        minutes, seconds = divmod(int(self._last_line - self._started), 60)
        print(f"[{minutes}:{seconds:02}] {text}", file=sys.stderr, flush=True)

    def emit(self, record: logging.LogRecord) -> None:
        values, message = vars(record), record.getMessage()
        event = values.get("event")
        if event == LogEvent.JOB_INFO:
            stage = _STAGES.get(values["rule_name"])
            if stage and stage not in self._stages:
                self._stages.add(stage)
                self._say(stage)
        elif event == LogEvent.PROGRESS:
            step = _MOST_STEPS * values["done"] // values["total"]
            if step != self._step and time.monotonic() - self._last_line > _LEAST_SECONDS:
                self._step = step
                self._say(f"{values['done']} of {values['total']} jobs done")
        elif event in (LogEvent.JOB_ERROR, LogEvent.GROUP_ERROR) or _ROUTINE.search(message):
            return
        elif message.startswith("Nothing to be done"):
            print("Nothing to do: the results are up to date.", file=sys.stderr)
        elif record.levelno >= logging.WARNING:
            print(message, file=sys.stderr)
