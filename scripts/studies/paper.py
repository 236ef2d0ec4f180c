"""Score the paper's grid, judge its claims, and make its tables."""

import numpy as np

from hscbench.evaluation.claims import judge
from hscbench.evaluation.paper import PAPER_FEATURE, THE_THREE
from hscbench.evaluation.scores import neighbour_accuracy
from hscbench.evaluation.scoring import describe_clusters
from hscbench.planning.paths import Folder
from hscbench.planning.study_files import read_runs, read_truth, write_scores, write_study
from hscbench.reporting.context import Context
from hscbench.reporting.paper.section import build
from hscbench.support.storage import recall, write_csv


def main(folder: Folder, context: Context) -> None:
    truth, runs = read_truth(folder), read_runs(folder, context.pairs)
    timings, three = (
        recall(folder.timings, dict[str, list[float]]) or {},
        [p for p in THE_THREE if p in runs],
    )
    for pair in three:
        runs[pair].seconds = [float(np.mean(timings.get(pair.algorithm, np.nan)))] * len(
            runs[pair].seeds
        )
    as_we_chose = context.on_reference and not context.departures.keys() & set(THE_THREE[0])
    claims = judge(runs, timings, truth, PAPER_FEATURE, as_we_chose)
    scores = write_scores(folder, context, runs, truth)
    clusters = {pair.algorithm: describe_clusters(runs[pair], truth) for pair in three}
    neighbours = {
        name: neighbour_accuracy(truth.codes, np.load(folder.distances(name), "r"))
        for name in context.metrics
        if folder.distances(name).exists()
    }
    write_csv(folder.claims, claims.drop(columns="details"))
    write_study(folder, context, build(scores, claims, clusters, neighbours, truth.names, context))
