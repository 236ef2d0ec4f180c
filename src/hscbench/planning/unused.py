"""Refuses a setting that would have no effect on a run.

One config file serves many runs. So its settings are let be where the command line narrows the run:
to a target, to some collections, or to some methods. What is typed there never is.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from hscbench.clustering.method import Pair
from hscbench.clustering.registry import WITHOUT_K
from hscbench.datasets.registry import COLLECTIONS
from hscbench.errors import InputError
from hscbench.planning.collections import FROM_KEYWORDS, NO_LABELS
from hscbench.planning.command_line import CommandLine
from hscbench.planning.plan import Plan
from hscbench.planning.settings import Collection, Settings
from hscbench.planning.studies import (
    IMBALANCE,
    LABELLED,
    LEADERBOARD,
    SCALE,
    STUDIES,
    UNLABELLED,
    subset_values,
)

_TABLES = ("feature_tables", "cluster_tables")
_NARROW_COLLECTIONS = ("images", "embeddings", "dataset")
_NARROW_METHODS = ("features", "algorithms", "dataset")


class _Unused(NamedTuple):
    setting: str
    reason: str
    narrowing: tuple[str, ...] = ()  # the settings that, if typed, excuse it in a file
    only_if: str = ""  # what the images must turn out to be

    @property
    def message(self) -> str:
        return f"{self.setting} would have no effect: {self.reason}"


@dataclass
class _Work:
    """What a run does with a collection. One file of the results stands for them all."""

    plan: Plan
    studies: list[str]

    @property
    def pairs(self) -> list[Pair]:
        pairs = [pair for study in self.studies for pair in self.plan.study_pairs(study)]
        return pairs + self.plan.request.pairs

    @property
    def methods(self) -> set[str]:
        """The names of its features and algorithms."""
        plan, methods = self.plan, self.plan.methods
        features = {
            *plan.all_features(),
            *(f for s in self.studies for f in plan.study_features(s)),
        }
        names = features.union(*(methods.features[name].parts for name in features))
        names |= {methods.variant(pair.algorithm).base for pair in self.pairs}
        return names.union(*(STUDIES[study].algorithms for study in self.studies))


def _of_a_collection(work: _Work) -> Iterator[_Unused]:
    given = work.plan.collection
    has_table = given.labels not in (None, FROM_KEYWORDS, NO_LABELS) or given.keywords
    if given.id_column and not (has_table or given.feature_tables or given.cluster_tables):
        yield _Unused("id_column", "it names a column of a table, and there is none")
    if given.embeddings and given.value_range:
        yield _Unused("value_range", "embeddings have no pixels")
    for study, setting in ((SCALE, "sample"), (IMBALANCE, "imbalance")):
        if (
            subset_values(study, given)
            and study not in work.studies
            and not work.plan.request.any_file
        ):
            yield _Unused(setting, f"its list is for the targets leaderboard and {study}")
    for setting, chooser in zip(_TABLES, ("features", "algorithms"), strict=True):
        for name in getattr(given, setting).keys() - work.methods:
            reason = f"{name} is not among this run's {chooser}"
            yield _Unused(setting, reason, _NARROW_METHODS)


def _of_parameters(work: _Work, settings: Settings) -> Iterator[_Unused]:
    """Those that count only while another has a certain value."""
    methods, counts = work.plan.methods, work.plan.collection.clusters
    for setting in ("parameters", "grid"):
        for base, given in getattr(settings, setting).items():
            names = (p.algorithm for p in work.pairs if methods.variant(p.algorithm).base == base)
            variants = [methods.algorithms[name] for name in names]
            for key in given.keys() & variants[0].only_with if variants else ():
                other, value = condition = variants[0].only_with[key]
                if condition == WITHOUT_K and "auto" not in (counts or ()):
                    reason = f"{base} uses {key} only without k; set clusters=auto"
                    yield _Unused(setting, reason, ("clusters",), "" if counts else LABELLED)
                elif all(each.parameters.get(other) != value for each in variants):
                    yield _Unused(setting, f"{base} uses {key} only with {other}: {value}")


def _of_sources(plans: list[Plan], settings: Settings, typed: list[str]) -> Iterator[_Unused]:
    """A file may say where a site keeps collections that this run is not on."""
    origins = [plan.origin for plan in plans]
    for name, origin in COLLECTIONS.items():
        for setting in filter(None, (origin.copy_setting, origin.urls_setting)):
            if setting in typed and origin not in origins:
                yield _Unused(setting, f"this run is not on {name}")
    if "shard_size" in typed and not any(plan.shards() for plan in plans):
        yield _Unused("shard_size", "this run describes no image")
    if settings.collections and not any(plan.name in settings.collections for plan in plans):
        yield _Unused("collections", "this run is on none of them", _NARROW_COLLECTIONS)
    if "data_dir" in typed and not any(each in COLLECTIONS.values() for each in origins):
        yield _Unused("data_dir", "it is for the collections of dataset=")


def _of_methods(works: list[_Work], settings: Settings) -> Iterator[_Unused]:
    studies = {study for work in works for study in work.studies}
    used = set[str]().union(*(work.methods for work in works))
    for name, study in STUDIES.items():
        for setting in settings.changed().intersection(study.settings + study.chosen_by):
            if name not in studies:
                yield _Unused(setting, f"it is for the target {name}")
    for setting in ("own_features", "own_algorithms", "distances", "parameters", "grid"):
        for name in getattr(settings, setting).keys() - used:
            reason = f"{name} is not among this run's features and algorithms"
            yield _Unused(setting, reason, _NARROW_METHODS)
    for name in set(settings.features or ()) - used if LEADERBOARD in studies else ():
        yield _Unused("features", f"no collection of this run has {name}", _NARROW_COLLECTIONS)
    ran = {name for work in works for _, name in work.pairs}
    variants = (each for work in works for each in work.plan.methods.variants.values())
    if settings.grid and not any(each.settings and each.name in ran for each in variants):
        yield _Unused("grid", "it is for the targets leaderboard and sweep")
    if settings.subsamples and len(works) == 1:
        yield _Unused("subsamples", "without labels there is no score", ("images",), UNLABELLED)


def _of_targets(plans: list[Plan], chosen: list[str], settings: Settings) -> Iterator[_Unused]:
    if plans and not any(plan.name in chosen for plan in plans):
        own = {*Collection.model_fields, "name", "dataset", "collections"} - {"split"}
        for setting in settings.changed() & own:
            yield _Unused(setting, f"the target is on {plans[0].name}")


def refuse_unused(
    plans: list[Plan],
    chosen: list[str],
    defaults: dict[str, list[str]],
    settings: Settings,
    command: CommandLine,
) -> None:
    """`defaults` are each collection's studies where no target is named."""
    has_targets, given = command.targets != ["all"], settings.changed()
    if not (has_targets or given & {*_NARROW_COLLECTIONS, "collections", "wang", "data_dir"}):
        for setting in given.intersection(_TABLES):
            raise InputError(f"{setting}= needs its images: set images=, or dataset=wang")
    works = [_Work(p, p.studies() + defaults[p.name] * p.request.any_file) for p in plans]
    of_all = [*_of_targets(plans, chosen, settings), *_of_sources(plans, settings, command.typed)]
    of_all += _of_methods(works, settings)
    for work in works:
        for each in (*of_all, *_of_a_collection(work), *_of_parameters(work, settings)):
            is_narrowed = has_targets or {*each.narrowing}.intersection(command.typed)
            if each.setting not in command.typed and is_narrowed:
                continue
            if not each.only_if:
                raise InputError(each.message)
            idle_if = work.plan.request.idle_if | {each.only_if: each.message}
            work.plan.request = replace(work.plan.request, idle_if=idle_if)
