"""Score every chosen method, on the whole collection and on its halves, and rank them."""

from hscbench.planning.paths import Folder
from hscbench.planning.study_files import read_runs, read_truth, write_scores, write_study
from hscbench.reporting.context import Context
from hscbench.reporting.leaderboard.section import build


def main(folder: Folder, context: Context) -> None:
    truth, runs = read_truth(folder), read_runs(folder, context.pairs)
    scores = write_scores(folder, context, runs, truth)
    write_study(folder, context, build(scores, runs, truth, context))
