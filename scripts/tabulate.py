"""A study's tables, the data of its figures, and its finding."""

from pathlib import Path
from typing import Any

from hscbench.frames import read_frame
from hscbench.plugins import load


def main(
    evidence: list[Path],
    section: Path,
    tables: list[Path],
    figures: list[Path],
    study: str,
    context: dict[str, Any],
) -> None:
    build = load(f"hscbench.reporting.{study}.section:build")
    built = build({file.stem: read_frame(file) for file in evidence}, context)
    built.save(section, tables, figures, study=study, request=context.get("request"))
