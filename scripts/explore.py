"""Every method's clusters, maps, and what is odd in the collection, for the report."""

from itertools import chain

import numpy as np

from hscbench.clustering.runs import Run
from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.geometry import sample_rows
from hscbench.evaluation.oddities import near_duplicates
from hscbench.evaluation.truth import Truth
from hscbench.planning.paths import Folder
from hscbench.planning.store import admitted_images, sheet_writer
from hscbench.reporting.cluster_sheets import write_cluster_sheets
from hscbench.reporting.contact_sheets import Sheets
from hscbench.reporting.context import MOST_THUMBNAILS
from hscbench.reporting.explorer.contents import (
    Contents,
    flat_map,
    neighbours_of,
    oddities_of,
    packed,
    partition,
)
from hscbench.reporting.explorer.thumbnails import BUDGET, Thumbnails
from hscbench.reporting.section import Section
from hscbench.support.storage import read_json, write_json


def main(
    folder: Folder,
    studies: list[str],
    metrics: dict[str, str],
    options: ReadOptions,
    with_pictures: bool,
) -> None:
    images = admitted_images(folder)
    truth, mapped = (
        Truth.of([image.label for image in images]),
        sample_rows(len(images), MOST_THUMBNAILS),
    )
    rankings = {study: read_json(folder.section(study), Section).ranking for study in studies}
    pairs = list(dict.fromkeys(chain(*rankings.values())))
    partitions, graphs, maps = {}, {}, {}
    for feature in dict.fromkeys([*(pair.feature for pair in pairs), *metrics]):
        metric, own = metrics.get(feature, ""), [pair for pair in pairs if pair.feature == feature]
        X = (
            np.load(folder.feature(feature))
            if metric and folder.feature(feature).exists()
            else None
        )
        for pair in own:
            partitions[pair] = partition(
                pair, Run.load(folder.run(pair)).labels[0], truth, X, metric
            )
        if X is not None:
            graphs[feature] = graph = neighbours_of(X, metric)
            if own:
                graph = graph if len(mapped) == len(X) else neighbours_of(X[mapped], metric)
                maps[feature] = flat_map(X[mapped], graph[0])
    oddities, wanted = oddities_of(graphs, truth)

    rows, pictures = [], []
    if images[0].location:
        thumbnails = Thumbnails.load(folder.thumbnails)
        if len(further := np.setdiff1d(wanted, thumbnails.rows)):
            thumbnails += Thumbnails.of(images, further, options)
        digests = [image.pixels for image in images]
        oddities.duplicates = near_duplicates(digests, thumbnails.rows, thumbnails.signatures)
        if with_pictures:
            rows, pictures = thumbnails.rows.tolist(), thumbnails.within(BUDGET).pictures
        for study, ranking in rankings.items():
            sheets = Sheets(options, sheet_writer(folder, study))
            for best in (partitions[pair] for pair in ranking[:1]):
                write_cluster_sheets(best.labels, best.typicality, truth, images, sheets)

    ids, methods = [image.id for image in images], [partitions[pair] for pair in pairs]
    contents = Contents(
        ids, truth.names, truth.codes.tolist(), methods, mapped.tolist(), maps, oddities
    )
    write_json(folder.explorer, packed(contents, rows, pictures))
