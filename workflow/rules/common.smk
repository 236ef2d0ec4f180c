# Joins the rules to hscbench.planning, which says what each job is.

import os
import re
import sys
import time
from functools import cache, partial
from pathlib import Path

from snakemake.exceptions import IncompleteCheckpointException

from hscbench.datasets.registry import REFERENCE_COLLECTION
from hscbench.errors import ERROR, InputError
from hscbench.planning import closing
from hscbench.planning.config import load_settings
from hscbench.planning.invocation import Invocation
from hscbench.planning.jobs import datasets, methods, reporting
from hscbench.planning.jobs.job import environment_file, shell_prefix
from hscbench.planning.paths import HOME, RANKS, SUMMARY, SUMMARY_PAGES, TABLE_FORMATS, Folder
from hscbench.planning.resources import Cost
from hscbench.planning.studies import STUDIES


def stop_on_mistake(step, *arguments):
    """A mistake in the settings is one line. Snakemake would wrap any exception in many."""
    try:
        return step(*arguments)
    except (InputError, OSError) as error:
        print(f"{ERROR}{error}", file=sys.stderr, flush=True)
        os._exit(1)


def wait_for_checkpoint(name, collection):
    return getattr(checkpoints, name).get(collection=collection)


# The pairs as typed: Snakemake's `config` has already turned a name such as 2024_01 into a number.
GIVEN = workflow.config_settings
if workflow.is_main_process:
    FILES = [HOME / "config.yaml", Path("config.yaml"), *map(Path, GIVEN.configfiles)]
    SETTINGS = stop_on_mistake(load_settings, FILES, GIVEN.config_args or [])
    INVOCATION = stop_on_mistake(Invocation, SETTINGS, wait_for_checkpoint)
else:
    INVOCATION = stop_on_mistake(Invocation.from_handover, *GIVEN.config_args, wait_for_checkpoint)
    SETTINGS = INVOCATION.settings
STARTED = time.time()
# Snakemake evaluates a default resource as Python, so that a partition called `all` is a function.
DEFAULT_RESOURCES = workflow.resource_settings.default_resources or {}
for KEY, RESOURCE in list(DEFAULT_RESOURCES.items()):
    if KEY.startswith("slurm_") and re.fullmatch(r"[A-Za-z][\w,.-]*", str(RESOURCE.raw)):
        DEFAULT_RESOURCES[KEY] = RESOURCE.raw

FOLDER = Folder("{collection}")
USES_CONDA = any(each.name == "CONDA" for each in workflow.deployment_settings.deployment_method)
os.environ.update(HSCBENCH_ENVS=str(HOME / "envs"))
shell.prefix(shell_prefix(SETTINGS.offline, USES_CONDA))
# `shell:` starts a job three times sooner than `script:`.
SCRIPT = "run_script {params.script} {params.arguments:q} {log:q}"


wildcard_constraints:
    collection="|".join(map(re.escape, INVOCATION.subjects)),
    batch=r"[\w.-]+",
    shard=r"[0-9a-f]+",
    study="|".join(STUDIES),


@cache
def get_invocation():
    """Snakemake knows the targets only once it has read the rules."""
    if workflow.is_main_process:
        stop_on_mistake(INVOCATION.take_targets, workflow.dag_settings.targets)
        GIVEN.config_args = [INVOCATION.handover()]
    return INVOCATION


def get_job(plan_job, wildcards):
    """`plan_job` takes the collection, and the rule's other wildcards by name."""
    others = dict(wildcards.items())
    name = others.pop("collection", REFERENCE_COLLECTION)
    return plan_job(get_invocation().subjects[name], **others).in_folder(name)


def inputs(plan_job):
    return dict(
        needs=lambda wildcards: get_job(plan_job, wildcards).inputs,
        waits_for=ancient(lambda wildcards: [*map(str, get_job(plan_job, wildcards).waits_for)]),
    )


def get_cost(plan_job, wildcards):
    """A dry run asks for it even of a job that still waits for a checkpoint."""
    try:
        return get_job(plan_job, wildcards).cost
    except IncompleteCheckpointException:
        return Cost()


def threads(plan_job):
    return lambda wildcards: get_cost(plan_job, wildcards).threads


def resources(plan_job):
    return dict(
        mem_mb=lambda wildcards, attempt: get_cost(plan_job, wildcards).memory_mb(attempt),
        runtime=lambda wildcards, attempt: get_cost(plan_job, wildcards).minutes(attempt),
    )


def params(plan_job):
    """A change to any of these reruns the job."""
    return dict(
        script=lambda wildcards: get_job(plan_job, wildcards).script,
        arguments=lambda wildcards: get_job(plan_job, wildcards).encoded,
        state=lambda wildcards: get_job(plan_job, wildcards).state,
    )


def plan_summary(_subject):
    return reporting.summarise(get_invocation())


def get_extractor_environment(wildcards):
    return environment_file(
        methods.extra_of(INVOCATION.subjects[wildcards.collection], wildcards.batch)
    )


def get_algorithm_environment(wildcards):
    subject = get_invocation().subjects[wildcards.collection]
    try:
        return environment_file(methods.extra_of_algorithms(subject, wildcards.batch))
    except IncompleteCheckpointException:
        return environment_file()


def for_report(files, subcategory):
    """The files, marked for `snakemake --report`."""
    place = {"category": "{collection}", "subcategory": subcategory}
    return [report(str(file), labels={"file": file.name}, **place) for file in files]


def in_each_collection(*files):
    return expand([*map(str, files)], collection=INVOCATION.chosen)


def tables(*names):
    return in_each_collection(
        *(FOLDER.table(name, form) for name in names for form in TABLE_FORMATS)
    )


def figures(*names):
    formats = ["csv", *SETTINGS.figure_formats]
    return in_each_collection(*(FOLDER.figure(name, form) for name in names for form in formats))


def get_supporting_files(wildcards):
    """What depends on the run: the methods' receipts, earlier studies, and the summary."""
    return [*map(str, reporting.supporting_files(get_invocation()))]


def start_run():
    dag = workflow.dag_settings
    get_invocation().start([rule.name for rule in workflow.rules] if dag.forceall else dag.forcerun)


def end_run(succeeded):
    sys.stdout.reconfigure(errors="replace")
    if succeeded:
        print(closing.results(get_invocation()), flush=True)
    if errors := closing.errors(get_invocation(), STARTED):
        print("", *errors, sep="\n", file=sys.stderr, flush=True)
        if succeeded:
            sys.exit(1)
