"""One run of the workflow: its collections, checked before any job, and the files it may write."""

import json
import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

import msgspec
from filelock import FileLock, Timeout

from hscbench.clustering.method import Pair
from hscbench.datasets.registry import COLLECTIONS, OWN_IMAGES
from hscbench.errors import InputError
from hscbench.features.registry import FEATURES
from hscbench.planning import settings as schema
from hscbench.planning.adoption import adopt, ledger_of
from hscbench.planning.collections import chosen_collections
from hscbench.planning.command_line import CommandLine
from hscbench.planning.experiment import SMALL
from hscbench.planning.ownership import Ledger
from hscbench.planning.paths import (
    RANKS,
    RECORDS_KEPT,
    REFERENCE,
    SUMMARY,
    SUMMARY_FIGURES,
    TABLE_FORMATS,
    Folder,
    summary_tables,
)
from hscbench.planning.plan import Forecast, Plan
from hscbench.planning.request import Request, check_request, default_studies, read_request
from hscbench.planning.studies import LEADERBOARD, STUDIES
from hscbench.planning.unused import refuse_unused
from hscbench.reporting.fonts import require_font
from hscbench.support.extras import missing
from hscbench.support.storage import write_text

ANY_FEATURE = "{feature}"  # as a wildcard


class Invocation:
    def __init__(self, settings: schema.Settings, command: CommandLine) -> None:
        self.settings, self.command = settings, command
        if REFERENCE.name in command.targets and not settings.features:  # those of extras too
            usual = FEATURES.items()
            settings.features = [n for n, f in usual if f.by_default and not missing(f.imports)]
        chosen = chosen_collections(settings)
        self.chosen = list(chosen)
        collections = {name: schema.Member() for name in COLLECTIONS} | chosen
        self.plans = {name: Plan(name, each, settings) for name, each in collections.items()}
        self.revisions: dict[Folder, dict[str, int]] = {}

    @classmethod
    def checked(cls, settings: schema.Settings, command: CommandLine) -> Self:
        """It reads the results folders, and changes nothing in them."""
        require_font(settings.figure_font)
        run = cls(settings, command)
        wants_summary = any(Path(each).is_relative_to(SUMMARY.root) for each in command.targets)
        targets = command.targets + [LEADERBOARD] * wants_summary
        defaults = {}
        for name, plan in run.plans.items():
            origin = OWN_IMAGES if len(run.chosen) > 1 or plan.methods.varies else plan.origin
            default = default_studies(origin.study, plan.methods) if name in run.chosen else []
            plan.request = read_request(targets, default, plan.origin, plan.folder, plan.methods)
            defaults[name] = default or [origin.study]
        refuse_unused(run.active, run.chosen, defaults, settings, command)
        for plan in run.active:
            check_request(plan.request, plan.name, plan.methods, not plan.forecast.may_be_stored)
        run._locks = [_lock(folder) for folder in run.outputs if command.runs_jobs]
        for folder, outputs in run.outputs.items():
            ledger = ledger_of(folder)
            for plan in run.active:
                ledger.require_no_output(outputs, plan.user_files())
            ledger.require_free(outputs)
            run.revisions[folder] = ledger.revisions(trusting=command.touches)
        run._note_outputs()
        return run

    def _note_outputs(self) -> None:
        """Beside Snakemake's records, as inputs of the rules."""
        studies, formats = self.of_any(Plan.studies), self.settings.figure_formats
        lists = {
            "features": self.features_in_a_job(Plan.features),
            "distances": self.features_in_a_job(Plan.distances),
            "cluster": self.pairs_in_a_job(),
            "tables": studies,
            "figures": (studies, formats),
            "summary": (self.summary_tables(), formats),
        }
        notes = {f.output_list(r): each for f in self.outputs for r, each in lists.items()}
        for file, content in (notes | {RECORDS_KEPT: []}).items():
            if not file.exists() or file.read_text("utf-8") != repr(content):
                write_text(file, repr(content))

    _locks: list[FileLock]  # held until the process ends, however it ends

    @cached_property
    def active(self) -> list[Plan]:
        return [plan for plan in self.plans.values() if plan.request != Request()]

    @cached_property
    def summarised(self) -> list[str]:
        """The collections that are compared with each other."""
        names = [n for n in self.chosen if LEADERBOARD in self.plans[n].request.asked]
        return names if len(names) > 1 else []

    @cached_property
    def is_small(self) -> bool:
        """If so, starting Python costs more than a feature's work, and one job takes them all."""
        return all(plan.forecast.images <= SMALL for plan in self.active)

    def of_any[Item](self, items_of: Callable[[Plan], Iterable[Item]]) -> list[Item]:
        """A rule has the same outputs for every collection."""
        return list(dict.fromkeys(item for plan in self.active for item in items_of(plan)))

    def features_in_a_job(self, features_of: Callable[[Plan], Iterable[str]]) -> list[str]:
        return self.of_any(features_of) if self.is_small else [ANY_FEATURE]

    def pairs_in_a_job(self, feature: str = ANY_FEATURE) -> list[Pair]:
        pairs = self.of_any(Plan.pairs)
        return pairs if self.is_small else [*dict.fromkeys(Pair(feature, a) for _, a in pairs)]

    def of_studies(self, part: str) -> list[str]:
        return self.of_any(
            lambda plan: (n for s in plan.studies() for n in getattr(STUDIES[s], part))
        )

    def summary_tables(self) -> list[str]:
        pairs = [
            pair for name in self.summarised for pair in self.plans[name].study_pairs(LEADERBOARD)
        ]
        return summary_tables(dict.fromkeys(pair.feature for pair in pairs))

    def _outputs_of(self, plan: Plan) -> list[Path]:
        folder, formats = plan.folder, self.settings.figure_formats
        plans = self.active if self.is_small else [plan]
        files = [
            folder.images,
            folder.audit,
            *(folder.published + folder.lists if plan.studies() else []),
        ]
        files += [folder.keyword_labels] if plan.collection.keywords else []
        files += [folder.feature(name) for each in plans for name in each.features()]
        files += [folder.distances(name) for each in plans for name in each.distances()]
        for feature in {pair.feature for pair in plan.pairs()}:
            files += map(folder.clusters, self.pairs_in_a_job(feature))
        for study in self.of_any(Plan.studies) if plan.studies() else []:
            files += [
                f for f in STUDIES[study].files(folder, formats) if folder.work not in f.parents
            ]
        return files

    @cached_property
    def outputs(self) -> dict[Folder, list[Path]]:
        """The files that this run may write where users look."""
        found = {plan.folder: self._outputs_of(plan) for plan in self.active}
        if self.summarised:
            formats = ("csv", *self.settings.figure_formats)
            found[SUMMARY] = [*SUMMARY.published, *RANKS]
            found[SUMMARY] += [
                SUMMARY.table(n, f) for n in self.summary_tables() for f in TABLE_FORMATS
            ]
            found[SUMMARY] += [SUMMARY.figure(n, f) for n in SUMMARY_FIGURES for f in formats]
        return found

    def start(self) -> None:
        for folder in () if self.command.touches else {*self.outputs, SUMMARY}:
            adopt(ledger := ledger_of(folder))
            if folder in self.outputs:
                ledger.begin_run(self.revisions[folder])

    def end(self) -> None:
        """A summary of an earlier run goes too, if this one changed its collections."""
        for folder in dict.fromkeys([*self.outputs, SUMMARY]):
            Ledger(folder).end_run()

    def handover(self) -> str:
        """The run as text, for the jobs of a cluster, which each read the Snakefile again."""
        plans = {plan.name: (plan.request, plan.forecast) for plan in self.active}
        parts = [self.settings.model_dump(), msgspec.to_builtins((self.command, plans))]
        return os.fsencode(json.dumps(parts, default=str)).hex()

    @classmethod
    def from_handover(cls, text: str) -> Self:
        settings, rest = json.loads(bytes.fromhex(text))
        command, plans = msgspec.convert(
            rest, tuple[CommandLine, dict[str, tuple[Request, Forecast]]]
        )
        run = cls(schema.Settings.model_validate(settings), command)
        for name, (request, forecast) in plans.items():
            run.plans[name].request, run.plans[name].forecast = request, forecast
        return run


def _lock(folder: Folder) -> FileLock:
    """Snakemake's own lock will not do: any run that ends in this folder lifts it."""
    try:
        (lock := FileLock(folder.lock)).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is at work on {folder.root}; wait for it to end") from None
    return lock
