# Reads the settings, and joins the rules to hscbench.planning, which knows what a run will do.

import os
import re
import shlex
import sys
import time
from functools import partial
from inspect import signature
from itertools import product
from pathlib import Path

from msgspec import to_builtins

from hscbench.datasets.registry import REFERENCE_COLLECTION
from hscbench.errors import ERROR, InputError, escape_unprintable
from hscbench.jobs import closing
from hscbench.planning import parameters
from hscbench.planning import resources as costs
from hscbench.planning.command_line import read_command_line
from hscbench.planning.config import load_settings
from hscbench.planning.invocation import Invocation
from hscbench.jobs.job import job_name
from hscbench.planning.paths import (
    HOME,
    RECORDS_KEPT,
    SUMMARY,
    SUMMARY_FIGURES,
    TABLE_FORMATS,
    Folder,
)
from hscbench.planning.plan import SHARED, Plan
from hscbench.planning.studies import STUDIES
from hscbench.support.fingerprint import PACKAGE, digest, source_digest


def read_run():
    """A mistake in the settings is one line. Snakemake would wrap any exception in many."""
    if not workflow.is_main_process:
        return Invocation.from_handover(os.environ["HSCBENCH_RUN"])
    # The pairs as typed: Snakemake's `config` has turned a name such as 2024_01 into a number.
    given = workflow.config_settings
    files = [HOME / "config.yaml", Path("config.yaml"), *map(Path, given.configfiles)]
    try:
        return Invocation.checked(
            load_settings(files, given.config_args or []), read_command_line()
        )
    except (InputError, OSError) as error:
        print(f"{ERROR}{error}", file=sys.stderr, flush=True)
        os._exit(1)


STARTED, RUN = time.time(), read_run()
SETTINGS = RUN.settings
LOOK = dict(
    width=SETTINGS.figure_width, font=SETTINGS.figure_font, font_size=SETTINGS.figure_font_size
)
REPORTS = [plan.folder.report for plan in RUN.active if plan.request.asked]
REPORTS += [SUMMARY.report] if RUN.summarised else []

# A job takes one feature of a large collection, or all the features of a small one.
PART = "all" if RUN.is_small else "{feature}"
FEATURES = RUN.features_in_a_job(Plan.features)
WITH_DISTANCES = RUN.features_in_a_job(Plan.distances)
METHODS = [f"{feature}/{algorithm}" for feature, algorithm in RUN.pairs_in_a_job()]

os.environ.update(
    HSCBENCH_RUN=RUN.handover(), HSCBENCH_ENVS=str(HOME / "envs"), HF_HUB_DISABLE_PROGRESS_BARS="1"
)
if SETTINGS.offline:
    os.environ.update(HF_HUB_OFFLINE="1")
if os.path.exists(sys.executable):  # `script:` does not quote it, and its folder may have spaces
    sys.executable = shlex.quote(sys.executable)


envvars:
    "HSCBENCH_RUN",


wildcard_constraints:
    collection="|".join(map(re.escape, RUN.plans)),
    feature=r"[\w-]+",
    batch=r"[\w.-]+",
    shard=r"\d+",


def ask(function, wildcards, **more):
    """Call a function of the job's plan, with the wildcards that it has arguments for."""
    plan = RUN.plans[wildcards.get("collection", REFERENCE_COLLECTION)]
    named = {
        name: value for name, value in wildcards.items() if name in signature(function).parameters
    }
    return function(plan.for_feature(wildcards.get("feature")), **named, **more)


def each(pattern, **functions):
    """As `expand`, over lists that depend on the collection."""

    def files(wildcards):
        lists = [ask(function, wildcards) for function in functions.values()]
        values = (dict(zip(functions, chosen)) for chosen in product(*lists))
        return [pattern.format(**dict(wildcards.items()) | each) for each in values]

    return files


def planned(function):
    """A parameter. Snakemake compares only plain values with those of the last run."""
    return lambda wildcards: to_builtins(ask(function, wildcards))


def untracked(function):
    """A parameter that changes no result. Snakemake compares none that takes `input`."""
    return lambda wildcards, input: to_builtins(ask(function, wildcards))


def forced(*rules):
    """The outputs that -R or -F names. They are computed anew, whatever the cache holds."""
    names = set(RUN.command.forced)
    return lambda wildcards, output: [file for file in output if names & {"*", file, *rules}]


def revision(rule, *patterns, folder=None, script=None):
    """Changes with the code that the rule's script imports, and with what Snakemake cannot see:
    an output that was edited, a method that failed, a file that a user's method read."""
    code = [source_digest(HOME / f"scripts/{script or rule}.py")]
    for file in sorted(file for pattern in patterns for file in PACKAGE.glob(pattern)):
        code.append(source_digest(file))

    def value(wildcards):
        revisions = RUN.revisions.get(folder or Folder(wildcards.collection), {})
        return [digest(code), revisions.get(job_name(rule, dict(wildcards.items())), 0)]

    return value


def memory(cost):
    return lambda wildcards, threads, attempt: ask(cost, wildcards, threads=threads).memory_mb(
        attempt
    )


def minutes(cost):
    return lambda wildcards, threads, attempt: ask(cost, wildcards, threads=threads).minutes(
        attempt
    )


def output_list(rule):
    return Folder("{collection}").output_list(rule)


def environment(extra=None):
    return str(HOME / f"envs/{extra or 'hscbench'}.yaml")


def get_model_environment(wildcards):
    features = RUN.plans[wildcards.collection].methods.features
    return environment(wildcards.batch != SHARED and features[wildcards.batch].extra)


def get_shards(wildcards):
    plan = RUN.plans[wildcards.collection].for_feature(wildcards.get("feature"))
    return [
        plan.folder.shard(batch, number) for batch in plan.batches() for number in plan.shards()
    ]


def get_algorithm_environment(wildcards):
    plan = RUN.plans[wildcards.collection]
    chosen = (plan.methods.algorithms.get(pair.algorithm) for pair in plan.pairs())
    extras = {each.extra for each in chosen if each and each.extra}
    return environment("turtle" if len(extras) > 1 else next(iter(extras), None))  # that has both


def get_reference_files(wildcards):
    plan = RUN.plans[REFERENCE_COLLECTION]
    folder, studies = plan.folder, [STUDIES[name] for name in plan.studies()]
    files = [file for study in studies for file in study.files(folder, SETTINGS.figure_formats)]
    files += [folder.images, folder.scores, folder.provenance, *map(folder.clusters, plan.pairs())]
    return [file for file in files if folder.work not in file.parents]


def in_report(files, subcategory):
    """The files, marked for `snakemake --report`."""
    place = {"category": "{collection}", "subcategory": subcategory}
    return [report(file, labels={"file": Path(file).name}, **place) for file in files]


def files_of(study):
    """Its tables and figures, as hscbench.planning.studies names them."""
    folders = [plan.folder for plan in RUN.active if study in plan.request.asked]
    return [
        file for folder in folders for file in STUDIES[study].files(folder, SETTINGS.figure_formats)
    ]


def end_run(succeeded):
    RUN.end()
    escape_unprintable()
    if succeeded:
        print(closing.results(RUN), flush=True)
    if errors := closing.errors(RUN, STARTED):
        print("", *errors, sep="\n", file=sys.stderr, flush=True)
        if succeeded:
            sys.exit(1)
