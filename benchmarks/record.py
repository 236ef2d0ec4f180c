"""Write the methods' record, by which a run without labels recommends one.

    python benchmarks/record.py DATA FASHION [--features dinov2]

It is their ARI, with k given, on 1,000 images of each of nine collections. Features that are not
named keep their figures. DINOv2's vectors are taken from the data folder, if it has them.
"""

import argparse

import labelled
import numpy as np
import pandas as pd

from hscbench import compare, embed
from hscbench.clustering.registry import ALGORITHMS
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.record import RECORD
from hscbench.features.registry import FEATURES
from hscbench.features.stored import read_stored

IMAGES, SEEDS = 1000, 2


def rows_and_classes(data, name, images, classes, feature):
    made = name.removesuffix("_test")
    if feature == "dinov2" and (data / "dinov2" / f"{made}.npz").exists():
        X, classes = labelled.dinov2(data, made)
        rows = np.random.default_rng(0).permutation(len(X))[:IMAGES]
        return X[rows], classes[rows]
    if feature == "dinov2" and name == "wang":
        return read_stored(labelled.REFERENCE, feature), classes
    return embed(images, feature), classes


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
labelled.add_folders(parser)
usual = [*(name for name, each in FEATURES.items() if each.by_default), "patches", "combined"]
parser.add_argument("--features", nargs="+", default=usual, choices=FEATURES)
options = parser.parse_args()
algorithms = [name for name, each in ALGORITHMS.items() if not each.extra]
columns = {}
for name, images, classes in labelled.pictures(options.data, options.fashion, IMAGES, draw=0):
    scores = {}
    for feature in options.features:
        X, truth = rows_and_classes(options.data, name, images, classes, feature)
        table = compare(X, truth, algorithms, FEATURES[feature].metric, seeds=SEEDS, subsamples=0)
        scores[feature] = table.set_index("algorithm")["ari"][algorithms]
    columns[name] = pd.concat(scores, names=PAIR)
    print(name, columns[name].groupby("feature").max().round(3).to_dict(), flush=True)
record = pd.DataFrame(columns).combine_first(pd.read_csv(RECORD, index_col=PAIR))[[*columns]]
record.sort_index().round(3).to_csv(RECORD)
