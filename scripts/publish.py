"""Put a collection's studies together: scores, provenance, the report and the LaTeX document."""

import json
from pathlib import Path
from typing import Any

from hscbench.reporting.pages import paper_tex, report_html
from hscbench.reporting.provenance import provenance_of
from hscbench.reporting.score_sheet import COLUMNS, merged_scores
from hscbench.reporting.summary import notices_of
from hscbench.storage import read_csv, read_json, write_csv


def main(
    source: Path,
    summary: Path,
    audit: Path,
    sections: list[Path],
    galleries: list[Path],
    study_scores: list[Path],
    features: list[Path],
    pictures: list[Path],
    printed: list[Path],
    scores: Path,
    provenance: Path,
    page: Path,
    paper: Path,
    numbers: Path,
    name: str,
    parameters: dict[str, Any],
) -> None:
    rows, facts, parts = (
        merged_scores(study_scores),
        read_json(summary),
        [*map(read_json, sections)],
    )
    write_csv(scores, {column: [row[column] for row in rows] for column in COLUMNS})
    record = provenance_of(name, read_json(source), facts, parameters, features, rows)
    provenance.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", "utf-8")
    notices = notices_of(facts)
    looks = {file.parent.name: read_json(file) for file in galleries}
    html = report_html(parts, looks, pictures, read_csv(audit), facts, record, notices)
    page.write_text(html, "utf-8")
    graphics = [file.relative_to(audit.parent).as_posix() for file in printed]
    for file, text in zip(
        (paper, numbers), paper_tex(parts, graphics, name, facts, notices), strict=True
    ):
        file.write_text(text, "utf-8")
