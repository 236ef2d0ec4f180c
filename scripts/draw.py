"""A study's figures, each from its CSV file."""

from hscbench.planning.figure_files import draw_figures
from hscbench.planning.paths import Folder
from hscbench.reporting.section import Section
from hscbench.reporting.style import Style
from hscbench.support.storage import read_json


def main(folder: Folder, study: str, module: str, look: Style, formats: list[str]) -> None:
    draw_figures(folder, read_json(folder.section(study), Section), module, look, formats)
