# The settings, and the functions that the rules share. The logic is in hscbench.planning.

import json
import os
import re
import shlex
import sys
import time
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from hscbench.datasets.listing import stamp
from hscbench.errors import ERROR, InputError
from hscbench.fingerprint import PACKAGE, digest, module_digest, source_digest
from hscbench.planning.collections import FROM_KEYWORDS, NO_LABELS, RESULTS
from hscbench.planning.invocation import Invocation
from hscbench.planning.methods import EXTERNAL
from hscbench.planning.plan import Plan, keyword_options
from hscbench.planning.request import Request
from hscbench.planning.resources import SMALL, Cost
from hscbench.reporting.summary import closing_words, errors_since
from hscbench.storage import read_json
from hscbench.studies import BASELINE_PAIRS, PAPER_METHODS, SENSITIVITY_PARTS, STUDIES

STARTED = time.time()
HOME = Path(workflow.basedir)
REFERENCE = HOME / "results" / "reference"
ENVIRONMENT = str(HOME / "envs" / "hscbench.yaml")


def or_stop(make, *arguments):
    """A mistake in the settings is one line. Snakemake would wrap any exception in many."""
    try:
        return make(*arguments)
    except (InputError, OSError) as error:
        print(f"{ERROR}{error}", file=sys.stderr, flush=True)
        os._exit(1)


RUN = or_stop(Invocation, HOME, config)
SETTINGS = RUN.settings

# Snakemake compares settings and code with its records in .snakemake/. If those are lost, this
# file is made anew, and everything that follows from it reruns.
RECORDS = Path(".snakemake/hscbench/records")
if not RECORDS.exists():
    RECORDS.parent.mkdir(parents=True, exist_ok=True)
    RECORDS.touch()

PYTHON = [sys.executable]
if any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
    # The environment holds the libraries; hscbench itself, and nothing else, comes from the host.
    LIBRARY = Path(".snakemake/hscbench/library/hscbench").absolute()
    if LIBRARY.resolve() != PACKAGE.resolve():
        LIBRARY.parent.mkdir(exist_ok=True)
        LIBRARY.unlink(missing_ok=True)
        LIBRARY.symlink_to(PACKAGE.resolve())
    PYTHON = [f"PYTHONPATH={LIBRARY.parent}", "python"]
    os.environ.update(HSCBENCH_ENVS=str(HOME / "envs"))
# Repeated fits reuse freed memory instead of faulting it in anew, which also steadies their times.
VARIABLES = ["MALLOC_MMAP_THRESHOLD_=33554432", "MALLOC_TRIM_THRESHOLD_=134217728"]
PYTHON = ["env", *VARIABLES, *["HF_HUB_OFFLINE=1"] * SETTINGS.offline, *PYTHON]
# A shell function holds the paths, so that moving the checkout or its Python reruns nothing.
# `shell:` starts a job three times sooner than `script:`.
LAUNCH = f'exec {shlex.join(PYTHON)} -P -m hscbench.jobs {shlex.quote(str(HOME / "scripts"))}/"$name.py" "$@"'
shell.prefix("set -euo pipefail; run_script() (name=$1; shift; {LAUNCH}); ")
SCRIPT = "run_script {params.script} {params.files:q} {params.settings:q} {log:q}"


wildcard_constraints:
    collection="|".join(map(re.escape, RUN.methods)),
    feature=r"[\w-]+",
    algorithm=r"[\w-]+",


@cache
def request():
    """Snakemake knows the targets only once it has read the rules."""
    return or_stop(Request, RUN, workflow.dag_settings.targets)


def named_files(wildcards, input, output):
    """A job's files, for its script. Inputs called `after` only order or trigger the job."""
    inputs = {name: files for name, files in input.items() if name != "after"}
    return json.dumps({"input": inputs, "output": dict(output.items())}, ensure_ascii=False)


def job(script, settings=dict, depends_on=None):
    """The params of a rule: a change to its settings, its code or `depends_on` reruns it."""

    def as_json(wildcards):
        return json.dumps(settings(wildcards) if settings is not dict else {}, ensure_ascii=False)

    code = source_digest(HOME / "scripts" / f"{script}.py")
    return dict(
        script=script, files=named_files, settings=as_json, code=code, depends_on=depends_on
    )


def of(wildcards, *patterns, **values):
    """Paths within this job's collection."""
    return expand(patterns, collection=wildcards.collection, **values)


def methods(wildcards):
    return RUN.methods[wildcards.collection]


def admitted(wildcards):
    """The files of the checkpoint that fixes a collection's images."""
    return checkpoints.admit.get(collection=wildcards.collection).output


def images(wildcards):
    return admitted(wildcards).images


def members(wildcards):
    return admitted(wildcards).members


def plan(wildcards):
    return Plan(methods(wildcards), read_json(Path(admitted(wildcards).summary)))


def content(wildcards):
    """Changes with the images, but not with their labels or dates."""
    return plan(wildcards).summary["content"]


def size(wildcards):
    """The number of images, or before they are admitted, of files."""
    for name in ("summary", "source"):
        if (file := RESULTS / wildcards.collection / "work" / f"{name}.json").exists():
            return read_json(file)["images"]
    return SMALL


def threads_by_size(wildcards):
    return 1 if size(wildcards) <= SMALL else 8


def needs(cost=Cost()):
    """A rule's resources, from a `Cost` or from a function of the wildcards that gives one."""
    cost_of = cost if callable(cost) else lambda wildcards: cost

    def mem_mb(wildcards, input, attempt):
        files = [Path(file) for file in input if Path(file).parent.name != "distances"]
        input_mb = sum(file.stat().st_size for file in files) / 1e6
        return cost_of(wildcards).memory_mb(size(wildcards), input_mb, attempt)

    def runtime(wildcards, input, attempt):
        return cost_of(wildcards).minutes(size(wildcards), attempt)

    return dict(mem_mb=mem_mb, runtime=runtime, slots=1)  # see profiles/slurm


def grouped(stage):
    """On a cluster, a small collection's jobs share a submission. A user's own method never
    does, since one failure would cost the whole group its results."""

    def group(wildcards):
        own = {*SETTINGS.own_features, *SETTINGS.own_algorithms}
        alone = size(wildcards) > SMALL or own & set(wildcards) or "dinov2" in wildcards
        return None if alone else stage

    return group


def runs_of(wildcards, pairs):
    """The inputs `labels` and `records` of these (feature, algorithm) pairs."""
    names = [f"{feature}/{algorithm}" for feature, algorithm in pairs]
    return {
        "labels": of(wildcards, "results/{collection}/clusters/{name}.csv", name=names),
        "records": of(wildcards, "results/{collection}/work/runs/{name}.npz", name=names),
    }


def features_of(wildcards, names):
    return of(wildcards, "results/{collection}/features/{name}.npy", name=names)


def finished(wildcards):
    """What the targets of this run ask for."""
    asked = request().asked
    ranked = sum("leaderboard" in studies for studies in asked.values()) > 1
    return (
        expand(list(map(str, rules.publish.output)), collection=asked)
        + [*rules.rank.output] * ranked
    )


def print_results():
    sys.stdout.reconfigure(errors="replace")
    for name, studies in request().asked.items():
        print(closing_words(RESULTS / name, studies))
    if set(rules.rank.output) <= set(finished(None)):
        print("\n" + (RESULTS / "summary" / "ranks.md").read_text("utf-8"))


def print_errors():
    print("", *errors_since(STARTED, list(RESULTS.glob("*"))), sep="\n", file=sys.stderr)
