"""Put a collection's studies together: scores, provenance, the report and the LaTeX document."""

from pathlib import Path
from typing import Any

from hscbench.clustering.method import Pair
from hscbench.datasets.census import Census
from hscbench.datasets.sources import Source
from hscbench.errors import merged
from hscbench.planning.paths import Folder
from hscbench.planning.store import feature_record, run_record
from hscbench.reporting.documents import paper_tex
from hscbench.reporting.pages import RunFacts, report_html
from hscbench.reporting.provenance import provenance_of, without_paths
from hscbench.reporting.score_sheet import merged_scores, write_scores
from hscbench.reporting.section import Explorer, Section, Sheet
from hscbench.support.storage import read_csv, read_json, write_json, write_text


def main(
    folder: Folder,
    studies: list[str],
    galleries: list[str],
    explored: bool,
    with_pictures: bool,
    changed: list[str],
    scored: list[str],
    features: list[str],
    pairs: list[Pair],
    formats: list[str],
    clusters: int,
    parameters: dict[str, Any],
) -> None:
    def inside(file: Path) -> str:
        return file.relative_to(folder.root).as_posix()

    census, source = read_json(folder.census, Census), read_json(folder.source, Source)
    sections = {study: read_json(folder.section(study), Section) for study in studies}
    rows = merged_scores([*map(folder.study_scores, scored)])
    write_scores(folder.scores, rows)

    records = {inside(folder.feature(name)): feature_record(folder, name) for name in features}
    checksums = {file: record.checksum for file, record in records.items() if record.checksum}
    records |= {inside(folder.clusters(pair)): run_record(folder, pair) for pair in pairs}
    versions = {file: record.versions for file, record in records.items() if record.versions}
    versions |= {f"the tables of {study}": each.versions for study, each in sections.items()}
    provenance = provenance_of(
        folder.name, source, census, clusters, parameters, checksums, versions, rows
    )
    reasons = merged(each for record in records.values() for each in record.receipt.failures)
    failures = provenance["failures"] = [f"Failed: {without_paths(reason)}" for reason in reasons]
    write_json(folder.provenance, provenance, indent=2)

    pictures = {f.name: folder.picture(f.name) for each in sections.values() for f in each.figures}
    sheets = {
        study: read_json(folder.gallery(study), list[Sheet]) for study in galleries if with_pictures
    }
    explorer = read_json(folder.explorer, Explorer) if explored else None
    run = RunFacts(census, read_csv(folder.audit), provenance, changed, failures)
    write_text(folder.report, report_html(sections, pictures, sheets, explorer, run))
    graphics = folder.graphics(pictures, formats)
    document, numbers = paper_tex(
        list(sections.values()), graphics, folder.name, census, clusters, failures
    )
    write_text(folder.paper, document)
    write_text(folder.numbers, numbers)
