"""From class folders to a leaderboard with your own estimator: python compare.py FOLDER"""

import sys

from my_methods import WhitenedKMeans

from hscbench import compare, embed, list_images

ids, labels = list_images(sys.argv[1])
X = embed(sys.argv[1], "fused")
table = compare(X, labels, ["hsc_plus", "leiden", WhitenedKMeans(components=20)], metric="l1")
print(table[["algorithm", "ari", "accuracy", "ties_with_best", "seconds"]])
