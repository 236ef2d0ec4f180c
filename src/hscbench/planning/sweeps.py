"""The variants of an algorithm that `grid:` and a list of `clusters` ask for."""

from itertools import product
from math import prod
from typing import Any

from hscbench.clustering.method import Count, Variant
from hscbench.errors import InputError

MOST_SETTINGS = 500  # of one algorithm


def variants_of(base: str, grid: dict[str, list[Any]], counts: list[Count]) -> dict[str, Variant]:
    """By name. The algorithm's usual setting comes first."""
    if (size := prod(map(len, grid.values())) * max(1, len(counts))) > MOST_SETTINGS:
        raise InputError(f"{base} would run in {size:,} settings; the limit is {MOST_SETTINGS}")
    settings = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    ks: list[Count | None] = [*counts] if len(counts) > 1 else [None]
    variants: dict[str, Variant] = {}
    for k, setting in product(ks, [{}, *settings]):
        variant = Variant(base, setting, k)
        if variants.setdefault(variant.name, variant) != variant:
            raise InputError(f"two values in the grid of {base} would both be {variant.name}")
    return variants
