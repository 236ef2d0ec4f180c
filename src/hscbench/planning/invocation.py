"""One invocation of the workflow: its collections, checked before any job, and what is asked."""

import json
from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path
from typing import Self

import msgspec

from hscbench.datasets.registry import COLLECTIONS, OWN_IMAGES
from hscbench.features.registry import FEATURES
from hscbench.planning import settings as schema
from hscbench.planning.adoption import adopt, drop_old_work
from hscbench.planning.collections import chosen_collections
from hscbench.planning.ownership import claim, require_free, require_no_output, require_own
from hscbench.planning.paths import RANKS, RECORDS_KEPT, REFERENCE, SUMMARY, summary_files
from hscbench.planning.request import Request, check_request, read_request
from hscbench.planning.spoilage import notice_spoilt_results
from hscbench.planning.studies import STUDIES
from hscbench.planning.subject import Subject
from hscbench.reporting.fonts import require_font
from hscbench.support.extras import missing
from hscbench.support.storage import remove, write_text


class Invocation:
    """`wait_for(checkpoint, collection)` returns only if that checkpoint's files are current."""

    def __init__(self, settings: schema.Settings, wait_for: Callable[[str, str], object]) -> None:
        self.settings = settings
        require_font(settings.figure_font)
        chosen = chosen_collections(settings)
        self.chosen = list(chosen)
        collections = {name: schema.Collection() for name in COLLECTIONS} | chosen
        self.subjects = {
            name: Subject(name, collection, settings, wait_for)
            for name, collection in collections.items()
        }

    @property
    def active(self) -> list[Subject]:
        return [each for each in self.subjects.values() if each.request != Request()]

    @property
    def ranked(self) -> dict[str, str]:
        """The study by which each collection is compared with the others, if there are several."""
        asked = {name: self.subjects[name].request.asked for name in self.chosen}
        studies = {name: a for name in asked for a in asked[name] if STUDIES[a].ranked}
        return studies if len(studies) > 1 else {}

    @property
    def summary_files(self) -> list[Path]:
        """Those that this run may write."""
        pairs = [p for name in self.ranked for p in self.subjects[name].methods.chosen_pairs(True)]
        return summary_files({pair.feature for pair in pairs}, self.settings.figure_formats)

    def take_targets(self, targets: Collection[str]) -> None:
        if REFERENCE.name in targets and not self.settings.features:  # those of extras too
            self.settings.features = [
                n for n, f in FEATURES.items() if f.by_default and not missing(f.imports)
            ]
        for name, subject in self.subjects.items():
            compares = len(self.chosen) > 1 or subject.methods.varies
            origin = OWN_IMAGES if compares else subject.origin
            default = origin.study if name in self.chosen else None
            subject.request = read_request(
                targets or ["all"], default, subject.origin, subject.folder, subject.methods
            )
        for subject in self.active:
            from_photos = bool(subject.place) or not subject.origin.has_reference
            check_request(subject.request, subject.name, subject.methods, from_photos)
            subject.listing  # noqa: B018 - it refuses a folder past max_files
            require_own(subject.folder)
        if self.ranked:
            require_own(SUMMARY)
            for reader in self.active:
                require_no_output(SUMMARY, self.summary_files, reader.inputs)
            require_free(SUMMARY, set(self.summary_files) - set(RANKS))
            notice_spoilt_results(SUMMARY)
        for subject in self.active:
            for reader in self.active:
                require_no_output(subject.folder, subject.outputs, reader.inputs)
            adopt(subject.folder, list(subject.methods.features))
            require_free(subject.folder, subject.outputs)
            notice_spoilt_results(subject.folder)
        if not RECORDS_KEPT.exists():
            write_text(RECORDS_KEPT, "")

    def handover(self) -> str:
        """The run as one `--config` pair, for the jobs of a cluster.

        Each reads the Snakefile again. Snakemake does not tell it the run's targets, and garbles
        the backslashes and quotes of the settings that it passes on.
        """
        requests = {subject.name: asdict(subject.request) for subject in self.active}
        text = json.dumps([self.settings.model_dump(), requests], default=str)
        return f"run=x{text.encode().hex()}"

    @classmethod
    def from_handover(cls, pair: str, wait_for: Callable[[str, str], object]) -> Self:
        settings, requests = json.loads(bytes.fromhex(pair.removeprefix("run=x")))
        run = cls(schema.Settings.model_validate(settings), wait_for)
        for name, request in requests.items():
            run.subjects[name].request = msgspec.convert(request, Request)
        return run

    def start(self, forced_rules: Collection[str]) -> None:
        if self.ranked:
            claim(SUMMARY, self.summary_files)
        for subject in self.active:
            drop_old_work(subject.folder)
            claim(subject.folder, subject.outputs)
            for rule in forced_rules:
                remove(subject.folder.records(rule))
