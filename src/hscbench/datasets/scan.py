"""What must be known of all the files before any one is described."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from hscbench.datasets.files import File
from hscbench.datasets.images.limits import Range, ReadOptions
from hscbench.datasets.images.signatures import HEAD, MAY_BE_DEEP, format_of
from hscbench.errors import InputError
from hscbench.support.parallel import thread_map
from hscbench.support.storage import file_sha256


@dataclass(frozen=True)
class Decoding:
    pixels: str  # a digest of the image, or empty if it is unreadable
    detail: str


@dataclass
class Scan:
    files: list[File]
    reader: str = ""  # a digest of the code and the limits that found `extents`
    extents: dict[str, tuple[str, Range]] = field(default_factory=dict)  # by checksum, if deep

    def shard(self, number: int, count: int) -> list[File]:
        """One file of each content. An image's shard does not depend on the other images."""
        images = {f.checksum: f for f in reversed(self.files) if f.is_usable and f.checksum}
        return [images[each] for each in sorted(images) if int(each, 16) % count == number]


def examine(scan: Scan, earlier: Scan | None, options: ReadOptions) -> None:
    """Give each image its checksum, and find the extent of its values if they are not 8-bit."""
    if earlier is None or earlier.reader != scan.reader:
        earlier = Scan([])
    known = {(file.location, file.stamp): file.checksum for file in earlier.files if file.checksum}

    def look_at(file: File) -> None:
        try:
            if not Path(file.path).is_file():
                raise OSError(0, "a broken link, or not a plain file")
            file.checksum = file_sha256(Path(file.path))[:24]
            with Path(file.path).open("rb") as opened:
                may_be_deep = format_of(opened.read(HEAD)) in MAY_BE_DEEP
        except OSError as error:
            file.status, file.detail = "unreadable", str(error.strerror)
            return
        if may_be_deep:
            from hscbench.datasets.images.reader import deep_extent  # most scans decode nothing

            with suppress(InputError):  # decoding it for its features gives the reason
                if extent := deep_extent(file.path, options):
                    scan.extents[file.checksum] = extent

    images = [file for file in scan.files if file.is_usable and file.row is None]
    for file in images:
        file.checksum = known.get((file.location, file.stamp), "")
        if file.checksum in earlier.extents:
            scan.extents[file.checksum] = earlier.extents[file.checksum]
    thread_map(look_at, [file for file in images if not file.checksum])


def choose_ranges(scan: Scan, chosen: Range | None) -> dict[str, Range]:
    """One scale for all the images of each kind of sample."""
    if chosen and not scan.extents:
        raise InputError("value_range would have no effect: no image has more than 8 bits")
    if not scan.extents:
        return {}
    from hscbench.datasets.images.levels import choose_range

    by_kind: dict[str, dict[str, Range]] = defaultdict(dict)
    for held_out in (False, True):  # those set the scale only of a kind that no other image has
        fixed = set(by_kind)
        for file in scan.files:
            if file.checksum in scan.extents and file.held_out == held_out:
                kind, extent = scan.extents[file.checksum]
                by_kind[kind] |= {} if kind in fixed else {file.id: extent}
    return {kind: chosen or choose_range(kind, by_kind[kind]) for kind in sorted(by_kind)}


def apply_decodings(files: list[File], by_checksum: dict[str, Decoding]) -> None:
    for file in files:
        if file.is_usable and (found := by_checksum.get(file.checksum)):
            file.pixels, file.detail = found.pixels, found.detail
            readable: Literal["ok", "converted"] = "converted" if found.detail else "ok"
            file.status = readable if found.pixels else "unreadable"
