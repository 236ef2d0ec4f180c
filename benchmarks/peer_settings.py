"""Each peer under its default here, and under the other of our setting and its authors'.

    python benchmarks/peer_settings.py DATA FASHION results/wang

Mean ARI at one seed, over the suite and the hand-made features of that results folder.
"""

import argparse
from itertools import chain
from pathlib import Path

import labelled
import pandas as pd
from suite import fit, sharing_embeddings

UMAPS_GUIDE = {"n_neighbors": 30, "n_components": 2}  # "Using UMAP for Clustering"


def other_settings(case):
    return {
        "finch": {"metric": case.metric if case.metric == "l1" else "cosine"},
        "leiden": {"n_neighbors": 15},  # Scanpy's
        "umap_kmeans": UMAPS_GUIDE,
        "umap_ward": UMAPS_GUIDE,
        "umap_hdbscan": UMAPS_GUIDE,
    }


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
labelled.add_folders(parser)
parser.add_argument("results", type=Path)
given, rows = parser.parse_args(), []
for case in chain(labelled.suite(given.data, given.fashion), labelled.hand_made(given.results)):
    with sharing_embeddings():
        for name, other in other_settings(case).items():
            for setting, changes in {"default": {}, "other": other}.items():
                rows.append((case.group, name, setting, fit(name, case, case.k, 0, **changes)[0]))
table = pd.DataFrame(rows, columns=["group", "peer", "setting", "ari"])
print(table.pivot_table("ari", "peer", ["group", "setting"]).round(3))
