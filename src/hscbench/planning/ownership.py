"""hscbench changes only the files that it made, and leaves none that describe other images."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hscbench.errors import InputError, some
from hscbench.planning.paths import RANKS, SUMMARY, Folder
from hscbench.support.listing import is_hidden, is_results, walk
from hscbench.support.storage import file_sha256, read_csv, recall, remove, write_bytes, write_json
from hscbench.support.tasks import drop_void_receipts

_SHEET = re.compile(r"\d+(_(most_typical|least_typical|misplaced|first|last))?\.jpg")


@dataclass(frozen=True)
class Described:
    """The images that the results in a folder are of."""

    content: str  # see `Census`
    table: str  # the checksum of images.csv, as it was written


def made(folder: Folder) -> set[Path]:
    return {folder.root / name for name in recall(folder.ledger, list[str]) or []}


def claim(folder: Folder, files: Iterable[Path]) -> None:
    names = sorted(file.relative_to(folder.root).as_posix() for file in made(folder).union(files))
    write_json(folder.ledger, names)


def require_own(folder: Folder) -> None:
    has_files = folder.root.is_file() or any(
        not file.is_dir() and not is_hidden(file.name) for file in folder.root.rglob("*")
    )
    if not is_results(folder.root) and has_files:
        remedy = "Move it" if folder == SUMMARY else "Move it, or choose another with name="
        raise InputError(f"hscbench did not make {folder.root}, and will not write in it. {remedy}")


def require_free(folder: Folder, files: Iterable[Path]) -> None:
    if foreign := [file for file in set(files) - made(folder) if file.exists()]:
        raise InputError(f"hscbench did not make {some(sorted(foreign))}, and would; move it away")


def require_no_output(folder: Folder, outputs: Iterable[Path], inputs: dict[str, str]) -> None:
    """Refuse an input, by its setting, that a run would write or delete."""
    files = {file.resolve() for file in made(folder).union(outputs)}
    for setting, name in inputs.items():
        given = Path(name).resolve()
        if given in files or any(
            given.is_relative_to(each.resolve())
            for each in (folder.work, folder.logs, folder.photos)
        ):
            raise InputError(
                f"{setting}={name} is among the files that hscbench writes for {folder.name}. "
                "Copy it to another folder, and give the copy"
            )


def discard(folder: Folder, files: Iterable[Path]) -> None:
    for file in made(folder).intersection(files):
        file.unlink(missing_ok=True)


def discard_sheets(folder: Folder, study: str = "*") -> None:
    for file in folder.root.glob(str(folder.sheets(study).relative_to(folder.root) / "*")):
        if _SHEET.fullmatch(file.name):
            file.unlink()


def replace_photos(folder: Folder, new: Path) -> None:
    names = [name for name, _ in walk(new)]
    ours = {*names, *map(os.fsdecode, recall(folder.unpacked, list[bytes]) or [])}
    there = walk(folder.photos) if folder.photos.exists() else ()
    if added := [name for name, _ in there if name not in ours and not is_hidden(name)]:
        raise InputError(
            f"{folder.photos} is to be unpacked anew, and holds files that hscbench did not put "
            f"there: {some(added)}. Move them away"
        )
    remove(folder.photos)
    write_json(folder.unpacked, [*map(os.fsencode, names)])
    new.replace(folder.photos)


def _discard_summary_of(folder: Folder) -> None:
    with suppress(FileNotFoundError):  # there is none, or another collection's job was first
        if is_results(SUMMARY.root) and folder.name in read_csv(RANKS[0]):
            for file in made(SUMMARY).union(RANKS):
                file.unlink(missing_ok=True)


def replace_images(folder: Folder, table: Path, content: str, keep: list[Path]) -> None:
    """Make `table` the folder's images.csv, and first delete what would disagree with it."""
    before, now = recall(folder.described, Described), Described(content, file_sha256(table))
    if before != now:
        outdated = made(folder) - {folder.images, *keep}
        if before and before.content == content:  # only the labels changed
            unaffected = folder.label_free
            outdated = {file for file in outdated if not any(map(file.is_relative_to, unaffected))}
        discard(folder, outdated)
        discard_sheets(folder)
        for rule in ("gather", "count", "cluster"):
            drop_void_receipts(folder.receipts / rule)
        _discard_summary_of(folder)
    on_disk = file_sha256(folder.images) if folder.images.exists() else None
    if on_disk not in (None, now.table, before and before.table):
        edited = folder.edited_images(on_disk or "")
        write_bytes(edited, folder.images.read_bytes())
        print(f"{folder.images} had been edited, and is kept as {edited}; labels= would use it.")
    if on_disk != now.table:
        table.replace(folder.images)
    write_json(folder.described, now)
