"""How σ decides spectral clustering: on shapes, and on a collection."""

from typing import Any

import numpy as np
import pandas as pd

from hscbench.clustering.affinity import affinity, block_measure
from hscbench.clustering.runner import shuffled
from hscbench.clustering.spectral.njw import NJW
from hscbench.clustering.spectral.shi_malik import ShiMalik
from hscbench.clustering.spectral.sigma import DISTANCE_RULES, RULES, choose_sigma
from hscbench.distances.matrix import pairwise
from hscbench.evaluation.scores import pair_scores
from hscbench.evaluation.shapes import Shape, make_shapes
from hscbench.evaluation.truth import Truth
from hscbench.support.progress import progress

GOOD_SIGMA, BAD_SIGMA = 0.09, 0.8  # the text's two values
MOST_IMAGES, SWEEP_STEPS = 2000, 21


def _clustered(shapes: dict[str, Shape], name: str, sigma: str | float) -> pd.DataFrame:
    """A row for each point: where it lies, its cluster, and its place in the embedding."""
    points, classes = shapes[name]
    njw = NJW(n_clusters=classes.max() + 1, metric="euclidean", sigma=sigma, random_state=0)
    labels = njw.fit_predict(points)
    return pd.DataFrame(
        {"shape": name, "rule": str(sigma), "sigma": njw.sigma_}
        | {"ari": pair_scores(classes, labels)["ari"], "x": points[:, 0], "y": points[:, 1]}
        | {"cluster": labels}
        | {f"vector{i}": column for i, column in enumerate(njw.eigenvectors_.T, 1)}
        | {f"row{i}": column for i, column in enumerate(njw.embedding_.T, 1)}
    )


def shape_studies() -> dict[str, pd.DataFrame]:
    shapes = make_shapes()
    steps = _clustered(shapes, "three blobs", 0.2)
    weights = affinity(pairwise(shapes["three blobs"][0], "euclidean"), 0.2)
    uneven = [name for name in shapes if name != "three blobs"]
    rules = [_clustered(shapes, name, rule) for name in uneven for rule in (GOOD_SIGMA, *RULES)]
    return {
        "steps": steps.join(pd.DataFrame(weights.round(4)).add_prefix("affinity")),
        "contrast": pd.concat(_clustered(shapes, "rings", s) for s in (GOOD_SIGMA, BAD_SIGMA)),
        "shapes": pd.concat(rules)[["shape", "rule", "sigma", "ari", "x", "y", "cluster"]],
    }


def sweep_sigma(X: np.ndarray, metric: str, truth: Truth, clusters: int, seed: int) -> pd.DataFrame:
    """ARI and the block measure at each rule's σ, and over a range of σ (rule `number`)."""
    rows = shuffled(len(X), seed)[: max(MOST_IMAGES, 2 * clusters)]
    X, distances = X[rows], pairwise(X[rows], metric)

    def tried(algorithm: str, sigma: str | float) -> dict[str, Any]:
        given: dict[str, Any] = {"n_clusters": clusters, "metric": metric, "sigma": sigma}
        model = NJW(**given, random_state=seed) if algorithm == "njw" else ShiMalik(**given)
        labels = model.fit(X, distances=distances).labels_
        weights = affinity(
            distances,
            choose_sigma(sigma, distances, X.shape[1]) if sigma == "local" else model.sigma_,
        )
        return {
            "algorithm": algorithm,
            "rule": sigma if isinstance(sigma, str) else "number",
            "sigma": model.sigma_,
            "ari": pair_scores(truth.codes[rows], labels)["ari"] if truth.names else np.nan,
            "block_measure": block_measure(weights, labels),
            "images": len(rows),
        }

    results = [tried("njw", rule) for rule in RULES]
    results += [tried("spectral", rule) for rule in DISTANCE_RULES]
    chosen = [result["sigma"] for result in results]
    values = np.geomspace(min(chosen) / 2, 2 * max(chosen), SWEEP_STEPS).tolist()
    results += [tried(name, s) for s in progress(values, "σ") for name in ("njw", "spectral")]
    return pd.DataFrame(results)
