"""Every method on each sample, or at each imbalance, with its scores."""

import json
from dataclasses import replace
from pathlib import Path

from hscbench.clustering.method import CHANCE
from hscbench.datasets.selection import sample_of, unbalanced
from hscbench.evaluation.scoring import score_runs
from hscbench.jobs.fits import Fits, MethodSettings
from hscbench.jobs.job import job
from hscbench.jobs.results import Results, run_of
from hscbench.jobs.subsets import MeasuredFits, Subset
from hscbench.planning.paths import Folder
from hscbench.planning.studies import SCALE, Needs
from hscbench.support.steps import Outcome
from hscbench.support.storage import write_text


@job
def main(
    folder: Folder,
    study: str,
    levels: list[float],
    methods: MethodSettings,
    needs: Needs,
    forced: list[Path],
    scores: Path,
) -> list[Outcome]:
    whole, experiment, rows = Results(folder), needs.experiment, []
    outcomes: list[Outcome] = []
    fitted, held = ([f for f in whole.images if f.held_out == each] for each in (False, True))
    anew = [each.pair for each in methods.methods if forced]
    if study == SCALE:  # each size once, however many are past the collection's own
        experiment = replace(experiment, seeds=1)
        levels = sorted({min(size, len(fitted)) for size in levels})
    for value in levels if study in needs.possible_studies(whole.info) else ():
        if study == SCALE:
            images = sample_of(fitted, int(value), experiment.seed)
        else:
            images = unbalanced(fitted, value, experiment.seed)
        part = Subset(whole, images + held)
        kind = MeasuredFits if study == SCALE else Fits
        found = kind(part, methods, experiment, anew).outcomes()
        runs = {pair: run_of(each) for pair, each in found.items() if "labels" in each.values}
        outcomes += found.values()
        for row in score_runs(runs, part.truth, experiment.repeats(part.info)):
            if row["algorithm"] != CHANCE.algorithm:
                rows.append(row | {"value": value, "images": len(images)})
    write_text(scores, json.dumps(rows))
    return outcomes
