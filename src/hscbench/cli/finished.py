"""A finished run, as the commands that build on one find it."""

import unicodedata
from pathlib import Path

from hscbench.clustering.method import Pair
from hscbench.datasets.files import File
from hscbench.datasets.sources import Source
from hscbench.errors import InputError, some
from hscbench.planning.adoption import ledger_of
from hscbench.planning.paths import Folder
from hscbench.planning.studies import LEADERBOARD, STUDIES
from hscbench.reporting.section import Section
from hscbench.support.listing import is_results, stamp
from hscbench.support.storage import file_sha256, read_csv, read_json, recall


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


def images_of(folder: Folder) -> list[File]:
    return [file for file in read_json(_work_files(folder)[0], list[File]) if file.is_usable]


def source_of(folder: Folder) -> Source:
    return read_json(_work_files(folder)[1], Source)


def labels_of(folder: Folder, pair: Pair, images: list[File]) -> list[int]:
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


def is_unchanged(image: File) -> bool:
    """Whether its file is still where the run found it, with the same content."""
    path = Path(image.path)
    return stamp(path) == image.stamp or (
        path.is_file() and file_sha256(path).startswith(image.checksum)
    )
