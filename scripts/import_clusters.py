"""Cluster labels that were made elsewhere, joined to the images by id."""

import math
from pathlib import Path

from hscbench.clustering.runs import Run
from hscbench.datasets.imports import read_clusters
from hscbench.storage import read_json


def main(table: Path, members: Path, labels: Path, record: Path) -> None:
    collection = read_json(members)
    ids = [image["id"] for image in collection["images"]]
    found = read_clusters(table, collection["known"], ids)
    Run(list(range(len(found))), found, [math.nan] * len(found)).save(ids, labels, record)
