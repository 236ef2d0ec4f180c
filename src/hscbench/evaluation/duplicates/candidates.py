"""For each image, the few others that may be its copies, and roughly how they lie on it."""

from itertools import product
from typing import NamedTuple

import numpy as np

from hscbench.distances.neighbours import nearest_neighbours
from hscbench.evaluation.duplicates.miniatures import SIDE, view
from hscbench.support.jit import kernel
from hscbench.support.linear_algebra import unit_rows
from hscbench.support.parallel import thread_map
from hscbench.support.strips import map_strips

_WHOLE = np.array([[0.0, 1], [0, 1]])
# Any crop of up to 15% is near one of these: the whole, or a window towards a corner.
_CROPS = np.array([_WHOLE, *product([[0.115, 0.99], [0.01, 0.885]], repeat=2)])
_INK_REACH = 1.6  # standard deviations, which puts a window just inside a block of text
_MARGIN, _PLAIN = 3, 0.01  # a margin of so many pixels is plain if it has that share of the ink
_VIEW, _WAVES = 16, 7
# The eight turns: whether rows are reversed, whether columns are, and then whether the two swap.
_TURNS = np.array([*product([False, True], repeat=3)])
_KEPT = 3  # others for each image, from each of the two searches
_CROWD = 32  # neighbours
_STRIP = 512  # images


class Pairs(NamedTuple):
    images: np.ndarray  # two in each row
    windows: np.ndarray  # one on each of the two, through which they look alike
    transposed: np.ndarray  # whether they do so only once one view is transposed


class _Described(NamedTuple):
    """A row for each image, window and turn. Its window is mirrored as its turn says."""

    vectors: np.ndarray
    images: np.ndarray
    windows: np.ndarray
    transposed: np.ndarray


def candidates(miniatures: np.ndarray) -> tuple[Pairs, np.ndarray]:
    """The pairs, and the room around each image: its distance to a crowd of its neighbours.

    One search is through a window around each image's ink, which a crop of plain margins leaves
    as it was. Images with no such margins also seek their own crops among the whole images.
    """
    ink = map_strips(_ink_profiles, miniatures)
    pairs, room = _search_by_ink(miniatures, ink)
    in_margins = 1 - ink[..., _MARGIN:-_MARGIN].sum(axis=2).min(axis=1)
    if len(filled := np.flatnonzero(in_margins > _PLAIN)):
        pairs = _joined([pairs, _search_for_crops(miniatures, filled)])
    return pairs, room


def _search_by_ink(miniatures: np.ndarray, ink: np.ndarray) -> tuple[Pairs, np.ndarray]:
    everything, windows = np.arange(len(miniatures)), _windows_around(ink)[:, None]
    listed, asking = (_described(miniatures, everything, windows, turns) for turns in (4, 1))
    return _nearest_others(listed, asking, _CROWD)


def _search_for_crops(miniatures: np.ndarray, images: np.ndarray) -> Pairs:
    crops, turns = np.broadcast_to(_CROPS, (len(miniatures), *_CROPS.shape)), 2
    listed = _described(miniatures, np.arange(len(miniatures)), crops[:, :1], turns)
    asking = _described(miniatures, images, crops, turns=1)
    return _nearest_others(listed, asking, _KEPT + turns)[0]  # an image also finds itself


def _joined[Table: tuple](parts: list[Table]) -> Table:
    return type(parts[0])(*map(np.concatenate, zip(*parts, strict=True)))


def _ink_profiles(miniatures: np.ndarray) -> np.ndarray:
    """Each row's and each column's share of the ink: all that differs from the rim's grey."""
    rim = np.hstack([miniatures[:, 0], miniatures[:, -1], miniatures[..., 0], miniatures[..., -1]])
    ink = np.abs(miniatures - np.median(rim, axis=1).astype(np.float32)[:, None, None])
    profiles = np.stack([np.einsum("nyx->ny", ink), np.einsum("nyx->nx", ink)], axis=1) + 1e-3
    return profiles / profiles.sum(axis=2, keepdims=True)


def _windows_around(profiles: np.ndarray) -> np.ndarray:
    places = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE
    centre = np.vecdot(profiles, places)[..., None]
    spread = np.sqrt(np.vecdot(profiles, (places - centre) ** 2))[..., None]
    return centre + _INK_REACH * np.maximum(spread, 1 / SIDE) * [-1, 1]


@kernel
def _fill_views(images: np.ndarray, windows: np.ndarray, views: np.ndarray) -> None:
    for n in range(len(images)):
        seen = view(images[n], windows[n], views.shape[1])
        for y in range(_VIEW):
            for x in range(_VIEW):
                views[n, y, x] = seen[y, x]


def _waves(images: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """The slowest waves of each view's discrete cosine transform. The rim counts less, since a
    window errs most there, and quicker waves count more, since images have less of them."""
    _fill_views(images, windows, views := np.empty((len(images), _VIEW, _VIEW), np.float32))
    places, waves = (np.arange(_VIEW) + 0.5) / _VIEW, np.arange(_WAVES)
    taper = np.sqrt(np.sin(np.pi * places))
    cosines = np.cos(np.pi * waves[:, None] * places) * taper
    cosines[1:] -= np.outer(cosines[1:].sum(axis=1), taper / taper.sum())  # blind to brightness
    return (cosines @ views @ cosines.T * np.hypot(waves[:, None], waves)).astype(np.float32)


def _turned(waves: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """Under a row of turns for each view. Reversing an axis changes the sign of its odd waves."""
    signs = np.where(turns[..., :2, None], (-1) ** np.arange(waves.shape[1]), 1).astype(np.float32)
    mirrored = waves[:, None] * signs[..., 0, :, None] * signs[..., 1, None, :]
    return np.where(turns[..., 2, None, None], mirrored.mT, mirrored)


def _described(
    miniatures: np.ndarray, images: np.ndarray, windows: np.ndarray, turns: int
) -> _Described:
    """These images, through a row of windows for each, under the first few turns of each view.

    First is the turn that makes a view brightest on the left, and a little above. A copy mostly
    has the same first turn as its original, so not all eight need be searched.
    """

    def describe(top: int) -> _Described:
        strip = images[top : top + _STRIP]
        rows, upright = strip.repeat(windows.shape[1]), np.concatenate(windows[strip])
        waves = _waves(miniatures[rows], upright)
        slopes = _turned(waves[:, :2, :2], _TURNS[None])
        bearings = 2.4 * slopes[..., 0, 1] + slopes[..., 1, 0]
        first = _TURNS[np.argsort(-bearings, axis=1, kind="stable")[:, :turns]]
        mirrored = np.where(first[..., :2, None], upright[:, None, :, ::-1], upright[:, None])
        return _Described(
            unit_rows(_turned(waves, first).reshape(-1, _WAVES**2)),
            rows.repeat(turns),
            mirrored.reshape(-1, 2, 2).astype(np.float32),
            first[..., 2].ravel(),
        )

    return _joined(thread_map(describe, range(0, len(images), _STRIP)))


def _nearest_others(listed: _Described, asking: _Described, count: int) -> tuple[Pairs, np.ndarray]:
    """For each image that asks, the nearest of all that `count` neighbours of its rows show.
    Also returns how far each row's last neighbour is."""
    count = min(count, len(listed.vectors))
    rows, distances = nearest_neighbours(listed.vectors, count, "cosine", asking.vectors, False)
    furthest, images = distances[:, -1].copy(), np.unique(asking.images)
    others, distances = (each.reshape(len(images), -1) for each in (listed.images[rows], distances))
    chosen, done = [], images
    for _ in range(_KEPT):
        distances[others == done[:, None]] = np.inf
        places = np.arange(len(images)) * distances.shape[1] + distances.argmin(axis=1)
        chosen.append(places[np.isfinite(distances.flat[places])])
        done = others.flat[places]
    query, row = np.concatenate(chosen) // count, rows.flat[np.concatenate(chosen)]
    pairs = Pairs(
        np.c_[asking.images[query], listed.images[row]],
        np.stack([asking.windows[query], listed.windows[row]], axis=1),
        asking.transposed[query] != listed.transposed[row],
    )
    return pairs, furthest
