"""Renew results/reference from a run on the photos."""

from pathlib import Path
from typing import Any

import numpy as np

from hscbench.errors import InputError
from hscbench.features.stored import observe, store
from hscbench.plugins import load
from hscbench.storage import read_json, whole, write_json


def main(
    summary: Path, copies: list[Path], reference: str, extractors: list[dict[str, Any]]
) -> None:
    results, target = summary.parents[1], Path(reference)
    if not read_json(summary)["photos"]:
        raise InputError("the reference is renewed from the photos: give --config wang=PATH")
    for extractor in extractors:
        name, function = extractor["name"], load(extractor["target"])
        behaviour = observe(target, function, extractor["parameters"], extractor["max_side"])
        store(target, name, behaviour, np.load(results / "features" / f"{name}.npy"))
    for file in copies:
        with whole(target / file.relative_to(results)) as copy:
            copy.write_bytes(file.read_bytes())
    record = read_json(target / "provenance.json")
    record["parameters"]["wang"] = None  # a path on one person's machine
    write_json(target / "provenance.json", record, indent=2)
