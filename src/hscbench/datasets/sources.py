"""Puts a collection's photos in a folder, and says where they came from."""

from dataclasses import dataclass, field
from pathlib import Path

from hscbench.datasets.archives import unpack
from hscbench.datasets.download import download, is_url, public_name
from hscbench.datasets.parquet_images import image_tables, unpack_tables
from hscbench.errors import InputError, some
from hscbench.support.storage import file_sha256, whole


@dataclass(frozen=True)
class Supply:
    """Where the user says that the images are, and the limits on getting them."""

    place: str | None = None  # a folder, an archive or a URL
    sha256: str | None = None
    urls: list[str] = field(default_factory=list)
    offline: bool = False
    timeout_seconds: float = 10
    max_files: int = 2_000_000
    max_unpacked_gb: float = 50
    data_dir: str | None = None  # where it was looked for
    label_column: str | None = None  # of images in Parquet files

    def found_instead(self) -> str:
        """For a message that there is no copy."""
        names = sorted(each.name for each in Path(self.data_dir or "").expanduser().iterdir())
        return f"data_dir holds no copy in a form that is read, but {some(names) or 'nothing'}"


@dataclass(frozen=True)
class Store:
    """The folders that a fetch may use."""

    kept: Path  # what an earlier fetch left; to be read only
    new: Path  # not there yet; if it is the source's root, it takes the place of `kept`
    downloads: Path


@dataclass
class Source:
    origin: str  # for the provenance, so without a local path
    root: str | None  # None when stored descriptors stand in for the photos
    sha256: str | None = None
    failures: list[str] = field(default_factory=list)


def _checked_sha256(file: Path, expected: str | None, origin: str) -> str:
    found = file_sha256(file)
    if expected and found != expected:
        raise InputError(f"{origin} has the SHA-256 {found}, not {expected}")
    return found


def fetch_own(supply: Supply, store: Store) -> Source:
    """A folder is read where it lies; an archive or a Parquet file is unpacked."""
    assert supply.place
    archive, origin = Path(supply.place), public_name(supply.place)
    if is_url(supply.place):
        archive = store.downloads / f"download-{supply.sha256}"
        if not archive.exists():
            if supply.offline:
                raise InputError(f"{origin} has not been downloaded yet, and offline=true")
            with whole(archive) as partial:
                download(supply.place, partial, supply.timeout_seconds, supply.sha256)
                _checked_sha256(partial, supply.sha256, origin)
    elif tables := image_tables(archive):
        unpack_tables(tables, store.new, supply.label_column, supply.max_files)
        sha256 = None if archive.is_dir() else _checked_sha256(archive, supply.sha256, origin)
        return Source(origin, str(store.new), sha256)
    elif archive.is_dir():
        return Source(origin, supply.place)
    sha256 = _checked_sha256(archive, supply.sha256, origin)
    unpack(archive, store.new, supply.max_files, supply.max_unpacked_gb)
    return Source(origin, str(store.new), sha256)
