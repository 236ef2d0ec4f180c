"""A contact sheet for each keyword class."""

from collections import defaultdict

from hscbench.datasets.files import File
from hscbench.reporting.contact_sheets import MOST_SHEETS, PER_STRIP, Sheets
from hscbench.reporting.section import Sheet


def class_sheets(
    files: list[File], labels: dict[str, list[str]], named: dict[str, list[str]], maker: Sheets
) -> list[Sheet]:
    """Images at even steps through each class, largest first."""
    by_id, members = {file.id: file for file in files if file.pixels}, defaultdict(list)
    for image, label in zip(labels["id"], labels["label"], strict=True):
        if image in by_id:
            members[label].append(by_id[image])
    sheets = []
    for number, (name, size, keywords) in enumerate(zip(*named.values(), strict=True), 1):
        if images := members[name]:
            spread = images[:: max(1, len(images) // PER_STRIP)][:PER_STRIP]
            jpeg = maker.strip(spread, str(number))
            sheets.append(Sheet(f"Class {name}: {size} images ({keywords})", jpeg))
    return sheets[:MOST_SHEETS]
