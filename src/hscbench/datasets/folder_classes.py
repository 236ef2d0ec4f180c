"""Classes from the folders that hold the images, where those can be read in one way only."""

import re
import shlex
from collections import defaultdict

from hscbench.datasets.joining import same_partition
from hscbench.errors import InputError, some

_SPLIT = re.compile(
    r"(?P<prefix>.*[ _-])?"
    r"(?P<kind>train|test|val|dev|eval|pred|extra|holdout|unlabell?ed|query|gallery|fold|split)"
    r"(ing|id|idation|uation|ict|iction)?"
    r"([ _-]?(\d+|[ab]|set|data|images|imgs))?",
    re.IGNORECASE,
)
type Folder = tuple[str, ...]


def _splits(names: set[str]) -> set[str]:
    """Those of one level's names that are splits. Among cars and boats, `train` is a class."""
    found = {name: match for name in names if (match := _SPLIT.fullmatch(name))}
    bare = [name for name, match in found.items() if not match["prefix"]]
    several_kinds = len({match["kind"].lower() for match in found.values()}) > 1
    if len(bare) == len(names) or (several_kinds and 2 * len(found) >= len(names)):
        return set(found)
    return set()


def _splits_by_depth(folders: set[Folder]) -> dict[int, set[str]]:
    levels = defaultdict(set)
    for folder in folders:
        for depth, name in enumerate(folder):
            levels[depth].add(name)
    return {depth: _splits(names) for depth, names in levels.items()}


def split_in(name: str) -> str:
    """The kind of split that a name such as validation-00000-of-00002 begins with, or nothing."""
    match = _SPLIT.fullmatch(name.partition("-")[0])
    return match["kind"].lower() if match else ""


def split_of_each(ids: list[str]) -> list[str]:
    """The kind of split that each image lies in, such as train for Training_set; or nothing."""
    folders = [tuple(image.split("/")[:-1]) for image in ids]
    splits, kinds = _splits_by_depth(set(folders)), {}
    for folder in set(folders):
        found = (
            _SPLIT.fullmatch(name) for depth, name in enumerate(folder) if name in splits[depth]
        )
        kinds[folder] = next((match["kind"].lower() for match in found if match), "")
    return [kinds[folder] for folder in folders]


def _telling_parts(folders: set[Folder]) -> dict[Folder, Folder]:
    """Each folder's path without splits, and without the names that all paths share."""
    splits = _splits_by_depth(folders)
    parts = {
        f: [name for depth, name in enumerate(f) if name not in splits[depth]] for f in folders
    }
    for shared in set.intersection(*map(set, parts.values())):
        for names in parts.values():
            names.remove(shared)
    return {folder: tuple(names) for folder, names in parts.items()}


def labels_by_pattern(ids: list[str], pattern: str) -> list[str]:
    labels = [(found[1] or "") if (found := re.search(pattern, image)) else "" for image in ids]
    if missing := [image for image, label in zip(ids, labels, strict=True) if not label]:
        raise InputError(f"label_pattern='{pattern}' finds no class in {some(missing)}")
    return labels


def _readings(ids: list[str]) -> str:
    """The patterns that would give these images classes, each with what it gives."""
    splits = _splits({image.partition("/")[0] for image in ids if "/" in image})
    start = f"^(?:{'|'.join(map(re.escape, sorted(splits)))})/" if splits else "^"
    patterns = ["([^/]+)/[^/]+$", f"{start}(.+)/", f"{start}([^/]+)/", f"{start}[^/]+/([^/]+)/"]
    found: dict[str, list[str]] = {}
    for pattern in patterns:
        if all(re.search(pattern, image) for image in ids):
            labels = labels_by_pattern(ids, pattern)
            if len(set(labels)) > 1 and not any(same_partition(labels, f) for f in found.values()):
                found[pattern] = labels
    return "".join(
        f"label_pattern={shlex.quote(pattern)} gives {len(set(labels)):,} classes "
        f"({some(sorted(set(labels)), 4)}); "
        for pattern, labels in found.items()
    )


def _glob(image: str, name: str) -> str:
    """For all below the folder `name`, of those that hold this image."""
    folders = image.split("/")
    return "/".join([*folders[: folders.index(name) + 1], "*"])


def _doubt(ids: list[str], parts: list[Folder]) -> tuple[str, str] | None:
    """Why the innermost folders may not be the classes, and a glob for one side of the doubt."""
    example = dict(zip(parts[::-1], ids[::-1], strict=True))
    if loose := [image for image, folder in zip(ids, parts, strict=True) if not folder]:
        reason = f"these images lie outside the class folders, so they have no label: {some(loose)}"
        top, slash, _ = loose[0].partition("/")
        return reason, f"{top}/*" if slash else top
    by_name: dict[str, Folder] = {}
    for folder in sorted(example):
        if (twin := by_name.setdefault(folder[-1], folder)) != folder:
            both = f"{'/'.join(twin)} and {'/'.join(folder)}"
            own = next((name for name in twin if name not in folder), twin[-1])
            return f"the folders {both} would merge into one class", _glob(example[twin], own)
        if outer := [folder[:end] for end in range(1, len(folder)) if folder[:end] in example]:
            both = f"{'/'.join(outer[0])} holds both images and the folder {'/'.join(folder)}"
            return f"{both}, which may be a class of its own", _glob(example[folder], folder[-1])
    return None


def labels_from_folders(ids: list[str]) -> list[str]:
    """Each image's innermost telling folder; or no label for any, if there are no such folders."""
    folders = [tuple(image.split("/")[:-1]) for image in ids]
    telling = _telling_parts(set(folders))
    parts = [telling[folder] for folder in folders]
    if not any(parts):
        return [""] * len(ids)
    if doubt := _doubt(ids, parts):
        reason, glob = doubt
        raise InputError(
            f"{reason}. Choose: {_readings(ids)}exclude= leaves images out, as in "
            f"exclude={shlex.quote(glob)}; labels=none clusters without labels"
        )
    return [folder[-1] for folder in parts]
