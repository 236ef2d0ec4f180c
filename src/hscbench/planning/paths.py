"""Every path that a run reads or writes below results/."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hscbench.clustering.method import Pair
from hscbench.support.fingerprint import PACKAGE
from hscbench.support.listing import OWN_NOTES
from hscbench.support.storage import RESULTS

# The Snakefile's folder: the wheel's copy, or else the checkout.
HOME = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.resolve().parents[1]
REFERENCE = HOME / RESULTS / "reference"
NOTES = Path(".snakemake/hscbench")
# Snakemake compares settings and code with its records in .snakemake/. If those are lost, this
# file is made anew, and the first job, and so every other, runs again.
RECORDS_KEPT = NOTES / "records"
TABLE_FORMATS = ("csv", "md", "tex")
FIGURE_FORMATS = ("pdf", "png", "svg")


class _Fixed:
    """A file that has the same place in every collection's folder."""

    def __init__(self, place: str) -> None:
        self.place = place

    def __get__(self, folder: Folder, _: type) -> Path:
        return folder.root / self.place


@dataclass(frozen=True)
class Folder:
    """One collection's results. In a rule, the name is the wildcard `{collection}`."""

    name: str
    parent: str = str(RESULTS)

    report = _Fixed("report.html")
    paper = _Fixed("paper.tex")
    numbers = _Fixed("numbers.tex")
    scores = _Fixed("scores.csv")
    claims = _Fixed("claims.csv")
    provenance = _Fixed("provenance.json")
    images = _Fixed("images.csv")
    audit = _Fixed("audit.csv")
    keyword_labels = _Fixed("keyword_labels.csv")
    photos = _Fixed("photos")
    logs = _Fixed("logs")

    # What hscbench must know of its own folder, even after work/ is deleted.
    notes = _Fixed(OWN_NOTES)
    unpacked = _Fixed(f"{OWN_NOTES}/unpacked.json")
    identity = _Fixed(f"{OWN_NOTES}/identity.json")

    work = _Fixed("work")
    cache = _Fixed("work/cache")
    source = _Fixed("work/images/source.json")
    files = _Fixed("work/images/files.json")
    options = _Fixed("work/images/options.json")
    info = _Fixed("work/images/info.json")
    content = _Fixed("work/content.txt")  # a digest of the images' ids and pixels
    explorer = _Fixed("work/explorer.json")
    all_scores = _Fixed("work/scores.json")
    leaderboard_scores = _Fixed("work/leaderboard/scores.csv")

    @property
    def root(self) -> Path:
        return Path(self.parent, self.name)

    @property
    def published(self) -> list[Path]:
        return [self.report, self.paper, self.numbers, self.scores, self.provenance]

    @property
    def lists(self) -> list[Path]:
        """What the report shows of the collection itself, as CSV files."""
        names = ("duplicates", "outliers", "doubtful_labels", "map")
        return [self.root / f"{name}.csv" for name in names]

    @property
    def lock(self) -> Path:
        return NOTES / f"{self.name}.lock"

    def output_list(self, rule: str) -> Path:
        """Changes with a rule's outputs. Snakemake compares no parameter of a job that has a new
        one, and reruns it only if that very file is wanted, or if an input has changed."""
        return NOTES / self.name / f"{rule}.outputs"

    def feature(self, name: str) -> Path:
        return self.root / "features" / f"{name}.npy"

    def distances(self, feature: str) -> Path:
        return self.root / "distances" / f"{feature}.npy"

    def clusters(self, pair: Pair) -> Path:
        return self.root / "clusters" / pair.feature / f"{pair.algorithm}.csv"

    def table(self, name: str, form: str) -> Path:
        return self.root / "tables" / f"{name}.{form}"

    def figure(self, name: str, form: str) -> Path:
        return self.root / "figures" / f"{name}.{form}"

    def sheets(self, study: str) -> Path:
        return self.root / "sheets" / study

    def shard(self, batch: str, number: int) -> Path:
        return self.work / "images/shards" / batch / str(number)

    def feature_notes(self, name: str) -> Path:
        return self.work / "features" / f"{name}.npz"

    def fit(self, pair: Pair) -> Path:
        return self.work / "fits" / pair.feature / f"{pair.algorithm}.npz"

    def section(self, study: str) -> Path:
        return self.work / study / "section.json"

    def picture(self, figure: str) -> Path:
        """The report's copy of a figure, whichever formats the user wants."""
        return self.work / "figures" / f"{figure}.png"

    def graphics(self, figures: Iterable[str], formats: Sequence[str]) -> dict[str, str]:
        """The file of each figure that LaTeX can include, as a path inside this folder."""
        form = next((each for each in ("pdf", "png") if each in formats), None)
        files = {name: self.figure(name, form) if form else self.picture(name) for name in figures}
        return {name: file.relative_to(self.root).as_posix() for name, file in files.items()}


REFERENCE_FOLDER = Folder(REFERENCE.name, str(REFERENCE.parent))
SUMMARY = Folder("summary")
RANKS = [SUMMARY.root / f"ranks.{form}" for form in TABLE_FORMATS]


def summary_tables(features: Iterable[str]) -> list[str]:
    return ["ranks", "friedman", "pairwise", *(f"scores_{feature}" for feature in features)]


SUMMARY_FIGURES = ("critical_difference", "sweep")
