"""A folder of images for each cluster of a finished run."""

import os
import shutil
import unicodedata
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from PIL import Image

from hscbench.clustering.method import Pair
from hscbench.datasets.files import File
from hscbench.datasets.packs import packed_image
from hscbench.datasets.sources import Source
from hscbench.errors import InputError, some
from hscbench.planning.adoption import ledger_of
from hscbench.planning.paths import Folder
from hscbench.planning.studies import LEADERBOARD, STUDIES
from hscbench.reporting.section import Section
from hscbench.support.listing import is_results, stamp
from hscbench.support.storage import file_sha256, read_csv, read_json, recall, whole, write_csv

TABLE = "clusters.csv"
_LONGEST_STEM = 200  # bytes; a name has 255


def find_results(name: str) -> Folder:
    """By the collection's name, or as results/NAME."""
    folder = Folder(unicodedata.normalize("NFC", Path(name).name))
    if is_results(folder.root):
        if not (_work_files(folder)[0].exists() and folder.report.exists()):
            raise InputError(f"{folder.root} holds no finished run; run hscbench on it again")
        return folder
    known = [each.name for each in sorted(Path(Folder.parent).glob("*")) if is_results(each)]
    raise InputError(
        f"there is no {folder.root} here" + (f"; there are {some(known)}" if known else "")
    )


def _work_files(folder: Folder) -> tuple[Path, Path]:
    """The list of files and their source. Format 2 had them under other names."""
    earlier = folder.work / "admitted.json", folder.work / "fetched.json"
    return earlier if earlier[0].exists() else (folder.files, folder.source)


def choose_method(folder: Folder, feature: str | None, algorithm: str | None) -> Pair:
    """The one that the report puts first, of those that fit the description."""
    studies = sorted(STUDIES, key=lambda name: name != LEADERBOARD)
    sections = filter(None, (recall(folder.section(study), Section) for study in studies))
    ranking = [p for each in sections for p in each.ranking]
    for pair in ranking:
        if feature in (None, pair.feature) and algorithm in (None, pair.algorithm):
            return pair
    features, algorithms = (dict.fromkeys(pair[part] for pair in ranking) for part in (0, 1))
    raise InputError(
        f"{folder.root} has no such clusters. Its features: {some(features, 20) or 'none'}. "
        f"Its algorithms: {some(algorithms, 20) or 'none'}"
    )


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
    if not (root := read_json(_work_files(folder)[1], Source).root):
        raise InputError(f"{folder.root} was made from stored descriptors, and has no photos")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder")
    if any(target.resolve().is_relative_to(each.resolve()) for each in (Path(root), folder.root)):
        raise InputError(f"{target} lies among the images or their results; choose another place")
    doubtful = (f for f in images if f.row is None and stamp(f.path) != f.stamp)
    changed = [
        f.id
        for f in doubtful
        if not (Path(f.path).is_file() and file_sha256(Path(f.path)).startswith(f.checksum))
    ]
    if changed:
        raise InputError(
            f"since the run, these have moved or changed: {some(changed)}. Run it again"
        )


def _labels(folder: Folder, pair: Pair, images: list[File]) -> list[int]:
    """At the first seed, provided that they are the ones that the report and the scores are of."""
    ledger, file = ledger_of(folder), folder.clusters(pair)
    if file.exists() and not ledger.is_as_written(file):
        raise InputError(f"{file} was edited; run hscbench again")
    if file.exists() and folder.scores.exists() and folder.report not in ledger.outdated():
        (ids, first_seed, *_), scores = read_csv(file).values(), read_csv(folder.scores)
        scored = zip(scores["feature"], scores["algorithm"], scores["clusters"], strict=True)
        if ids == [image.id for image in images] and (*pair, str(len({*first_seed}))) in scored:
            return [*map(int, first_seed)]
    raise InputError(f"the last run on {folder.root} did not finish; run hscbench on it again")


def export(folder: Folder, pair: Pair, target: Path, copies: bool) -> tuple[int, int]:
    """Returns the number of images and of clusters. The folder appears whole or not at all."""
    images = [file for file in read_json(_work_files(folder)[0], list[File]) if file.is_usable]
    labels = _labels(folder, pair, images)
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
