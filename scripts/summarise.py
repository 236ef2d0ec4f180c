"""Scores, tables, tests, figures and pages over several collections."""

import pandas as pd

from hscbench.datasets.census import Census
from hscbench.evaluation.columns import COLUMNS
from hscbench.evaluation.conditions import TEXT
from hscbench.evaluation.tables import read_frame
from hscbench.planning.figure_files import draw_figures
from hscbench.planning.ownership import discard, made
from hscbench.planning.paths import RANKS, TABLE_FORMATS, Folder
from hscbench.planning.study_files import write_draft, write_table
from hscbench.reporting.documents import summary_tex
from hscbench.reporting.pages import summary_html
from hscbench.reporting.section import Member, Section
from hscbench.reporting.style import Style
from hscbench.reporting.summary import figures
from hscbench.reporting.summary.section import build
from hscbench.support.storage import read_json, write_csv, write_json, write_text
from hscbench.support.tasks import Receipt


def _member(folder: Folder, section: Section) -> Member:
    census = read_json(folder.census, Census)
    failures = read_json(folder.provenance, dict)["failures"]
    return Member(folder.name, census, section.tables[0].remark, [*failures, *section.warnings])


def _sweep_points(folder: Folder) -> pd.DataFrame:
    (figure,) = read_json(folder.section("sweep"), Section).figures
    return read_frame(folder.figure(figure.name, "csv"), figure.text_columns)


def main(
    folder: Folder, studies: dict[str, str], swept: list[str], look: Style, formats: list[str]
) -> None:
    scores = pd.concat(
        [
            read_frame(Folder(name).study_scores(study), TEXT).assign(collection=name)
            for name, study in studies.items()
        ],
        ignore_index=True,
    )
    own = {name: read_json(Folder(name).section(study), Section) for name, study in studies.items()}
    members = [_member(Folder(name), each) for name, each in own.items()]
    draft = build(scores, {name: _sweep_points(Folder(name)) for name in swept})
    section = draft.section
    for each in own.values():
        section.about |= each.about

    discard(folder, made(folder))
    write_csv(folder.scores, scores[["collection", *COLUMNS, "k", "noise", "grid", "oracle"]])
    ranks = next(table for table in section.tables if table.name == RANKS[0].stem)
    write_draft(folder, draft)
    draw_figures(folder, section, figures.__name__, look, formats)
    pictures = {each.name: folder.picture(each.name) for each in section.figures}
    write_text(folder.report, summary_html(section, members, pictures))
    document, numbers = summary_tex(section, members, folder.graphics(pictures, formats))
    write_text(folder.paper, document)
    write_text(folder.numbers, numbers)
    # This copy stands alone, so it carries what the pages say of each collection.
    ranks.remark = " ".join(f"On {each.name}: {each.remark}" for each in members if each.remark)
    write_table(ranks, draft.tables[ranks.name], RANKS)
    files = [folder.table(each.name, form) for each in section.tables for form in TABLE_FORMATS]
    files += [folder.figure(name, form) for name in pictures for form in ("csv", *formats)]
    write_json(folder.receipt("summarise"), Receipt.of(files))
