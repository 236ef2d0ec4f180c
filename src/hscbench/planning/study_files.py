"""What the studies' scripts read from a collection's folder, and write to it."""

from pathlib import Path

import numpy as np
import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.clustering.runs import Run, Runs
from hscbench.errors import InputError
from hscbench.evaluation.truth import Truth
from hscbench.planning.paths import TABLE_FORMATS, Folder
from hscbench.planning.store import admitted_images, feature_record, run_record
from hscbench.reporting.context import Context
from hscbench.reporting.draft import Draft
from hscbench.reporting.markup import Table
from hscbench.support.storage import write_csv, write_json, write_text
from hscbench.support.versions import loaded_versions


def read_truth(folder: Folder) -> Truth:
    return Truth.of([image.label for image in admitted_images(folder)])


def read_feature(folder: Folder, name: str) -> np.ndarray:
    if failures := feature_record(folder, name).receipt.failures:
        raise InputError(failures[0])
    return np.load(folder.feature(name), "r")


def read_runs(folder: Folder, pairs: list[Pair]) -> Runs:
    """Of the methods that did not fail."""
    done = [pair for pair in pairs if not run_record(folder, pair).receipt.failures]
    return {pair: Run.load(folder.run(pair)) for pair in done}


def write_table(table: Table, data: pd.DataFrame, files: list[Path]) -> None:
    csv, markdown, latex = files
    write_csv(csv, data)
    write_text(markdown, table.to_markdown())
    write_text(latex, table.to_latex())


def write_draft(folder: Folder, context: Context, draft: Draft) -> None:
    section = draft.section
    for table in section.tables:
        files = [folder.table(table.name, form) for form in TABLE_FORMATS]
        write_table(table, draft.tables[table.name], files)
    for name, data in draft.figures.items():
        write_csv(folder.figure(name, "csv"), data)
    section.request, section.versions = context.request, loaded_versions()
    write_json(folder.section(context.study), section)
