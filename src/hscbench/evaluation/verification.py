"""Compares a run of the paper with the committed reference."""

from pathlib import Path

import numpy as np

from hscbench.evaluation.scores import pair_scores
from hscbench.features.stored import read_stored
from hscbench.frames import read_frame
from hscbench.studies import PAPER_FEATURES, PAPER_PAIRS, SCORES

# L1 for any one image. The float32 kernels may round a pixel into the next bin on another CPU.
DESCRIPTOR_TOLERANCE = {"invariant": 0.001, "relational": 0.002, "tamura": 0.02}
EXACT = 1e-9
# Labels on the integer-based features must be the same; on the others, nearly.
LEAST_AGREEMENT = 0.9
SCORE_TOLERANCE = 0.01


def differences(run: Path, reference: Path) -> list[str]:
    found = []
    for feature in PAPER_FEATURES:
        ours, stored = np.load(run / "features" / f"{feature}.npy"), read_stored(reference, feature)
        gap = np.abs(ours - stored).sum(axis=1).max() if ours.shape == stored.shape else np.inf
        if gap > DESCRIPTOR_TOLERANCE.get(feature, EXACT):
            found.append(f"{feature}: an image's descriptor is {gap:.3g} away in L1")
    scores = [read_frame(folder / "scores.csv") for folder in (run, reference)]
    means = [each.groupby(["feature", "algorithm"])[list(SCORES)].mean() for each in scores]
    for feature, algorithm in PAPER_PAIRS:
        exact = feature not in DESCRIPTOR_TOLERANCE and algorithm != "kmeans"
        ours, stored = (
            read_frame(folder / "clusters" / feature / f"{algorithm}.csv").set_index("id")
            for folder in (run, reference)
        )
        if not (ours.columns.equals(stored.columns) and ours.index.equals(stored.index)):
            found.append(f"{algorithm} on {feature}: the seeds or the images differ")
            continue
        agreement = np.mean([pair_scores(ours[seed], stored[seed])["ari"] for seed in ours])
        if not agreement >= (1 - EXACT if exact else LEAST_AGREEMENT):
            found.append(f"{algorithm} on {feature}: the labels agree to ARI {agreement:.4f} only")
        gaps = (means[0].loc[feature, algorithm] - means[1].loc[feature, algorithm]).abs()
        if not (gaps <= (1e-6 if exact else SCORE_TOLERANCE)).all():
            found.append(f"{algorithm} on {feature}: a score differs by {gaps.max():.3g}")
    verdicts = [
        read_frame(folder / "claims.csv").set_index("claim")["verdict"]
        for folder in (run, reference)
    ]
    for claim, stored_verdict in verdicts[1].drop("time_order").items():
        if (verdict := verdicts[0].get(claim)) != stored_verdict:
            found.append(f"{claim}: the verdict is {verdict}, not {stored_verdict}")
    return found
