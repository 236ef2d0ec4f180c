"""One invocation of the workflow: its settings, collections and studies, checked before any job."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from hscbench.catalogue import FEATURES
from hscbench.datasets.download import is_url
from hscbench.datasets.listing import listing_digest
from hscbench.errors import InputError
from hscbench.planning import settings as schema
from hscbench.planning.collections import FROM_KEYWORDS, RESULTS, chosen_collections, existing
from hscbench.planning.config import load_settings
from hscbench.planning.methods import EXTERNAL, Methods
from hscbench.planning.plan import requested, require_dinov2
from hscbench.storage import read_json
from hscbench.studies import PAPER_PAIRS, STUDIES

_ON_WANG = {"verify": ["paper"], "reference": ["paper", "leaderboard", "sensitivity", "sigma"]}


class Invocation:
    def __init__(self, home: Path, overrides: Mapping[str, Any], targets: Collection[str]) -> None:
        self.settings = load_settings([home / "config.yaml", Path("config.yaml")], overrides)
        self.targets = targets
        self._fetching: dict[str, dict[str, Any]] = {}
        if self.settings.wang:
            self.settings.wang = existing("wang", self.settings.wang, folder_allowed=True)
        if "reference" in targets and not self.settings.features:
            with suppress(InputError):  # without the extra, its stored descriptors stay
                require_dinov2()
                self.settings.features = [name for name in FEATURES if name != "ehd80"]
        chosen = chosen_collections(self.settings)
        self.chosen = list(chosen)
        collections = {"wang": schema.Collection(), "demo": schema.Collection()} | chosen
        self.methods = {name: Methods(self.settings, each) for name, each in collections.items()}
        self.asked = {name: self._asked(name) for name in collections}
        self.studies = {name: self._with_earlier(name) for name in collections}
        for name, studies in self.asked.items():
            self._check(name, studies)

    def default_study(self, name: str) -> str:
        return "paper" if name in ("wang", "demo") and len(self.chosen) == 1 else "leaderboard"

    def _asked(self, name: str) -> list[str]:
        asked = ["paper"] if name == "demo" and "demo" in self.targets else []
        if name == "wang":
            asked += [study for target in self.targets for study in _ON_WANG.get(target, ())]
        if name in self.chosen:
            asked += [study for study in STUDIES if study in self.targets]
            if not self.targets or "all" in self.targets:
                asked.append(self.default_study(name))
        return [study for study in STUDIES if study in asked]

    def _with_earlier(self, name: str) -> list[str]:
        """The report keeps, and refreshes, earlier studies that these settings still describe."""
        methods, studies = self.methods[name], list(self.asked[name])
        for study in STUDIES:
            if (section := RESULTS / name / "work" / study / "section.json").exists():
                same = {
                    "leaderboard": read_json(section)["request"]
                    == [*map(list, requested(methods))],
                    "keywords": methods.collection.keywords is not None,
                }
                studies += [study] * same.get(study, True)
        if methods.collection.labels == FROM_KEYWORDS:
            studies.append("keywords")
        return [study for study in STUDIES if study in studies] or [self.default_study(name)]

    def _check(self, name: str, studies: list[str]) -> None:
        methods = self.methods[name]
        if "keywords" in studies and not methods.collection.keywords:
            raise InputError(
                f"the target keywords needs keywords= for {name}: a table of id, keywords"
            )
        pairs = requested(methods) * ("leaderboard" in studies) + PAPER_PAIRS * ("paper" in studies)
        for feature, algorithm in pairs:
            if feature != EXTERNAL:
                methods.check_pairing(feature, algorithm)
        if any(feature == "dinov2" for feature, _ in pairs) and (
            name != "wang" or self.settings.wang
        ):
            require_dinov2()
        if studies:
            self.fetching(name)

    def fetching(self, name: str) -> dict[str, Any]:
        """The fetch job's settings. They change when any file of the collection does."""
        if name not in self._fetching:
            self._fetching[name] = self._plan_fetch(name)
        return self._fetching[name]

    def _plan_fetch(self, name: str) -> dict[str, Any]:
        settings, collection = self.settings, self.methods[name].collection
        local = {"wang": settings.wang}.get(name, collection.images)
        options: dict[str, Any] = {}
        if name == "wang":
            urls = [] if settings.offline else settings.wang_urls
            options = {"local": local, "urls": urls, "timeout_seconds": settings.timeout_seconds}
        elif name != "demo":
            limits = ("offline", "timeout_seconds", "max_files", "max_unpacked_gb")
            options = {"images": local, "sha256": collection.sha256}
            options |= {key: getattr(settings, key) for key in limits}
        kept, record = RESULTS / name / "photos", RESULTS / name / "work" / "source.json"
        # The kept photos are no rule's output, so Snakemake would miss a change to them.
        last = read_json(record) if record.exists() else None
        mended = last["mended"] + (last["kept"] != listing_digest(kept)) if last else 0
        listing = local and not is_url(local) and listing_digest(Path(local), settings.max_files)
        kind = name if name in ("wang", "demo") else "own"
        state = {"listing": listing, "mended": mended}
        return {"kind": kind, "kept": str(kept), "options": options, "state": state}
