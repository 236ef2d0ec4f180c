"""One collection in a run: its settings, its files, and what is known of it so far."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain
from pathlib import Path

from hscbench.datasets.census import Census
from hscbench.datasets.download import is_url
from hscbench.planning.collections import local_copy, origin_of
from hscbench.planning.methods import Methods
from hscbench.planning.paths import Folder
from hscbench.planning.plan import Plan, feature_batches
from hscbench.planning.request import Request
from hscbench.planning.settings import Collection, Settings
from hscbench.planning.spoilage import spoilt_at
from hscbench.planning.store import ScanSummary
from hscbench.planning.studies import STUDIES
from hscbench.support.listing import listing_digest
from hscbench.support.storage import read_json


class Subject:
    """One collection in a run."""

    def __init__(
        self,
        name: str,
        collection: Collection,
        settings: Settings,
        wait_for: Callable[[str, str], object],
    ) -> None:
        self.name, self.folder = name, Folder(name)
        self.settings, self.collection = settings, collection
        self.origin, self.place = (
            origin_of(name, collection),
            local_copy(name, collection, settings),
        )
        self.methods = Methods(settings, collection, self.origin.features)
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
        return spoilt_at(self.folder, *files)
