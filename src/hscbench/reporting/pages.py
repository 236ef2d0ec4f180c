"""Puts the sections together as report.html and paper.tex."""

import base64
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from hscbench.datasets.census import Census
from hscbench.reporting.latex_tables import is_long
from hscbench.reporting.macros import definitions, macro_names
from hscbench.reporting.markup import Table, latex
from hscbench.reporting.section import Section, notices_of

_MOST_AUDIT_ROWS = 300
_LATEX_DELIMITERS = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "comment_start_string": "<#",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
}


@dataclass(frozen=True)
class Member:
    """A collection in the summary."""

    name: str
    census: Census
    remark: str
    warnings: list[str]

    @property
    def description(self) -> str:
        sentences = [f"{self.census.found}.", *notices_of(self.census), *self.warnings, self.remark]
        return " ".join(filter(None, sentences))


def _render(template: str, options: dict[str, Any], **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("hscbench.reporting"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    environment.filters["latex"] = latex
    return environment.get_template(template).render(Table=Table, **values)


def _png_width(file: Path) -> int:
    with Image.open(file) as picture:
        return picture.width


def _page(template: str, pictures: dict[str, Path], **values: Any) -> str:
    return _render(
        template,
        {"autoescape": True},
        pictures={n: base64.b64encode(file.read_bytes()).decode() for n, file in pictures.items()},
        widths={name: _png_width(file) // 2 for name, file in pictures.items()},
        **values,
    )


def report_html(
    sections: dict[str, Section],
    galleries: dict[str, Any],
    pictures: dict[str, Path],
    audit: dict[str, list[str]],
    census: Census,
    provenance: dict[str, Any],
    failures: list[str],
) -> str:
    rows = [row for row in zip(*audit.values(), strict=True) if row[1] != "ok"]
    urgency = ["unreadable", "duplicate", "ignored", "converted"]
    rows.sort(key=lambda row: urgency.index(row[1]))
    return _page(
        "report.html",
        pictures,
        sections=sections,
        galleries=galleries,
        audit_rows=rows[:_MOST_AUDIT_ROWS],
        audit_total=len(rows),
        census=census,
        provenance=provenance,
        provenance_text=json.dumps(provenance, indent=2, ensure_ascii=False),
        notices=[*failures, *notices_of(census)],
    )


def summary_html(section: Section, members: list[Member], pictures: dict[str, Path]) -> str:
    return _page("summary.html", pictures, section=section, members=members)


def _document(
    sections: list[Section],
    pictures: dict[str, str],
    owner: str,
    opening: Section,
    two_columns: bool,
) -> tuple[str, str]:
    """A document whose prose cites every number by a macro, and the file that defines them."""
    numbers = dict(opening.numbers)
    for section in sections:
        numbers |= {key: text for key, text in section.numbers.items() if key not in numbers}
    macros = macro_names(list(numbers), owner)

    def prose(template: str) -> str:
        pieces = re.split(r"\{(\w+)\}", template)
        return "".join(f"\\{macros[p]}{{}}" if i % 2 else latex(p) for i, p in enumerate(pieces))

    text = latex(msgspec.json.encode([sections, opening]).decode())
    document = _render(
        "paper.tex",
        _LATEX_DELIMITERS,
        sections=sections,
        opening=opening,
        prose=prose,
        pictures=pictures,
        two_columns=two_columns,
        unusual={c: f"{ord(c):04X}" for c in sorted(set(text)) if not c.isascii()},
        is_long=is_long,
    )
    return document, definitions(numbers, owner, with_short_names=not two_columns)


def paper_tex(
    sections: list[Section],
    pictures: dict[str, str],
    name: str,
    census: Census,
    clusters: int,
    failures: list[str],
) -> tuple[str, str]:
    sentences = "The collection holds {images} images."
    if clusters:
        sentences += " Each method that takes a number of clusters is asked for {clusters}."
    numbers = {"collection": name, "images": f"{census.images:,}", "clusters": f"{clusters:,}"}
    opening = Section("Image clustering on {collection}", sentences, numbers)
    opening.notes = [*failures, *notices_of(census)]
    return _document(sections, pictures, name, opening, two_columns=False)


def summary_tex(
    section: Section, members: list[Member], pictures: dict[str, str]
) -> tuple[str, str]:
    opening = Section("Image clustering on {collections} collections", "")
    opening.numbers["collections"] = str(len(members))
    opening.notes = [f"{member.name}: {member.description}" for member in members]
    return _document([section], pictures, "summary", opening, two_columns=True)
