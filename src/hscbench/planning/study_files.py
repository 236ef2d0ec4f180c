"""What the studies' scripts read from a collection's folder, and write to it."""

from pathlib import Path

import numpy as np
import pandas as pd

from hscbench.clustering.method import Pair
from hscbench.clustering.runs import Run, Runs
from hscbench.evaluation.conditions import with_conditions
from hscbench.evaluation.scoring import score_runs
from hscbench.evaluation.truth import Truth
from hscbench.planning.paths import TABLE_FORMATS, Folder
from hscbench.planning.store import admitted_images, run_record
from hscbench.reporting.context import Context
from hscbench.reporting.draft import Draft
from hscbench.reporting.latex_tables import latex_table
from hscbench.reporting.markup import Table
from hscbench.support.storage import write_csv, write_json, write_text
from hscbench.support.tasks import require_success
from hscbench.support.versions import loaded_versions


def read_truth(folder: Folder) -> Truth:
    return Truth.of([image.label for image in admitted_images(folder)])


def read_feature(folder: Folder, name: str) -> np.ndarray:
    require_success(folder.record("gather", name))
    return np.load(folder.feature(name), "r")


def read_runs(folder: Folder, pairs: list[Pair]) -> Runs:
    """Of the methods that did not fail."""
    done = [pair for pair in pairs if not run_record(folder, pair).receipt.failures]
    return {pair: Run.load(folder.run(pair)) for pair in done}


def write_scores(folder: Folder, context: Context, runs: Runs, truth: Truth) -> pd.DataFrame:
    """A row for each method and seed. Without labels, each has a silhouette."""
    scores = score_runs(runs, truth, context.repeats).assign(silhouette=np.nan)
    if not truth.names:
        from hscbench.evaluation.geometry import silhouettes  # most runs do without its imports

        for name, metric in context.metrics.items():
            own = [row for pair, run in runs.items() if pair.feature == name for row in run.labels]
            if own:
                values = silhouettes(read_feature(folder, name), metric, own)
                scores.loc[scores["feature"] == name, "silhouette"] = values
    scores = with_conditions(scores, context.variants, context.counts)
    write_csv(folder.study_scores(context.study), scores)
    return scores


def write_table(table: Table, data: pd.DataFrame, files: list[Path]) -> None:
    csv, markdown, latex = files
    write_csv(csv, data)
    write_text(markdown, table.to_markdown())
    write_text(latex, latex_table(table))


def write_draft(folder: Folder, draft: Draft) -> None:
    for table in draft.section.tables:
        files = [folder.table(table.name, form) for form in TABLE_FORMATS]
        write_table(table, draft.tables[table.name], files)
    for name, data in draft.figures.items():
        write_csv(folder.figure(name, "csv"), data)


def write_study(folder: Folder, context: Context, draft: Draft) -> None:
    write_draft(folder, draft)
    section = draft.section
    section.request, section.versions = context.request, loaded_versions()
    section.about = context.about
    write_json(folder.section(context.study), section)
