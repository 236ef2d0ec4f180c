"""Puts a collection's photos in a folder, and says where they came from."""

import hashlib
import logging
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from hscbench.datasets import wang
from hscbench.datasets.archives import unpack
from hscbench.datasets.download import download, is_url
from hscbench.errors import InputError
from hscbench.storage import file_sha256, whole

log = logging.getLogger(__name__)


@dataclass
class Source:
    origin: str
    root: str | None  # None when stored descriptors stand in for the photos
    sha256: str | None = None
    failures: list[str] = field(default_factory=list)


def _keep(photos: list[bytes], kept: Path) -> None:
    with whole(kept) as folder:
        folder.mkdir()
        for name, content in zip(wang.IDS, photos, strict=True):
            (folder / name).write_bytes(content)


def _is_wang(kept: Path) -> bool:
    files = [kept / name for name in wang.IDS]
    content = b"".join(file.read_bytes() for file in files if file.is_file())
    return hashlib.sha256(content).hexdigest() == wang.SHA256


def fetch_wang(kept: Path, local: str | None, urls: list[str], timeout_seconds: float) -> Source:
    """The user's copy, else the photos kept earlier, else a download, else no photos at all."""
    photos = wang.verified_photos(Path(local)) if local else None
    if _is_wang(kept):
        return Source("a local copy" if local else "an earlier run", str(kept), wang.SHA256)
    if photos:
        _keep(photos, kept)
        return Source("a local copy", str(kept), wang.SHA256)
    failures: list[str] = []
    for url in urls:
        with TemporaryDirectory(prefix=".partial.", dir=kept.parent) as scratch:
            archive = Path(scratch, "download")
            try:
                download(url, archive, timeout_seconds)
                _keep(wang.verified_photos(archive), kept)
                return Source(url, str(kept), wang.SHA256, failures)
            except InputError as error:
                failures.append(str(error).replace(str(archive), url))
                log.warning(failures[-1])
    return Source("stored descriptors", None, failures=failures)


def _checked_sha256(file: Path, expected: str | None, origin: str) -> str:
    found = file_sha256(file)
    if expected and found != expected.lower():
        raise InputError(f"{origin} has the SHA-256 {found}, not {expected}")
    return found


def fetch_own(
    kept: Path,
    images: str,
    sha256: str | None,
    offline: bool,
    timeout_seconds: float,
    max_files: int,
    max_unpacked_gb: float,
) -> Source:
    """A folder is read where it lies; an archive, local or downloaded, is unpacked into `kept`."""
    archive = Path(images)
    if is_url(images):
        archive = kept.with_name("work") / f"download-{sha256}"
        if not archive.exists():
            if offline:
                raise InputError(f"{images} has not been downloaded yet, and offline=true")
            with whole(archive) as partial:
                download(images, partial, timeout_seconds, sha256 and sha256.lower())
                _checked_sha256(partial, sha256, images)
    elif archive.is_dir():
        return Source(images, images)
    sha256 = _checked_sha256(archive, sha256, images)
    with whole(kept) as folder:
        unpack(archive, folder, max_files, max_unpacked_gb)
    return Source(images, str(kept), sha256)
