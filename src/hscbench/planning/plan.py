"""What will be computed of one collection, and in which batches."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from hscbench.clustering.method import EXTERNAL, Count, Pair, Repeats
from hscbench.clustering.registry import ALGORITHMS
from hscbench.datasets.census import Census
from hscbench.errors import InputError
from hscbench.planning.methods import Methods
from hscbench.planning.request import Request
from hscbench.planning.studies import STUDIES
from hscbench.support.fingerprint import digest
from hscbench.support.memory import GB, matrix_bytes

SHARED = "built.in"  # the batch of the features that share a decoding; no feature's name has a dot
TIMING = "1"  # the batch that times some methods in turns, beside any that it clusters
SMALL = 2_500  # images, up to which a method takes seconds
_IMAGES_IN_A_BATCH = 80_000  # summed over its methods: a minute of work, at the most
# Up to this many images: seeds, subsamples.
_REPEATS = ((SMALL, 10, 10), (20_000, 3, 5), (math.inf, 1, 0))


def _features_of(pairs: list[Pair]) -> list[str]:
    return [name for name in dict.fromkeys(pair.feature for pair in pairs) if name != EXTERNAL]


def batch_of(methods: Methods, feature: str) -> str:
    """A user's code, a model and a fitted feature get jobs of their own."""
    traits = methods.features[feature]
    if traits.built_in and traits.takes != "collection" and not traits.pretrained:
        return SHARED
    return feature


def feature_batches(methods: Methods, request: Request, stored: bool) -> dict[str, list[str]]:
    """The features that the request needs, each after its parts."""
    wanted = [*request.features, *request.distances, *_features_of(request.pairs)]
    for study in (STUDIES[name] for name in request.covered):
        wanted += _features_of(study.pairs(methods, stored)) + study.features(methods)
    parts = [part for name in wanted for part in methods.features[name].parts]
    batches: dict[str, list[str]] = {}
    for name in sorted({*wanted, *parts}, key=lambda name: (name not in parts, name)):
        batches.setdefault(batch_of(methods, name), []).append(name)
    return batches


@dataclass(frozen=True)
class Plan:
    methods: Methods
    request: Request
    census: Census

    def _number(self, count: Count) -> int:
        return 0 if count == "auto" else self.census.classes if count == "classes" else count

    @property
    def _main_count(self) -> int:
        """The k of all that is not swept, or 0 if there is none and it must be chosen."""
        counts = [*map(self._number, self.methods.collection.clusters or [])] or [
            self.census.classes
        ]
        return counts[0] if len(counts) == 1 else self.census.classes or max(counts)

    def count(self, pair: Pair) -> int:
        """The k that a method is given, or 0."""
        if pair.feature == EXTERNAL:
            return self._main_count
        if self.methods.algorithms[pair.algorithm].takes_k == "never":
            return 0
        k = self.methods.variant(pair.algorithm).k
        return self._main_count if k is None else self._number(k)

    def needs_count(self, pair: Pair) -> bool:
        """Whether another method must choose its k."""
        if pair.feature == EXTERNAL or self.count(pair):
            return False
        return self.methods.algorithms[pair.algorithm].takes_k == "always"

    @property
    def repeats(self) -> Repeats:
        settings = self.methods.settings
        _, seeds, subsamples = next(row for row in _REPEATS if self.census.images <= row[0])
        return Repeats(
            self._main_count,
            settings.seed,
            settings.seeds or seeds,
            subsamples if settings.subsamples is None else settings.subsamples,
        )

    def repeats_of(self, pair: Pair) -> Repeats:
        subsamples = self.repeats.subsamples if pair in self.with_halves else 0
        return replace(self.repeats, clusters=self.count(pair), subsamples=subsamples)

    def _too_large(self, pairs: list[Pair], others: tuple[str, ...] = ()) -> dict[str, str]:
        images, limit = self.census.images, self.methods.settings.max_memory_gb
        names = [*(pair.algorithm for pair in pairs if pair.feature != EXTERNAL), *others]
        needed = {n: matrix_bytes(images, self.methods.algorithms[n].matrices) / GB for n in names}
        return {
            name: f"{name} needs {gb:.3g} GB for {images:,} images, past max_memory_gb={limit:g}"
            for name, gb in needed.items()
            if gb > limit
        }

    def _asked(self, study: str) -> list[Pair]:
        return STUDIES[study].pairs(self.methods, not self.census.photos)

    def left_out(self, study: str) -> dict[str, str]:
        """The algorithms that do not fit in memory, each with the reason."""
        return self._too_large(self._asked(study), STUDIES[study].runs_itself)

    def pairs(self, study: str) -> list[Pair]:
        left_out = self.left_out(study)
        return [pair for pair in self._asked(study) if pair.algorithm not in left_out]

    def features(self, study: str) -> list[str]:
        return list(
            dict.fromkeys(_features_of(self.pairs(study)) + STUDIES[study].features(self.methods))
        )

    def _check_clusters(self) -> None:
        counts, images = self.methods.collection.clusters or [], self.census.images
        if "classes" in counts and not self.census.classes:
            raise InputError("clusters=classes needs labels, and the images have none")
        if (most := max(map(self._number, counts), default=0)) > images:
            raise InputError(f"clusters={most:,} is more than the {images:,} images")

    def _check(self, name: str) -> None:
        study = STUDIES[name]
        if study.needs_classes and not self.census.classes:
            raise InputError(f"the target {name} needs labelled images of two classes or more")
        if not study.needs_keywords:
            self._check_clusters()
        if study.needs_count and not self._main_count:
            raise InputError(f"the target {name} needs a number of clusters, as in clusters=10")
        if not study.chosen or self.methods.settings.algorithms:
            _refuse_too_large(self.left_out(name))
        if study.chosen and not self.pairs(name):
            raise InputError(
                "none of the chosen features and algorithms belongs to this collection"
            )
        for feature in self.features(name) if self.census.photos else ():
            self.methods.features[feature].require_extra()

    def refusal(self, studies: list[str] | None = None) -> str | None:
        """Why these studies, or else what was asked for, cannot be made of this collection."""
        try:
            for study in studies or self.request.asked or self.request.covered:
                self._check(study)
            if self.request.pairs and not studies:
                self._check_clusters()
                _refuse_too_large(self._too_large(self.request.pairs))
        except InputError as error:
            return str(error)
        return None

    @cached_property
    def studies(self) -> list[str]:
        """Those that the report covers."""
        return [study for study in self.request.covered if not self.refusal([study])]

    @cached_property
    def all_pairs(self) -> list[Pair]:
        pairs = [pair for study in self.studies for pair in self.pairs(study)]
        return list(dict.fromkeys(pairs + self.request.pairs))

    @cached_property
    def feature_batches(self) -> dict[str, list[str]]:
        return feature_batches(self.methods, self.request, not self.census.photos)

    @cached_property
    def with_distances(self) -> set[str]:
        """The features whose distance matrix is needed."""
        pairs = [pair for pair in self.all_pairs if self.methods.method(pair).reads_distances]
        return {*_features_of(pairs), *self.request.distances}

    @cached_property
    def with_halves(self) -> set[Pair]:
        """The methods whose scores get an interval. Without labels there are no scores."""
        compared = (STUDIES[study].compared or self.pairs(study) for study in self.studies)
        return set(self.request.pairs).union(*compared) if self.census.classes else set()

    @cached_property
    def cluster_batches(self) -> dict[str, list[Pair]]:
        """A small collection's built-in methods share a few jobs; a large one's each have one.

        A user's algorithm shares no process, so nothing that it does can touch another's result.
        Those of an extra share one, since their libraries compile anew in each.
        """
        batches: dict[str, list[Pair]] = {}
        shared = []
        for pair in self.all_pairs:
            base = self.methods.variant(pair.algorithm).base
            if extra := pair.feature != EXTERNAL and self.methods.algorithms[base].extra:
                part = pair.feature if self.census.images > SMALL else "all"
                batches.setdefault(f"extra.{extra}.{part}", []).append(pair)
            elif self.census.images > SMALL:
                variant = "" if base == pair.algorithm else f".{digest(pair.algorithm)[:8]}"
                batches[f"{pair.feature}.{base}{variant}"] = [pair]
            elif self.methods.method(pair).built_in:
                shared.append(pair)
            else:
                batches.setdefault(base, []).append(pair)
        count = min(len(shared), math.ceil(len(shared) * self.census.images / _IMAGES_IN_A_BATCH))
        batches |= {str(number + 1): shared[number::count] for number in range(count)}
        return ({TIMING: []} if self.timed_together else {}) | batches

    @cached_property
    def timed_together(self) -> list[Pair]:
        return [pair for study in self.studies for pair in STUDIES[study].timed_together]


def _refuse_too_large(reasons: dict[str, str]) -> None:
    if reasons:
        fitting = ", ".join(
            name for name, each in ALGORITHMS.items() if not each.matrices and not each.extra
        )
        raise InputError(f"{'; '.join(reasons.values())}. These need no n×n matrix: {fitting}")
