"""Zip and tar archives, read without trusting them."""

import lzma
import re
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from hscbench.errors import InputError

SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|tzst|tar\.(gz|bz2|xz|zst))$", re.IGNORECASE)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, ZstdError)
_UTF8_FLAG = 0x800
_ZIP_METHODS = (
    zipfile.ZIP_STORED,
    zipfile.ZIP_DEFLATED,
    zipfile.ZIP_BZIP2,
    zipfile.ZIP_LZMA,
    zipfile.ZIP_ZSTANDARD,
)


@dataclass(frozen=True)
class Member:
    name: str
    size: int
    plain: bool  # a file, not a link or a device
    open: Callable[[], Any]


def _zip_name(opened: zipfile.ZipFile, info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and zipfile then reads them as code page 437."""
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG and name == info.orig_filename:
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            raise InputError(
                f"the names in {opened.filename} are not UTF-8; unpack it first, in the encoding "
                "that it has"
            ) from None
    return name.replace("\\", "/")


def _zip_members(opened: zipfile.ZipFile) -> Iterator[Member]:
    for info in opened.infolist():
        if info.flag_bits & 1:
            raise InputError(f"{opened.filename} is protected by a password; unpack it first")
        if info.compress_type not in _ZIP_METHODS:
            method = "Deflate64" if info.compress_type == 9 else f"method {info.compress_type}"
            raise InputError(f"{opened.filename} is compressed by {method}; unpack it first")
        if not info.filename.endswith(("/", "\\")):
            plain = not stat.S_ISLNK(info.external_attr >> 16)
            yield Member(_zip_name(opened, info), info.file_size, plain, partial(opened.open, info))


def _tar_members(opened: tarfile.TarFile) -> Iterator[Member]:
    for info in opened:
        if not info.isdir():
            yield Member(info.name, info.size, info.isfile(), partial(opened.extractfile, info))
    # tarfile takes an archive that was cut between two members for a whole one.
    file: Any = opened.fileobj
    file.seek(opened.offset)
    if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("it has no end mark")
    while file.read(2**20):  # the checksum of a compressed stream is at its very end
        pass


@contextmanager
def members(archive: Path) -> Iterator[Iterator[Member]]:
    """The files of an archive in order, each to be read before the next is asked for."""
    try:
        if tarfile.is_tarfile(archive):
            with tarfile.open(archive) as tar:
                yield _tar_members(tar)
        elif zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                yield _zip_members(zipped)
        else:
            raise InputError(f"{archive} is not a folder, nor a whole zip or tar archive")
    except (*_DAMAGE, NotImplementedError, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # gzip's and bzip2's complaints have none
            raise
        raise InputError(f"{archive} is damaged or cut short ({error})") from None


def unpack(archive: Path, folder: Path, max_files: int, max_unpacked_gb: float) -> None:
    """Unpack into `folder`, refusing links, paths that leave it, and anything past the limits."""
    folder.mkdir()
    unpacked = 0
    with members(archive) as found:
        for count, member in enumerate(found, 1):
            name = PurePosixPath(member.name)
            unpacked += member.size
            if not member.plain:
                raise InputError(f"{archive}: {name} is a link or a device, not a file")
            if name.is_absolute() or ".." in name.parts:
                raise InputError(f"{archive}: {name} would be written outside the folder")
            if count > max_files:
                raise InputError(f"{archive} holds more than max_files={max_files:,} files")
            if unpacked > max_unpacked_gb * 1e9:
                raise InputError(f"{archive} unpacks past max_unpacked_gb={max_unpacked_gb:g}")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with member.open() as source, (folder / name).open("wb") as target:
                shutil.copyfileobj(source, target)
