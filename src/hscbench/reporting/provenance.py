"""Where a run's numbers came from."""

import os
import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from hscbench import __version__
from hscbench.hardware import processor
from hscbench.reporting.summary import STORED_NOTICE
from hscbench.storage import UNDEFINED, file_sha256

_PACKAGES = """snakemake numpy scipy numba llvmlite scikit-learn scikit-image pillow pandas
    matplotlib seaborn torch transformers"""


def _versions() -> dict[str, str]:
    versions = {"hscbench": __version__, "python": platform.python_version()}
    for package in _PACKAGES.split():
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions


def provenance_of(
    name: str,
    source: dict[str, Any],
    summary: dict[str, Any],
    parameters: dict[str, Any],
    features: list[Path],
    scores: list[dict[str, Any]],
) -> dict[str, Any]:
    stored = source["root"] is None
    runs: dict[str, dict[str, str]] = {}
    for row in scores:
        details = {key: row[key] for key in ("sigma", "groups") if row[key] not in ("", UNDEFINED)}
        if details:
            runs.setdefault(f"{row['feature']}/{row['algorithm']}", details)
    return {
        "collection": {"name": name}
        | {key: summary[key] for key in ("images", "classes", "clusters")},
        "source": {
            "descriptors": "stored" if stored else "computed from the photos",
            "origin": STORED_NOTICE if stored else source["origin"],
            "failed_downloads": source["failures"],
        },
        "checksums": {"source": source["sha256"], "pixels": None if stored else summary["content"]}
        | {f"features/{file.name}": file_sha256(file) for file in features},
        "versions": _versions(),
        "hardware": {
            "system": platform.system(),
            "processor": processor(),
            "cores": os.cpu_count(),
            "timed_on": sorted({row["hardware"] for row in scores} - {"", UNDEFINED}),
        },
        "parameters": {k: v for k, v in parameters.items() if name == "wang" or "wang" not in k},
        "sigma_and_groups": runs,
    }
