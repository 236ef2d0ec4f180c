"""Decides which pairs are copies, and joins them into groups."""

import numpy as np

from hscbench.evaluation.duplicates.alignment import UNLIKE, gaps_of
from hscbench.evaluation.duplicates.candidates import candidates
from hscbench.support.links import linked_groups
from hscbench.support.parallel import one_blas_thread

_SAME, _ALIKE = 0.003, 0.2  # gaps: one that is enough by itself, and the most that copies have
# Among simple images such as digits, many are alike. So between those two, a gap must be far less
# than each image's next one. That limit is held within these multiples of the room around the
# image: it may have many copies, or no other candidate that could be aligned.
_OF_NEXT_GAP, _OF_ROOM = 0.35, (0.1, 2)


def near_duplicates(pixels: list[str], miniatures: np.ndarray | None) -> list[list[int]]:
    """Groups of images, largest first. Each image has a digest of its pixels, and without
    miniatures only those are compared."""
    _, distinct, copy_of = np.unique(pixels, return_index=True, return_inverse=True)
    links = [np.c_[np.arange(len(pixels)), distinct[copy_of]]]
    if miniatures is not None and len(distinct) > 1:
        # One of each picture, so that exact copies do not fill a list of neighbours.
        distinct = np.sort(distinct)
        searched = miniatures if len(distinct) == len(pixels) else miniatures[distinct]
        links.append(distinct[_copies(searched)])
    group = linked_groups(np.vstack(links), len(pixels))
    members = np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])
    return sorted((each.tolist() for each in members if len(each) > 1), key=len, reverse=True)


def _copies(miniatures: np.ndarray) -> np.ndarray:
    with one_blas_thread():
        found, room = candidates(miniatures)
    gaps = gaps_of(miniatures, found)
    order = np.argsort(gaps, kind="stable")
    pairs, first = np.unique(np.sort(found.images[order]), axis=0, return_index=True)
    gaps = gaps[order[first]]  # the least, of a pair that was found in several ways
    limits = _OF_NEXT_GAP * _second_gaps(pairs, gaps, len(room))
    limits = np.clip(limits, *np.outer(_OF_ROOM, room))
    return pairs[gaps < np.clip(limits[pairs].min(axis=1), _SAME, _ALIKE)]


def _second_gaps(pairs: np.ndarray, gaps: np.ndarray, count: int) -> np.ndarray:
    """Each image's second smallest."""
    images, gaps = pairs.ravel(), gaps.repeat(2)
    order = np.lexsort((gaps, images))
    later = np.delete(order, np.unique(images[order], return_index=True)[1])
    np.minimum.at(second := np.full(count, UNLIKE), images[later], gaps[later])
    return second
