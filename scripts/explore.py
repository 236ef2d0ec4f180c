"""Every method's clusters, maps, and what is odd in the collection, for the report and as CSV."""

from itertools import chain
from pathlib import Path

import numpy as np

from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.duplicates.table import read_groups
from hscbench.jobs.job import job
from hscbench.jobs.results import Results
from hscbench.planning.ownership import Ledger
from hscbench.planning.paths import Folder
from hscbench.planning.studies import KEYWORDS, LEADERBOARD, STUDIES
from hscbench.reporting.cluster_sheets import write_cluster_sheets
from hscbench.reporting.contact_sheets import Sheets
from hscbench.reporting.explorer.contents import contents_of, packed
from hscbench.reporting.explorer.lists import doubtful_columns, map_columns, outlier_columns
from hscbench.reporting.explorer.thumbnails import BUDGET, Thumbnails, pictured_duplicates
from hscbench.support.storage import read_json, write_csv, write_json


@job
def main(
    folder: Folder,
    options: Path,
    thumbnails: Path,
    duplicates: Path,
    studies: list[str],
    metrics: dict[str, str],
    with_pictures: bool,
    explorer: Path,
    outliers: Path,
    doubtful_labels: Path,
    maps: Path,
) -> None:
    results, reading, ledger = Results(folder), read_json(options, ReadOptions), Ledger(folder)
    sections = results.sections(sorted(studies, key=lambda study: study != LEADERBOARD))
    rankings = {study: section.ranking for study, section in sections.items()}
    runs, images = results.runs(list(dict.fromkeys(chain(*rankings.values())))), results.images
    features = {
        name: (results.feature(name), m) for name, m in metrics.items() if results.has_feature(name)
    }
    contents, wanted = contents_of([image.id for image in images], results.truth, runs, features)
    write_csv(outliers, outlier_columns(contents))
    write_csv(doubtful_labels, doubtful_columns(contents))
    write_csv(maps, map_columns(contents))
    for study in STUDIES.keys() - {KEYWORDS}:
        ledger.discard_below(folder.sheets(study))

    rows, pictures = [], []
    if results.info.photos:
        contents.oddities.duplicates = groups = read_groups(duplicates, contents.ids)
        if with_pictures:
            small = Thumbnails.load(thumbnails)
            further = np.setdiff1d([*wanted, *pictured_duplicates(groups)], small.rows)
            small += Thumbnails.of(images, further.astype(int), reading)
            rows, pictures = small.rows.tolist(), small.within(BUDGET).pictures
            partitions = dict(zip(runs, contents.methods, strict=True))
            for study, ranking in rankings.items():
                for best in (partitions[pair] for pair in ranking[:1]):
                    sheets = Sheets(reading, folder.sheets(study))
                    write_cluster_sheets(
                        best.labels, best.typicality, results.truth, images, sheets
                    )
    write_json(explorer, packed(contents, rows, pictures))
