"""Every figure, each from its CSV file."""

from pathlib import Path

from hscbench.jobs.figure_files import draw_figure
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.planning.paths import Folder
from hscbench.reporting.style import Style


@job
def main(
    folder: Folder, studies: list[str], look: Style, formats: list[str], outputs: list[Path]
) -> None:
    for study, section in Results(folder).sections(studies).items():
        for figure in section.figures:
            draw_figure(folder, study, figure, look, formats)
    leave_empty(outputs)
