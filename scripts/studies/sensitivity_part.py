"""Judge the paper's claims under one family of readings."""

from hscbench.evaluation.paper import PAPER_FEATURE
from hscbench.evaluation.sensitivity import Readings, readings
from hscbench.planning.paths import Folder
from hscbench.planning.study_files import read_feature, read_runs, read_truth
from hscbench.reporting.context import Context
from hscbench.support.storage import write_csv


def main(folder: Folder, context: Context, part: str) -> None:
    features = {
        each.feature: read_feature(folder, each.feature) for each in readings(part).values()
    }
    as_we_chose = context.on_reference and PAPER_FEATURE not in context.departures
    verdicts = Readings(features, context.metrics, context.repeats).verdicts(
        part, read_runs(folder, context.pairs), read_truth(folder), as_we_chose
    )
    write_csv(
        folder.study_part(context.study, part), verdicts.drop(columns=["evidence", "details"])
    )
