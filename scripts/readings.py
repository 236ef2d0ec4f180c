"""Judge the paper's claims under one family of readings."""

from pathlib import Path

from hscbench.evaluation.paper import PAPER_FEATURE
from hscbench.evaluation.sensitivity import Readings, readings
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.planning.experiment import Experiment
from hscbench.planning.paths import Folder
from hscbench.planning.studies import Needs
from hscbench.reporting.context import Context
from hscbench.support.storage import write_csv


@job
def main(
    folder: Folder,
    family: str,
    context: Context,
    experiment: Experiment,
    needs: Needs,
    verdicts: Path,
) -> None:
    results = Results(folder)
    if context.study not in needs.possible_studies(results.info):
        return leave_empty([verdicts])
    features = {each.feature: results.feature(each.feature) for each in readings(family).values()}
    as_we_chose = context.on_reference and PAPER_FEATURE not in context.departures
    found = Readings(
        features, context.metrics, results.repeats(experiment, context.pairs)
    ).verdicts(family, results.runs(context.pairs), results.truth, as_we_chose)
    return write_csv(verdicts, found.drop(columns=["evidence", "details"]))
