"""Score every chosen method, on the whole collection and on its halves, and rank them."""

import numpy as np

from hscbench.evaluation.scoring import score_runs
from hscbench.planning.paths import Folder
from hscbench.planning.study_files import read_feature, read_runs, read_truth, write_draft
from hscbench.reporting.context import Context
from hscbench.reporting.leaderboard.section import build
from hscbench.support.storage import write_csv


def main(folder: Folder, context: Context) -> None:
    truth, runs = read_truth(folder), read_runs(folder, context.pairs)
    scores = score_runs(runs, truth, context.repeats).assign(silhouette=np.nan)
    if not truth.names:
        from hscbench.evaluation.geometry import silhouettes  # most runs do without its imports

        for name, metric in context.metrics.items():
            if partitions := [
                row for p, run in runs.items() if p.feature == name for row in run.labels
            ]:
                values = silhouettes(read_feature(folder, name), metric, partitions)
                scores.loc[scores["feature"] == name, "silhouette"] = values
    write_csv(folder.study_scores(context.study), scores)
    write_draft(folder, context, build(scores, runs, truth, context))
