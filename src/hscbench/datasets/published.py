"""The published files of a standard collection: a local copy or a download, known by content."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from hscbench.datasets.archives import members
from hscbench.datasets.download import download, public_name
from hscbench.datasets.packs import Split, pack_digest, write_pack
from hscbench.datasets.sources import Source, Store, Supply
from hscbench.errors import InputError
from hscbench.support.fingerprint import digest
from hscbench.support.listing import is_hidden, walk
from hscbench.support.storage import recall, write_json

_LARGEST_FILE = 250 * 10**6  # bytes; none of them is larger, packed or not


def _plain_name(name: str) -> str:
    """Copies come unpacked, and with a dot for a dash, as in train-images.idx3-ubyte."""
    return Path(name).name.lower().removesuffix(".gz").replace(".idx", "-idx")


@dataclass(frozen=True)
class Published:
    name: str
    address: str  # of the folder that holds the files, or their archive
    sums: Mapping[str, str]  # each file's checksum
    read: Callable[[list[bytes]], dict[str, Split]]  # takes the files, in that order, once checked
    sums_are_of_unpacked: bool = False
    algorithm: str = "sha256"
    archive: str | None = None  # the name of one that holds the files
    other_forms: tuple[Published, ...] = ()  # in which libraries leave it on disk
    # By a file's name: gives this form's files from it, to be checked like any others.
    converters: Mapping[str, Callable[[Path], list[bytes]]] = field(default_factory=dict)

    def _checked(self, name: str, content: bytes, origin: object) -> bytes:
        if hashlib.new(self.algorithm, content).hexdigest() != self.sums[name]:
            raise InputError(f"{origin} is not {self.name}'s {name}: its checksum differs")
        return content

    def _file(self, name: str, file: Path, origin: object) -> bytes:
        with file.open("rb") as opened:
            zipped = self.sums_are_of_unpacked and opened.peek(2).startswith(b"\x1f\x8b")
            try:
                content = (gzip.GzipFile(fileobj=opened) if zipped else opened).read(_LARGEST_FILE)
            except gzip.BadGzipFile, EOFError, zlib.error:
                raise InputError(f"{origin} is damaged or cut short") from None
        return self._checked(name, content, origin)

    def _from_archive(self, archive: Path, origin: object) -> list[bytes]:
        with members(archive) as found:
            named = ((Path(member.name).name, member) for member in found if member.plain)
            contents = {n: each.open().read(_LARGEST_FILE) for n, each in named if n in self.sums}
        return [self._checked(name, contents.get(name, b""), origin) for name in self.sums]

    def _among(self, found: Mapping[str, Path]) -> list[bytes] | None:
        """Its files, if they are there."""
        if all(_plain_name(name) in found for name in self.sums):
            files = {name: found[_plain_name(name)] for name in self.sums}
            return [self._file(name, file, file) for name, file in files.items()]
        if archive := found.get(_plain_name(self.archive or "/")):
            return self._from_archive(archive, archive)
        for file in (found[name] for name in self.converters if name in found):
            contents = zip(self.sums, self.converters[file.name.lower()](file), strict=True)
            return [self._checked(name, content, file) for name, content in contents]
        return None

    def _from_copy(self, folder: Path) -> Callable[[], dict[str, Split]]:
        """The search ends at the first whole form, since other collections may lie below."""
        forms = (self, *self.other_forms)
        found: dict[str, Path] = {}
        for name, path in walk(folder):
            found |= {} if is_hidden(name) else {_plain_name(name): Path(path)}
            for form in forms:
                if contents := form._among(found):
                    return partial(form.read, contents)
        nearest = max(forms, key=lambda form: sum(_plain_name(n) in found for n in form.sums))
        missing = [name for name in nearest.sums if _plain_name(name) not in found]
        raise InputError(f"{folder} lacks {', '.join(missing)}, from {self.address}")

    def _downloaded(self, supply: Supply, store: Store) -> list[bytes]:
        names = [self.archive] if self.archive else list(self.sums)
        advice = f"Put {', '.join(names)} in DIR/{self.name}/, and set data_dir=DIR"
        if supply.data_dir:
            advice = f"{supply.found_instead()}. Put {', '.join(names)} in its {self.name}/"
        if supply.offline:
            raise InputError(f"there is no copy of {self.name}, and offline=true. {advice}")
        contents = []
        with TemporaryDirectory(prefix=".partial.", dir=store.downloads) as scratch:
            for name in names:
                url, file = self.address + name, Path(scratch, name)
                try:
                    download(url, file, supply.timeout_seconds, self.sums.get(name))
                    if self.archive:
                        return self._from_archive(file, url)
                    contents.append(self._file(name, file, url))
                except InputError as error:
                    raise InputError(f"{error}. {advice}") from None
        return contents

    def __call__(self, supply: Supply, store: Store) -> Source:
        """The user's copy, else the pack of an earlier run, else a download."""
        copy = self._from_copy(Path(supply.place)) if supply.place else None
        origin = "a local copy" if copy else public_name(self.address)
        note, sha256 = store.downloads / "pack.json", " ".join(self.sums.values())
        if recall(note, str) == digest(sha256, pack_digest(store.kept)):
            return Source(origin if copy else "an earlier run", str(store.kept), sha256)
        root = write_pack(store.new, copy() if copy else self.read(self._downloaded(supply, store)))
        write_json(note, digest(sha256, pack_digest(store.new)))
        return Source(origin, root, sha256)
