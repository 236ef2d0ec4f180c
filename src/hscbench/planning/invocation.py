"""One invocation of the workflow: its settings and collections, checked before any job."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hscbench.datasets.download import is_url
from hscbench.datasets.listing import listing_digest
from hscbench.planning.collections import RESULTS, chosen_collections, existing
from hscbench.planning.config import load_settings
from hscbench.planning.methods import Methods
from hscbench.planning.settings import Collection
from hscbench.storage import read_json


class Invocation:
    def __init__(self, home: Path, overrides: Mapping[str, Any]) -> None:
        self.settings = load_settings([home / "config.yaml", Path("config.yaml")], overrides)
        if self.settings.wang:
            self.settings.wang = existing("wang", self.settings.wang, folder_allowed=True)
        chosen = chosen_collections(self.settings)
        self.chosen = list(chosen)
        collections = {"wang": Collection(), "demo": Collection()} | chosen
        self.methods = {name: Methods(self.settings, each) for name, each in collections.items()}
        self._fetching: dict[str, dict[str, Any]] = {}

    def fetching(self, name: str) -> dict[str, Any]:
        """The fetch job's settings. They change when any file of the collection does."""
        if name not in self._fetching:
            self._fetching[name] = self._plan_fetch(name)
        return self._fetching[name]

    def _plan_fetch(self, name: str) -> dict[str, Any]:
        settings, collection = self.settings, self.methods[name].collection
        local = settings.wang if name == "wang" else collection.images
        options: dict[str, Any] = {}
        if name == "wang":
            urls = [] if settings.offline else settings.wang_urls
            options = {"local": local, "urls": urls, "timeout_seconds": settings.timeout_seconds}
        elif name != "demo":
            limits = {"offline", "timeout_seconds", "max_files", "max_unpacked_gb"}
            options = {"images": local, "sha256": collection.sha256}
            options |= settings.model_dump(include=limits)
        kept, record = RESULTS / name / "photos", RESULTS / name / "work" / "source.json"
        # The kept photos are no rule's output, so Snakemake would miss a change to them.
        last = read_json(record) if record.exists() else None
        mended = last["mended"] + (last["kept"] != listing_digest(kept)) if last else 0
        listing = local and not is_url(local) and listing_digest(Path(local), settings.max_files)
        kind = name if name in ("wang", "demo") else "own"
        state = {"listing": listing, "mended": mended}
        return {"kind": kind, "kept": str(kept), "options": options, "state": state}
