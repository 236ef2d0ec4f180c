"""The part of a collection that a run takes: a split, a sample, and what is held out."""

import hashlib
from dataclasses import dataclass

from hscbench.datasets.files import NOT_SELECTED, File
from hscbench.datasets.folder_classes import split_in, split_of_each
from hscbench.errors import InputError, some


def _lot(image: File, seed: int | str) -> bytes:
    """An image's own, so a sample holds every smaller one, and outlasts additions."""
    return hashlib.sha256(f"{seed} {image.id}".encode()).digest()


def _splits(images: list[File]) -> list[str]:
    by_id = split_of_each([image.id for image in images])
    return [split_in(f.split) or f.split or each for f, each in zip(images, by_id, strict=True)]


def _in_split(images: list[File], setting: str, split: str) -> list[File]:
    splits, kind = _splits(images), split_in(split) or split
    if kind not in splits:
        there = f"; there are {some(sorted({*splits} - {''}))}" if any(splits) else ""
        raise InputError(f"{setting}={split}, but no image lies in a split of that name{there}")
    return [image for image, each in zip(images, splits, strict=True) if each == kind]


def sample_of(images: list[File], size: int | None, seed: int) -> list[File]:
    """Of those that are held out and of the others, each by themselves."""
    if not size:
        return images
    parts = ([image for image in images if image.held_out == held] for held in (False, True))
    return [each for part in parts for each in sorted(part, key=lambda f: _lot(f, seed))[:size]]


def unbalanced(images: list[File], ratio: float, seed: int) -> list[File]:
    """As many as can be, in classes whose sizes fall geometrically to 1/`ratio` of the largest."""
    classes: dict[str, list[File]] = {}
    for image in sorted(images, key=lambda image: _lot(image, seed)):
        classes.setdefault(image.label, []).append(image)
    ordered = sorted(classes.values(), key=len, reverse=True)
    shares = [ratio ** (-place / (len(ordered) - 1)) for place in range(len(ordered))]
    largest = min(len(members) / share for members, share in zip(ordered, shares, strict=True))
    sizes = [max(1, round(largest * share)) for share in shares]
    if len(ordered[0]) < ratio:
        raise InputError(
            f"imbalance={ratio:g} is more than the largest class, of {len(ordered[0]):,}"
        )
    return [image for members, size in zip(ordered, sizes, strict=True) for image in members[:size]]


@dataclass(frozen=True)
class Selection:
    split: str = "all"
    sample: int | None = None
    seed: int = 0
    split_is_shared: bool = False  # by several collections, of which some may have no splits
    holdout: str | float | None = None  # a split, or a share of the images

    def _hold_out(self, images: list[File]) -> None:
        if isinstance(share := self.holdout, float):
            lots = (int.from_bytes(_lot(image, f"held {self.seed}")[:4]) for image in images)
            held = [f for f, lot in zip(images, lots, strict=True) if lot < share * 2**32]
        else:
            held = _in_split(images, "holdout", str(self.holdout))
        if not 1 < len(held) < len(images) - 1:
            raise InputError(
                f"holdout={self.holdout} takes {len(held):,} of {len(images):,} images; two or "
                "more are needed to fit on, and two or more to score"
            )
        for image in held:
            image.held_out = True

    def apply(self, files: list[File]) -> None:
        kept = images = [file for file in files if file.is_usable]
        if self.split != "all" and (any(_splits(images)) or not self.split_is_shared):
            kept = _in_split(images, "split", self.split)
        if self.holdout:
            self._hold_out(kept)
        ids = {image.id for image in sample_of(kept, self.sample, self.seed)}
        for image in images:
            if image.id not in ids:
                image.status, image.detail = "ignored", NOT_SELECTED
