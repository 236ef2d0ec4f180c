"""Replaces the photos that were unpacked into a results folder."""

import os
import shutil
from pathlib import Path

from hscbench.errors import InputError, some
from hscbench.planning.paths import Folder
from hscbench.support.listing import is_hidden, walk
from hscbench.support.storage import file_sha256, recall, remove, write_json


def replace_photos(folder: Folder, new: Path) -> None:
    """A photo that was edited is kept in another folder."""
    now = {name: file_sha256(Path(path)) for name, path in walk(new)}
    noted = recall(folder.unpacked, list[tuple[bytes, str]]) or []
    before = {os.fsdecode(name): checksum for name, checksum in noted}
    there = dict(walk(folder.photos)) if folder.photos.exists() else {}
    if added := [name for name in there.keys() - now.keys() - before.keys() if not is_hidden(name)]:
        raise InputError(
            f"{folder.photos} is to be unpacked anew, and holds files that hscbench did not put "
            f"there: {some(sorted(added))}. Move them away"
        )
    for name, path in there.items():
        if before.get(name) and (found := file_sha256(Path(path))) not in (
            before[name],
            now.get(name),
        ):
            kept = folder.root / f"photos.edited.{found[:6]}" / name
            kept.parent.mkdir(parents=True, exist_ok=True)
            print(f"{path} had been edited, and is kept as {shutil.move(path, kept)}.")
    remove(folder.photos)
    write_json(folder.unpacked, [(os.fsencode(name), checksum) for name, checksum in now.items()])
    new.replace(folder.photos)
