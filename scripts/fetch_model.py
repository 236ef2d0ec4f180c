"""Describe one blank image, so that a pretrained model is downloaded before any long work."""

import numpy as np

from hscbench.features.extractor import Extractor
from hscbench.planning.paths import Folder
from hscbench.support.plugins import load
from hscbench.support.tasks import Task, require_success, run_tasks


def main(folder: Folder, extractor: Extractor) -> None:
    def describe_a_blank() -> None:
        load(extractor.function)(np.zeros((8, 8, 3), np.uint8), **extractor.parameters)

    name = extractor.name
    task = Task(
        f"feature {name}", folder.record("fetch_model", name), [], extractor, describe_a_blank
    )
    run_tasks([task], folder.receipt("fetch_model", name))
    require_success(task.record)
