"""Some features' matrices, from wherever each comes, and their distances."""

from functools import partial

import numpy as np

from hscbench.datasets.images.limits import ReadOptions
from hscbench.features.extractor import Extractor
from hscbench.planning.matrices import Matrices
from hscbench.planning.paths import Folder
from hscbench.support.storage import file_sha256, write_array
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
    matrices, tasks = Matrices(folder, options, photos_setting, id_column), []

    def write_feature(each: Extractor) -> str:
        write_array(folder.feature(each.name), matrices.of(each))
        return file_sha256(folder.feature(each.name))

    def write_distances(name: str) -> None:
        from hscbench.distances.matrix import pairwise  # Numba is slow to import, if nothing is due

        write_array(folder.distances(name), pairwise(np.load(folder.feature(name)), metrics[name]))

    for each in extractors:
        name, record = each.name, folder.record("gather", each.name)
        needs = [folder.record("gather", part) for part in each.parts]
        if each.takes == "image":
            needs += [folder.record("extract", shard, name) for shard in matrices.shards]
        settings, work = [each, options, state, id_column], partial(write_feature, each)
        tasks.append(Task(f"feature {name}", record, [folder.feature(name)], settings, work, needs))
        if metric := metrics.get(name):
            title, work_after = f"the {metric} distance on {name}", partial(write_distances, name)
            after, products = folder.record("gather", name, "distances"), [folder.distances(name)]
            tasks.append(Task(title, after, products, [metric, state], work_after, [record]))
    run_tasks(tasks, folder.receipt("gather", batch))
