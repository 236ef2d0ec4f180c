"""Compares a run of the paper with the committed reference."""

import numpy as np

from hscbench.evaluation.columns import PAIR, SCORES
from hscbench.evaluation.paper import PAPER_FEATURES, PAPER_PAIRS
from hscbench.evaluation.scores import pair_scores
from hscbench.evaluation.tables import by_pair, read_frame
from hscbench.features.stored import read_stored
from hscbench.planning.paths import Folder

EXACT = 1e-9
# Labels on the integer-based features must be the same; on the others, nearly.
LEAST_AGREEMENT = 0.9
SCORE_TOLERANCE = 0.01


def differences(run: Folder, reference: Folder, tolerances: dict[str, float]) -> list[str]:
    found = []
    for feature in PAPER_FEATURES:
        ours, stored = np.load(run.feature(feature)), read_stored(reference.root, feature)
        gap = np.abs(ours - stored).sum(axis=1).max() if ours.shape == stored.shape else np.inf
        if gap > (tolerances[feature] or EXACT):
            found.append(f"{feature}: an image's descriptor is {gap:.3g} away in L1")
    scores = [read_frame(folder.scores, PAIR) for folder in (run, reference)]
    means = [by_pair(each.groupby(PAIR)[list(SCORES)].mean().reset_index()) for each in scores]
    for pair in PAPER_PAIRS:
        exact = not tolerances[pair.feature] and pair.algorithm != "kmeans"
        new, old = (
            read_frame(folder.clusters(pair), ["id"]).set_index("id") for folder in (run, reference)
        )
        if not (new.columns.equals(old.columns) and new.index.equals(old.index)):
            found.append(f"{pair}: the seeds or the images differ")
            continue
        agreement = np.mean(
            [pair_scores(new[seed].to_numpy(), old[seed].to_numpy())["ari"] for seed in new]
        )
        if not agreement >= (1 - EXACT if exact else LEAST_AGREEMENT):
            found.append(f"{pair}: the labels agree to ARI {agreement:.4f} only")
        gaps = np.abs([means[0][pair][name] - means[1][pair][name] for name in SCORES])
        if not (gaps <= (1e-6 if exact else SCORE_TOLERANCE)).all():
            found.append(f"{pair}: a score differs by {gaps.max():.3g}")
    verdicts = [
        read_frame(folder.claims, ["claim", "verdict"]).set_index("claim")["verdict"]
        for folder in (run, reference)
    ]
    for claim, stored_verdict in verdicts[1].drop("time_order").items():
        if (verdict := verdicts[0].get(claim)) != stored_verdict:
            found.append(f"{claim}: the verdict is {verdict}, not {stored_verdict}")
    return found
