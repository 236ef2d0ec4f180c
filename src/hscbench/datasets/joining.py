"""Joins the rows of a user's table to images, by id and never by order."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from hscbench.datasets.images.signatures import IMAGE_SUFFIXES
from hscbench.datasets.user_tables import UserTable
from hscbench.errors import InputError, some


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def match_ids(table: Path, written: Iterable[str], ids: Sequence[str]) -> list[str]:
    """The image that each written id means: by its path, or by an end of it that is unique."""
    known = set(ids)
    paths = [posixpath.normpath(each.replace("\\", "/")) if each else "(empty)" for each in written]
    if known.issuperset(paths):
        return paths
    shortened, stems = defaultdict(list), defaultdict(list)
    for image in ids:
        stems[stem := posixpath.splitext(image)[0]].append(image)
        for tail in {*_tails(image), *_tails(stem)}:
            shortened[tail].append(image)
    matched, missing = [], []
    for path in paths:
        tails = _tails(path)  # it may be written with the folders above the collection
        images = [tail for tail in tails if tail in known][:1] or shortened.get(path, [])
        images = images or next((stems[tail] for tail in tails if tail in stems), [])
        if len(images) > 1:
            raise InputError(f"{table}: the id {path} could mean {some(images)}; give its folder")
        matched += images
        missing += [] if images else [path]
    if missing:
        raise InputError(f"{table}: no image has the id {some(missing)} (ids look like {ids[0]})")
    return matched


def id_columns(table: UserTable, chosen: str | None) -> list[int]:
    """The columns that may name the images: by their headings, or by holding images' names."""
    named, first = table.candidates["id"], next(iter(table.rows.values()))
    by_content = [i for i, cell in enumerate(first) if cell.lower().endswith(IMAGE_SUFFIXES)]
    return named if chosen else list(dict.fromkeys(named + by_content))


def images_of(table: UserTable, ids: Sequence[str], chosen: str | None) -> list[str]:
    """The image of each row. Where several columns name images, they must name the same."""
    readings, errors = {}, []
    for column in id_columns(table, chosen):
        try:
            readings[table.header[column]] = match_ids(table.path, table.cells(column), ids)
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    (name, images), *others = readings.items()
    for other_name, other_images in others:
        for line, image, other in zip(table.rows, images, other_images, strict=True):
            if image != other:
                raise InputError(
                    f"{table.path}, line {line}: the columns {name} and {other_name} disagree, "
                    f"naming {image} and {other}. Choose with id_column="
                )
    return images


def same_partition(one: Iterable[object], other: Iterable[object]) -> bool:
    pairs = set(zip(one, other, strict=True))
    return len(pairs) == len(dict(pairs)) == len({second for _, second in pairs})


def one_each[Value](
    table: Path, images: list[str], values: Iterable[Value], needed: Iterable[str], what: str
) -> dict[str, Value]:
    """Each image's value. Every `needed` image must have one, and none may have two."""
    found: dict[str, Value] = {}
    pairs = zip(images, values, strict=True)
    if twice := [image for image, value in pairs if found.setdefault(image, value) != value]:
        raise InputError(f"{table} gives more than one {what} for {some(dict.fromkeys(twice))}")
    if missing := [image for image in needed if not found.get(image)]:
        raise InputError(f"{table} gives no {what} for {some(missing)}")
    return found
