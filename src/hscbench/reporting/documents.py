"""Puts sections together as paper.tex and numbers.tex."""

import re
from dataclasses import replace

import msgspec

from hscbench.datasets.info import DatasetInfo
from hscbench.reporting.latex_tables import is_long
from hscbench.reporting.macros import definitions, macro_names
from hscbench.reporting.markup import latex
from hscbench.reporting.rendering import environment
from hscbench.reporting.section import Member, Section, notices_of, remarks_on

_DELIMITERS = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "comment_start_string": "<#",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
}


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
    templates = environment(**_DELIMITERS)
    templates.filters["latex"] = latex
    document = templates.get_template("paper.tex").render(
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
    info: DatasetInfo,
    clusters: int,
    failures: list[str],
) -> tuple[str, str]:
    sentences = "The collection holds {images} images."
    if clusters:
        sentences += " Each method that takes a number of clusters is asked for {clusters}."
    numbers = {"collection": name, "images": f"{info.images:,}", "clusters": f"{clusters:,}"}
    opening = Section("Image clustering on {collection}", sentences, numbers)
    opening.notes = [*failures, *notices_of(info)]
    return _document(sections, pictures, name, opening, two_columns=False)


def summary_tex(
    section: Section, members: list[Member], pictures: dict[str, str]
) -> tuple[str, str]:
    opening = Section("Image clustering on {collections} collections", "")
    opening.numbers["collections"] = str(len(members))
    opening.notes = [f"{each.name}: {replace(each, remark='').description}" for each in members]
    opening.notes += remarks_on(members)
    return _document([section], pictures, "summary", opening, two_columns=True)
