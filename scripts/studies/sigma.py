"""Try each σ rule on generated shapes, and with a range of σ on the collection."""

from hscbench.evaluation.sigma_study import shape_studies, sweep_sigma
from hscbench.planning.paths import Folder
from hscbench.planning.study_files import read_feature, read_truth, write_study
from hscbench.reporting.context import Context
from hscbench.reporting.sigma.section import build


def main(folder: Folder, context: Context) -> None:
    ((feature, metric),), repeats = context.metrics.items(), context.repeats
    sweep = sweep_sigma(
        read_feature(folder, feature), metric, read_truth(folder), repeats.clusters, repeats.seed
    )
    write_study(folder, context, build(sweep, shape_studies(), context))
