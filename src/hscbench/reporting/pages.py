"""Puts the sections together as report.html and paper.tex."""

import base64
import json
import re
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from hscbench.datasets.census import Census
from hscbench.reporting.markup import LONG_TABLE, Table, latex
from hscbench.reporting.section import Section, notices_of

_MOST_AUDIT_ROWS = 300
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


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
    return _render(
        "report.html",
        {"autoescape": True},
        sections=sections,
        galleries=galleries,
        pictures={
            name: base64.b64encode(file.read_bytes()).decode() for name, file in pictures.items()
        },
        widths={name: _png_width(file) // 2 for name, file in pictures.items()},
        audit_rows=rows[:_MOST_AUDIT_ROWS],
        audit_total=len(rows),
        census=census,
        provenance=provenance,
        provenance_text=json.dumps(provenance, indent=2, ensure_ascii=False),
        notices=[*failures, *notices_of(census)],
    )


def macro_names(names: list[str]) -> dict[str, str]:
    """`ari_ehd80_hsc` becomes `hscAriEhdEightZeroHsc`: a macro's name is letters alone."""
    macros: dict[str, str] = {}
    for name in dict.fromkeys(names):
        words = re.findall(r"[A-Za-z]+|[0-9]", name)
        macro = "hsc" + "".join(_DIGITS[int(w)] if w.isdigit() else w.capitalize() for w in words)
        while macro in macros.values():
            macro += "Again"
        macros[name] = macro
    return macros


def paper_tex(
    sections: list[Section],
    pictures: dict[str, str],
    name: str,
    census: Census,
    clusters: int,
    failures: list[str],
) -> tuple[str, str]:
    """A document whose prose cites every number by a macro, and the file that defines them."""
    numbers = {"collection": name, "images": f"{census.images:,}", "clusters": f"{clusters:,}"}
    for section in sections:
        numbers |= {key: text for key, text in section.numbers.items() if key not in numbers}
    notices = [*failures, *notices_of(census)]
    macros = macro_names(list(numbers))

    def prose(template: str) -> str:
        pieces = re.split(r"\{(\w+)\}", template)
        return "".join(f"\\{macros[p]}{{}}" if i % 2 else latex(p) for i, p in enumerate(pieces))

    delimiters = {
        "block_start_string": "<%",
        "block_end_string": "%>",
        "comment_start_string": "<#",
    }
    delimiters |= {"variable_start_string": "<<", "variable_end_string": ">>"}
    text = latex(msgspec.json.encode([sections, numbers, notices]).decode())
    document = _render(
        "paper.tex",
        delimiters,
        sections=sections,
        prose=prose,
        notices=notices,
        pictures=pictures,
        clusters=clusters,
        unusual={c: f"{ord(c):04X}" for c in sorted(set(text)) if not c.isascii()},
        long_table=LONG_TABLE,
    )
    definitions = (f"\\newcommand{{\\{macros[n]}}}{{{latex(v)}}}\n" for n, v in numbers.items())
    return document, "".join(definitions)
