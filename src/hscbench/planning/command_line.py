"""What Snakemake was asked to do. A rule's outputs depend on it, and Snakemake tells a workflow
only once it has read the rules, so this asks Snakemake's parser."""

import os
import sys
from dataclasses import dataclass, field

# With any of these, no job runs.
_ONLY_LOOKS = """dryrun summary detailed_summary dag rulegraph filegraph d3dag lint list_rules
    list_target_rules list_changes list_untracked report unlock""".split()  # noqa: SIM905


@dataclass(frozen=True)
class CommandLine:
    targets: list[str] = field(default_factory=lambda: ["all"])
    forced: list[str] = field(default_factory=list)  # rules and files; * is all of them
    runs_jobs: bool = True
    touches: bool = False
    stops_early: bool = False
    typed: list[str] = field(default_factory=list)  # the keys of --config


def read_command_line() -> CommandLine:
    if "snakemake.cli" not in sys.modules:  # it was started through its API
        return CommandLine()
    from snakemake.cli import get_argument_parser

    given, _ = get_argument_parser().parse_known_args(sys.argv[1:])
    targets, forced, until = (
        [*map(os.path.relpath, names or [])]
        for names in (given.targets, given.forcerun, given.until)
    )
    files = [name for name in (*forced, *until) if os.sep in name]
    return CommandLine(
        [*(targets or ["all"]), *files],
        ["*"] if given.forceall else forced + targets * given.force,
        not any(getattr(given, name) for name in _ONLY_LOOKS),
        given.touch or given.executor == "touch",
        bool(until or given.omit_from),
        [pair.partition("=")[0] for pair in given.config or []],
    )
