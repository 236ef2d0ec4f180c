"""Puts sections together as report.html: one file, which needs no network."""

import base64
import hashlib
import json
from dataclasses import dataclass
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import Any

from PIL import Image

from hscbench.datasets.files import NOT_SELECTED
from hscbench.datasets.info import DatasetInfo
from hscbench.reporting.glossary import Glossary
from hscbench.reporting.markup import Table
from hscbench.reporting.rendering import environment
from hscbench.reporting.section import Explorer, Figure, Member, Section, notices_of

_MOST_AUDIT_ROWS = 300
_URGENCY = ["unreadable", "duplicate", "ignored", "converted"]
_PAGE_SCRIPTS = ["page.js"]
_EXPLORER_SCRIPTS = [
    "collection.js",
    "images.js",
    "map.js",
    "charts.js",
    "oddities.js",
    "explorer.js",
]


@dataclass(frozen=True)
class RunFacts:
    info: DatasetInfo
    audit: dict[str, list[str]]
    provenance: dict[str, Any]
    changed: list[str]  # the settings that are not at their defaults
    failures: list[str]


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _picture(file: Path) -> dict[str, Any]:
    with Image.open(file) as picture:  # of 300 dots an inch
        return {
            "png": _base64(file.read_bytes()),
            "width": picture.width // 2,
            "height": picture.height // 2,
        }


def _legend_in(section: Section, part: Table | Figure) -> str:
    """In a page no table stands alone, so a remark that was made above is not made again."""
    parts: list[Table | Figure] = [*section.tables, *section.figures]
    above = takewhile(lambda each: each is not part, parts)
    return part.caption if any(part.remark in each.remark for each in above) else part.legend


def _page(
    template: str,
    sections: list[Section],
    pictures: dict[str, Path],
    scripts: list[str],
    **values: Any,
) -> str:
    folder = files("hscbench.reporting") / "templates"
    script = "".join((folder / name).read_text("utf-8") for name in scripts)
    templates = environment(autoescape=True)
    templates.filters["base64"] = _base64
    templates.globals |= {
        "legend_in": _legend_in,
        "glossary": Glossary({name: text for s in sections for name, text in s.about.items()}),
        "pictures": {name: _picture(file) for name, file in pictures.items()},
    }
    digest = _base64(hashlib.sha256(script.encode()).digest())  # the page may run no other script
    return templates.get_template(template).render(script=script, script_digest=digest, **values)


def _audit(audit: dict[str, list[str]]) -> tuple[Table, int]:
    rows = [
        list(row)
        for row in zip(*audit.values(), strict=True)
        if row[1] != "ok" and row[2] != NOT_SELECTED
    ]
    rows.sort(key=lambda row: _URGENCY.index(row[1]))
    return Table("audit", "", "", ["File", "Status", "Detail"], rows[:_MOST_AUDIT_ROWS], 3), len(
        rows
    )


def _settings(parameters: dict[str, Any], keys: list[str]) -> Table:
    def text(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    rows = [[key, text(parameters[key])] for key in keys if key in parameters]
    return Table("settings", "", "", ["Setting", "Value"], rows, 2)


def report_html(
    sections: dict[str, Section],
    pictures: dict[str, Path],
    explorer: Explorer | None,
    run: RunFacts,
) -> str:
    audit, remarks = _audit(run.audit)
    return _page(
        "report.html",
        list(sections.values()),
        pictures,
        _PAGE_SCRIPTS + (_EXPLORER_SCRIPTS if explorer else []),
        studies=sections,
        explorer=explorer,
        audit=audit,
        remarks=remarks,
        changed=_settings(run.provenance["parameters"], run.changed),
        info=run.info,
        provenance=run.provenance,
        provenance_text=json.dumps(run.provenance, indent=2, ensure_ascii=False),
        notices=[*run.failures, *notices_of(run.info)],
    )


def summary_html(section: Section, members: list[Member], pictures: dict[str, Path]) -> str:
    return _page(
        "summary.html", [section], pictures, _PAGE_SCRIPTS, section=section, members=members
    )
