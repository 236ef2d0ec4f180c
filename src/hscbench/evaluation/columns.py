"""The columns of scores.csv."""

SCORES = ("rand", "ari", "ami", "nmi", "accuracy", "purity")
USUAL_SCORES = ["accuracy", "nmi", "ari"]  # those that papers tabulate
MEASURES = (*SCORES, "seconds")
PAIR = ["feature", "algorithm"]
COLUMNS = (*PAIR, "seed", "clusters", *MEASURES)
SCORE_NAMES = {
    "rand": "Rand",
    "ari": "ARI",
    "ami": "AMI",
    "nmi": "NMI",
    "accuracy": "Accuracy",
    "purity": "Purity",
    "silhouette": "Silhouette",
    "seconds": "Seconds",
}
