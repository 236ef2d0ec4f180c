"""Puts sections together as report.html: one file, which needs no network."""

import base64
import hashlib
import json
import shlex
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from hscbench.datasets.files import NOT_SELECTED
from hscbench.datasets.info import DatasetInfo
from hscbench.reporting.glossary import IN_PERCENT, Glossary
from hscbench.reporting.latex_tables import latex_table
from hscbench.reporting.markup import Table
from hscbench.reporting.modules import import_map
from hscbench.reporting.pictures import Picture
from hscbench.reporting.records import records
from hscbench.reporting.rendering import environment
from hscbench.reporting.section import Explorer, Figure, Member, Section, notices_of

_MOST_AUDIT_ROWS = 300
_URGENCY = ["unreadable", "duplicate", "ignored", "converted"]

type Provenance = dict[str, Any]


@dataclass(frozen=True)
class RunFacts:
    info: DatasetInfo
    audit: dict[str, list[str]]
    provenance: Provenance
    summarised: bool  # with other collections


def _legend_in(section: Section, part: Table | Figure) -> str:
    """In a page no table stands alone, so a remark that was made above is not made again."""
    parts: list[Table | Figure] = [*section.tables, *section.figures]
    above = takewhile(lambda each: each is not part, parts)
    return part.caption if any(part.remark in each.remark for each in above) else part.legend


def _page(template: str, terms: dict[str, str], pictures: dict[str, Path], **values: Any) -> str:
    templates = environment(autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters |= {
        "base64": lambda content: base64.b64encode(content).decode(),
        "shell": shlex.quote,
        "records": records,
        "latex_table": latex_table,
    }
    templates.globals |= {
        "legend_in": _legend_in,
        "glossary": Glossary(terms),
        "pictures": {name: Picture.read(file) for name, file in pictures.items()},
    }
    rest = templates.get_template(template).render(**values)
    # Only scripts that bear the nonce may run, and no name in a page can hold that page's digest.
    nonce = hashlib.sha256(rest.encode()).hexdigest()
    head = templates.get_template("head.html")
    return head.render(nonce=nonce, import_map=import_map, explorer=values["explorer"]) + rest


def _audit(audit: dict[str, list[str]]) -> tuple[Table, int]:
    rows = [
        list(row)
        for row in zip(*audit.values(), strict=True)
        if row[1] != "ok" and row[2] != NOT_SELECTED
    ]
    rows.sort(key=lambda row: _URGENCY.index(row[1]))
    table = Table("remarks", "", "", ["File", "Status", "Detail"], rows[:_MOST_AUDIT_ROWS], 3)
    return table, len(rows)


def _setting(value: Any) -> str:
    if value in (None, [], {}):
        return "not set"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _changed(provenance: Provenance) -> list[list[str]]:
    """Each setting that is not at its default, with its value and that default."""
    values, defaults = provenance["parameters"], provenance["defaults_of_changed"]
    return [[key, _setting(values[key]), _setting(default)] for key, default in defaults.items()]


def _settings(provenances: dict[str, Provenance]) -> Table:
    """What all the collections share comes first, and once."""
    own = {name: _changed(each) for name, each in provenances.items()}
    shared = [row for row in next(iter(own.values())) if all(row in rows for rows in own.values())]
    rows, blocks = list(shared), ["Every collection"] * len(shared)
    for name, changed in own.items():
        rows += (further := [row for row in changed if row not in shared])
        blocks += [name] * len(further)
    table = Table("settings", "", "", ["Setting", "Value", "Default"], rows, 3, blocks=blocks)
    table.always_headed = len(own) > 1
    return table


def _method_scores(sections: list[Section], labelled: bool) -> dict[str, str]:
    """For the list of methods, as the tables give them."""
    name, key = ("ARI", "ari") if labelled else ("silhouette", "silhouette")
    return {
        f"{pair.feature}/{pair.algorithm}": f"{name} {score}"
        for section in sections
        for pair in section.ranking
        if (score := section.numbers.get(f"{key}_{pair.feature}_{pair.algorithm}"))
    }


def report_html(
    sections: dict[str, Section],
    pictures: dict[str, Path],
    explorer: Explorer | None,
    run: RunFacts,
) -> str:
    audit, remarks = _audit(run.audit)
    return _page(
        "report.html",
        {name: text for section in sections.values() for name, text in section.about.items()},
        pictures,
        studies=sections,
        explorer=explorer,
        scores=_method_scores(list(sections.values()), bool(run.info.classes)),
        audit=audit,
        remarks=remarks,
        changed=_settings({"": run.provenance}),
        info=run.info,
        summarised=run.summarised,
        provenance=run.provenance,
        provenance_text=json.dumps(run.provenance, indent=2, ensure_ascii=False),
        notices=[*run.provenance["failures"], *notices_of(run.info)],
    )


def summary_html(
    section: Section,
    members: list[Member],
    pictures: dict[str, Path],
    provenances: dict[str, Provenance],
) -> str:
    return _page(
        "summary.html",
        section.about | IN_PERCENT,
        pictures,
        explorer=None,
        section=section,
        members=members,
        changed=_settings(provenances),
    )
