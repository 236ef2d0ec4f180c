"""What a run will compute of one collection, as far as that is known before any job."""

import math
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from hscbench.clustering.method import EXTERNAL, Pair
from hscbench.datasets.download import is_url
from hscbench.datasets.info import DatasetInfo
from hscbench.planning.collections import FROM_KEYWORDS, local_copy, origin_of
from hscbench.planning.experiment import Experiment
from hscbench.planning.methods import Methods
from hscbench.planning.paths import Folder
from hscbench.planning.request import Request
from hscbench.planning.settings import Member, Settings
from hscbench.planning.studies import STUDIES, Needs
from hscbench.support.listing import walk
from hscbench.support.memory import Memory
from hscbench.support.storage import recall

SHARED = "built.in"  # the batch of the features that share a decoding; no feature's name has a dot
_VECTOR_BYTES = 1500
_PHOTO_BYTES, _UNKNOWN_IMAGES = 30_000, 4_000  # by which an archive's size is guessed, and a URL's
_MOST_SHARDS = 40


@dataclass(frozen=True)
class Forecast:
    """Jobs are cut before the images are fetched. No result depends on the cut."""

    images: int
    may_have_photos: bool
    may_be_stored: bool  # descriptors may have to stand in for the photos


def _features_of(pairs: list[Pair]) -> list[str]:
    return [name for name in dict.fromkeys(pair.feature for pair in pairs) if name != EXTERNAL]


class Plan:
    def __init__(self, name: str, collection: Member, settings: Settings) -> None:
        self.name, self.folder = name, Folder(name)
        self.settings, self.collection = settings, collection
        self.origin = origin_of(name, collection)
        self.place = local_copy(name, collection, settings)
        self.methods = Methods(settings, collection, self.origin)
        self.request = Request()
        self.only: str | None = None

    def for_feature(self, feature: str | None) -> Self:
        """The share of a job that takes one feature."""
        narrowed = copy(self)
        narrowed.only = feature
        return narrowed

    @cached_property
    def forecast(self) -> Forecast:
        settings, place, sizes = self.settings, self.place, self.origin.sizes
        is_arrays = bool(self.collection.embeddings)
        if sizes or not place or is_url(place):
            split = self.collection.split or settings.split or "all"
            images = sizes.get(split) or sizes.get("all") or _UNKNOWN_IMAGES
        elif Path(place).is_dir():
            images = sum(1 for _ in walk(Path(place), settings.max_files))
        else:
            images = Path(place).stat().st_size // (_VECTOR_BYTES if is_arrays else _PHOTO_BYTES)
        stored = self.origin.has_reference and not place and not self.folder.photos.exists()
        if self.collection.sample:  # of the images that are held out, there may be as many again
            images = min(images, self.collection.sample[-1] * (2 if self.collection.holdout else 1))
        return Forecast(max(1, images), not (is_arrays or (stored and settings.offline)), stored)

    def images(self) -> int:
        """For a job's resources, which Snakemake asks for again when its inputs are there."""
        info = recall(self.folder.info, DatasetInfo)
        return info.images if info else self.forecast.images

    def shards(self) -> list[int]:
        images, chosen = self.forecast.images, self.settings.shard_size
        count = math.ceil(images / (chosen or self.origin.shard_size))
        return list(
            range((count if chosen else min(count, _MOST_SHARDS)) * self.forecast.may_have_photos)
        )

    def experiment(self) -> Experiment:
        return Experiment.of(self.settings, self.collection)

    def studies(self) -> list[str]:
        return self.request.covered

    def figures(self) -> list[str]:
        return [figure for name in self.studies() for figure in STUDIES[name].figures]

    def explorer(self) -> list[Path]:
        return [self.folder.explorer] if self.scored_pairs() else []

    def study_inputs(self) -> list[str]:
        return [file for name in self.studies() for file in STUDIES[name].inputs]

    def study_pairs(self, study: str, stored: bool | None = None) -> list[Pair]:
        stored = self.forecast.may_be_stored if stored is None else stored
        return [*STUDIES[study].pairs(self.methods, stored), *STUDIES[study].baselines]

    def study_features(self, study: str, stored: bool | None = None) -> list[str]:
        names = _features_of(self.study_pairs(study, stored)) + STUDIES[study].features(
            self.methods
        )
        return list(dict.fromkeys(names))

    def scored_pairs(self) -> dict[str, list[Pair]]:
        found = {
            n: STUDIES[n].pairs(self.methods, self.forecast.may_be_stored) for n in self.studies()
        }
        return {name: pairs for name, pairs in found.items() if pairs}

    def pairs(self) -> list[Pair]:
        pairs = [pair for study in self.studies() for pair in self.study_pairs(study)]
        every = dict.fromkeys(pairs + self.request.pairs)
        return [pair for pair in every if self.only in (None, pair.feature)]

    def all_features(self, stored: bool | None = None) -> list[str]:
        """Each after its parts."""
        request = self.request
        wanted = [*request.features, *request.distances, *_features_of(request.pairs)]
        wanted += [name for study in self.studies() for name in self.study_features(study, stored)]
        parts = [part for name in wanted for part in self.methods.features[name].parts]
        return sorted({*wanted, *parts}, key=lambda name: (name not in parts, name))

    def features(self) -> list[str]:
        return [name for name in self.all_features() if self.only in (None, name)]

    def parts(self) -> list[str]:
        """Those that other jobs make."""
        return list(self.methods.features[self.only].parts) if self.only else []

    def clustered_features(self) -> list[str]:
        return _features_of(self.pairs())

    def distances(self) -> dict[str, tuple[str, Memory]]:
        """By feature: its metric, and the fewest n×n matrices of any method that reads them."""
        least = {name: 0.0 for name in self.request.distances if self.only in (None, name)}
        for feature, name in self.pairs():
            if feature != EXTERNAL and (algorithm := self.methods.algorithms[name]).reads_distances:
                least[feature] = min(least.get(feature, math.inf), algorithm.matrices)
        return {name: (self.methods.features[name].metric, Memory(n)) for name, n in least.items()}

    def batch_of(self, feature: str) -> str:
        """A user's function and a model read the images in jobs of their own."""
        traits = self.methods.features[feature]
        return SHARED if traits.built_in and not traits.pretrained else feature

    def batches(self) -> dict[str, list[str]]:
        """The features that are computed image by image, by the batch that does so."""
        batches: dict[str, list[str]] = {} if self.only else {SHARED: []}
        for name in self.all_features(stored=False):
            if self.methods.features[name].takes == "image" and self.only in (None, name):
                batches.setdefault(self.batch_of(name), []).append(name)
        return batches

    def pretrained_batches(self) -> list[str]:
        return [n for n in self.batches() if n != SHARED and self.methods.features[n].pretrained]

    def models(self) -> list[str]:
        return [
            name for name in self.batches() if name != SHARED and self.methods.features[name].extra
        ]

    def keyword_labels(self) -> list[Path]:
        is_used = self.collection.labels == FROM_KEYWORDS
        return [self.folder.keyword_labels] if is_used else []

    def needs(self) -> Needs:
        """An algorithm that does not fit in memory is left out, unless it was named."""

        def memory(pairs: list[Pair], *others: str) -> dict[str, Memory]:
            names = [*(pair.algorithm for pair in pairs if pair.feature != EXTERNAL), *others]
            return {name: self.methods.algorithms[name].memory for name in names}

        by_study = {
            name: memory(
                self.study_pairs(name) if self.settings.algorithms else [],
                *STUDIES[name].algorithms,
            )
            for name in self.studies()
        }
        return Needs(
            self.experiment(),
            self.request.required,
            by_study,
            memory(self.request.pairs),
            self.request.idle_if,
        )

    def user_files(self) -> dict[str, str]:
        """By their settings."""
        given = self.collection
        named = given.model_dump(
            include={"images", "embeddings", "labels", "keywords", "thesaurus"}
        )
        return {k: v for k, v in named.items() if v} | given.feature_tables | given.cluster_tables
