"""A contact sheet for each keyword class."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from hscbench.reporting.contact_sheets import MOST_SHEETS, PER_STRIP, strip


def class_sheets(
    files: list[dict[str, str]],
    labels: dict[str, list[str]],
    named: dict[str, list[str]],
    folder: Path,
) -> dict[str, Any]:
    """Images at even steps through each class. All go to `folder`; the largest to the report."""
    paths, members = (
        {file["id"]: file["path"] for file in files if file["pixels"]},
        defaultdict(list),
    )
    for image, label in zip(labels["id"], labels["label"], strict=True):
        if image in paths:
            members[label].append({"id": image, "label": label, "path": paths[image]})
    sheets = []
    for number, (name, size, keywords) in enumerate(zip(*named.values(), strict=True), 1):
        if images := members[name]:
            spread = images[:: max(1, len(images) // PER_STRIP)][:PER_STRIP]
            strips = {keywords: strip(spread, folder / f"{number}.jpg")}
            sheets.append({"title": f"Class {name}: {size} images", "strips": strips})
    look = {"title": "The classes", "confusions": [], "map": None, "sheets": sheets[:MOST_SHEETS]}
    return look | {"not_shown": len(sheets[MOST_SHEETS:])}
