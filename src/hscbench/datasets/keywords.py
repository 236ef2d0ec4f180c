"""Keyword lists as 0/1 vectors, extended by a thesaurus."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import numpy as np

from hscbench.datasets.joining import images_of
from hscbench.datasets.user_tables import read_table
from hscbench.errors import InputError, some

_BETWEEN = re.compile(r"[;,|\n]")


def folded(word: str) -> str:
    """One spelling for a keyword, whatever its letter case or width."""
    return unicodedata.normalize("NFKC", word).casefold().rstrip(".")


def _split(cells: Iterable[str]) -> list[str]:
    return [word for cell in cells for word in map(str.strip, _BETWEEN.split(cell)) if word]


def read_keywords(
    path: Path, ids: list[str], needed: list[str], id_column: str | None = None
) -> list[list[str]]:
    """The keywords of each `needed` image, from one row or from a row for each keyword."""
    table = read_table(path, {"id": id_column, "keywords": None}, ragged=True)
    column, width = table.candidates["keywords"][0], len(table.header)
    found: dict[str, list[str]] = defaultdict(list)
    images = images_of(table, ids, id_column)
    for image, (line, row) in zip(images, table.rows.items(), strict=True):
        if any(row[width:]) and column != width - 1:
            raise InputError(f"{path}, line {line}: more cells than columns; quote the keywords")
        found[image] += _split([row[column], *row[width:]])
    if missing := [image for image in needed if image not in found]:
        raise InputError(f"{path} has no row for {some(missing)}")
    if not any(found.values()):
        raise InputError(f"{path}: the column keywords is empty")
    return [found[image] for image in needed]


def read_thesaurus(path: Path) -> dict[str, set[str]]:
    """Every ancestor of each term, all `folded`."""
    table = read_table(path, dict.fromkeys(["term", "broader term"]))
    broader = defaultdict(set)
    for term, above in zip(table.column("term"), table.column("broader term"), strict=True):
        if not term:
            raise InputError(f"{path}: the broader term '{above}' has no term beside it")
        broader[folded(term)].update(_split([folded(above)]))
    ancestors: dict[str, set[str]] = {}
    try:
        for term in TopologicalSorter(broader).static_order():
            parents = broader.get(term, set())
            ancestors[term] = parents.union(*(ancestors[parent] for parent in parents))
    except CycleError as error:
        raise InputError(f"{path} has a cycle: {' > '.join(error.args[1])}") from None
    return ancestors


def keyword_vectors(
    lists: list[list[str]], ancestors: Mapping[str, set[str]]
) -> tuple[np.ndarray, list[str]]:
    """A 0/1 row for each image, over its keywords and their ancestors; and the columns' terms."""
    sets = [{folded(word) for word in words} for words in lists]
    sets = [words.union(*(ancestors.get(word, ()) for word in words)) for words in sets]
    column = {term: index for index, term in enumerate(sorted(set().union(*sets)))}
    vectors = np.zeros((len(sets), max(1, len(column))), np.uint8)
    for row, words in zip(vectors, sets, strict=True):
        row[[column[word] for word in words]] = 1
    return vectors, list(column)
