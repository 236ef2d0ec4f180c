"""Which collections a run covers, and what each is called."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import urlsplit

from hscbench.datasets.archives import SUFFIX as ARCHIVE_SUFFIX
from hscbench.datasets.download import is_url
from hscbench.datasets.registry import COLLECTIONS, OWN_IMAGES, REFERENCE_COLLECTION, Origin
from hscbench.errors import InputError
from hscbench.planning.config import unknown
from hscbench.planning.paths import REFERENCE, SUMMARY, Folder
from hscbench.planning.settings import Collection, Settings

RESERVED = (*(n for n, each in COLLECTIONS.items() if each.reserved), REFERENCE.name, SUMMARY.name)
_FOR_ALL = ("split", "sample", "clusters")  # beside a list of collections, these are their defaults
FROM_KEYWORDS, NO_LABELS = "keywords", "none"  # values of `labels=` that are not files
_NAME = re.compile(r"\w([\w .+-]*[\w+-])?")


def existing(what: str, path: str, folder_allowed: bool = False) -> str:
    found = Path(path).expanduser()
    if not found.exists():
        raise InputError(f"{what}={path}: no such file{' or folder' * folder_allowed}")
    if found.is_dir() and not folder_allowed:
        raise InputError(f"{what}={path} is a folder; it must be a file")
    return str(found.resolve())


def _default_name(images: str) -> str:
    last = Path(urlsplit(images).path if is_url(images) else images).expanduser().absolute()
    last = last.resolve() if last.name == ".." else last
    stem = unicodedata.normalize("NFC", ARCHIVE_SUFFIX.sub("", last.name))
    name = re.sub(r"[^\w .+-]", "_", stem).strip(" .+-") or "images"
    return f"{name}_images" if name.lower() in RESERVED else name


def _checked(name: str, given: Collection) -> Collection:
    """The collection with its paths made absolute, once each is known to exist."""
    found = Collection(**{key: getattr(given, key) for key in Collection.model_fields})
    if found.images is None and name not in COLLECTIONS:
        raise InputError(
            f"collection '{name}' needs images: a folder, an archive or a URL. Only these do "
            f"without: {', '.join(COLLECTIONS)}"
        )
    if found.images is not None:
        if name.lower() in RESERVED:
            raise InputError(f"the name '{name}' is reserved; give your collection another")
        if not _NAME.fullmatch(name):
            raise InputError(f"the name '{name}' must be letters, digits, spaces and . _ + -")
        if not is_url(found.images):
            found.images = existing("images", found.images, folder_allowed=True)
            if Path(found.images).is_relative_to(Folder(name).root.resolve()):
                raise InputError(f"{found.images} lies where its results would go; set name=")
        elif found.sha256 is None:
            raise InputError(f"collection '{name}' comes from a URL, so it needs its sha256")
    if found.sha256 and (not found.images or Path(found.images).is_dir()):
        raise InputError("sha256= is the checksum of an archive, and images= names none")
    for key in ("labels", "keywords", "thesaurus"):
        path = getattr(found, key)
        if path and not (key == "labels" and path in (FROM_KEYWORDS, NO_LABELS)):
            setattr(found, key, existing(key, path))
    if (found.labels == FROM_KEYWORDS or found.thesaurus) and not found.keywords:
        raise InputError("labels=keywords and thesaurus= need keywords=, a table of id, keywords")
    if found.label_pattern and found.labels:
        raise InputError("labels= and label_pattern= both give the classes; set one of them")
    if found.label_column and found.labels in (None, FROM_KEYWORDS, NO_LABELS):
        raise InputError("label_column= names a column of a table, so it needs labels=FILE too")
    for tables in (found.feature_tables, found.cluster_tables):
        tables.update({key: existing(key, path) for key, path in tables.items()})
    return found


def origin_of(name: str, collection: Collection) -> Origin:
    return OWN_IMAGES if collection.images else COLLECTIONS[name]


def local_copy(name: str, collection: Collection, settings: Settings) -> str | None:
    """Where the user has the collection's images, if anywhere."""
    if collection.images:
        return collection.images
    if (key := COLLECTIONS[name].copy_setting) and (copy := getattr(settings, key)):
        return existing(key, copy, folder_allowed=True)
    if settings.data_dir:
        folder = Path(existing("data_dir", settings.data_dir, folder_allowed=True))
        # Debian and torchvision spell it fashion-mnist and FashionMNIST.
        spellings = re.compile(name.replace("_", "[_-]?"), re.IGNORECASE)
        found = (each for each in (folder / name, *sorted(folder.glob("*"))) if each.is_dir())
        is_its_own = (sign := COLLECTIONS[name].sign) and any(folder.glob(sign))
        itself = str(folder) if is_its_own or spellings.fullmatch(folder.name) else None
        return next((str(each) for each in found if spellings.fullmatch(each.name)), itself)
    return None


def _listed(settings: Settings) -> dict[str, Collection]:
    """`dataset` picks among the listed collections and the named ones."""
    keys = [key for key in ("name", *Collection.model_fields) if key not in _FOR_ALL]
    if alone := [key for key in keys if getattr(settings, key)]:
        raise InputError(f"with several collections, set {alone[0]} inside each of `collections`")
    given = {}
    for name in settings.dataset or settings.collections:
        own = settings.collections.get(name) or Collection()
        given[name] = own.model_copy(update={"clusters": own.clusters or settings.clusters})
    return given


def chosen_collections(settings: Settings) -> dict[str, Collection]:
    names = settings.dataset or []
    for name in names:
        if name not in (valid := dict.fromkeys([*settings.collections, *COLLECTIONS])):
            raise unknown("dataset", name, valid)
    if names and settings.images:
        raise InputError("dataset= and images= both give the images; list both under `collections`")
    if settings.collections or len(names) > 1:
        given = _listed(settings)
    elif settings.images:
        given = {settings.name or _default_name(settings.images): settings}
    elif settings.name in (None, name := names[0] if names else REFERENCE_COLLECTION):
        given = {name: settings}
    else:
        raise InputError("name= names your own collection, so it needs images= too")
    return {name: _checked(name, collection) for name, collection in given.items()}
