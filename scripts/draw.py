"""A study's figures, each from its CSV file."""

from pkgutil import resolve_name

from hscbench.evaluation.tables import read_frame
from hscbench.planning.ownership import discard
from hscbench.planning.paths import FIGURE_FORMATS, Folder
from hscbench.reporting.section import Section
from hscbench.reporting.style import Style, blank, save
from hscbench.support.storage import read_json, write_bytes


def main(folder: Folder, study: str, module: str, look: Style, formats: list[str]) -> None:
    look.apply()
    for each in read_json(folder.section(study), Section).figures:
        data = read_frame(folder.figure(each.name, "csv"), each.text_columns)
        figure = (
            resolve_name(f"{module}:{each.name}")(data, look)
            if len(data)
            else blank(look, "No results.")
        )
        picture = folder.picture(each.name)
        save(
            figure,
            [picture, *(folder.figure(each.name, form) for form in formats if form != "png")],
        )
        others = [folder.figure(each.name, form) for form in FIGURE_FORMATS if form not in formats]
        made_at = folder.figure(each.name, "csv").stat().st_mtime
        discard(
            folder, [file for file in others if file.exists() and file.stat().st_mtime < made_at]
        )
        if "png" in formats:
            write_bytes(folder.figure(each.name, "png"), picture.read_bytes())
