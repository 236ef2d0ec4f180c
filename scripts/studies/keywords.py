"""Tabulate the keyword classes."""

from hscbench.evaluation.tables import read_frame
from hscbench.planning.paths import Folder
from hscbench.planning.study_files import write_study
from hscbench.reporting.context import Context
from hscbench.reporting.keywords.section import build


def main(
    folder: Folder,
    context: Context,
    keyword_constraint: float,
    keyword_stop: float,
    keyword_least_size: int,
) -> None:
    sizes = read_frame(folder.keyword_sizes, ["linkage"])
    named = read_frame(folder.keyword_names, ["class", "keywords"])
    settings = f"CT {keyword_constraint:g}, stop {keyword_stop:g}, least size {keyword_least_size}."
    write_study(folder, context, build(sizes, named, settings, context))
