"""Divides images among extraction jobs so that a change to a few reruns little."""

import math
from collections.abc import Iterable

from hscbench.support.fingerprint import digest

_USUAL_SIZE, _USUAL_COUNT, _SMALL = 500, 40, 50
PACKED_SIZE = 5000  # such images take less time to read than a job does to start


def assign_shards(
    images: Iterable[str], earlier: Iterable[list[str]], size: int | None = None
) -> dict[str, list[str]]:
    """Shards of image digests, each named by its members.

    Images stay in their `earlier` shards, and new ones get shards of their own. Hashing them
    into buckets instead would rerun one whole shard for each image added.
    """
    unplaced = set(images)
    size = size or max(_USUAL_SIZE, math.ceil(len(unplaced) / _USUAL_COUNT))
    shards = [[image for image in shard if image in unplaced] for shard in earlier]
    if unplaced.difference(*shards):
        # Small shards take the new images in, so that many small additions leave few jobs.
        shards = [shard for shard in shards if len(shard) >= min(_SMALL, size)]
    new = sorted(unplaced.difference(*shards))
    count = math.ceil(len(new) / size)
    shards += [new[start::count] for start in range(count)]
    return {digest(shard): shard for shard in shards if shard}
