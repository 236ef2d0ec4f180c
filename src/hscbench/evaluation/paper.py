"""The features and algorithms that the paper compares."""

from hscbench.clustering.method import Pair

PAPER_FEATURE = "ehd"
BASELINE_FEATURES = ("invariant", "relational", "tamura")
PAPER_FEATURES = (PAPER_FEATURE, "ehd80", *BASELINE_FEATURES)
PAPER_METHODS = ("hierarchical", "spectral", "hsc")
BASELINES = ("lbg", "kmeans")

THE_THREE = [Pair(PAPER_FEATURE, algorithm) for algorithm in PAPER_METHODS]
HYBRID = THE_THREE[-1]
PAPER_PAIRS = [Pair(f, a) for f in PAPER_FEATURES for a in (*PAPER_METHODS, *BASELINES)]
BASELINE_PAIRS = [Pair(f, a) for f in BASELINE_FEATURES for a in BASELINES]

# The other readings of the paper, in families: each linkage, and all other choices.
OTHER_CHOICES = "others"
READINGS = ("centroid", "single", "complete", "average", "ward", "constrained", OTHER_CHOICES)
