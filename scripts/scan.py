"""Decode every file of a collection once, to learn which are images and which are copies."""

from pathlib import Path

from hscbench.datasets import wang
from hscbench.datasets.scan import File, scan
from hscbench.storage import read_json, recall, remember, write_json


def main(
    source: Path, files: Path, memory: str, reader: str, is_wang: bool, limits: dict[str, int]
) -> None:
    if root := read_json(source)["root"]:
        found = scan(Path(root), recall(Path(memory), [reader, limits]), **limits)
        remember(Path(memory), [reader, limits], found)
    else:
        found = [File(id=i, path="", stamp="", status="ok", detail="", pixels="") for i in wang.IDS]
    if is_wang:
        by_id = {file["id"]: file for file in found}
        found = [by_id[image] for image in wang.IDS]
    write_json(files, found)
