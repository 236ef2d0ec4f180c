"""What each study will run on a collection, once its size is known."""

from dataclasses import dataclass
from typing import Any

from hscbench.catalogue import ALGORITHMS, FEATURES
from hscbench.errors import InputError
from hscbench.memory import GB, matrix_bytes
from hscbench.planning.methods import EXTERNAL, Methods
from hscbench.planning.settings import Settings
from hscbench.studies import PAPER_PAIRS

Pair = tuple[str, str]
# Up to this many images: seeds, subsamples.
_REPEATS = ((2_500, 10, 10), (20_000, 3, 5), (float("inf"), 1, 0))
_HAND_MADE = "Hand-made features"


def require_dinov2() -> None:
    from hscbench.features.dinov2 import require_extra  # most plans can do without NumPy

    require_extra()


def keyword_options(settings: Settings) -> dict[str, float]:
    return {
        key: getattr(settings, f"keyword_{key}") for key in ("constraint", "stop", "least_size")
    }


def requested(methods: Methods, stored: bool = False) -> list[Pair]:
    """The leaderboard's methods, as chosen or by default."""
    settings, tables = methods.settings, methods.collection.cluster_tables
    # A pretrained built-in means a download, so it waits to be asked for unless it is stored.
    usual = [
        name
        for name in methods.features
        if name != "ehd80" and (stored or name not in FEATURES or not FEATURES[name].pretrained)
    ]
    features = [name for name in settings.features or usual if name in methods.features]
    algorithms = settings.algorithms or [*methods.algorithms, *tables]
    pairs = [(f, a) for f in features for a in algorithms if a in methods.algorithms]
    return pairs + [(EXTERNAL, name) for name in algorithms if name in tables]


@dataclass(frozen=True)
class Plan:
    methods: Methods
    summary: dict[str, Any]  # see `datasets.admission.summary`

    @property
    def repeats(self) -> dict[str, int]:
        settings = self.methods.settings
        _, seeds, subsamples = next(row for row in _REPEATS if self.summary["images"] <= row[0])
        return {
            "clusters": self.summary["clusters"],
            "seed": settings.seed,
            "seeds": settings.seeds or seeds,
            "subsamples": subsamples if settings.subsamples is None else settings.subsamples,
        }

    def _asked(self, study: str) -> list[Pair]:
        if study == "leaderboard":
            return requested(self.methods, stored=not self.summary["photos"])
        return PAPER_PAIRS if study in ("paper", "sensitivity") else []

    def left_out(self, study: str) -> dict[str, str]:
        """The algorithms that do not fit in memory, each with the reason."""
        images, limit = self.summary["images"], self.methods.settings.max_memory_gb
        needed = {
            name: matrix_bytes(images, self.methods.algorithms[name].matrices) / GB
            for feature, name in self._asked(study)
            if feature != EXTERNAL
        }
        return {
            name: f"{name} needs {gb:.3g} GB for {images:,} images, past max_memory_gb={limit:g}"
            for name, gb in needed.items()
            if gb > limit
        }

    def pairs(self, study: str) -> list[Pair]:
        left_out = self.left_out(study)
        return [pair for pair in self._asked(study) if pair[1] not in left_out]

    def metrics(self, study: str) -> dict[str, str]:
        return {name: self.methods.features[name].metric for name in self.features(study)}

    def parameters(self, studies: list[str]) -> dict[str, Any]:
        """The settings, and what they came to for each method, for the provenance."""
        methods = self.methods
        pairs = [pair for study in studies for pair in self.pairs(study) if pair[0] != EXTERNAL]
        return methods.settings.model_dump() | {
            "studies": studies,
            "repeats": self.repeats,
            "features_used": {
                name: {"distance": metric} | methods.extractor(name)
                for study in studies
                for name, metric in self.metrics(study).items()
            },
            "algorithms_used": {a: methods.clusterer(a) for _, a in pairs},
        }

    def features(self, study: str) -> list[str]:
        if study == "sigma":
            return [self.methods.settings.sigma_feature]
        return [f for f in dict.fromkeys(f for f, _ in self.pairs(study)) if f != EXTERNAL]

    def _block(self, feature: str) -> str:
        if feature in (EXTERNAL, *self.methods.collection.feature_tables):
            return "Made elsewhere"
        return "Pretrained features" if self.methods.features[feature].pretrained else _HAND_MADE

    def context(self, study: str) -> dict[str, Any]:
        """What a study's tables say about the run, beside its numbers."""
        settings = self.methods.settings
        context = {"classes": self.summary["classes"], "subsamples": self.repeats["subsamples"]}
        if study == "leaderboard":
            pairs = self.pairs(study)
            return context | {
                "request": requested(self.methods),
                "algorithms": list(dict.fromkeys(algorithm for _, algorithm in pairs)),
                "blocks": {"none": _HAND_MADE} | {f: self._block(f) for f, _ in pairs},
                "left_out": list(self.left_out(study).values()),
            }
        if study == "sigma":
            return context | {"sigma_feature": settings.sigma_feature}
        return {"keywords": keyword_options(settings)} if study == "keywords" else context

    def check(self, study: str) -> None:
        """Refuse a study that cannot be made of this collection."""
        if study in ("paper", "sensitivity") and self.summary["classes"] < 2:
            raise InputError(f"the target {study} needs labelled images of two classes or more")
        reasons = list(self.left_out(study).values())
        if reasons and (study != "leaderboard" or self.methods.settings.algorithms):
            fitting = ", ".join(name for name, each in ALGORITHMS.items() if not each.matrices)
            raise InputError(f"{'; '.join(reasons)}. These need no n×n matrix: {fitting}")
        if study == "leaderboard" and not self.pairs(study):
            raise InputError(
                "none of the chosen features and algorithms belongs to this collection"
            )
        if self.summary["photos"] and any(feature == "dinov2" for feature, _ in self.pairs(study)):
            require_dinov2()
