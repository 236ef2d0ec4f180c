"""Features of some images at once, outside the workflow."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hscbench.datasets.files import File
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.scan import Scan, apply_decodings, choose_ranges, examine
from hscbench.errors import InputError, some
from hscbench.features.extraction import Extraction
from hscbench.features.extractor import Extractor
from hscbench.features.fitting import fit_on_images, fit_on_parts


def _require_readable(files: list[File]) -> None:
    if unreadable := [f"{file.id} ({file.detail})" for file in files if not file.is_usable]:
        raise InputError(f"Cannot read {some(unreadable)}.")


def matrices_of(
    files: list[File], extractors: list[Extractor], options: ReadOptions, models: Mapping[str, Any]
) -> dict[str, np.ndarray]:
    """Each extractor comes after its parts. One that learns is fitted here, unless in `models`."""
    examine(scan := Scan(files), None, options)
    _require_readable(files)
    scan.extents = {k: each for k, each in scan.extents.items() if each[0] not in options.ranges}
    options = replace(options, ranges=options.ranges | choose_ranges(scan, None))
    described = Extraction([each for each in extractors if each.takes == "image"], files, options)
    apply_decodings(files, described.decodings)
    _require_readable(files)
    matrices: dict[str, np.ndarray] = {}
    for each in extractors:
        model = models.get(each.name)
        if each.takes == "image":
            matrices[each.name] = described.matrix(each.name)
        elif each.takes == "parts":
            matrices[each.name] = np.array(fit_on_parts(each, files, dict(matrices), model).rows)
        else:
            matrices[each.name] = np.array(fit_on_images(each, files, options, model).rows)
    return matrices
