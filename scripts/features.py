"""Each feature's matrix: from the shards, from other features, or from a table."""

from pathlib import Path

from hscbench.datasets.images.limits import ReadOptions
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.matrices import FeatureSettings, Matrices
from hscbench.jobs.results import Results
from hscbench.planning.paths import Folder
from hscbench.support.steps import Outcome
from hscbench.support.storage import read_json


@job
def main(
    folder: Folder,
    options: Path,
    settings: FeatureSettings,
    forced: list[Path],
    outputs: list[Path],
) -> list[Outcome]:
    matrices = Matrices(Results(folder), settings, read_json(options, ReadOptions))
    outcomes = [
        matrices.write(each, use_cache=folder.feature(each.name) not in forced)
        for each in settings.extractors
    ]
    leave_empty(outputs)
    return outcomes
