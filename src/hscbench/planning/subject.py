"""One collection in a run: its settings, its files, and what is known of it so far."""

import time
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from pathlib import Path

from hscbench.datasets.census import Census
from hscbench.datasets.download import is_url
from hscbench.datasets.registry import COLLECTIONS, OWN_IMAGES, Origin
from hscbench.planning.collections import existing
from hscbench.planning.methods import Methods
from hscbench.planning.paths import LOCKS, Folder
from hscbench.planning.plan import Plan, feature_batches
from hscbench.planning.request import Request
from hscbench.planning.store import ScanSummary
from hscbench.planning.studies import STUDIES
from hscbench.support.jobs import has_finished
from hscbench.support.listing import listing_digest
from hscbench.support.storage import read_json, recall, write_json
from hscbench.support.tasks import drop_void_receipts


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
        studies = [STUDIES[name] for name in request.covered]
        pairs = chain(request.pairs, *(study.pairs(methods, stored) for study in studies))
        features = list(chain(*feature_batches(methods, request, stored).values()))
        files = [folder.images, folder.audit, *map(folder.clusters, pairs)]
        files += [*map(folder.feature, features), *map(folder.distances, features)]
        files += folder.published if request.covered else []
        files += [folder.keyword_labels] if self.collection.keywords else []
        for study in studies:
            files += study.tabulated(folder) + study.drawn(folder, self.settings.figure_formats)
        return files

    @property
    def inputs(self) -> dict[str, str]:
        """The user's files, by their settings."""
        given = self.collection
        named = given.model_dump(include={"images", "labels", "keywords", "thesaurus"})
        return {k: v for k, v in named.items() if v} | given.feature_tables | given.cluster_tables

    def spoilt(self, *files: Path) -> float:
        """When one of these receipts was last found void, or one of these logs to end in failure;
        without any, when that was last so of any. A job watches this, since Snakemake remakes a
        missing file only for a later job that has a reason of its own to run."""
        times = recall(self.folder.spoilt, dict[str, float]) or {}
        return max((times.get(str(file), 0) for file in files or times), default=0)

    def notice_spoilt_results(self) -> None:
        """Make Snakemake run the jobs that failed, or whose results were changed or deleted."""
        if any(LOCKS.glob("*")):  # another run is at work
            return
        found = dict.fromkeys(map(str, drop_void_receipts(self.folder.receipts)), time.time())
        for log in self.folder.logs.rglob("*.log"):
            if not has_finished(log):
                found[str(log)] = log.stat().st_mtime
        if found:
            write_json(
                self.folder.spoilt, (recall(self.folder.spoilt, dict[str, float]) or {}) | found
            )
