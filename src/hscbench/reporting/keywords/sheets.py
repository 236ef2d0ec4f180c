"""A contact sheet for each keyword class."""

from collections import defaultdict
from typing import Any

from hscbench.datasets.files import File
from hscbench.reporting.contact_sheets import MOST_SHEETS, PER_STRIP, Sheets


def class_sheets(
    files: list[File], labels: dict[str, list[str]], named: dict[str, list[str]], maker: Sheets
) -> dict[str, Any]:
    """Images at even steps through each class. All are saved; the largest go in the report."""
    by_id, members = {file.id: file for file in files if file.pixels}, defaultdict(list)
    for image, label in zip(labels["id"], labels["label"], strict=True):
        if image in by_id:
            members[label].append(by_id[image])
    sheets = []
    for number, (name, size, keywords) in enumerate(zip(*named.values(), strict=True), 1):
        if images := members[name]:
            spread = images[:: max(1, len(images) // PER_STRIP)][:PER_STRIP]
            strips = {keywords: maker.strip(spread, str(number))}
            sheets.append({"title": f"Class {name}: {size} images", "strips": strips})
    look = {"title": "The classes", "confusions": [], "map": None, "sheets": sheets[:MOST_SHEETS]}
    return look | {"not_shown": len(sheets[MOST_SHEETS:])}
