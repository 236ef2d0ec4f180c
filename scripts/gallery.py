"""Confusion matrices of a study's leading methods, and a close look at the first."""

from pathlib import Path

import numpy as np

from hscbench.clustering.runs import read_labels
from hscbench.evaluation.truth import Truth
from hscbench.frames import read_frame
from hscbench.reporting.gallery import close_look, confusion, leading
from hscbench.storage import read_json, write_json


def main(
    images: Path,
    members: Path,
    scores: list[Path],
    labels: list[Path],
    features: list[Path],
    gallery: Path,
    sheets: Path,
    metrics: dict[str, str],
) -> None:
    truth, files = Truth.read(images), {(file.parent.name, file.stem): file for file in labels}
    methods = leading(read_frame(scores[0])) if scores else list(files)
    first_seed = {(f, a): read_labels(files[f, a])[0] for f, a in methods[:3]}
    found = [
        confusion(f"{a} on {f}", truth, row) for (f, a), row in first_seed.items() if truth.names
    ]
    feature, algorithm = methods[0]
    vectors = next((np.load(file) for file in features if file.stem == feature), None)
    sheets.mkdir()
    look = close_look(
        vectors,
        first_seed[feature, algorithm],
        metrics.get(feature, ""),
        truth,
        read_json(members)["images"],
        sheets,
    )
    write_json(
        gallery, look | {"confusions": found, "title": f"A close look: {algorithm} on {feature}"}
    )
