"""Draws a section's figures into a folder, each from its CSV file."""

from pkgutil import resolve_name

from hscbench.evaluation.tables import read_frame
from hscbench.planning.ownership import discard
from hscbench.planning.paths import FIGURE_FORMATS, Folder
from hscbench.reporting.section import Section
from hscbench.reporting.style import Style, blank, save
from hscbench.support.storage import write_bytes


def draw_figures(
    folder: Folder, section: Section, module: str, look: Style, formats: list[str]
) -> None:
    """The module has a function of each figure's name."""
    look.apply()
    for each in section.figures:
        source, picture = folder.figure(each.name, "csv"), folder.picture(each.name)
        data, draw = read_frame(source, each.text_columns), resolve_name(f"{module}:{each.name}")
        figure = draw(data, look) if len(data) else blank(look, "No results.")
        save(figure, [picture, *(folder.figure(each.name, f) for f in formats if f != "png")])
        others = [folder.figure(each.name, form) for form in FIGURE_FORMATS if form not in formats]
        made_at = source.stat().st_mtime
        discard(folder, [f for f in others if f.exists() and f.stat().st_mtime < made_at])
        if "png" in formats:
            write_bytes(folder.figure(each.name, "png"), picture.read_bytes())
