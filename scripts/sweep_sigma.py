"""Try each σ rule on generated shapes, and with a range of σ on the collection."""

import json
from pathlib import Path

from hscbench.evaluation.sigma_study import shape_studies, sweep_sigma
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.planning.experiment import Experiment
from hscbench.planning.paths import Folder
from hscbench.planning.studies import Needs
from hscbench.reporting.context import Context
from hscbench.support.storage import write_text


@job
def main(
    folder: Folder, context: Context, experiment: Experiment, needs: Needs, sweeps: Path
) -> None:
    results, ((feature, metric),) = Results(folder), context.metrics.items()
    if context.study not in needs.possible_studies(results.info):
        return leave_empty([sweeps])
    clusters = experiment.main_count(results.info)
    sweep = sweep_sigma(results.feature(feature), metric, results.truth, clusters, experiment.seed)
    frames = shape_studies() | {"sweep": sweep}
    return write_text(sweeps, json.dumps({n: each.to_dict("list") for n, each in frames.items()}))
