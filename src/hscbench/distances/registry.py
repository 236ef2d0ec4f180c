"""Every distance. A new one is one file and one entry here."""

from hscbench.distances.cosine import COSINE
from hscbench.distances.histograms import CHI2, JENSEN_SHANNON
from hscbench.distances.norms import EUCLIDEAN, L1

METRICS = {
    "l1": L1,
    "euclidean": EUCLIDEAN,
    "cosine": COSINE,
    "chi2": CHI2,
    "jensenshannon": JENSEN_SHANNON,
}
