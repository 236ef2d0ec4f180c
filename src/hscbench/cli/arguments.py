"""Turns the words after `hscbench run` into Snakemake's arguments."""

import re
from itertools import pairwise
from pathlib import Path

from snakemake.cli import get_argument_parser

from hscbench.datasets.download import is_url
from hscbench.datasets.registry import COLLECTIONS
from hscbench.errors import InputError
from hscbench.planning.paths import HOME
from hscbench.planning.studies import STUDIES
from hscbench.support.storage import RESULTS

TARGETS = ("all", *STUDIES, *(target for each in COLLECTIONS.values() for target in each.targets))
_RESULT_SUFFIXES = (".npy", ".csv", ".md", ".tex", ".pdf", ".png", ".svg", ".html", ".json")
# With these options, Snakemake's own messages are what the user asks for.
_OWN_OUTPUT = (
    "dryrun",
    "verbose",
    "printshellcmds",
    "debug_dag",
    "logger",
    "unlock",
    "report",
    "lint",
    "list_rules",
    "list_target_rules",
    "quiet",
    "summary",
    "detailed_summary",
    "rulegraph",
    "dag",
    "filegraph",
)


def _take_config(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The KEY=VALUE pairs of every `--config`, and the other arguments."""
    config, rest, in_config = [], [], False
    for argument in arguments:
        is_pair = in_config and "=" in argument and not argument.startswith("-")
        in_config = is_pair or argument in ("--config", "-C")
        if is_pair:
            config.append(argument)
        elif not in_config:
            rest.append(argument)
    return config, rest


def snakemake_arguments(arguments: list[str], full_log: bool) -> list[str]:
    """Snakemake keeps only its last `--config`, and fails on a target after one: mend both."""
    config, options = _take_config(arguments)
    parsed, extra = get_argument_parser().parse_known_args(options)
    targets = []
    for word in [*parsed.targets, *(each for each in extra if not each.startswith("-"))]:
        options.remove(word)
        path = Path(word).expanduser()
        if word in TARGETS or (path.is_relative_to(RESULTS) and path.suffix in _RESULT_SUFFIXES):
            targets.append(word)
        elif "=" in word and not is_url(word) and not path.exists():
            config.append(word)
        elif any(each.startswith("images=") for each in config):
            raise InputError(f"'{word}' is not a target. Targets: {', '.join(TARGETS)}")
        else:
            config.insert(0, f"images={word if is_url(word) else path.absolute()}")
    for index, (option, value) in enumerate(pairwise(options)):
        shipped = HOME / "profiles" / value
        if option == "--profile" and shipped.is_dir() and not Path(value).exists():
            options[index + 1] = str(shipped)
    # Snakemake evaluates a resource as Python, where a partition called `all` is a function.
    options = [re.sub(r"^(slurm_\w+)=([A-Za-z][\w,.-]*)$", r"\1='\2'", each) for each in options]
    if not full_log and not any(getattr(parsed, name) for name in _OWN_OUTPUT):
        options += ["--logger", "hscbench"]
    return [*targets, *options, *(["--config", *config] if config else [])]
