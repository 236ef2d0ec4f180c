"""The part of a collection that a run takes: a split, and a sample."""

import hashlib
from dataclasses import dataclass

from hscbench.datasets.files import NOT_SELECTED, File
from hscbench.datasets.folder_classes import split_of_each
from hscbench.errors import InputError


@dataclass(frozen=True)
class Selection:
    split: str = "all"
    sample: int | None = None
    seed: int = 0
    split_is_shared: bool = False  # by several collections, of which some may have no splits

    def _in_split(self, images: list[File]) -> list[File]:
        if self.split == "all":
            return images
        splits = split_of_each([image.id for image in images])
        if self.split_is_shared and not any(splits):
            return images
        if self.split not in splits:
            raise InputError(f"split={self.split}, but no image lies in a split of that name")
        return [image for image, split in zip(images, splits, strict=True) if split == self.split]

    def _lot(self, image: File) -> bytes:
        """An image's own, so a sample holds every smaller one, and outlasts additions."""
        return hashlib.sha256(f"{self.seed} {image.id}".encode()).digest()

    def apply(self, files: list[File]) -> None:
        images = [file for file in files if file.is_usable]
        kept = self._in_split(images)
        if self.sample:
            kept = sorted(kept, key=self._lot)[: self.sample]
        ids = {image.id for image in kept}
        for image in images:
            if image.id not in ids:
                image.status, image.detail = "ignored", NOT_SELECTED
