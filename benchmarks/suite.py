"""The ARI of `hsc_plus` beside its peers, with k given and without.

    python benchmarks/suite.py DATA FASHION --results results/wang results/corel5k results/coreldb

Each fit is added to `--store` as it ends, and one that is there already is not run again. After a
change to a method, pass `--again hsc_plus`.
"""

import argparse
import csv
from itertools import chain, product
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import labelled
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from hscbench.clustering.peers.umap import _OnUMAP
from hscbench.clustering.registry import ALGORITHMS

METHODS = {
    "given": [
        "hsc_plus",
        "kmeans",
        "umap_kmeans",
        "leiden",
        "finch",
        "evoc",
        "average",
    ],
    "unknown": ["hsc_plus", "leiden", "evoc", "umap_hdbscan", "infomap"],
}
GROUPS = ["development", "fresh", "others"]
KEY = ["group", "case", "k", "method", "seed"]


def fit(name: str, case: labelled.Case, k: int | None, seed: int, **changes) -> tuple[float, int]:
    """The ARI and the number of clusters, with rows shuffled anew for each seed."""
    traits = ALGORITHMS[name]
    model = resolve_name(traits.estimator)(**traits.parameters)
    settings = {"n_clusters": k, "random_state": seed}
    settings |= ({} if traits.own_distance else {"metric": traits.metric_on(case.metric)}) | changes
    model.set_params(**{key: settings[key] for key in settings.keys() & model.get_params().keys()})
    order = np.random.default_rng(seed).permutation(len(case.X))
    labels = model.fit_predict(case.X[order])
    return adjusted_rand_score(case.truth[order], labels), len(set(labels))


def sharing_embeddings():
    """Within one case, `umap_kmeans` and `umap_hdbscan` start from the same UMAP."""
    embed, known = _OnUMAP._embedding, {}

    def embedding(model, X):
        key = (model.n_neighbors, model.n_components, model.min_dist, model.random_state)
        if key not in known:
            known[key] = embed(model, X)
        return known[key].copy()

    return patch.object(_OnUMAP, "_embedding", embedding)


def run(cases, store: Path, seeds: int, methods: list[str]) -> None:
    done = set(pd.read_csv(store)[KEY].itertuples(index=False, name=None))
    for case in cases:
        with sharing_embeddings():
            for seed, (k, names) in product(range(seeds), METHODS.items()):
                for name in names:
                    key = (case.group, case.name, k, name, seed)
                    if name in methods and key not in done:
                        result = fit(name, case, case.k if k == "given" else None, seed)
                        with store.open("a", newline="") as file:
                            csv.writer(file).writerow([*key, *result])


def report(rows: pd.DataFrame) -> None:
    for k, part in rows.groupby("k"):
        table = part.pivot_table("ari", ["group", "case"], "method", sort=False)
        table = table[[name for name in METHODS[k] if name in table]]
        table["best peer"] = table.drop(columns="hsc_plus").max(axis=1)
        means = table.groupby("group", sort=False).mean(skipna=False)
        if k == "unknown":
            counts = part[part["method"] == "hsc_plus"].groupby(["group", "case"])["clusters"]
            table["least k"], table["most k"] = counts.min(), counts.max()
        for each in (table, means):
            print(f"\nk {k}\n\n{each.reset_index().to_markdown(index=False, floatfmt='.3f')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    labelled.add_folders(parser)
    everyone = sorted({*chain(*METHODS.values())})
    parser.add_argument("--groups", nargs="*", choices=GROUPS, default=GROUPS)
    labelled.add_results(parser)
    parser.add_argument("--methods", nargs="+", choices=everyone, default=everyone)
    parser.add_argument("--again", nargs="+", choices=everyone, default=[])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--store", type=Path, default=Path("suite.csv"))
    options = parser.parse_args()
    store = options.store
    rows = pd.read_csv(store) if store.exists() else pd.DataFrame(columns=[*KEY, "ari", "clusters"])
    rows[~rows["method"].isin(options.again)].to_csv(store, index=False)
    folders = options.data, options.fashion, options.results
    cases = chain(*(getattr(labelled, group)(*folders) for group in options.groups))
    run(cases, store, options.seeds, options.methods)
    report(pd.read_csv(store))


if __name__ == "__main__":
    main()
