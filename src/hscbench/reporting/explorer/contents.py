"""All that the page's script is told. An image is its row in images.csv."""

import base64
import gzip
from dataclasses import dataclass, field

import msgspec
import numpy as np
from scipy.cluster.hierarchy import dendrogram
from scipy.optimize import linear_sum_assignment

from hscbench.clustering.method import Pair
from hscbench.clustering.runs import Runs
from hscbench.evaluation import geometry, oddities
from hscbench.evaluation.layout import graph_layout, neighbours_of
from hscbench.evaluation.scores import contingency
from hscbench.evaluation.truth import Truth
from hscbench.reporting.context import MOST_THUMBNAILS
from hscbench.reporting.section import Explorer
from hscbench.support.groups import group_means

MOST_IN_A_CHART = 120  # clusters or classes, in a confusion matrix or a tree
_MOST_PICTURED = 150  # of each kind of oddity, beside a sample of thumbnails
_STEPS = 1000  # along a side of the map
_SIMILAR = 5  # images that are shown beside one

type Neighbours = tuple[np.ndarray, np.ndarray]  # each image's neighbours, and their distances


@dataclass
class Tree:
    leaves: list[int]
    links: list[list[list[float]]]  # of points: the height from 0 to 1, and the place among leaves
    tallest: float


@dataclass
class Partition:
    feature: str
    algorithm: str
    labels: list[int]
    typicality: list[int] | None  # from 0 to 100; None without vectors
    matching: list[list[int]]  # classes and clusters that are matched, one to one
    tree: Tree | None


@dataclass
class Oddities:
    feature: str = ""  # whose neighbours gave the doubtful labels
    duplicates: list[list[int]] | None = None  # None without the photos
    outliers: list[tuple[int, str]] = field(default_factory=list)  # with the feature that says so
    doubtful: list[list[int]] = field(default_factory=list)  # the image, and its neighbours' class


@dataclass
class Similar:
    """The nearest of each mapped image, among those that are mapped."""

    feature: str
    # For each rank and image, how far along `mapped` the other is. Such steps compress well.
    steps: list[list[int]]

    @classmethod
    def of(cls, feature: str, neighbours: np.ndarray) -> Similar:
        return cls(feature, (neighbours[:, :_SIMILAR].T - np.arange(len(neighbours))).tolist())


@dataclass
class Contents:
    ids: list[str]
    classes: list[str]
    labels: list[int]
    methods: list[Partition]
    mapped: list[int]  # the images on the maps
    maps: dict[str, list[list[int]]]  # by feature: all x, then all y
    oddities: Oddities
    similar: Similar | None  # None without vectors
    pictured: list[int] = field(default_factory=list)  # the images that have thumbnails
    picture_lengths: list[int] = field(default_factory=list)  # of their texts


def _tree(centres: np.ndarray, metric: str) -> Tree | None:
    if not 2 <= len(centres) <= MOST_IN_A_CHART:
        return None
    merges = geometry.centre_tree(centres, metric)
    drawn, tallest = dendrogram(merges, no_plot=True), float(merges[:, 2].max())
    # SciPy puts leaf i at 10 i + 5.
    links = np.stack([np.divide(drawn["dcoord"], tallest or 1), np.divide(drawn["icoord"], 10)], 2)
    return Tree(drawn["leaves"], links.round(3).tolist(), tallest)


def partition(
    pair: Pair, labels: np.ndarray, truth: Truth, X: np.ndarray | None, metric: str
) -> Partition:
    """Labels that were made elsewhere come without vectors."""
    matching = np.transpose(linear_sum_assignment(-contingency(truth.codes, labels))).tolist()
    if X is None:
        return Partition(*pair, labels.tolist(), None, matching, None)
    centres = group_means(X, labels)
    typicality = np.rint(100 * geometry.typicality(X, labels, centres, metric)).astype(int)
    return Partition(*pair, labels.tolist(), typicality.tolist(), matching, _tree(centres, metric))


def oddities_of(graphs: dict[str, Neighbours], truth: Truth) -> tuple[Oddities, np.ndarray]:
    """All but the near-duplicates, and the images that need a thumbnail. The best feature's
    graph comes first."""
    if not graphs:
        return Oddities(), np.empty(0, int)
    feature, (neighbours, _) = next(iter(graphs.items()))
    outliers = oddities.outliers({name: graph[1] for name, graph in graphs.items()})
    rows, classes = oddities.doubtful_labels(truth.codes, neighbours)
    wanted = np.array([*[*outliers][:_MOST_PICTURED], *rows[:_MOST_PICTURED]], int)
    return Oddities(feature, None, [*outliers.items()], np.c_[rows, classes].tolist()), wanted


def contents_of(
    ids: list[str], truth: Truth, runs: Runs, features: dict[str, tuple[np.ndarray, str]]
) -> tuple[Contents, np.ndarray]:
    """`runs` come best first, and each feature with its metric. Also returns the images that
    need a thumbnail."""
    mapped, clustered = geometry.sample_rows(len(ids), MOST_THUMBNAILS), [p.feature for p in runs]
    graphs, maps, similar = {}, {}, None
    for name in [each for each in dict.fromkeys([*clustered, *features]) if each in features]:
        X, metric = features[name]
        graphs[name] = graph = neighbours_of(X, metric)
        if name in clustered:
            if len(mapped) < len(X):
                X = X[mapped]
                graph = neighbours_of(X, metric)
            maps[name] = np.rint(_STEPS * graph_layout(X, graph[0]).T).astype(int).tolist()
            similar = similar or Similar.of(name, graph[0])
    methods = [
        partition(pair, run.labels[0], truth, *features.get(pair.feature, (None, "")))
        for pair, run in runs.items()
    ]
    odd, wanted = oddities_of(graphs, truth)
    classes = truth.codes.tolist()
    return Contents(ids, truth.names, classes, methods, mapped.tolist(), maps, odd, similar), wanted


def packed(contents: Contents, rows: list[int], pictures: list[bytes]) -> Explorer:
    texts = [base64.b64encode(picture).decode() for picture in pictures]
    contents.pictured, contents.picture_lengths = rows, [*map(len, texts)]
    zipped = gzip.compress(msgspec.json.encode(contents), 4, mtime=0)
    return Explorer(base64.b64encode(zipped).decode(), "".join(texts), len(rows))
