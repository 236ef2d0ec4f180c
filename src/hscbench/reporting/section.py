"""One study's share of the report, as it is stored between jobs."""

from dataclasses import dataclass, field

from hscbench.clustering.method import Pair
from hscbench.datasets.census import Census
from hscbench.reporting.markup import Table

STORED_NOTICE = (
    "No photo was read: this run started from the descriptors stored in results/reference and "
    "computed everything after them."
)


@dataclass
class Figure:
    name: str
    caption: str
    text_columns: list[str] = field(default_factory=list)  # of its CSV file


@dataclass
class Section:
    title: str
    # Sentences with a {placeholder} for each of `numbers`, which LaTeX fills by macro.
    finding: str
    numbers: dict[str, str] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # notes that the terminal shows too
    close_look: list[Pair] = field(default_factory=list)  # the methods that its gallery shows
    request: list[Pair] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def finding_text(self) -> str:
        return self.finding.format(**self.numbers)


def notices_of(census: Census) -> list[str]:
    """What a reader must know before any number."""
    return census.notices if census.photos else [STORED_NOTICE, *census.notices]
