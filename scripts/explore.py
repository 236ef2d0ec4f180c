"""Every method's clusters, maps, and what is odd in the collection, for the report."""

from itertools import chain
from pathlib import Path

import numpy as np

from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.oddities import near_duplicates
from hscbench.jobs.job import job
from hscbench.jobs.results import Results
from hscbench.planning.ownership import Ledger
from hscbench.planning.paths import Folder
from hscbench.planning.studies import KEYWORDS, LEADERBOARD, STUDIES
from hscbench.reporting.cluster_sheets import write_cluster_sheets
from hscbench.reporting.contact_sheets import Sheets
from hscbench.reporting.explorer.contents import contents_of, packed
from hscbench.reporting.explorer.thumbnails import BUDGET, Thumbnails
from hscbench.support.storage import read_json, write_json


@job
def main(
    folder: Folder,
    options: Path,
    thumbnails: Path,
    studies: list[str],
    metrics: dict[str, str],
    with_pictures: bool,
    explorer: Path,
) -> None:
    results, reading, ledger = Results(folder), read_json(options, ReadOptions), Ledger(folder)
    sections = results.sections(sorted(studies, key=lambda study: study != LEADERBOARD))
    rankings = {study: section.ranking for study, section in sections.items()}
    runs, images = results.runs(list(dict.fromkeys(chain(*rankings.values())))), results.images
    features = {
        name: (results.feature(name), m) for name, m in metrics.items() if results.has_feature(name)
    }
    contents, wanted = contents_of([image.id for image in images], results.truth, runs, features)
    for study in STUDIES.keys() - {KEYWORDS}:
        ledger.discard_below(folder.sheets(study))

    rows, pictures = [], []
    if results.info.photos:
        small = Thumbnails.load(thumbnails)
        if len(further := np.setdiff1d(wanted, small.rows)):
            small += Thumbnails.of(images, further, reading)
        digests = [image.pixels for image in images]
        contents.oddities.duplicates = near_duplicates(digests, small.rows, small.signatures)
        if with_pictures:
            rows, pictures = small.rows.tolist(), small.within(BUDGET).pictures
            partitions = dict(zip(runs, contents.methods, strict=True))
            for study, ranking in rankings.items():
                for best in (partitions[pair] for pair in ranking[:1]):
                    sheets = Sheets(reading, folder.sheets(study))
                    write_cluster_sheets(
                        best.labels, best.typicality, results.truth, images, sheets
                    )
    write_json(explorer, packed(contents, rows, pictures))
