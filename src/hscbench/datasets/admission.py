"""Decides whether a collection can be clustered, and sums it up for planning."""

from collections import Counter
from typing import Any

from hscbench.datasets.labels import DROPPED, File
from hscbench.errors import InputError, some
from hscbench.fingerprint import digest


def admitted(files: list[File], skip_unreadable: bool) -> list[File]:
    """The images that every method will see."""
    unreadable = [f"{f['id']} ({f['detail']})" for f in files if f["status"] == "unreadable"]
    if unreadable and not skip_unreadable:
        raise InputError(
            f"{len(unreadable):,} of the images cannot be read: {some(unreadable, 50)}. audit.csv "
            "lists them all. Mend them, or leave them out with skip_unreadable=true"
        )
    images = [file for file in files if file["label"] is not None]
    if len(images) < 2:
        raise InputError(f"clustering needs at least two images, and there are {len(images)}")
    return images


def summary(files: list[File], images: list[File], clusters: int | None) -> dict[str, Any]:
    classes = len({image["label"] for image in images} - {""})
    if not classes and not clusters:
        raise InputError(
            "the images have no class folders and no labels, so say how many clusters "
            "you want, as in --config clusters=10"
        )
    if clusters and clusters > len(images):
        raise InputError(f"clusters={clusters:,} is more than the {len(images):,} images")
    return {
        "images": len(images),
        "classes": classes,
        "clusters": clusters or classes,
        "photos": bool(images[0]["path"]),
        "content": digest([(image["id"], image["pixels"]) for image in images]),
        "files": dict(Counter(file["status"] for file in files)),
        "dropped": sum(file["detail"].startswith(DROPPED) for file in files),
    }
