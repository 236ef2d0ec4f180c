"""Decides whether a collection can be clustered, and says what was found in it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from hscbench.datasets.files import ARCHIVE, DROPPED, EXCLUDED, MISNAMED, NOT_SELECTED, File
from hscbench.errors import InputError, some
from hscbench.support.fingerprint import digest

_MASK = re.compile(r"(^|[/_ -])(masks?|gt|seg|ground.?truth)([/.]|_\d)", re.IGNORECASE)


@dataclass(frozen=True)
class DatasetInfo:
    images: int
    classes: int  # among the images that are fitted
    photos: bool = True  # False for embeddings, and where stored descriptors stand in for them
    content: str = ""  # changes with the images, but not with their labels or dates
    found: str = ""  # a sentence
    statuses: dict[str, int] = field(default_factory=dict)
    dropped: int = 0
    not_selected: int = 0
    notices: list[str] = field(default_factory=list)  # what to know before reading any number
    held_out: int = 0  # of the images
    embeddings: bool = False

    @property
    def is_stored(self) -> bool:
        return not (self.photos or self.embeddings)


def mark_copies(files: list[File]) -> None:
    copies = defaultdict(list)
    for file in files:
        if file.pixels and file.is_usable:
            copies[file.pixels].append(file)
    for group in (group for group in copies.values() if len(group) > 1):
        conflict = "the labels differ" if len({file.label for file in group}) > 1 else ""
        others = f" and {len(group) - 2:,} more" if len(group) > 2 else ""
        for file in group:
            twin = group[1] if file is group[0] else group[0]
            notes = (
                f"the same {'pixels' if file.location else 'vector'} as {twin.id}{others}",
                conflict,
                file.detail,
            )
            file.status, file.detail = "duplicate", "; ".join(filter(None, notes))


def require_readable(files: list[File]) -> None:
    if unreadable := [
        f"{file.id} ({file.detail})" for file in files if file.status == "unreadable"
    ]:
        raise InputError(
            f"{len(unreadable):,} of the images cannot be read: {some(unreadable, 50)}. audit.csv "
            "lists them all. Mend them, or leave them out with skip_unreadable=true"
        )


def _notices(files: list[File], classes: list[str]) -> list[str]:
    def with_detail(start: str) -> list[str]:
        return [file.id for file in files if file.detail.startswith(start)]

    images = [file.id for file in files if file.is_usable]
    masks = [image for image in images if _MASK.search(image)]
    spellings = Counter(name.casefold() for name in classes)
    found = {
        "Unreadable images, left out for every method": [
            file.id for file in files if file.status == "unreadable"
        ],
        "Images that the labels drop": with_detail(DROPPED),
        "Images left out by exclude=": with_detail(EXCLUDED),
        "Files that hold images but are not named so, and were ignored": with_detail(MISNAMED),
        "Archives that were not unpacked": with_detail(ARCHIVE),
        "Images named like masks, which exclude= can leave out": masks if masks != images else [],
        "Classes that differ in letter case alone": [
            c for c in classes if spellings[c.casefold()] > 1
        ],
    }
    return [f"{what}: {len(names):,} ({some(names, 3)})." for what, names in found.items() if names]


def describe_dataset(files: list[File]) -> DatasetInfo:
    """Sum up labelled files, or say why they cannot be clustered."""
    images = [file for file in files if file.is_usable]
    classes = [name for name in dict.fromkeys(file.label for file in images) if name]
    if len(images) < 2:
        raise InputError(f"clustering needs at least two images, and there are {len(images)}")
    if len(classes) == 1:
        raise InputError(
            f"all the images are of one class, {classes[0]}, which is no benchmark. Give other "
            "labels, or labels=none and clusters= to cluster without them"
        )
    kinds = f"in {len(classes):,} classes ({some(classes, 6)})" if classes else "without labels"
    not_selected = sum(file.detail == NOT_SELECTED for file in files)
    of_all = f" of {len(images) + not_selected:,}" if not_selected else ""
    held_out = sum(file.held_out for file in images)
    embeddings = images[0].is_embedding
    kinds += f", {held_out:,} of them held out" if held_out else ""
    return DatasetInfo(
        images=len(images),
        classes=len({file.label for file in images if not file.held_out} - {""}),
        held_out=held_out,
        embeddings=embeddings,
        photos=bool(images[0].location),
        content=digest([(f.id, f.pixels, *["held out"] * f.held_out) for f in images]),
        found=f"{len(images):,}{of_all} {'embeddings' if embeddings else 'images'} {kinds}",
        statuses=dict(Counter(file.status for file in files)),
        dropped=sum(file.detail.startswith(DROPPED) for file in files),
        not_selected=not_selected,
        notices=_notices(files, classes),
    )
