"""The schema of `config.yaml` and `--config`."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from hscbench.datasets.wang import URLS


def _listed(value: Any) -> Any:
    """`features=ehd,tamura` means the same as `features=[ehd,tamura]`."""
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def _each_once(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _shorthand(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


Listed = BeforeValidator(_listed)
Names = Annotated[list[str], Listed, Field(min_length=1), AfterValidator(_each_once)]
MethodName = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")]
Text = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(gt=0)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


class Collection(Strict):
    images: Text | None = None
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None
    labels: Text | None = None
    clusters: Count | None = None
    keywords: Text | None = None
    thesaurus: Text | None = None
    feature_tables: dict[MethodName, Text] = {}
    cluster_tables: dict[MethodName, Text] = {}


class OwnFeature(Strict):
    function: Text
    parameters: dict[str, Any] = {}
    pretrained: bool = False


class OwnAlgorithm(Strict):
    estimator: Text
    parameters: dict[str, Any] = {}
    precomputed: bool = False


class Settings(Collection):
    """Its `Collection` keys describe the one collection of a run that lists no `collections`."""

    name: Text | None = None
    collections: dict[str, Annotated[Collection, _shorthand("images")] | None] = {}
    skip_unreadable: bool = False

    wang: Text | None = None
    wang_urls: Annotated[list[Text], Listed] = list(URLS)
    offline: bool = False
    timeout_seconds: Positive = 10

    features: Names | None = None
    algorithms: Names | None = None
    distances: dict[str, str] = {}
    parameters: dict[str, dict[str, Any]] = {}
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

    max_side: Count = 512
    max_pixels: Count = 200_000_000
    max_files: Count = 2_000_000
    max_unpacked_gb: Positive = 50
    max_memory_gb: Positive = 8
    shard_size: Count | None = None
