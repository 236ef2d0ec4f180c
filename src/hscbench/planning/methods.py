"""The features and algorithms on offer, built in or the user's own, as jobs receive them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from hscbench.clustering.method import CHANCE, EXTERNAL, Method, Pair, Variant
from hscbench.clustering.registry import ALGORITHMS, COUNTER, Algorithm
from hscbench.datasets.images.limits import MAX_SIDE
from hscbench.datasets.registry import EMBEDDING, OWN_IMAGES, Origin
from hscbench.distances.registry import METRICS
from hscbench.errors import InputError
from hscbench.evaluation.paper import PAPER_PAIRS
from hscbench.features.extractor import Extractor
from hscbench.features.registry import FEATURES, GIVEN, MODEL, Feature
from hscbench.planning.collections import existing
from hscbench.planning.config import unknown
from hscbench.planning.settings import Collection, OwnAlgorithm, OwnFeature, Settings
from hscbench.planning.sweeps import variants_of
from hscbench.reporting.provenance import shareable
from hscbench.support.fingerprint import digest
from hscbench.support.listing import listing_digest, stamp
from hscbench.support.plugins import code_digest, load, parameters_of

# A user's method takes the place of a built-in of its name, unless other parts rely on that one.
_PARTS = [part for feature in FEATURES.values() for part in feature.parts]
_TAKEN = {*chain(*PAPER_PAIRS), *_PARTS, COUNTER, EXTERNAL, *CHANCE}
_SET_BY_WORKFLOW = {"metric": "distances", "random_state": "seed"}


def _defaults(method: Feature | Algorithm) -> dict[str, Any]:
    if isinstance(method, Feature):
        arguments = [*parameters_of(load(method.function)).values()]
        arguments = arguments[1:] if method.takes == "image" else arguments
    else:
        arguments = [*parameters_of(load(method.estimator)).values()]
    return {argument.name: argument.default for argument in arguments}


def _own(feature: OwnFeature) -> Feature:
    if not feature.function:
        parameters = {"model": feature.model} | feature.parameters
        return replace(MODEL, parameters=parameters, built_in=False)
    return Feature(
        feature.function,
        "your own",
        "collection" if feature.fitted else "image",
        pretrained=feature.pretrained,
        parameters=feature.parameters,
        built_in=False,
    )


def _check_parameters(name: str, method: Feature | Algorithm, keys: Iterable[str]) -> None:
    """Nothing is known of a user's method until its job loads it."""
    for key in keys if method.built_in else ():
        if key in _SET_BY_WORKFLOW:
            raise InputError(f"{name}: set {key} by the setting '{_SET_BY_WORKFLOW[key]}'")
        if key not in (valid := _defaults(method) | method.parameters):
            raise unknown(f"parameter of {name} called", key, valid)


class Methods:
    """Checks every method named in the settings, and describes each to the job that runs it."""

    def __init__(
        self, settings: Settings, collection: Collection, origin: Origin = OWN_IMAGES
    ) -> None:
        self.settings, self.collection, self._origin = settings, collection, origin
        own = [*settings.own_features, *settings.own_algorithms]
        own += [*collection.feature_tables, *collection.cluster_tables]
        for name in own:
            if name in _TAKEN or own.count(name) > 1:
                raise InputError(f"the name '{name}' is taken; give your own method another")
        self._replaced = {*FEATURES, *ALGORITHMS}.intersection(own)
        self.features = {name: each for name, each in FEATURES.items() if name not in own}
        self.features |= {name: _own(each) for name, each in settings.own_features.items()}
        for name, table in collection.feature_tables.items():
            self.features[name] = Feature(table, "your own table", "table", built_in=False)
        if collection.embeddings:
            self.features[EMBEDDING] = replace(GIVEN, function=collection.embeddings)
        self.algorithms = {name: each for name, each in ALGORITHMS.items() if name not in own}
        for name, algorithm in settings.own_algorithms.items():
            self.algorithms[name] = Algorithm(
                algorithm.estimator,
                "your own",
                algorithm.parameters,
                reads_distances=algorithm.precomputed,
                matrices=3 if algorithm.precomputed else 0,
                built_in=False,
                clusters_argument=algorithm.clusters_argument,
                takes_k=algorithm.takes_k,
            )
        self._code, self._listing = cache(code_digest), cache(listing_digest)
        for name in settings.own_features:
            self._code(self.features[name].function)  # refuses a target that is not there
        for algorithm in settings.own_algorithms.values():
            self._code(algorithm.estimator)
        self._check_names()
        self._set_distances()
        self._set_parameters()
        self._add_variants()

    def _check_names(self) -> None:
        settings = self.settings
        # A table belongs to one collection, but the lists of names cover them all.
        others = [each for each in (settings, *settings.collections.values()) if each]
        features = [*self.features, *(name for each in others for name in each.feature_tables)]
        features += [EMBEDDING]
        tables = [name for each in others for name in each.cluster_tables]
        for kind, names, valid in (
            (
                "feature",
                [*(settings.features or ()), *settings.distances, settings.sigma_feature],
                features,
            ),
            ("algorithm", settings.algorithms or (), [*self.algorithms, *tables]),
            ("algorithm for a grid called", settings.grid, self.algorithms),
            ("distance", settings.distances.values(), METRICS),
            ("feature or algorithm", settings.parameters, [*self.features, *self.algorithms]),
        ):
            for name in names:
                if name not in valid:
                    raise unknown(kind, name, dict.fromkeys(valid))

    def _set_distances(self) -> None:
        self._usual_metrics = {name: feature.metric for name, feature in self.features.items()}
        for name, metric in self.settings.distances.items():
            if feature := self.features.get(name):
                if feature.signed and METRICS[metric].histogram:
                    raise InputError(
                        f"{metric} compares histograms, but {name} has negative values; "
                        "use l1, euclidean or cosine"
                    )
                self.features[name] = replace(feature, metric=metric)

    def _set_parameters(self) -> None:
        self._changed: dict[str, dict[str, Any]] = {}
        for name, given in self.settings.parameters.items():
            methods: dict[str, Any] = self.features if name in self.features else self.algorithms
            method, usual = methods[name], methods[name].parameters
            methods[name] = replace(method, parameters=usual | given)
            _check_parameters(name, method, given)
            if method.built_in:
                usual = _defaults(method) | usual
            self._changed[name] = dict(each for each in given.items() if each not in usual.items())

    def _add_variants(self) -> None:
        self.variants: dict[str, Variant] = {}
        for name, algorithm in list(self.algorithms.items()):
            grid = self.settings.grid.get(name, {})
            _check_parameters(name, algorithm, grid)
            if "n_clusters" in grid:
                raise InputError(f"the grid of {name} has n_clusters; list those as clusters=[…]")
            counts = [] if algorithm.takes_k == "never" else self.collection.clusters or []
            self.variants |= variants_of(name, grid, counts)
        for name, variant in self.variants.items():
            base = self.algorithms[variant.base]
            self.algorithms[name] = replace(base, parameters=base.parameters | variant.settings)

    @property
    def varies(self) -> bool:
        """Whether the settings ask for anything but each algorithm once, at one given k, on all
        the images."""
        counts = self.collection.clusters or []
        given = self.collection
        has_parts = given.holdout or given.imbalance or len(given.sample or ()) > 1
        return bool(self.settings.grid or has_parts) or len(counts) > 1 or "auto" in counts

    def variant(self, algorithm: str) -> Variant:
        return self.variants.get(algorithm, Variant(algorithm))

    def check_pairing(self, feature: str, algorithm: str) -> None:
        method, metric = self.algorithms[algorithm], self.features[feature].metric
        method.require_extra()
        if (
            method.metrics
            and not method.own_distance
            and method.metric_on(metric) not in method.metrics
        ):
            raise InputError(
                f"{algorithm} cannot use {metric}, the distance of {feature}; its library has "
                f"{', '.join(method.metrics)}"
            )
        ward = method.built_in and method.parameters.get("linkage") == "ward"
        if ward and not method.own_distance and metric != "euclidean":
            raise InputError(
                f"Ward's linkage is Euclidean only, but {algorithm} would use {metric} on "
                f"{feature}; set distances: {{{feature}: euclidean}}"
            )

    def needs_images(self, feature: str) -> bool:
        return self.features[feature].takes not in ("table", "rows")

    def _usual_features(self, stored: bool) -> list[str]:
        """One that needs an extra waits to be asked for, unless its descriptors are `stored`."""
        usual = [n for n, f in FEATURES.items() if f.by_default and (stored or not f.extra)]
        own = [name for name, feature in self.features.items() if not feature.built_in]
        suited = self._origin.features or [*usual, *self._origin.further_features]
        return list(dict.fromkeys([*suited, *own]))

    def chosen_pairs(self, stored: bool) -> list[Pair]:
        """The leaderboard's methods. An algorithm with a grid that is not among the chosen ones
        runs in the grid's settings alone."""
        settings, tables = self.settings, self.collection.cluster_tables
        features = settings.features or self._usual_features(stored)
        if self.collection.embeddings:  # a list of features may be for other collections' images
            given = [f for f in features if f in self.features and not self.needs_images(f)]
            features = given or [EMBEDDING]
        usual = [name for name, algorithm in self.algorithms.items() if not algorithm.extra]
        chosen = settings.algorithms or [*usual, *tables]
        algorithms = [
            name
            for base in dict.fromkeys([*chosen, *settings.grid])
            for name, variant in self.variants.items()
            if variant.base == base and (variant.settings or base in chosen)
        ]
        pairs = [Pair(f, a) for f in features if f in self.features for a in algorithms]
        return pairs + [Pair(EXTERNAL, name) for name in chosen if name in tables]

    def swept_pairs(self, stored: bool) -> list[Pair]:
        """Those of the leaderboard's methods that lie along a parameter or along k. A grid comes
        with its algorithm's usual setting, which an oracle must beat."""
        counts = [k for k in self.collection.clusters or () if k != "auto"]
        along_k = counts if len(counts) > 1 else []
        variants = ((pair, self.variant(pair.algorithm)) for pair in self.chosen_pairs(stored))
        return [p for p, each in variants if each.base in self.settings.grid or each.k in along_k]

    def _declared_files(self, own: Mapping[str, OwnFeature | OwnAlgorithm], name: str) -> str:
        """Changes with the files and folders that a user's method lists under `reads`."""
        paths = own[name].reads if name in own else []
        return "".join(
            self._listing(Path(existing("reads", p, folder_allowed=True))) for p in paths
        )

    def extractor(self, name: str) -> Extractor:
        feature = self.features[name]
        if not self.needs_images(name):
            return Extractor(name, feature.function, feature.takes, state=stamp(feature.function))
        state = self._code(feature.function) + self._declared_files(
            self.settings.own_features, name
        )
        model = Path(str(feature.parameters.get("model", "-"))).expanduser()
        if feature.pretrained and model.is_dir():
            state = digest(state, listing_digest(model))
        return Extractor(
            name, feature.function, feature.takes, feature.parts, feature.parameters, state
        )

    def method(self, pair: Pair) -> Method:
        if pair.feature == EXTERNAL:
            table = self.collection.cluster_tables[pair.algorithm]
            return Method(pair, table, state=stamp(table), built_in=False)
        algorithm = self.algorithms[pair.algorithm]
        parameters, target = dict(algorithm.parameters), algorithm.estimator
        if algorithm.built_in and not algorithm.own_distance:
            parameters["metric"] = algorithm.metric_on(self.features[pair.feature].metric)
        # Upgrading a library that a built-in comes from reruns nothing.
        state = (
            "" if algorithm.built_in and not target.startswith("hscbench.") else self._code(target)
        )
        variant = self.variant(pair.algorithm)
        return Method(
            pair,
            target,
            parameters,
            state + self._declared_files(self.settings.own_algorithms, variant.base),
            algorithm.reads_distances,
            algorithm.built_in,
            algorithm.clusters_argument,
            algorithm.takes_k,
            self.features[pair.feature].metric,
            algorithm.memory,
            variant.k,
            algorithm.warm_up,
        )

    def departures(self, pairs: list[Pair], features: list[str]) -> dict[str, str]:
        """Of these methods and features, how each is set otherwise than by default."""
        side = self.settings.max_side
        found = {} if side == MAX_SIDE else {"the images": f"max_side={side}"}
        for name in dict.fromkeys([*features, *(self.variant(p.algorithm).base for p in pairs)]):
            changed = dict(self._changed.get(name, {}))
            if name in self.features and self.features[name].metric != self._usual_metrics[name]:
                changed["distance"] = self.features[name].metric
            if name in self._replaced:
                changed["source"] = "your own"
            if changed:
                found[name] = ", ".join(
                    f"{key}={value}" for key, value in shareable(changed).items()
                )
        return found
