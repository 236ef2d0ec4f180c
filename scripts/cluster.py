"""Every chosen algorithm on some features: for each, every seed and every half."""

from pathlib import Path

from hscbench.jobs.fits import Fits, MethodSettings
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.planning.experiment import Experiment
from hscbench.planning.paths import Folder
from hscbench.planning.studies import Needs
from hscbench.support.steps import Outcome


@job
def main(
    folder: Folder,
    methods: MethodSettings,
    experiment: Experiment,
    needs: Needs,
    forced: list[Path],
    outputs: list[Path],
) -> list[Outcome]:
    results = Results(folder)
    needs.possible_studies(results.info)
    anew = [each.pair for each in methods.methods if folder.clusters(each.pair) in forced]
    fits = Fits(results, methods, experiment, anew)
    outcomes = fits.outcomes()
    for pair, outcome in outcomes.items():
        outcome.save(folder.fit(pair))
    for pair, run in results.runs(list(outcomes)).items():
        run.write_labels(folder.clusters(pair), fits.ids)
    leave_empty(outputs)
    return list(outcomes.values())
