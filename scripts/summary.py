"""Scores, tables, tests, figures and pages over several collections."""

from pathlib import Path

import pandas as pd

from hscbench.evaluation.columns import COLUMNS
from hscbench.evaluation.conditions import TEXT
from hscbench.evaluation.tables import read_frame
from hscbench.jobs.figure_files import draw_figure
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.jobs.study_tables import write_draft, write_table
from hscbench.planning.ownership import Ledger
from hscbench.planning.paths import Folder
from hscbench.planning.studies import LEADERBOARD, SWEEP
from hscbench.reporting.documents import summary_tex
from hscbench.reporting.pages import summary_html
from hscbench.reporting.section import Member, Section, remarks_on
from hscbench.reporting.style import Style
from hscbench.reporting.summary.section import build
from hscbench.support.storage import read_json, write_csv, write_text


@job
def main(
    folder: Folder,
    studies: dict[str, list[str]],
    look: Style,
    formats: list[str],
    ranks: list[Path],
    outputs: list[Path],
) -> None:
    frames, members, sweeps, provenances = [], [], {}, {}
    about: dict[str, str] = {}
    for name in studies:
        own = Folder(name)
        results = Results(own)
        sections: dict[str, Section] = results.sections(studies[name])
        frames.append(read_frame(own.leaderboard_scores, TEXT).assign(collection=name))
        provenances[name] = read_json(own.provenance, dict)
        board, failures = sections[LEADERBOARD], provenances[name]["failures"]
        members.append(
            Member(name, results.info, board.tables[0].remark, failures + board.warnings)
        )
        about |= board.about
        for figure in sections[SWEEP].figures if SWEEP in sections else []:
            sweeps[name] = read_frame(own.figure(figure.name, "csv"), figure.text_columns)
    scores = pd.concat(frames, ignore_index=True)
    draft = build(scores, sweeps)
    section, section.about = draft.section, about

    Ledger(folder).discard_below(folder.root)
    write_csv(folder.scores, scores[["collection", *COLUMNS, "k", "noise", "grid", "oracle"]])
    write_draft(folder, draft)
    for figure in section.figures:
        draw_figure(folder, folder.name, figure, look, formats)
    pictures = {each.name: folder.picture(each.name) for each in section.figures}
    write_text(folder.report, summary_html(section, members, pictures, provenances))
    document, numbers = summary_tex(section, members, folder.graphics(pictures, formats))
    write_text(folder.paper, document)
    write_text(folder.numbers, numbers)
    # This copy stands alone, so it carries what the pages say of each collection.
    table = next(each for each in section.tables if each.name == ranks[0].stem)
    table.remark = " ".join(remarks_on(members))
    write_table(table, draft.tables[table.name], ranks)
    leave_empty(outputs)
