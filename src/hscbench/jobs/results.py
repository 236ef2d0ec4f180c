"""What earlier jobs left in a collection's folder, read back for later ones."""

import json
import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.runs import Run, Runs
from hscbench.datasets.files import File
from hscbench.datasets.info import DatasetInfo
from hscbench.errors import InputError
from hscbench.evaluation.truth import Truth
from hscbench.planning.experiment import Experiment
from hscbench.planning.paths import Folder
from hscbench.reporting.context import Context
from hscbench.reporting.section import Section
from hscbench.support.steps import Outcome
from hscbench.support.storage import read_json, recall


@dataclass(frozen=True)
class Conditions:
    """What a method was really run with. It is stored with the labels."""

    method: Method
    experiment: Experiment
    count: int  # the k that the settings gave it, or 0
    left_out: str = ""  # the reason


def run_of(fit: Outcome) -> Run:
    return Run(**{key: value for key, value in fit.values.items() if key != "conditions"})


class Results:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._fits: dict[Pair, Outcome] = {}

    @cached_property
    def info(self) -> DatasetInfo:
        return read_json(self.folder.info, DatasetInfo)

    @cached_property
    def files(self) -> list[File]:
        return read_json(self.folder.files, list[File])

    @cached_property
    def images(self) -> list[File]:
        """Those that every method sees, in the row order of every array."""
        return [file for file in self.files if file.is_usable]

    @cached_property
    def held_out(self) -> np.ndarray:
        return np.array([image.held_out for image in self.images])

    @cached_property
    def truth(self) -> Truth:
        return Truth.of([image.label for image in self.images], self.held_out)

    def feature_notes(self, name: str) -> Outcome:
        """With the matrix's `checksum` among its values, if there is a matrix."""
        return Outcome.load(self.folder.feature_notes(name), with_arrays=False)

    def fitted_model(self, name: str) -> Any:
        """The transformer behind a feature that was learnt from the collection, or None."""
        stored = Outcome.load(self.folder.feature_notes(name)).values.get("model")
        return None if stored is None else pickle.loads(stored)

    def has_feature(self, name: str) -> bool:
        return "checksum" in self.feature_notes(name).values

    def feature(self, name: str) -> np.ndarray:
        if failure := self.feature_notes(name).failure:
            raise InputError(failure)
        return np.asarray(np.load(self.folder.feature(name), "c"))

    def distances(self, name: str) -> np.ndarray | None:
        file = self.folder.distances(name)
        return np.asarray(np.load(file, "r")) if file.exists() and file.stat().st_size else None

    def fit(self, pair: Pair) -> Outcome:
        if pair not in self._fits:
            self._fits[pair] = Outcome.load(self.folder.fit(pair))
        return self._fits[pair]

    def conditions(self, pairs: list[Pair]) -> dict[Pair, Conditions]:
        """A method has none if its feature is one that only stored descriptors bring."""
        stored = {pair: self.fit(pair).values.get("conditions") for pair in pairs}
        return {pair: msgspec.convert(each, Conditions) for pair, each in stored.items() if each}

    def runs(self, pairs: list[Pair]) -> Runs:
        """Of the methods that gave labels."""
        return {pair: run_of(self.fit(pair)) for pair in pairs if "labels" in self.fit(pair).values}

    def experiment(self, planned: Experiment, pairs: list[Pair]) -> Experiment:
        """As it was run. After --touch, that need not be what the settings say."""
        return next((each.experiment for each in self.conditions(pairs).values()), planned)

    def repeats(self, planned: Experiment, pairs: list[Pair]) -> Repeats:
        return self.experiment(planned, pairs).repeats(self.info)

    def completed(self, context: Context, planned: Experiment) -> Context:
        """The context, with what its methods came to on this collection."""
        found = self.conditions(context.pairs)
        pairs = [pair for pair, each in found.items() if not each.left_out]
        unused = {pair.feature for pair in context.pairs} - {pair.feature for pair in pairs}
        unused |= {context.variants[pair.algorithm].base for pair in found if pair not in pairs}
        return replace(
            context,
            pairs=pairs,
            held_out=self.info.held_out > 0,
            repeats=self.repeats(planned, pairs),
            counts={pair.algorithm: found[pair].count for pair in pairs},
            left_out=list(dict.fromkeys(each.left_out for each in found.values() if each.left_out)),
            metrics={name: each for name, each in context.metrics.items() if name not in unused},
            about={name: each for name, each in context.about.items() if name not in unused},
        )

    def sections(self, studies: list[str]) -> dict[str, Section]:
        """Of those that could be made."""
        found = {study: recall(self.folder.section(study), Section) for study in studies}
        return {study: section for study, section in found.items() if section}

    @cached_property
    def scores(self) -> list[dict[str, Any]]:
        """A row for each method and seed, unrounded."""
        return json.loads(self.folder.all_scores.read_bytes())
