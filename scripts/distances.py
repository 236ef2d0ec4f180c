"""The distances between all pairs of images, for the methods that read them."""

from dataclasses import dataclass
from pathlib import Path

from hscbench.distances.matrix import pairwise
from hscbench.errors import InputError
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.planning.experiment import too_large
from hscbench.planning.paths import Folder
from hscbench.support.memory import Memory
from hscbench.support.steps import Outcome
from hscbench.support.storage import write_array


@dataclass
class Settings:
    wanted: dict[str, tuple[str, Memory]]  # by feature: the metric, and the memory of its reader
    max_memory_gb: float


@job
def main(folder: Folder, settings: Settings, outputs: list[Path]) -> list[Outcome]:
    results, failures = Results(folder), []
    for name, (metric, memory) in settings.wanted.items():
        fits = not too_large(name, memory, results.info.images, settings.max_memory_gb)
        try:
            if fits and results.has_feature(name):
                write_array(folder.distances(name), pairwise(results.feature(name), metric))
        except InputError as error:
            failures.append(Outcome(failure=f"the {metric} distance on {name}: {error}"))
    leave_empty(outputs)
    return failures
