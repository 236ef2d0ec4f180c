"""A feature's matrix for a whole collection, from wherever that feature comes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cloudpickle
import msgspec
import numpy as np

from hscbench.datasets.embeddings import read_embeddings
from hscbench.datasets.files import nameable_ids
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.imports import read_features
from hscbench.errors import InputError
from hscbench.features.extractor import Extractor
from hscbench.features.fitting import fit_on_images, fit_on_parts
from hscbench.features.matrix import as_matrix
from hscbench.features.shards import by_image, precisions, read_shards
from hscbench.features.stored import restore
from hscbench.jobs.results import Results
from hscbench.planning.paths import REFERENCE
from hscbench.support.fingerprint import digest, module_digest
from hscbench.support.listing import listing_digest
from hscbench.support.steps import Outcome, Step, run_steps
from hscbench.support.storage import file_sha256, whole_files, write_array
from hscbench.support.versions import installed_versions


@dataclass(frozen=True)
class FeatureSettings:
    extractors: list[Extractor]
    batches: dict[str, str]  # of those that are wanted even if there are photos
    shard_count: int
    photos_setting: str | None
    id_column: str | None


def _pickled(model: object) -> np.ndarray:
    """For `hscbench assign`. A user's model that cannot be pickled still serves the run."""
    with suppress(Exception):
        return np.frombuffer(cloudpickle.dumps(model), np.uint8)
    return _pickled(None)


class Matrices:
    def __init__(self, results: Results, settings: FeatureSettings, options: ReadOptions) -> None:
        self.results, self.folder, self.settings = results, results.folder, settings
        self.options, self.images = options, results.images
        self.ids = [image.id for image in self.images]

    def _from_shards(self, name: str) -> Outcome:
        batch, numbers = self.settings.batches[name], range(self.settings.shard_count)
        shards = read_shards([self.folder.shard(batch, number) for number in numbers], name)
        try:
            rows = by_image(shards)
            matrix = as_matrix([rows[image.checksum] for image in self.images], self.ids)
        except InputError as error:
            return Outcome(failure=f"feature {name}: {error}")
        if len(used := precisions(shards)) > 1:
            return Outcome(
                failure=f"feature {name}: machines with and without a GPU gave it in "
                f"{' and '.join(used)}; choose one, as in "
                f"parameters: {{{name}: {{precision: float32}}}}"
            )
        return Outcome.of({"matrix": matrix, "precisions": used}, *shards)

    def _from_reference(self, extractor: Extractor) -> np.ndarray:
        try:
            matrix = restore(REFERENCE, extractor, self.options.max_side)
        except InputError as error:
            advice = f"give them as --config {self.settings.photos_setting}=PATH"
            raise InputError(f"{error}. It needs the photos: {advice}") from None
        return matrix[[file.is_usable for file in self.results.files]]

    def _computed(self, extractor: Extractor, parts: list[Outcome]) -> Outcome:
        rows: np.ndarray | Sequence[np.ndarray]
        model = None
        if extractor.takes == "table":
            labels = {image.id: image.label for image in self.images}
            known, table = nameable_ids(self.results.files), Path(extractor.function)
            rows = read_features(table, known, labels, self.settings.id_column)
        elif extractor.takes == "parts":
            matrices = {name: self.results.feature(name) for name in extractor.parts}
            rows, model = fit_on_parts(extractor, self.images, matrices)
        elif self.results.info.photos:
            rows, model = fit_on_images(extractor, self.images, self.options)
        else:
            rows = self._from_reference(extractor)
        return Outcome.of({"matrix": as_matrix(rows, self.ids), "model": _pickled(model)}, *parts)

    def _outcome(self, extractor: Extractor, use_cache: bool) -> Outcome:
        name, info = extractor.name, self.results.info
        if info.photos and name not in self.settings.batches:
            return Outcome()
        if info.photos and extractor.takes == "image":
            return self._from_shards(name)
        if extractor.takes == "rows":  # reading them is as quick as reading a cache
            given = read_embeddings(Path(extractor.function)).features
            is_whole = len(given) == len(self.images)
            return Outcome.of(
                {"matrix": given if is_whole else given[[f.row or 0 for f in self.images]]}
            )
        parts = [*map(self.results.feature_notes, extractor.parts)]
        if failed := [part for part in parts if part.failure]:
            return failed[0]
        # A table is checked against the labels.
        table = extractor.takes == "table" and (self.results.files, self.settings.id_column)
        inputs = info.content, table, [part.values for part in parts], self.options
        stored = info.photos or listing_digest(REFERENCE / "features")
        key = digest(extractor, inputs, stored, module_digest(__name__), installed_versions())
        file = self.folder.cache / "features" / name / f"{key}.npz"
        step = Step(f"feature {name}", file, partial(self._computed, extractor, parts))
        if not (use_cache and step.is_cached()):
            for earlier in whole_files(file.parent, "*.npz"):  # they are large; the last is kept
                earlier.unlink()
            run_steps([step])
        return step.outcome()

    def write(self, extractor: Extractor, use_cache: bool) -> Outcome:
        """Write the matrix, if there is one, and the notes on it."""
        outcome, file = self._outcome(extractor, use_cache), self.folder.feature(extractor.name)
        if "matrix" in outcome.values:
            write_array(file, outcome.values.pop("matrix"))
            how = msgspec.to_builtins(extractor)
            outcome.values |= {"checksum": file_sha256(file), "extractor": how}
        outcome.save(self.folder.feature_notes(extractor.name))
        return outcome
