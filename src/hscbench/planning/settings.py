"""The schema of `config.yaml` and `--config`."""

import re
import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    model_validator,
)

from hscbench.clustering.method import TakesK
from hscbench.datasets.images.limits import MAX_FILES, MAX_PIXELS, MAX_SIDE
from hscbench.datasets.wang import URLS


def _listed(value: Any) -> Any:
    """`features=ehd,tamura` means the same as `features=[ehd,tamura]`."""
    if not isinstance(value, str):
        return value
    inner = value[1:-1] if value.startswith("[") and value.endswith("]") else value
    return [part.strip().strip("'\"") for part in inner.split(",") if part.strip()]


def _with_exponent(value: Any) -> Any:
    """A count may be written as 2e8."""
    return float(value) if re.fullmatch(r"[\d.]+[eE]\+?\d+", str(value)) else value


def _in_a_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _counts(value: Any) -> Any:
    counts = _in_a_list(_listed(value))
    if not all(
        re.fullmatch(r"auto|classes|\+?0*[1-9][\d_]*(\.0*|[\d.]*[eE]\+?\d+)?", str(each))
        for each in counts
    ):
        raise ValueError(
            "it must be a whole number greater than 0, auto, classes or a list of those"
        )
    return counts


def _split_or_share(value: Any) -> Any:
    if not re.fullmatch(r"[-+\d.e]*\d[-+\d.e]*", str(value)):
        return value
    if not 0 < float(value) < 1:
        raise ValueError("it must be a split, or a share between 0 and 1")
    return float(value)


def _has_a_group(pattern: str) -> str:
    pattern = unicodedata.normalize("NFC", pattern)
    try:
        groups = re.compile(pattern).groups
    except re.error as error:
        raise ValueError(f"it must be a regular expression ({error})") from None
    if not groups:
        raise ValueError("it must have a group in brackets round the class")
    return pattern


def _rising(pair: tuple[float, float]) -> tuple[float, float]:
    if not pair[0] < pair[1]:
        raise ValueError("it must be a low and then a higher value")
    return pair


def _each_once(names: list[Any]) -> list[Any]:
    return list(dict.fromkeys(names))


def _shorthand(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


Listed = BeforeValidator(_listed)
Names = Annotated[list[str], Listed, Field(min_length=1), AfterValidator(_each_once)]
MethodName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[Text, AfterValidator(lambda name: unicodedata.normalize("NFC", name))]
Finite = Annotated[float, Field(allow_inf_nan=False)]
Count = Annotated[int, BeforeValidator(_with_exponent), Field(gt=0)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Clusters = Annotated[
    list[Count | Literal["auto", "classes"]],
    BeforeValidator(_counts),
    Field(min_length=1),
    AfterValidator(_each_once),
    PlainSerializer(lambda counts: counts if len(counts) > 1 else counts[0]),
]
Sizes = Annotated[
    list[Count],
    BeforeValidator(lambda value: _in_a_list(_listed(value))),
    Field(min_length=1),
    AfterValidator(lambda sizes: sorted(set(sizes))),
    PlainSerializer(lambda sizes: sizes if len(sizes) > 1 else sizes[0]),
]
Ratios = Annotated[
    list[Annotated[float, Field(ge=1, allow_inf_nan=False)]],
    BeforeValidator(lambda value: _in_a_list(_listed(value))),
    Field(min_length=1),
    AfterValidator(lambda ratios: sorted(set(ratios))),
]
Values = Annotated[list[Any], BeforeValidator(_in_a_list), Field(min_length=1)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    def changed(self) -> set[str]:
        """The settings that are not at their defaults."""
        return set(self.model_dump(exclude_defaults=True))


class Collection(Strict):
    images: Text | None = None
    embeddings: Text | None = None
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None
    exclude: Annotated[list[Text], Listed] = []
    value_range: Annotated[tuple[Finite, Finite], Listed, AfterValidator(_rising)] | None = None
    labels: Text | None = None
    label_pattern: Annotated[Text, AfterValidator(_has_a_group)] | None = None
    id_column: Text | None = None
    label_column: Text | None = None
    split: Literal["train", "test", "all"] | None = None
    holdout: Annotated[Text | float, BeforeValidator(_split_or_share)] | None = None
    sample: Sizes | None = None
    imbalance: Ratios | None = None
    clusters: Clusters | None = None
    keywords: Text | None = None
    thesaurus: Text | None = None
    feature_tables: dict[MethodName, Text] = {}
    cluster_tables: dict[MethodName, Text] = {}


class Member(Collection):
    """A collection of a run. `dataset` is the named one that it is, if its own name is another."""

    dataset: Text | None = None


class OwnFeature(Strict):
    function: Text | None = None
    model: Text | None = None
    parameters: dict[str, Any] = {}
    pretrained: bool = False
    fitted: bool = False
    reads: Annotated[list[Text], Listed] = []

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.function) == bool(self.model):
            raise ValueError("it must have either a function or a model")
        return self


class OwnAlgorithm(Strict):
    estimator: Text
    parameters: dict[str, Any] = {}
    precomputed: bool = False
    clusters_argument: Text | None = None
    takes_k: TakesK = "always"
    reads: Annotated[list[Text], Listed] = []


class Settings(Collection):
    """Its `Collection` keys describe the one collection of a run that lists no `collections`."""

    name: Name | None = None
    collections: dict[Name, Annotated[Member, _shorthand("images")] | None] = {}
    dataset: Names | None = None
    data_dir: Text | None = None
    skip_unreadable: bool = False

    wang: Text | None = None
    wang_urls: Annotated[list[Text], Listed] = list(URLS)
    offline: bool = False
    timeout_seconds: Positive = 10

    features: Names | None = None
    algorithms: Names | None = None
    distances: dict[str, str] = {}
    parameters: dict[str, dict[str, Any]] = {}
    grid: dict[str, Annotated[dict[str, Values], Field(min_length=1)]] = {}
    own_features: dict[MethodName, Annotated[OwnFeature, _shorthand("function")]] = {}
    own_algorithms: dict[MethodName, Annotated[OwnAlgorithm, _shorthand("estimator")]] = {}

    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    seeds: Count | None = None
    subsamples: Annotated[int, Field(ge=0)] | None = None

    sigma_feature: str = "ehd"
    keyword_constraint: Annotated[float, Field(gt=0, le=1)] = 0.7
    keyword_stop: Annotated[float, Field(gt=0, le=1)] = 0.55
    keyword_least_size: Count = 8

    figure_width: Annotated[float, Field(ge=2, le=12)] = 3.4
    figure_font: Text = "DejaVu Sans"
    figure_font_size: Annotated[float, Field(ge=4, le=24)] = 7
    figure_formats: Annotated[
        list[Literal["pdf", "png", "svg"]], Listed, Field(min_length=1), AfterValidator(_each_once)
    ] = ["pdf", "png"]

    thumbnails: bool = True

    max_side: Count = MAX_SIDE
    max_pixels: Count = MAX_PIXELS
    max_files: Count = MAX_FILES
    max_unpacked_gb: Positive = 50
    max_memory_gb: Positive = 8
    shard_size: Count | None = None
