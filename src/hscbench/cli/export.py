"""A folder of images for each cluster of a finished run."""

import os
import shutil
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from PIL import Image

from hscbench.cli.finished import images_of, is_unchanged, labels_of, source_of
from hscbench.clustering.method import Pair
from hscbench.datasets.files import File
from hscbench.datasets.packs import packed_image
from hscbench.errors import InputError, some
from hscbench.planning.paths import Folder
from hscbench.support.storage import whole, write_csv

TABLE = "clusters.csv"
_LONGEST_STEM = 200  # bytes; a name has 255


def _as_compared(name: str) -> str:
    """Many file systems tell neither letter case nor the coding of accents."""
    return unicodedata.normalize("NFC", name).casefold()


def distinct_names(names: list[str]) -> list[str]:
    """Each name stays, unless an earlier one has it; then it gets a number."""
    given, taken, numbers, result = {*map(_as_compared, names)}, set(), count(2), []
    for name in names:
        if _as_compared(name) in taken:
            stem = os.fsdecode(os.fsencode(Path(name).stem)[:_LONGEST_STEM])
            others = (f"{stem}-{number}{Path(name).suffix}" for number in numbers)
            name = next(each for each in others if _as_compared(each) not in given)
        taken.add(_as_compared(name))
        given.add(_as_compared(name))
        result.append(name)
    return result


def _places(images: list[File], clusters: list[int]) -> Iterator[tuple[File, int, Path]]:
    members: dict[int, list[File]] = {}
    for image, cluster in zip(images, clusters, strict=True):
        members.setdefault(cluster, []).append(image)
    for cluster, files in sorted(members.items()):
        folder = Path(f"cluster_{cluster:0{len(str(max(members)))}}")
        names = [
            Path(f.path).name if f.row is None else f"{f.id.replace('/', '_')}.png" for f in files
        ]
        for file, name in zip(files, distinct_names(names), strict=True):
            yield file, cluster, folder / name


def _check(folder: Folder, images: list[File], target: Path) -> None:
    if images[0].is_embedding:
        raise InputError(f"{folder.root} is of embeddings alone; the labels are in its clusters/")
    if not (root := source_of(folder).root):
        raise InputError(f"{folder.root} was made from stored descriptors, and has no photos")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder")
    if any(target.resolve().is_relative_to(each.resolve()) for each in (Path(root), folder.root)):
        raise InputError(f"{target} lies among the images or their results; choose another place")
    if changed := [f.id for f in images if f.row is None and not is_unchanged(f)]:
        raise InputError(
            f"since the run, these have moved or changed: {some(changed)}. Run it again"
        )


def export(folder: Folder, pair: Pair, target: Path, copies: bool) -> tuple[int, int]:
    """Returns the number of images and of clusters. The folder appears whole or not at all."""
    images = images_of(folder)
    labels = labels_of(folder, pair, images)
    _check(folder, images, target)
    places = list(_places(images, labels))
    with whole(target.resolve()) as partial:
        for image, _, place in places:
            (file := partial / place).parent.mkdir(parents=True, exist_ok=True)
            if image.row is not None:
                Image.fromarray(packed_image(image)).save(file)
            elif copies or folder.photos.absolute() in Path(image.path).absolute().parents:
                shutil.copy2(image.path, file)  # a run may unpack anew
            else:
                file.symlink_to(image.path)
        names = [os.fsencode(place).decode(errors="backslashreplace") for _, _, place in places]
        ids, clusters = [image.id for image, _, _ in places], [number for _, number, _ in places]
        write_csv(partial / TABLE, {"id": ids, "cluster": clusters, "file": names})
    return len(images), len(set(labels))
