"""Refuse a collection that cannot be clustered; else fix its rows and its shards."""

from pathlib import Path

from hscbench.datasets import admission
from hscbench.datasets.shards import assign_shards
from hscbench.storage import read_json, recall, remember, write_csv, write_json


def main(
    labelled: Path,
    images: Path,
    members: Path,
    summary: Path,
    memory: str,
    skip_unreadable: bool,
    clusters: int | None,
    shard_size: int | None,
) -> None:
    files = read_json(labelled)
    admitted = admission.admitted(files, skip_unreadable)
    facts = admission.summary(files, admitted, clusters)
    pixels = [image["pixels"] for image in admitted if image["pixels"]]
    shards = assign_shards(pixels, recall(Path(memory), shard_size), shard_size)
    remember(Path(memory), shard_size, list(shards.values()))
    write_csv(images, {key: [image[key] for image in admitted] for key in ("id", "label")})
    known = [file["id"] for file in files if file["pixels"] or file["status"] != "ignored"]
    write_json(members, {"images": admitted, "shards": shards, "known": known})
    write_json(summary, facts | {"shards": list(shards)})
