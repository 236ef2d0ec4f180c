"""Confusion matrices of a study's leading methods, and a close look at the first."""

import numpy as np

from hscbench.clustering.runs import Run
from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.truth import Truth
from hscbench.planning.paths import Folder
from hscbench.planning.store import admitted_images, sheet_writer
from hscbench.reporting.contact_sheets import Sheets
from hscbench.reporting.context import Context
from hscbench.reporting.gallery import close_look, confusion
from hscbench.reporting.section import Section
from hscbench.support.storage import read_json, write_json


def main(folder: Folder, context: Context, options: ReadOptions) -> None:
    images, pairs = (
        admitted_images(folder),
        read_json(folder.section(context.study), Section).close_look,
    )
    truth = Truth.of([image.label for image in images])
    labels = {pair: Run.load(folder.run(pair)).labels[0] for pair in pairs}
    look = {
        "title": "",
        "confusions": [confusion(str(p), truth, labels[p]) for p in pairs if truth.names],
    }
    sheets = Sheets(options, sheet_writer(folder, context.study))
    for pair in pairs[:1]:
        metric = context.metrics.get(pair.feature, "")
        vectors = np.load(folder.feature(pair.feature)) if metric else None
        look |= close_look(vectors, labels[pair], metric, truth, images, sheets) | {
            "title": f"A close look: {pair}"
        }
    write_json(folder.gallery(context.study), look)
