"""Some algorithms on some features: for each, every seed and every half."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hscbench.clustering.method import EXTERNAL, Method, Pair, Repeats
from hscbench.clustering.runs import Run
from hscbench.datasets.imports import read_clusters
from hscbench.planning.paths import Folder
from hscbench.planning.store import admitted_images, known_ids
from hscbench.support.parallel import thread_count
from hscbench.support.storage import read_json, write_json
from hscbench.support.tasks import Task, run_tasks

if TYPE_CHECKING:
    from hscbench.clustering.runner import Trial


def main(
    folder: Folder,
    batch: str,
    methods: list[Method],
    timed: list[Method],
    repeats: list[Repeats],  # of the methods, and then of those that are timed
    counted: list[Pair],  # whose k was chosen for them
    id_column: str | None,
    state: str,
) -> None:
    ids = [image.id for image in admitted_images(folder)]
    repeats_of = {each.pair: plan for each, plan in zip(methods + timed, repeats, strict=True)}

    def needs(method: Method) -> list[Path]:
        feature = method.pair.feature
        distances = (
            [folder.record("gather", feature, "distances")] if method.reads_distances else []
        )
        count = [folder.record("count", feature)] if method.pair in counted else []
        return [] if feature == EXTERNAL else [folder.record("gather", feature), *distances, *count]

    def trial(method: Method) -> Trial:
        from hscbench.clustering.runner import Trial  # a second that is saved if nothing is due

        feature = method.pair.feature
        distances = (
            np.asarray(np.load(folder.distances(feature), "r")) if method.reads_distances else None
        )
        plan = repeats_of[method.pair]
        if method.pair in counted:
            plan = replace(plan, clusters=read_json(folder.count(feature), int))
        return Trial(method, plan, np.load(folder.feature(feature)), distances)

    def write_run(method: Method) -> None:
        if method.pair.feature == EXTERNAL:
            found = read_clusters(Path(method.estimator), known_ids(folder), ids, id_column)
            run = Run(list(range(len(found))), found, [math.nan] * len(found))
        else:
            run = trial(method).run()
        run.save(folder.run(method.pair))
        run.write_labels(folder.clusters(method.pair), ids)

    def write_timings() -> None:
        from hscbench.clustering.runner import time_in_turns

        write_json(folder.timings, time_in_turns([*map(trial, timed)]))

    tasks = [
        Task(
            f"algorithm {each.pair}",
            folder.record("cluster", *each.pair),
            [folder.run(each.pair), folder.clusters(each.pair)],
            [each, repeats_of[each.pair], id_column, state],
            partial(write_run, each),
            needs(each),
        )
        for each in methods
    ]
    if timed:
        record, settings = (
            folder.record("cluster", "timings"),
            [timed, repeats[-1].clusters, repeats[-1].seed, state],
        )
        needed = [file for each in timed for file in needs(each)]
        tasks.append(Task("timing", record, [folder.timings], settings, write_timings, needed))
    run_tasks(tasks, folder.receipt("cluster", batch), workers=thread_count())
