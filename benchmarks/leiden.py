"""Our `leiden` beside igraph's, on the same graphs: modularity and ARI, over five seeds.

python benchmarks/leiden.py DATA FASHION --results results/wang
"""

import argparse
import random
from itertools import chain
from pathlib import Path

import igraph
import labelled
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from hscbench import nearest_neighbours
from hscbench.clustering.peers.leiden import communities, fuzzy_graph


def compared(case: labelled.Case) -> pd.Series:
    graph = fuzzy_graph(*nearest_neighbours(case.X, 9, case.metric))
    theirs, rows = igraph.Graph.Weighted_Adjacency(graph, "upper"), []
    for seed in range(5):
        random.seed(seed)
        found = {
            "ours": communities(graph, 1, seed),
            "igraph": theirs.community_leiden("modularity", "weight").membership,
        }
        rows.append(
            {f"modularity, {who}": theirs.modularity(found[who], "weight") for who in found}
            | {f"ARI, {who}": adjusted_rand_score(case.truth, found[who]) for who in found}
        )
    return pd.DataFrame(rows).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    labelled.add_folders(parser)
    parser.add_argument("--results", nargs="+", type=Path, default=[])
    given = parser.parse_args()
    cases = chain(
        labelled.suite(given.data, given.fashion), *map(labelled.hand_made, given.results)
    )
    table = pd.DataFrame({f"{case.group}: {case.name}": compared(case) for case in cases}).T
    table.loc["Mean"] = table.mean()
    print(table.to_markdown(floatfmt=".4f"))


if __name__ == "__main__":
    main()
