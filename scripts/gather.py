"""Some features' matrices, from wherever each comes, and their distances."""

from functools import partial
from pathlib import Path

import numpy as np

from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.imports import read_features
from hscbench.datasets.scan import Decoding, Scan
from hscbench.errors import InputError
from hscbench.features.extraction import fit_on_collection
from hscbench.features.extractor import Extractor
from hscbench.features.matrix import as_matrix
from hscbench.features.stored import restore
from hscbench.planning.paths import REFERENCE, Folder
from hscbench.planning.store import admitted_images, admitted_rows, known_ids
from hscbench.support.plugins import load
from hscbench.support.storage import file_sha256, read_json, write_array
from hscbench.support.tasks import Task, run_tasks


def main(
    folder: Folder,
    batch: str,
    extractors: list[Extractor],
    metrics: dict[str, str],
    options: ReadOptions,
    photos_setting: str | None,
    id_column: str | None,
    state: str,
) -> None:
    images, shards = admitted_images(folder), read_json(folder.scan, Scan).shards
    ids = [image.id for image in images]

    def from_shards(name: str) -> np.ndarray:
        vectors: dict[str, np.ndarray] = {}
        for shard, members in shards.items():
            decodings = read_json(folder.decodings(shard), dict[str, Decoding])
            readable = [member for member in members if decodings[member].pixels]
            vectors.update(zip(readable, np.load(folder.vectors(shard, name)), strict=True))
        return as_matrix([vectors[image.checksum] for image in images], ids)

    def from_reference(each: Extractor) -> np.ndarray:
        try:
            return restore(REFERENCE, each, options.max_side)[admitted_rows(folder)]
        except InputError as error:
            advice = f"It needs the photos: give them as --config {photos_setting}=PATH"
            raise InputError(f"{error}. {advice}") from None

    def matrix(each: Extractor) -> np.ndarray:
        if each.takes == "table":
            labels = {image.id: image.label for image in images}
            return as_matrix(
                read_features(Path(each.function), known_ids(folder), labels, id_column), ids
            )
        if each.takes == "parts":
            parts = {name: np.load(folder.feature(name)) for name in each.parts}
            return as_matrix(load(each.function)(parts, **each.parameters), ids)
        if photos_setting:
            return from_reference(each)
        return (
            fit_on_collection(each, images, options)
            if each.takes == "collection"
            else from_shards(each.name)
        )

    def write_feature(each: Extractor) -> str:
        write_array(folder.feature(each.name), matrix(each))
        return file_sha256(folder.feature(each.name))

    def write_distances(name: str) -> None:
        from hscbench.distances.matrix import pairwise  # Numba is slow to import, if nothing is due

        write_array(folder.distances(name), pairwise(np.load(folder.feature(name)), metrics[name]))

    tasks = []
    for each in extractors:
        name, record = each.name, folder.record("gather", each.name)
        needs = [folder.record("gather", part) for part in each.parts]
        needs += [
            folder.record("extract", shard, name) for shard in shards if each.takes == "image"
        ]
        settings = [each, options, state, id_column]
        tasks.append(
            Task(
                f"feature {name}",
                record,
                [folder.feature(name)],
                settings,
                partial(write_feature, each),
                needs,
            )
        )
        if name in metrics:
            tasks.append(
                Task(
                    f"the {metrics[name]} distance on feature {name}",
                    folder.record("gather", name, "distances"),
                    [folder.distances(name)],
                    [metrics[name], state],
                    partial(write_distances, name),
                    [record],
                )
            )
    run_tasks(tasks, folder.receipt("gather", batch))
