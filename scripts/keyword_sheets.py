"""A contact sheet for each keyword class."""

from hscbench.datasets.images.limits import ReadOptions
from hscbench.planning.paths import Folder
from hscbench.planning.store import decoded_files, sheet_writer
from hscbench.reporting.contact_sheets import Sheets
from hscbench.reporting.context import Context
from hscbench.reporting.keywords.sheets import class_sheets
from hscbench.support.storage import read_csv, write_json


def main(folder: Folder, context: Context, options: ReadOptions) -> None:
    labels, named = read_csv(folder.keyword_labels), read_csv(folder.keyword_names)
    sheets = Sheets(options, sheet_writer(folder, context.study))
    write_json(
        folder.gallery(context.study), class_sheets(decoded_files(folder), labels, named, sheets)
    )
