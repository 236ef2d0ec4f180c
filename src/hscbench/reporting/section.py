"""One study's share of the report, as it is stored between jobs."""

from dataclasses import dataclass, field

from hscbench.clustering.method import Pair
from hscbench.datasets.info import DatasetInfo
from hscbench.reporting.markup import Table
from hscbench.reporting.plots import Plot

STORED_NOTICE = (
    "No photo was read: this run started from the descriptors stored in results/reference and "
    "computed everything after them."
)


@dataclass
class Figure:
    name: str
    title: str
    caption: str
    text_columns: list[str] = field(default_factory=list)  # of its CSV file
    remark: str = ""

    @property
    def legend(self) -> str:
        return f"{self.caption} {self.remark}".strip()


@dataclass
class Sheet:
    title: str
    jpeg: bytes


@dataclass
class Explorer:
    """What the page's script reads. Both texts are Base64, so no name can break out of them."""

    contents: str
    pictures: str
    pictured: int


@dataclass
class Claim:
    name: str
    statement: str
    verdict: str
    note: str
    plot: Plot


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
    headline: str = ""  # its conclusion, which the finding then supports; with placeholders too
    plot: Plot | None = None  # the one picture of that conclusion
    source: str = ""  # the text that it follows
    claims: list[Claim] = field(default_factory=list)  # on a page, in place of its table in prose
    about: dict[str, str] = field(default_factory=dict)  # its features and algorithms
    sheets: list[Sheet] = field(default_factory=list)
    ranking: list[Pair] = field(default_factory=list)  # the methods that ran, best first
    request: list[Pair] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def finding_text(self) -> str:
        return self.finding.format(**self.numbers)

    @property
    def headline_text(self) -> str:
        return self.headline.format(**self.numbers)


def notices_of(info: DatasetInfo) -> list[str]:
    """What a reader must know before any number."""
    return [STORED_NOTICE] * info.is_stored + info.notices


@dataclass(frozen=True)
class Member:
    """A collection in the summary."""

    name: str
    info: DatasetInfo
    remark: str
    warnings: list[str]

    @property
    def description(self) -> str:
        sentences = [f"{self.info.found}.", *notices_of(self.info), *self.warnings, self.remark]
        return " ".join(f"{each.removesuffix('.')}." for each in sentences if each)


def remarks_on(members: list[Member]) -> list[str]:
    """Each once, with the collections that it is of."""
    names = {m.remark: [each.name for each in members if each.remark == m.remark] for m in members}
    return [f"On {', '.join(names[remark])}: {remark}" for remark in names if remark]
