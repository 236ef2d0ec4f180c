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
# Snakemake compares settings and code with its records in .snakemake/. If those are lost, this
# file is made anew, and every job that follows from it looks at its results again.
RECORDS_KEPT = Path(".snakemake/hscbench/records")
LOCKS = Path(".snakemake/locks")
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
    ledger = _Fixed(f"{OWN_NOTES}/files.json")
    unpacked = _Fixed(f"{OWN_NOTES}/photos.json")
    identity = _Fixed(f"{OWN_NOTES}/identity.json")
    described = _Fixed(f"{OWN_NOTES}/images.json")

    work = _Fixed("work")
    source = _Fixed("work/fetched.json")
    scan = _Fixed("work/scan.json")
    scan_summary = _Fixed("work/scanned.json")
    files = _Fixed("work/admitted.json")
    census = _Fixed("work/census.json")
    shards = _Fixed("work/vectors")
    receipts = _Fixed("work/receipts")
    keyword_sizes = _Fixed("work/keywords/sizes.csv")
    keyword_names = _Fixed("work/keywords/named.csv")
    spoilt = _Fixed("work/spoilt.json")
    thumbnails = _Fixed("work/thumbnails.npz")
    explorer = _Fixed("work/explorer.json")
    timings = _Fixed("work/timings.json")

    @property
    def root(self) -> Path:
        return Path(self.parent, self.name)

    @property
    def published(self) -> list[Path]:
        return [self.report, self.paper, self.numbers, self.scores, self.provenance]

    @property
    def label_free(self) -> list[Path]:
        """The folders whose files do not depend on the labels."""
        return [self.root / name for name in ("features", "distances", "clusters")]

    def edited_images(self, checksum: str) -> Path:
        return self.root / f"images.edited.{checksum[:6]}.csv"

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

    def log(self, *names: str) -> Path:
        return self.logs / f"{'/'.join(names)}.log"

    def receipt(self, rule: str, *names: str) -> Path:
        return self.receipts / rule / f"{'/'.join(names) or rule}.json"

    def records(self, rule: str) -> Path:
        return self.work / "records" / rule

    def record(self, rule: str, *names: str) -> Path:
        return self.records(rule) / f"{'/'.join(names)}.json"

    def refusal(self, after: str) -> Path:
        return self.work / f"refused_after_{after}"

    def decodings(self, shard: str) -> Path:
        return self.shards / shard / "decodings.json"

    def vectors(self, shard: str, feature: str) -> Path:
        return self.shards / shard / f"{feature}.npy"

    def count(self, feature: str) -> Path:
        return self.work / "counts" / f"{feature}.json"

    def run(self, pair: Pair) -> Path:
        return self.work / "fits" / pair.feature / f"{pair.algorithm}.npz"

    def section(self, study: str) -> Path:
        return self.work / study / "section.json"

    def gallery(self, study: str) -> Path:
        return self.work / study / "gallery.json"

    def study_scores(self, study: str) -> Path:
        return self.work / study / "scores.csv"

    def study_part(self, study: str, part: str) -> Path:
        return self.work / study / "parts" / f"{part}.csv"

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
SUMMARY_PAGES = [SUMMARY.report, SUMMARY.paper, SUMMARY.numbers, SUMMARY.scores]


def summary_files(features: Iterable[str], figure_formats: Sequence[str]) -> list[Path]:
    """All that a summary can consist of."""
    tables = ["ranks", "friedman", *(f"scores_{feature}" for feature in features)]
    files = [SUMMARY.table(name, form) for name in tables for form in TABLE_FORMATS]
    for name in ("critical_difference", "sweep"):
        files += [SUMMARY.figure(name, form) for form in ("csv", *figure_formats)]
    return [*SUMMARY_PAGES, *RANKS, *files]
