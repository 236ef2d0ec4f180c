"""Runs the methods on parts of a collection, for the targets scale and imbalance."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from hscbench.clustering.method import Method, Repeats
from hscbench.clustering.runs import Run
from hscbench.datasets.files import File
from hscbench.datasets.info import DatasetInfo, describe_dataset
from hscbench.jobs.fits import Fits
from hscbench.jobs.results import Results
from hscbench.support.fingerprint import digest
from hscbench.support.memory import peak_megabytes
from hscbench.support.steps import Outcome


class Subset(Results):
    """A collection's results, as if it held only these images."""

    def __init__(self, whole: Results, images: list[File]) -> None:
        super().__init__(whole.folder)
        ids = {image.id for image in images}
        self.rows = [row for row, image in enumerate(whole.images) if image.id in ids]
        self.images = [whole.images[row] for row in self.rows]

    @cached_property
    def info(self) -> DatasetInfo:
        return describe_dataset(self.images)

    def feature_notes(self, name: str) -> Outcome:
        notes = super().feature_notes(name)
        if "checksum" in notes.values:
            notes.values["checksum"] = digest(notes.values["checksum"], self.rows)
        return notes

    def feature(self, name: str) -> np.ndarray:
        return super().feature(name)[self.rows]

    def distances(self, name: str) -> None:
        return None


class MeasuredFits(Fits):
    """Each in a process of its own, which holds no memory that another has freed."""

    KIND = "measured"

    def _process_of(self, method: Method) -> str:
        return str(method.pair)

    def _fit(self, method: Method, repeats: Repeats) -> Run:
        self._trial(replace(method, reads_distances=False), repeats).warm_up()
        run, megabytes = peak_megabytes(lambda: Fits._fit(self, method, repeats))
        return replace(run, details=[each | {"megabytes": megabytes} for each in run.details])
