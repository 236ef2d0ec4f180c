"""Where a run's numbers came from, in a form that can be shared."""

import os
import platform
import re
from importlib.metadata import version
from typing import Any

from hscbench.datasets.download import is_url, public_name
from hscbench.datasets.info import DatasetInfo
from hscbench.datasets.sources import Source
from hscbench.reporting.section import STORED_NOTICE
from hscbench.support.versions import processor

_LOCAL_PATH = re.compile(r"""(?<![\w.:/<])~?(?:/[^/'"\s:][^/'"\n:]*)+/""")

type Versions = dict[str, str]


def without_paths(text: str) -> str:
    """A message with each absolute path cut down to its last name."""
    return _LOCAL_PATH.sub("", text)


def shareable(value: Any) -> Any:
    """Settings with each path cut down to its last name, and each URL without its secrets."""
    if isinstance(value, dict):
        return {
            key: each if key in ("label_pattern", "exclude") else shareable(each)
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [*map(shareable, value)]
    if isinstance(value, str) and (is_url(value) or value.startswith(("/", "~", "../"))):
        return public_name(value)
    return value


def _all_versions(computed_with: dict[str, Versions]) -> Versions:
    """Each package's version; or all of them, if the results were computed with several."""
    found: dict[str, set[str]] = {"snakemake": {version("snakemake")}}
    for versions in computed_with.values():
        for package, number in versions.items():
            found.setdefault(package, set()).add(number)
    return {package: " and ".join(sorted(numbers)) for package, numbers in sorted(found.items())}


def provenance_of(
    name: str,
    source: Source,
    info: DatasetInfo,
    clusters: int,
    parameters: dict[str, Any],
    checksums: dict[str, str],
    computed_with: dict[str, Versions],
    scores: list[dict[str, Any]],
) -> dict[str, Any]:
    runs: dict[str, dict[str, str]] = {}
    for row in scores:
        details = {
            key: row[key] if isinstance(row[key], str) else f"{row[key]:.10g}"
            for key in ("sigma", "groups")
            if row[key] and row[key] == row[key]  # neither empty nor NaN
        }
        if details:
            runs.setdefault(f"{row['feature']}/{row['algorithm']}", details)
    return {
        "collection": {
            "name": name,
            "images": info.images,
            "classes": info.classes,
            "clusters": clusters,
        },
        "source": {
            "descriptors": "stored"
            if info.is_stored
            else "computed from the photos"
            if info.photos
            else "given",
            "origin": STORED_NOTICE if info.is_stored else source.origin,
            "failed_downloads": source.failures,
        },
        "checksums": {"source": source.sha256, "pixels": info.content if info.photos else None}
        | checksums,
        "versions": _all_versions(computed_with),
        "computed_with": {
            result: ", ".join(map(" ".join, versions.items()))
            for result, versions in computed_with.items()
        },
        "hardware": {
            "system": platform.system(),
            "processor": processor(),
            "cores": os.process_cpu_count(),
            "timed_on": sorted({row["hardware"] for row in scores} - {""}),
        },
        "parameters": shareable(parameters),
        "sigma_and_groups": runs,
    }
