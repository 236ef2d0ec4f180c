"""What a user may want to fix in a collection: near-duplicates, outliers and doubtful labels."""

import numpy as np
from PIL import Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from hscbench.clustering.vote import majority
from hscbench.distances.neighbours import nearest_neighbours
from hscbench.support.linear_algebra import unit_rows

_SIDE, _DETAIL_SIDE = 17, 33
_LAYOUT = 2 * _SIDE * (_SIDE - 1)  # the first values of a signature
# One less the correlation of two images' fine changes in brightness. Among simple images such as
# digits many are alike, so there a pair must also be much nearer than the rest of its neighbours.
SAME, ALIKE, MUCH_NEARER = 0.01, 0.08, 0.2
# The least cosine of their details. Copies reach 0.67, and unlike pages of one layout 0.14.
SAME_DETAIL = 0.4
FENCE = 3  # Tukey's far one, in interquartile ranges above the third quartile
_LEAST_SPREAD = 0.05  # of that quartile; where all are evenly spaced, a hair more is no outlier
_SPACING_NEIGHBOURS, _TWINS_TRIED = 5, 20


def _grey(image: Image.Image, side: int) -> np.ndarray:
    return np.asarray(image.convert("F").resize((side, side), Image.Resampling.BILINEAR))


def _layout(image: Image.Image) -> np.ndarray:
    """What outlasts resizing, compression and a change of exposure. It is 0 for a flat image.

    Differences and their roots keep two skies or two white backgrounds from looking alike.
    """
    grey = _grey(image, _SIDE)
    changes = np.concatenate([np.diff(grey, axis=axis).ravel() for axis in (0, 1)])
    changes = np.sign(changes) * np.sqrt(np.abs(changes) + 1) - np.sign(changes)
    centred = (changes.reshape(2, -1) - changes.reshape(2, -1).mean(axis=1, keepdims=True)).ravel()
    return centred if centred.std() > 0.05 else 0 * centred


def signature(image: Image.Image) -> np.ndarray:
    """Its layout, and then its detail: mixed differences, to which margins and lines add none."""
    detail = np.diff(np.diff(_grey(image, _DETAIL_SIDE), axis=0), axis=1).reshape(1, -1)
    return np.r_[_layout(image), unit_rows(np.sign(detail) * np.sqrt(np.abs(detail)))[0]]


def near_duplicates(pixels: list[str], rows: np.ndarray, signatures: np.ndarray) -> list[list[int]]:
    """Groups of images, largest first. Each has a digest of its pixels, and `rows` a signature."""
    _, first, copy_of = np.unique(pixels, return_index=True, return_inverse=True)
    pairs = [np.stack([np.arange(len(pixels)), first[copy_of]])]
    # One of each picture, so that exact copies do not fill a list of neighbours.
    distinct = np.unique(copy_of[rows], return_index=True)[1]
    layouts, details = np.hsplit(signatures, [_LAYOUT])
    distinct = distinct[layouts[distinct].any(axis=1)]
    if len(distinct) > 1:
        count = min(_TWINS_TRIED, len(distinct) - 1)
        neighbours, distances = nearest_neighbours(layouts[distinct], count, "cosine", exact=False)
        rest = distances[:, -1:] if count == _TWINS_TRIED else np.inf
        one, place = np.nonzero(distances < np.clip(MUCH_NEARER * rest, SAME, ALIKE))
        alike = distinct[np.stack([one, neighbours[one, place]])]
        pairs.append(rows[alike[:, np.vecdot(*details[alike]) > SAME_DETAIL]])
    links = np.hstack(pairs)
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), (len(pixels), len(pixels)))
    group = connected_components(graph, directed=False)[1]
    members = np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])
    return sorted((each.tolist() for each in members if len(each) > 1), key=len, reverse=True)


def _isolation(distances: np.ndarray) -> np.ndarray:
    spacing = distances[:, :_SPACING_NEIGHBOURS].mean(axis=1)
    if not spacing.any():
        return spacing
    first, third = np.quantile(spacing[spacing > 0], [0.25, 0.75])
    return (spacing - third) / max(third - first, _LEAST_SPREAD * third)


def outliers(distances: dict[str, np.ndarray]) -> dict[int, str]:
    """The images that lie far from their nearest others under some feature, the furthest first.

    No one feature will do: edges miss a strange colour, and `fused` evens out all distances.
    """
    names, isolation = list(distances), np.array([*map(_isolation, distances.values())])
    furthest = isolation.max(axis=0)
    rows = np.argsort(-furthest, kind="stable")[: np.count_nonzero(furthest > FENCE)]
    return {int(row): names[isolation[:, row].argmax()] for row in rows}


def doubtful_labels(classes: np.ndarray, neighbours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The images whose neighbours all have another class, and the commonest of those.

    First come the images whose neighbours agree most.
    """
    theirs = classes[neighbours]
    rows = np.flatnonzero((theirs != classes[:, None]).all(axis=1))
    commonest = majority(theirs[rows])
    votes = (theirs[rows] == commonest[:, None]).sum(axis=1)
    order = np.argsort(-votes, kind="stable")
    return rows[order], commonest[order]
