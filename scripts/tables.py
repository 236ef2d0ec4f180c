"""Each study's tables, the CSV file behind each of its figures, and its part of the report."""

from pathlib import Path

from hscbench.datasets.images.limits import ReadOptions
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.jobs.study_tables import StudyTables, write_draft
from hscbench.planning.ownership import Ledger
from hscbench.planning.paths import Folder
from hscbench.planning.studies import KEYWORDS, Needs
from hscbench.reporting.context import Context
from hscbench.support.storage import read_json, write_json
from hscbench.support.versions import loaded_versions


@job
def main(
    folder: Folder,
    options: Path,
    contexts: list[Context],
    with_pictures: bool,
    needs: Needs,
    outputs: list[Path],
) -> None:
    results = Results(folder)
    possible = needs.possible_studies(results.info)
    pictures = read_json(options, ReadOptions) if with_pictures else None
    Ledger(folder).discard_below(folder.sheets(KEYWORDS))
    for context in (
        results.completed(c, needs.experiment) for c in contexts if c.study in possible
    ):
        draft = getattr(StudyTables(results, context, pictures), context.study)()
        write_draft(folder, draft)
        section = draft.section
        section.request, section.about, section.versions = (
            context.request,
            context.about,
            loaded_versions(),
        )
        write_json(folder.section(context.study), section)
    leave_empty(outputs)
