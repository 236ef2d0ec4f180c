"""Choose a number of clusters on some features, for the methods that cannot."""

from functools import partial

import numpy as np

from hscbench.clustering.method import Method, Repeats
from hscbench.planning.paths import Folder
from hscbench.support.storage import write_json
from hscbench.support.tasks import Task, run_tasks


def main(folder: Folder, batch: str, methods: list[Method], seed: int, state: str) -> None:
    def write_count(method: Method) -> str:
        from hscbench.clustering.runner import Trial  # a second that is saved if nothing is due

        X = np.load(folder.feature(method.pair.feature))
        count = Trial(method, Repeats(0, seed), X).chosen_count()
        write_json(folder.count(method.pair.feature), count)
        return str(count)

    tasks = [
        Task(
            f"choosing k by {each.pair}",
            folder.record("count", each.pair.feature),
            [folder.count(each.pair.feature)],
            [each, seed, state],
            partial(write_count, each),
            [folder.record("gather", each.pair.feature)],
        )
        for each in methods
    ]
    run_tasks(tasks, folder.receipt("count", batch))
