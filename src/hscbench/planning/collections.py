"""Which collections a run covers, and what each is called."""

import re
import unicodedata
from pathlib import Path
from urllib.parse import urlsplit

from hscbench.datasets.archives import SUFFIX as ARCHIVE_SUFFIX
from hscbench.datasets.download import is_url
from hscbench.datasets.registry import COLLECTIONS, REFERENCE_COLLECTION
from hscbench.errors import InputError
from hscbench.planning.paths import REFERENCE, SUMMARY, Folder
from hscbench.planning.settings import Collection, Settings

RESERVED = (*COLLECTIONS, REFERENCE.name, SUMMARY.name)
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
        raise InputError(f"collection '{name}' needs images: a folder, an archive or a URL")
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


def chosen_collections(settings: Settings) -> dict[str, Collection]:
    if settings.collections:
        alone = [key for key in ("name", *Collection.model_fields) if getattr(settings, key)]
        if alone:
            raise InputError(f"with collections listed, set {alone[0]} inside each collection")
        given = {name: each or Collection() for name, each in settings.collections.items()}
    elif settings.images:
        given = {settings.name or _default_name(settings.images): settings}
    elif settings.name not in (None, REFERENCE_COLLECTION):
        raise InputError("name= names your own collection, so it needs images= too")
    else:
        given = {REFERENCE_COLLECTION: settings}
    return {name: _checked(name, collection) for name, collection in given.items()}
