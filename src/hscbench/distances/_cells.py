"""The search for neighbours in an inverted file: rows lie in cells, and a query visits a few.

Queries that visit the same cell are compared with it together, by the kernel of `pairwise`. That
is what makes it quicker than libraries that answer one query at a time, and it suits any metric.
"""

import math
from typing import NamedTuple

import numpy as np

from hscbench.distances._lists import empty_lists, insert
from hscbench.distances._tiles import TILE, Packed, finish, pack, sum_terms
from hscbench.support.groups import group_means, without_gaps
from hscbench.support.jit import kernel
from hscbench.support.parallel import thread_map
from hscbench.support.strips import map_strips

VISITS, VISITS_POWER = 5, 0.15  # of about √n cells, a query visits so many, or n to this power
TRAINING_ROWS, TRAINING_ROUNDS = 32, 3  # of k-means; the rows are for each cell
QUERIES_AT_ONCE = 2048
TILE_HEIGHT = 64
STRIDE = 16  # a whole number of them fill a panel


class Cells(NamedTuple):
    """Rows in the order of their cells, each of which starts a new panel."""

    packed: Packed
    members: np.ndarray  # the row at each place; padding repeats a row, and is never offered
    starts: np.ndarray
    sizes: np.ndarray


def search_everywhere(
    X: np.ndarray, queries: Packed, count: int, metric: str
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of X that are nearest to each query, exactly."""
    n = len(queries.rows)
    whole = _lay_out(X, np.zeros(len(X), np.intp), 1, metric, queries)
    return _search(whole, queries, np.arange(n), np.zeros((n, 1), np.intp), count, False)


def search_near_cells(
    X: np.ndarray, queries: Packed, count: int, metric: str, own_rows: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Nearly the same, from a few cells. With `own_rows`, query i is row i, and skips itself."""
    dtype = queries.rows.dtype.type
    centres = _centres(X, metric, dtype)
    wanted = max(VISITS, round(len(X) ** VISITS_POWER))
    visits, _ = search_everywhere(centres, queries, min(wanted, len(centres)), metric)
    homes = visits if own_rows else search_everywhere(centres, pack(X, metric, dtype), 1, metric)[0]
    cells = _lay_out(X, homes[:, 0], len(centres), metric, queries)
    # A query whose cells hold too few rows, as an outlier's may, visits them all.
    enough = cells.sizes[visits].sum(axis=1) > count
    order = np.argsort(visits[:, 0], kind="stable")
    indices, distances = _search(cells, queries, order, visits, count, own_rows)
    if len(short := np.flatnonzero(~enough)):
        every = np.broadcast_to(np.arange(len(centres)), (len(visits), len(centres)))
        again = _search(cells, queries, short, every, count, own_rows)
        indices[short], distances[short] = again[0][short], again[1][short]
    return indices, distances


def _centres(X: np.ndarray, metric: str, dtype: type) -> np.ndarray:
    """About √n centres, from a few rounds of k-means on a fixed sample."""
    count = math.isqrt(len(X))
    sample = X[np.random.default_rng(0).permutation(len(X))[: TRAINING_ROWS * count]]
    centres, packed = sample[:count], pack(sample, metric, dtype)
    for _ in range(TRAINING_ROUNDS):
        nearest = search_everywhere(centres, packed, 1, metric)[0][:, 0]
        centres = group_means(sample, without_gaps(nearest))
    return centres


def _lay_out(X: np.ndarray, homes: np.ndarray, count: int, metric: str, like: Packed) -> Cells:
    width = like.panels.shape[2]
    sizes = np.bincount(homes, minlength=count)
    padded = -(-sizes // width) * width
    starts = padded.cumsum() - padded
    members = np.zeros(padded.sum(), np.intp)
    padding_before = np.repeat(starts - (sizes.cumsum() - sizes), sizes)
    members[np.arange(len(X)) + padding_before] = np.argsort(homes, kind="stable")
    packed = pack(map_strips(X.__getitem__, members, 4096), metric, like.rows.dtype.type)
    return Cells(packed._replace(rows=packed.rows[:0].copy()), members, starts, sizes)


def _search(
    cells: Cells, queries: Packed, order: np.ndarray, visits: np.ndarray, count: int, own_rows: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Lists for the queries in `order`. Each is filled by one thread, and is the same in any."""
    indices, distances = empty_lists(len(queries.rows), count)

    def search(first: int) -> None:
        batch = order[first : first + QUERIES_AT_ONCE]
        # The nearest cells come first, after which few distances enter a list.
        for stage in (visits[batch, :1], visits[batch, 1:]):
            by_cell = np.argsort(stage, axis=None, kind="stable")
            visitors = np.repeat(batch, stage.shape[1])[by_cell]
            ends = np.bincount(stage.ravel(), minlength=len(cells.sizes)).cumsum()
            _visit(cells, queries, visitors, ends, own_rows, indices, distances)

    thread_map(search, range(0, len(order), QUERIES_AT_ONCE))
    return indices, distances


@kernel
def _visit(
    cells: Cells,
    queries: Packed,
    visitors: np.ndarray,
    ends: np.ndarray,
    own_rows: bool,
    indices: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Offer each cell's rows to its visitors, whose run in `visitors` stops at `ends[cell]`."""
    packed, width = cells.packed, cells.packed.panels.shape[2]
    tile = np.empty((TILE_HEIGHT, TILE), queries.rows.dtype)
    gathered = np.empty((TILE_HEIGHT, queries.rows.shape[1]), tile.dtype)
    for cell in range(len(ends)):
        end = cells.starts[cell] + cells.sizes[cell]
        for top in range(ends[cell - 1] if cell else 0, ends[cell], TILE_HEIGHT):
            asking = visitors[top : min(top + TILE_HEIGHT, ends[cell])]
            rows, row_own = gathered[: len(asking)], queries.own[asking]
            for row in range(len(rows)):  # Numba's own indexing by an array is much slower
                target, source = rows[row], queries.rows[asking[row]]
                for d in range(len(source)):
                    target[d] = source[d]
            for start in range(cells.starts[cell], end, TILE):
                stop = min(start + TILE, end)
                panels = packed.panels[start // width : (stop + width - 1) // width]
                sum_terms(packed.metric, rows, panels, tile)
                finish(packed.metric, row_own, packed.own[start:stop], tile)
                _offer(tile, asking, cells.members[start:stop], own_rows, indices, distances)


@kernel(_nrt=False)
def _offer(
    tile: np.ndarray,
    asking: np.ndarray,
    members: np.ndarray,
    own_rows: bool,
    indices: np.ndarray,
    distances: np.ndarray,
) -> None:
    for row in range(len(asking)):
        i, offers = asking[row], tile[row]
        listed, listed_distances = indices[i], distances[i]
        furthest = listed_distances[-1]
        for first in range(0, len(members), STRIDE):
            # Most runs hold nothing near enough, and this test of a whole run has no branches.
            limit, run, hits = offers.dtype.type(furthest), offers[first:], 0
            for place in range(STRIDE):
                hits += run[place] <= limit
            for place in range(first, min(first + STRIDE, len(members)) if hits else 0):
                if offers[place] <= furthest and not (own_rows and members[place] == i):
                    furthest = insert(listed, listed_distances, members[place], offers[place])
