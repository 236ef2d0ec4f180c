"""Which collections a run covers, and what each is called."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import urlsplit

from hscbench.datasets.archives import SUFFIX as ARCHIVE_SUFFIX
from hscbench.datasets.download import is_url
from hscbench.datasets.parquet_images import image_tables
from hscbench.datasets.registry import (
    COLLECTIONS,
    EMBEDDING_SUFFIXES,
    OWN_EMBEDDINGS,
    OWN_IMAGES,
    REFERENCE_COLLECTION,
    Origin,
)
from hscbench.errors import InputError
from hscbench.planning.config import unknown
from hscbench.planning.paths import REFERENCE, SUMMARY, Folder
from hscbench.planning.settings import Collection, Member, Settings

RESERVED = (*(n for n, each in COLLECTIONS.items() if each.reserved), REFERENCE.name, SUMMARY.name)
# Beside a list of collections, these are their defaults.
_FOR_ALL = ("split", "holdout", "sample", "imbalance", "clusters")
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
    is_arrays = last.suffix.lower() in EMBEDDING_SUFFIXES
    stem = unicodedata.normalize(
        "NFC", last.stem if is_arrays else ARCHIVE_SUFFIX.sub("", last.name)
    )
    name = re.sub(r"[^\w .+-]", "_", stem).strip(" .+-") or "images"
    return f"{name}_images" if name.lower() in RESERVED else name


def _check_source(name: str, found: Member) -> None:
    """Makes its path absolute. A file of arrays is embeddings, under whichever key it was given."""
    if len(keys := [key for key in ("images", "embeddings", "dataset") if getattr(found, key)]) > 1:
        raise InputError(f"{' and '.join(keys)} both give the collection '{name}'; set one of them")
    if found.dataset and found.dataset not in COLLECTIONS:
        raise unknown("dataset", found.dataset, COLLECTIONS)
    if not keys and name not in COLLECTIONS:
        raise InputError(
            f"collection '{name}' needs images: a folder, an archive or a URL; or embeddings; or a "
            f"dataset. Only these do without: {', '.join(COLLECTIONS)}"
        )
    if keys and name != found.dataset:
        if name.lower() in RESERVED:
            raise InputError(f"the name '{name}' is reserved; give your collection another")
        if not _NAME.fullmatch(name):
            raise InputError(f"the name '{name}' must be letters, digits, spaces and . _ + -")
    if found.images and is_url(found.images):
        if found.sha256 is None:
            raise InputError(f"collection '{name}' comes from a URL, so it needs its sha256")
    elif given := found.images or found.embeddings:
        place = Path(existing(keys[0], given, folder_allowed=bool(found.images)))
        if place.is_relative_to(Folder(name).root.resolve()):
            raise InputError(f"{place} lies where its results would go; set name=")
        is_arrays = place.is_file() and place.suffix.lower() in EMBEDDING_SUFFIXES
        is_arrays = bool(found.embeddings) or (is_arrays and not image_tables(place))
        found.images, found.embeddings = (None, str(place)) if is_arrays else (str(place), None)
    if found.sha256 and (not found.images or Path(found.images).is_dir()):
        raise InputError("sha256= is the checksum of an archive, and images= names none")


def _checked(name: str, given: Collection) -> Member:
    """The collection with its paths made absolute, once each is known to exist."""
    keys = (Member if isinstance(given, Member) else Collection).model_fields
    _check_source(name, found := Member(**{key: getattr(given, key) for key in keys}))
    for key in ("labels", "keywords", "thesaurus"):
        path = getattr(found, key)
        if path and not (key == "labels" and path in (FROM_KEYWORDS, NO_LABELS)):
            setattr(found, key, existing(key, path))
    if (found.labels == FROM_KEYWORDS or found.thesaurus) and not found.keywords:
        raise InputError("labels=keywords and thesaurus= need keywords=, a table of id, keywords")
    if found.label_pattern and found.labels:
        raise InputError("labels= and label_pattern= both give the classes; set one of them")
    if (
        found.label_column
        and found.labels in (None, FROM_KEYWORDS, NO_LABELS)
        and (found.labels or not (found.images and image_tables(Path(found.images))))
    ):
        raise InputError("label_column= names a column of a table, so it needs labels=FILE too")
    for tables in (found.feature_tables, found.cluster_tables):
        tables.update({key: existing(key, path) for key, path in tables.items()})
    return found


def origin_of(name: str, collection: Member) -> Origin:
    if collection.embeddings:
        return OWN_EMBEDDINGS
    return OWN_IMAGES if collection.images else COLLECTIONS[collection.dataset or name]


def local_copy(name: str, collection: Member, settings: Settings) -> str | None:
    """Where the user has the collection's images, if anywhere."""
    if own := collection.images or collection.embeddings:
        return own
    name = collection.dataset or name
    if (key := COLLECTIONS[name].copy_setting) and (copy := getattr(settings, key)):
        return existing(key, copy, folder_allowed=True)
    if settings.data_dir:
        folder = Path(existing("data_dir", settings.data_dir, folder_allowed=True))
        # Debian and torchvision spell it fashion-mnist and FashionMNIST.
        spellings = re.compile(name.replace("_", "[_-]?"), re.IGNORECASE)
        named = [each for each in (folder / name, *sorted(folder.glob("*"))) if each.is_dir()]
        places = [each for each in named if spellings.fullmatch(each.name)]
        signs = (each for sign in COLLECTIONS[name].signs for each in sorted(folder.glob(sign)))
        places += [each if each.is_dir() else folder for each in signs]
        places += [folder] if spellings.fullmatch(folder.name) else []
        return str(places[0]) if places else None
    return None


def _listed(settings: Settings) -> dict[str, Collection]:
    """`dataset` picks among the listed collections and the named ones."""
    keys = [key for key in ("name", *Collection.model_fields) if key not in _FOR_ALL]
    if alone := [key for key in keys if getattr(settings, key)]:
        raise InputError(f"with several collections, set {alone[0]} inside each of `collections`")
    given: dict[str, Collection] = {}
    for name in settings.dataset or settings.collections:
        own = settings.collections.get(name) or Member()
        shared = {k: getattr(own, k) or getattr(settings, k) for k in _FOR_ALL if k != "split"}
        given[name] = own.model_copy(update=shared)
    return given


def chosen_collections(settings: Settings) -> dict[str, Member]:
    names, own = settings.dataset or [], settings.images or settings.embeddings
    for name in names:
        if name not in (valid := dict.fromkeys([*settings.collections, *COLLECTIONS])):
            raise unknown("dataset", name, valid)
    if names and own:
        key = "images" if settings.images else "embeddings"
        raise InputError(f"dataset= and {key}= both give the images; list both under `collections`")
    if settings.collections or len(names) > 1:
        given = _listed(settings)
    elif own:
        given = {settings.name or _default_name(own): settings}
    elif settings.name in (None, name := names[0] if names else REFERENCE_COLLECTION):
        given = {name: settings}
    else:
        raise InputError("name= names your own collection, so it needs images= too")
    return {name: _checked(name, collection) for name, collection in given.items()}
