"""Draws a section's figures into a folder, each from its CSV file."""

from pkgutil import resolve_name

from hscbench.evaluation.tables import read_frame
from hscbench.planning.paths import Folder
from hscbench.reporting.pictures import narrow_file
from hscbench.reporting.section import Figure
from hscbench.reporting.style import Style, blank, save, save_narrow
from hscbench.support.storage import write_bytes


def draw_figure(folder: Folder, study: str, each: Figure, look: Style, formats: list[str]) -> None:
    look.apply()
    data, picture = (
        read_frame(folder.figure(each.name, "csv"), each.text_columns),
        folder.picture(each.name),
    )
    draw = resolve_name(f"hscbench.reporting.{study}.figures:{each.name}")
    figure = draw(data, look) if len(data) else blank(look, "No results.")
    save(figure, [picture, *(folder.figure(each.name, form) for form in formats if form != "png")])
    if "png" in formats:
        write_bytes(folder.figure(each.name, "png"), picture.read_bytes())
    if len(data) and not look.suits_phone(figure):
        (phone := look.for_phone()).apply()
        save_narrow(draw(data, phone), narrow_file(picture))
    else:
        narrow_file(picture).unlink(missing_ok=True)
