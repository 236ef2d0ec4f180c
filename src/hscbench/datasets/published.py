"""The published files of a standard collection: a local copy or a download, known by content."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hscbench.datasets.download import download, public_name
from hscbench.datasets.packs import Split, pack_digest, write_pack
from hscbench.datasets.sources import Source, Store, Supply
from hscbench.errors import InputError
from hscbench.support.fingerprint import digest
from hscbench.support.listing import is_hidden, walk
from hscbench.support.storage import recall, write_json

_LARGEST_FILE = 200 * 10**6  # bytes; none of them is larger, packed or not


def _plain_name(name: str) -> str:
    """Copies come unpacked, and with a dot for a dash, as in train-images.idx3-ubyte."""
    return Path(name).name.lower().removesuffix(".gz").replace(".idx", "-idx")


@dataclass(frozen=True)
class Published:
    name: str
    address: str  # of the folder that holds the files
    sums: Mapping[str, str]  # each file's SHA-256
    read: Callable[[list[bytes]], dict[str, Split]]  # takes the files, in that order
    sums_are_of_unpacked: bool = False

    def _checked(self, name: str, file: Path, origin: str) -> bytes:
        with file.open("rb") as opened:
            zipped = self.sums_are_of_unpacked and opened.peek(2).startswith(b"\x1f\x8b")
            try:
                content = (gzip.GzipFile(fileobj=opened) if zipped else opened).read(_LARGEST_FILE)
            except gzip.BadGzipFile, EOFError, zlib.error:
                raise InputError(f"{origin} is damaged or cut short") from None
        if hashlib.sha256(content).hexdigest() != self.sums[name]:
            raise InputError(f"{origin} is not {self.name}'s {name}: its SHA-256 differs")
        return content

    def _from_copy(self, folder: Path) -> list[bytes]:
        found = {
            _plain_name(name): Path(path) for name, path in walk(folder) if not is_hidden(name)
        }
        if missing := [name for name in self.sums if _plain_name(name) not in found]:
            raise InputError(f"{folder} lacks {', '.join(missing)}, from {self.address}")
        files = {name: found[_plain_name(name)] for name in self.sums}
        return [self._checked(name, file, str(file)) for name, file in files.items()]

    def _downloaded(self, supply: Supply, store: Store) -> list[bytes]:
        advice = f"Put {', '.join(self.sums)} in DIR/{self.name}/, and set data_dir=DIR"
        if supply.data_dir:
            advice = f"{supply.found_instead()}. Put {', '.join(self.sums)} in its {self.name}/"
        if supply.offline:
            raise InputError(f"there is no copy of {self.name}, and offline=true. {advice}")
        contents = []
        with TemporaryDirectory(prefix=".partial.", dir=store.downloads) as scratch:
            for name, sha256 in self.sums.items():
                url, file = self.address + name, Path(scratch, name)
                try:
                    download(url, file, supply.timeout_seconds, sha256)
                    contents.append(self._checked(name, file, url))
                except InputError as error:
                    raise InputError(f"{error}. {advice}") from None
        return contents

    def __call__(self, supply: Supply, store: Store) -> Source:
        """The user's copy, else the pack of an earlier run, else a download."""
        contents = self._from_copy(Path(supply.place)) if supply.place else None
        origin = "a local copy" if contents else public_name(self.address)
        note, sha256 = store.downloads / "pack.json", " ".join(self.sums.values())
        if recall(note, str) == digest(sha256, pack_digest(store.kept)):
            return Source(origin if contents else "an earlier run", str(store.kept), sha256)
        root = write_pack(store.new, self.read(contents or self._downloaded(supply, store)))
        write_json(note, digest(sha256, pack_digest(store.new)))
        return Source(origin, root, sha256)
