"""What the reporting jobs are told of the run. Planning builds it, so nothing heavy is imported."""

from dataclasses import dataclass, field

from hscbench.clustering.method import Pair, Repeats, Variant

MOST_THUMBNAILS = 12_000  # of more images, a sample has them and is on the map


@dataclass(frozen=True)
class Context:
    study: str
    tables: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()
    request: list[Pair] = field(default_factory=list)  # what the settings ask for
    pairs: list[Pair] = field(default_factory=list)  # what that came to on this collection
    repeats: Repeats = field(default_factory=lambda: Repeats(0))
    variants: dict[str, Variant] = field(default_factory=dict)  # by algorithm
    counts: dict[str, int] = field(default_factory=dict)  # the k that each was given, or 0
    metrics: dict[str, str] = field(default_factory=dict)  # by feature
    about: dict[str, str] = field(default_factory=dict)  # each feature and algorithm, in words
    pretrained: list[str] = field(default_factory=list)
    imported: list[str] = field(default_factory=list)
    held_out: bool = False
    left_out: list[str] = field(default_factory=list)  # reasons
    settings: dict[str, float] = field(default_factory=dict)  # the study's own
    on_reference: bool = False  # this is the collection on which we chose our readings
    departures: dict[str, str] = field(default_factory=dict)  # from the defaults, by method


@dataclass(frozen=True)
class Look:
    width: float
    font: str
    font_size: float
