"""Each method as its definition reads: slow, dense, and sharing no code with the library."""

from itertools import combinations

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import additive_chi2_kernel


def distances(X, metric="l1", Y=None):
    Y = X if Y is None else Y
    if metric == "chi2":
        return -additive_chi2_kernel(X, Y)
    return cdist(X, Y, "cityblock" if metric == "l1" else metric)


def partition(labels):
    """Labels without their numbering."""
    return {tuple(np.flatnonzero(labels == label)) for label in np.unique(labels)}


def labels_of(clusters):
    labels = np.empty(sum(map(len, clusters)), int)
    for label, members in enumerate(clusters):
        labels[members] = label
    return labels


def blobs(n=150, dimensions=4, centres=5, seed=0):
    """Positive vectors in overlapping groups of uneven size."""
    rng = np.random.default_rng(seed)
    means = rng.uniform(3, 7, (centres, dimensions))
    groups = rng.choice(centres, n, p=rng.dirichlet(np.full(centres, 5)))
    return np.abs(means[groups] + rng.normal(0, 0.8, (n, dimensions)))


def constrained_diameter(across, constraint):
    if (across == 0).any():
        return 0.0
    below = across[across < constraint]
    return below.max() if below.size else across.min()


def agglomerate(X, D, linkage, k=1, threshold=np.inf, metric="l1", constraint=0.7):
    """Labels and merge heights. Clusters stay in the order of their first members."""

    def between(pair):
        a, b = (clusters[i] for i in pair)
        across = D[np.ix_(a, b)]
        if linkage == "centroid":
            return distances(X[a].mean(axis=0)[None], metric, X[b].mean(axis=0)[None]).item()
        if linkage == "constrained":
            return constrained_diameter(across, constraint)
        return {"single": np.min, "complete": np.max, "average": np.mean}[linkage](across)

    clusters, heights, known = [[i] for i in range(len(X))], [], {}

    def remembered(pair):
        key = tuple((clusters[i][0], len(clusters[i])) for i in pair)
        if key not in known:
            known[key] = between(pair)
        return known[key]

    while len(clusters) > k:
        i, j = min(combinations(range(len(clusters)), 2), key=remembered)
        if between((i, j)) >= threshold:
            break
        heights.append(between((i, j)))
        clusters[i] += clusters.pop(j)
    return labels_of(clusters), heights


def widths(D, rule, dimensions):
    """sᵢ such that Wᵢⱼ = exp(−d²/sᵢsⱼ)."""
    positive = [np.sort(row[row > 0]) for row in D]
    if rule == "local":
        return np.array([row[:7][-1] for row in positive])
    if rule == "nearest":
        rule = np.mean([row[0] for row in positive])
    elif rule == "geometric":
        rule = D.max() / len(D) ** (1 / dimensions)
    return np.full(len(D), np.sqrt(2) * rule)


def affinity(D, s):
    W = np.exp(-(D**2) / np.outer(s, s))
    np.fill_diagonal(W, 0)
    degrees = W.sum(axis=1)
    return np.where(1e-12 * np.minimum.outer(degrees, degrees) > W, 0, W)


def bisect(D, s, laplacian="normalized", cut="ncut"):
    W = affinity(D, s)
    pieces, piece = connected_components(W > 0)
    if pieces > 1:
        return piece == np.bincount(piece).argmax()
    degrees = W.sum(axis=1)
    masses = degrees if laplacian == "normalized" else np.ones(len(W))
    y = eigh(np.diag(degrees) - W, np.diag(masses))[1][:, 1]
    y = y[(D == 0).argmax(axis=1)]  # copies differ by rounding alone
    y *= np.sign(y[np.abs(y * np.sqrt(masses)).argmax()])
    if cut == "zero":
        return y < 0
    sides = [y <= value for value in np.unique(y)[:-1]]
    if cut == "median":
        return min(sides, key=lambda side: abs(2 * side.sum() - len(y)))

    def normalised_cut(side):
        return W[side][:, ~side].sum() * (1 / degrees[side].sum() + 1 / degrees[~side].sum())

    return min(sides, key=normalised_cut)


def split_largest(D, k, split):
    clusters = [np.arange(len(D))]
    while len(clusters) < k:
        clusters.sort(key=lambda c: (D[np.ix_(c, c)].any(), len(c), -c[0]))
        members = clusters.pop()
        side = split(members)
        clusters += [members[side], members[~side]]
    return labels_of(clusters)


def shi_malik(X, k, sigma="nearest", **options):
    D = distances(X)
    s = widths(D, sigma, X.shape[1])
    return split_largest(D, k, lambda c: bisect(D[np.ix_(c, c)], s[c], **options))


def hsc(X, k, sigma="nearest", linkage="centroid", threshold=1.0, weighted=False, **options):
    """Labels, and the number of groups in each round."""
    D, rounds = distances(X), []
    s = widths(D, sigma, X.shape[1])
    stop = threshold * D[np.triu_indices(len(D), 1)].mean()

    def split(members):
        inner = D[np.ix_(members, members)]
        if len(members) < len(X):
            groups, _ = agglomerate(X[members], inner, linkage, threshold=stop)
            rounds.append(groups.max() + 1)
            if groups.any():
                centres = [X[members][groups == g].mean(axis=0) for g in range(rounds[-1])]
                between = distances(np.array(centres))
                own = widths(between, sigma, X.shape[1])
                if weighted:
                    return bisect(between[np.ix_(groups, groups)], own[groups], **options)
                return bisect(between, own, **options)[groups]
        return bisect(inner, s[members], **options)

    return split_largest(D, k, split), rounds


def njw_eigenpairs(D, s, k):
    W = affinity(D, s)
    scale = W.sum(axis=1) ** -0.5
    values, vectors = np.linalg.eigh(W * np.outer(scale, scale))
    return values[::-1][:k], vectors[:, ::-1][:, :k]


def lbg(X, k):
    def nearest():
        return cdist(X, np.array(centres)).argmin(axis=1)

    centres, labels = [X.mean(axis=0)], np.zeros(len(X), int)
    while len(centres) < k:
        largest = np.bincount(labels).argmax()
        centres.append(centres[largest] * 0.9)
        centres[largest] = centres[largest] * 1.1
        while (labels != (labels := nearest())).any():
            centres = [X[labels == c].mean(axis=0) for c in range(len(centres))]
    return labels
