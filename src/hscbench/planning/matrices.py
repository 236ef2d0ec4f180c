"""A feature's matrix for a whole collection, from wherever that feature comes."""

from pathlib import Path

import numpy as np

from hscbench.datasets.files import File, nameable_ids
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.imports import read_features
from hscbench.datasets.scan import Decoding, Scan
from hscbench.errors import InputError
from hscbench.features.extraction import fit_on_collection
from hscbench.features.extractor import Extractor
from hscbench.features.matrix import as_matrix
from hscbench.features.stored import restore
from hscbench.planning.paths import REFERENCE, Folder
from hscbench.support.plugins import load
from hscbench.support.storage import read_json


class Matrices:
    """`photos_setting` is given where there are no photos, and names the setting for them."""

    def __init__(
        self,
        folder: Folder,
        options: ReadOptions,
        photos_setting: str | None,
        id_column: str | None,
    ) -> None:
        self.folder, self.options = folder, options
        self.photos_setting, self.id_column = photos_setting, id_column
        self.shards = read_json(folder.scan, Scan).shards
        self.files = read_json(folder.files, list[File])
        self.images = [file for file in self.files if file.is_usable]

    def _from_shards(self, name: str) -> list[np.ndarray]:
        vectors: dict[str, np.ndarray] = {}
        for shard, members in self.shards.items():
            decodings = read_json(self.folder.decodings(shard), dict[str, Decoding])
            readable = [member for member in members if decodings[member].pixels]
            vectors.update(zip(readable, np.load(self.folder.vectors(shard, name)), strict=True))
        return [vectors[image.checksum] for image in self.images]

    def _from_reference(self, extractor: Extractor) -> np.ndarray:
        try:
            matrix = restore(REFERENCE, extractor, self.options.max_side)
        except InputError as error:
            advice = f"It needs the photos: give them as --config {self.photos_setting}=PATH"
            raise InputError(f"{error}. {advice}") from None
        return matrix[[file.is_usable for file in self.files]]

    def _rows(self, extractor: Extractor) -> np.ndarray | list[np.ndarray]:
        if extractor.takes == "table":
            known = nameable_ids(self.files)
            labels = {image.id: image.label for image in self.images}
            return read_features(Path(extractor.function), known, labels, self.id_column)
        if extractor.takes == "parts":
            parts = {name: np.load(self.folder.feature(name)) for name in extractor.parts}
            return load(extractor.function)(parts, **extractor.parameters)
        if self.photos_setting:
            return self._from_reference(extractor)
        if extractor.takes == "collection":
            return fit_on_collection(extractor, self.images, self.options)
        return self._from_shards(extractor.name)

    def of(self, extractor: Extractor) -> np.ndarray:
        return as_matrix(self._rows(extractor), [image.id for image in self.images])
