"""A contact sheet for each keyword class."""

from pathlib import Path

from hscbench.reporting.keywords.sheets import class_sheets
from hscbench.storage import read_csv, read_json, write_json


def main(files: Path, labels: Path, named: Path, gallery: Path, sheets: Path) -> None:
    sheets.mkdir()
    write_json(gallery, class_sheets(read_json(files), read_csv(labels), read_csv(named), sheets))
