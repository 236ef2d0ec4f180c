"""One invocation of the workflow: its collections, checked before any job, and what is asked."""

import time
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path

from hscbench.datasets.census import Census
from hscbench.datasets.download import is_url
from hscbench.datasets.registry import COLLECTIONS, OWN_IMAGES, Origin
from hscbench.features.registry import FEATURES
from hscbench.planning import settings as schema
from hscbench.planning.adoption import adopt, drop_old_work
from hscbench.planning.collections import chosen_collections, existing
from hscbench.planning.methods import Methods
from hscbench.planning.ownership import claim, require_free, require_no_output, require_own
from hscbench.planning.paths import LOCKS, RECORDS_KEPT, REFERENCE, SUMMARY, Folder
from hscbench.planning.plan import Plan, feature_batches
from hscbench.planning.request import Request, check_request, read_request
from hscbench.planning.store import ScanSummary
from hscbench.planning.studies import STUDIES
from hscbench.reporting.fonts import require_font
from hscbench.support.listing import listing_digest
from hscbench.support.storage import read_json, recall, remove, write_json, write_text
from hscbench.support.tasks import Receipt


class Subject:
    """One collection in a run."""

    def __init__(self, name: str, methods: Methods, wait_for: Callable[[str, str], object]) -> None:
        self.name, self.folder, self.methods = name, Folder(name), methods
        self.settings, self.collection = methods.settings, methods.collection
        self.origin: Origin = COLLECTIONS.get(name, OWN_IMAGES)
        self.place = self.collection.images
        if (key := self.origin.copy_setting) and (copy := getattr(self.settings, key)):
            self.place = existing(key, copy, folder_allowed=True)
        self.request = Request()
        self._wait_for = wait_for
        self._plan: Plan | None = None

    @cached_property
    def listing(self) -> str:
        """Changes when any of the user's files does, which Snakemake alone would miss."""
        if self.place is None or is_url(self.place):
            return ""
        return listing_digest(Path(self.place), self.settings.max_files)

    @property
    def scan(self) -> ScanSummary:
        self._wait_for("scan", self.name)
        return read_json(self.folder.scan_summary, ScanSummary)

    @property
    def plan(self) -> Plan:
        self._wait_for("scan", self.name)  # until then, it is not known if `admit` is up to date
        self._wait_for("admit", self.name)
        census = read_json(self.folder.census, Census)
        if self._plan is None or self._plan.census != census:
            self._plan = Plan(self.methods, self.request, census)
        return self._plan

    @property
    def outputs(self) -> list[Path]:
        """The files that this run may write where users look."""
        folder, methods, request = self.folder, self.methods, self.request
        stored = self.origin.has_reference
        pairs = request.pairs + [
            p for s in request.covered for p in STUDIES[s].pairs(methods, stored)
        ]
        features = [
            n for names in feature_batches(methods, request, stored).values() for n in names
        ]
        files = [folder.images, folder.audit, *map(folder.clusters, pairs)]
        files += [*map(folder.feature, features), *map(folder.distances, features)]
        files += folder.published if request.covered else []
        files += [folder.keyword_labels] if self.collection.keywords else []
        for study in (STUDIES[name] for name in request.covered):
            files += study.tabulated(folder) + study.drawn(folder, self.settings.figure_formats)
        return files

    @property
    def inputs(self) -> dict[str, str]:
        """The user's files, by their settings."""
        given = self.collection
        named = given.model_dump(include={"images", "labels", "keywords", "thesaurus"})
        return {k: v for k, v in named.items() if v} | given.feature_tables | given.cluster_tables

    @property
    def last_voided(self) -> float | None:
        """For the params of a last job: Snakemake remakes a receipt only for a job that runs."""
        return recall(self.folder.voided, float)

    def drop_void_receipts(self) -> None:
        """Make Snakemake run the jobs whose results were since changed or deleted, or failed."""
        if any(LOCKS.glob("*")):  # another run is at work
            return
        for file in list(self.folder.receipts.rglob("*.json")):
            if not (receipt := recall(file, Receipt)) or not receipt.holds():
                for void in (file, self.folder.scan_summary, self.folder.census):
                    void.unlink(missing_ok=True)
                write_json(self.folder.voided, time.time())


class Invocation:
    """`wait_for(checkpoint, collection)` returns only if that checkpoint's files are current."""

    def __init__(self, settings: schema.Settings, wait_for: Callable[[str, str], object]) -> None:
        self.settings = settings
        require_font(settings.figure_font)
        chosen = chosen_collections(settings)
        self.chosen = list(chosen)
        collections = {name: schema.Collection() for name in COLLECTIONS} | chosen
        self.subjects = {
            name: Subject(name, Methods(settings, collection), wait_for)
            for name, collection in collections.items()
        }

    @property
    def active(self) -> list[Subject]:
        return [each for each in self.subjects.values() if each.request != Request()]

    @property
    def ranked(self) -> dict[str, str]:
        """The study by which each collection is compared with the others, if there are several."""
        studies = {s.name: a for s in self.active for a in s.request.asked if STUDIES[a].ranked}
        return studies if len(studies) > 1 else {}

    def take_targets(self, targets: Collection[str]) -> None:
        if REFERENCE.name in targets and not self.settings.features:  # those of extras too
            self.settings.features = [
                n for n, f in FEATURES.items() if f.by_default and not f.missing
            ]
        for name, subject in self.subjects.items():
            origin = subject.origin if len(self.chosen) == 1 else OWN_IMAGES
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
        for subject in self.active:
            for reader in self.active:
                require_no_output(subject.folder, subject.outputs, reader.inputs)
            adopt(subject.folder, list(subject.methods.features))
            require_free(subject.folder, subject.outputs)
            subject.drop_void_receipts()
        if not RECORDS_KEPT.exists():
            write_text(RECORDS_KEPT, "")

    def recall_targets(self) -> None:
        """On a cluster each job reads the Snakefile again, and is not told the run's targets."""
        for subject in self.subjects.values():
            subject.request = recall(subject.folder.request, Request) or Request()

    def start(self, forced_rules: Collection[str]) -> None:
        for subject in self.active:
            drop_old_work(subject.folder)
            claim(subject.folder, subject.outputs)
            write_json(subject.folder.request, subject.request)
            for rule in forced_rules:
                remove(subject.folder.records(rule))
