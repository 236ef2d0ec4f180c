"""The columns of scores.csv."""

SCORES = ("rand", "ari", "ami", "nmi", "accuracy", "purity")
MEASURES = (*SCORES, "seconds")
PAIR = ["feature", "algorithm"]
COLUMNS = (*PAIR, "seed", "clusters", *MEASURES)
