"""What a rule needs to know of one job, and the command that starts it."""

import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from hscbench.planning.paths import HOME, RECORDS_KEPT, Folder
from hscbench.planning.resources import Cost
from hscbench.support.fingerprint import PACKAGE, source_digest


def script_code(script: str) -> str:
    """A digest of a script and of all of hscbench that it imports."""
    return source_digest(HOME / "scripts" / f"{script}.py")


@dataclass(frozen=True)
class Job:
    script: str
    arguments: Mapping[str, object]  # of the script's `main`
    needs: Sequence[Path] = ()  # it reruns when these change
    # These only have to be there, and must be checkpoints' files. While a job that it waits for is
    # due, Snakemake overlooks this one's reasons to run; only a checkpoint makes it look again.
    waits_for: Sequence[Path] = ()
    watches: object = None  # it reruns when this changes, too
    cost: Cost = field(default_factory=Cost)

    def in_folder(self, name: str) -> Job:
        """Every script takes the collection's folder."""
        return replace(self, arguments={"folder": Folder(name), **self.arguments})

    @property
    def inputs(self) -> list[str]:
        return [*map(str, [*self.needs, RECORDS_KEPT])]

    @property
    def encoded(self) -> str:
        return json.dumps(msgspec.to_builtins(self.arguments), ensure_ascii=False)

    @property
    def state(self) -> list[object]:
        return [script_code(self.script), self.watches]


def environment_file(extra: str | None = None) -> str:
    return str(HOME / "envs" / f"{extra or 'hscbench'}.yaml")


def shell_prefix(offline: bool, conda: bool) -> str:
    """Defines `run_script`. A function holds the paths, so that moving them reruns nothing."""
    python, variables = sys.executable, ["HF_HUB_DISABLE_PROGRESS_BARS=1"]
    if offline:
        variables.append("HF_HUB_OFFLINE=1")
    if conda:  # its environment holds the libraries; hscbench itself comes from the host
        link = (RECORDS_KEPT.parent / "library" / PACKAGE.name).absolute()
        if link.resolve() != PACKAGE.resolve():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(PACKAGE.resolve())
        variables, python = [*variables, f"PYTHONPATH={link.parent}"], "python"
    launch = shlex.join(["env", *variables, python, "-P", "-m", "hscbench.support.jobs"])
    script = f'{shlex.quote(str(HOME / "scripts"))}/"$name.py"'
    prefix = f'set -euo pipefail; run_script() (name=$1; shift; exec {launch} {script} "$@"); '
    return prefix.replace("{", "{{").replace("}", "}}")
