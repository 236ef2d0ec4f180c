"""The exact search for neighbours within one set of rows, which meets each pair once."""

import numpy as np

from hscbench.distances._lists import empty_lists, insert
from hscbench.distances._tiles import TILE, Packed, distance_tile
from hscbench.support.jit import kernel
from hscbench.support.parallel import thread_count, thread_map


def search_all_pairs(packed: Packed, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest other rows, and their distances."""
    n = len(packed.rows)
    indices, distances = empty_lists(n, count)
    furthest = np.full(n, np.inf, packed.rows.dtype)

    def search(tiles: list[tuple[slice, slice]]) -> None:
        for rows, columns in tiles:
            tile = distance_tile(packed.take(rows), packed.take(columns))
            _offer(tile, rows.start, columns.start, columns.stop, indices, distances, furthest)

    # A tile serves both its rows and its columns. In a round of this round-robin no span is in
    # two tiles, so no two threads touch the same list.
    spans = [slice(first, min(first + TILE, n)) for first in range(0, n, TILE)]
    threads = thread_count()
    for turn in range(len(spans)):
        pairs = ((i, (turn - i) % len(spans)) for i in range(len(spans)))
        tiles = [(spans[i], spans[j]) for i, j in pairs if i <= j]
        thread_map(search, [tiles[first::threads] for first in range(min(threads, len(tiles)))])
    return indices, distances


@kernel(_nrt=False)
def _offer(
    tile: np.ndarray,
    first_row: int,
    first_column: int,
    end_column: int,
    indices: np.ndarray,
    distances: np.ndarray,
    furthest: np.ndarray,
) -> None:
    """Offer each pair i < j of a tile to the neighbour lists of both its ends."""
    for row in range(len(tile)):
        i = first_row + row
        start = i + 1 if i >= first_column else first_column
        offers, limits = tile[row][start - first_column :], furthest[start:end_column]
        for offset in range(len(limits)):
            distance = offers[offset]
            if distance <= furthest[i]:
                furthest[i] = insert(indices[i], distances[i], start + offset, distance)
            if distance <= limits[offset]:
                j = start + offset
                limits[offset] = insert(indices[j], distances[j], i, distance)
