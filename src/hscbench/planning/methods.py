"""The features and algorithms on offer, built in or the user's own, as jobs receive them."""

import ast
import importlib.machinery
import importlib.util
import inspect
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from hscbench.catalogue import ALGORITHMS, FEATURES, HISTOGRAM_METRICS, METRICS, Algorithm, Feature
from hscbench.datasets.listing import listing_digest
from hscbench.errors import InputError
from hscbench.fingerprint import digest, module_digest
from hscbench.planning.config import unknown
from hscbench.planning.settings import Collection, Settings
from hscbench.plugins import load, split_target

EXTERNAL = "external"  # the feature of cluster labels that were made elsewhere
_TAKEN = {*FEATURES, *ALGORITHMS, EXTERNAL, "chance", "none"}
_SET_BY_WORKFLOW = {"metric": "distances", "random_state": "seed"}


def _with_neighbours(file: Path, found: dict[Path, bytes]) -> dict[Path, bytes]:
    """The content of a user's file, and of the modules beside it that it imports."""
    found[file] = file.read_bytes()
    with suppress(SyntaxError, ValueError):  # its own job reports that, and the others go on
        for node in ast.walk(ast.parse(found[file])):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
            for top in {module.partition(".")[0] for module in modules if module}:
                for other in [*file.parent.glob(f"{top}.py"), *file.parent.glob(f"{top}/**/*.py")]:
                    if other not in found:
                        _with_neighbours(other, found)
    return found


def code_digest(target: str) -> str:
    """A digest of the code behind a target, found without running any of it."""
    if target.startswith("hscbench."):
        with suppress(ModuleNotFoundError):
            return module_digest(target.partition(":")[0])
    file, name = split_target(target)
    if file is None:
        top = name.replace(":", ".").partition(".")[0]
        spec = importlib.util.find_spec(top) or importlib.machinery.PathFinder.find_spec(top, ["."])
        if spec is None:
            raise InputError(f"{target}: there is no module '{top}' here")
        if spec.submodule_search_locations:
            folders = map(Path, spec.submodule_search_locations)
            return digest([listing_digest(folder, suffix=".py") for folder in folders])
        file = Path(spec.origin or top)
    if not file.is_file():
        raise InputError(f"{target}: there is no file {file}")
    return digest(sorted(_with_neighbours(file, {}).values()))


class Methods:
    """Checks every method named in the settings, and describes each to the job that runs it."""

    def __init__(self, settings: Settings, collection: Collection) -> None:
        self.settings, self.collection = settings, collection
        own = [*settings.own_features, *settings.own_algorithms]
        own += [*collection.feature_tables, *collection.cluster_tables]
        for name in own:
            if name in _TAKEN or own.count(name) > 1:
                raise InputError(f"the name '{name}' is taken; give your own method another")
        self.features = dict(FEATURES)
        for name, feature in settings.own_features.items():
            self.features[name] = Feature(
                feature.function,
                "your own",
                pretrained=feature.pretrained,
                parameters=feature.parameters,
            )
        self.features |= {name: Feature("", "your own table") for name in collection.feature_tables}
        self.algorithms = dict(ALGORITHMS)
        for name, algorithm in settings.own_algorithms.items():
            self.algorithms[name] = Algorithm(
                algorithm.estimator,
                "your own",
                algorithm.parameters,
                reads_distances=algorithm.precomputed,
                matrices=3 * algorithm.precomputed,
            )
        targets = [each.function for each in settings.own_features.values()]
        targets += [each.estimator for each in settings.own_algorithms.values()]
        self._code = {target: code_digest(target) for target in targets}
        self._check_names()
        self._set_distances()
        self._set_parameters()

    def _check_names(self) -> None:
        settings = self.settings
        # A table belongs to one collection, but the lists of names cover them all.
        others = [each for each in (settings, *settings.collections.values()) if each]
        features = [*self.features, *(name for each in others for name in each.feature_tables)]
        tables = [name for each in others for name in each.cluster_tables]
        for kind, names, valid in (
            (
                "feature",
                [*(settings.features or ()), *settings.distances, settings.sigma_feature],
                features,
            ),
            ("algorithm", settings.algorithms or (), [*self.algorithms, *tables]),
            ("distance", settings.distances.values(), METRICS),
            ("feature or algorithm", settings.parameters, [*self.features, *self.algorithms]),
        ):
            for name in names:
                if name not in valid:
                    raise unknown(kind, name, dict.fromkeys(valid))

    def _set_distances(self) -> None:
        for name, metric in self.settings.distances.items():
            if feature := self.features.get(name):
                if feature.signed and metric in HISTOGRAM_METRICS:
                    raise InputError(
                        f"{metric} compares histograms, but {name} has negative values; "
                        "use l1, euclidean or cosine"
                    )
                self.features[name] = replace(feature, metric=metric)

    def _set_parameters(self) -> None:
        for name, given in self.settings.parameters.items():
            methods: dict[str, Any] = self.features if name in self.features else self.algorithms
            method = methods[name]
            methods[name] = replace(method, parameters=method.parameters | given)
            if name not in FEATURES and name not in ALGORITHMS:
                continue
            target = method.function if name in FEATURES else method.estimator
            valid = list(inspect.signature(load(target)).parameters)[name in FEATURES :]
            for key in given:
                if key in _SET_BY_WORKFLOW:
                    raise InputError(f"{name}: set {key} by the setting '{_SET_BY_WORKFLOW[key]}'")
                if key not in valid:
                    raise unknown(f"parameter of {name} called", key, valid)

    def check_pairing(self, feature: str, algorithm: str) -> None:
        method, metric = self.algorithms[algorithm], self.features[feature].metric
        ward = algorithm in ALGORITHMS and method.parameters.get("linkage") == "ward"
        if ward and not method.euclidean and metric != "euclidean":
            raise InputError(
                f"Ward's linkage is Euclidean only, but {algorithm} would use {metric} on "
                f"{feature}; set distances: {{{feature}: euclidean}}"
            )

    def _described(self, name: str, method: Any, target: str) -> dict[str, Any]:
        if target not in self._code:
            # Snakemake's environment, not this digest, follows a built-in's libraries.
            self._code[target] = code_digest(target) if target.startswith("hscbench.") else ""
        return {"name": name, "target": target, "code": self._code[target]} | {
            "parameters": asdict(method)["parameters"]
        }

    def extractor(self, name: str) -> dict[str, Any]:
        """All that a feature's values depend on, beside the images."""
        feature = self.features[name]
        described = self._described(name, feature, feature.function)
        model = Path(str(feature.parameters.get("model", "-"))).expanduser()
        if feature.pretrained and model.is_dir():
            described["weights"] = listing_digest(model)
        if not feature.parts:
            described["reader"] = module_digest("hscbench.datasets.images.reader")
            described["max_side"] = self.settings.max_side
        return described

    def clusterer(self, name: str, feature: str | None = None) -> dict[str, Any]:
        """All that an algorithm's labels depend on, beside its input and the seeds."""
        algorithm = self.algorithms[name]
        described = self._described(name, algorithm, algorithm.estimator)
        if feature and name in ALGORITHMS and not algorithm.euclidean:
            described["parameters"]["metric"] = self.features[feature].metric
        return described | {"precomputed": name not in ALGORITHMS and algorithm.reads_distances}
