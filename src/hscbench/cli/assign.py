"""New images, put into the clusters of a finished run as `holdout=` would put them."""

import os
from dataclasses import replace
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np

from hscbench.cli.finished import images_of, is_unchanged, labels_of
from hscbench.clustering.method import EXTERNAL, Pair, Repeats
from hscbench.clustering.runner import Trial
from hscbench.clustering.vote import voters
from hscbench.datasets.archives import SUFFIX as ARCHIVE_SUFFIX
from hscbench.datasets.embeddings import read_embeddings
from hscbench.datasets.files import File, as_id, find_files
from hscbench.datasets.images.limits import MAX_FILES, ReadOptions
from hscbench.errors import InputError
from hscbench.evaluation.newcomers import are_outliers
from hscbench.features.extractor import Extractor
from hscbench.features.in_memory import matrices_of
from hscbench.features.registry import FEATURES
from hscbench.jobs.results import Conditions, Results
from hscbench.planning.paths import Folder
from hscbench.support.listing import stamp
from hscbench.support.parallel import thread_map
from hscbench.support.plugins import blaming, load
from hscbench.support.storage import read_json, write_csv

NO_CLUSTER = -1
_COLUMNS = "id", "cluster", "confidence", "nearest"
_DRIFT = 0.25  # of the distance to the nearest other image; another processor rounds far less

type Matrices = dict[str, np.ndarray]  # by feature


def _check_output(folder: Folder, output: Path) -> None:
    if output.resolve().is_relative_to(folder.root.resolve()):
        raise InputError(f"{output} lies in {folder.root}; choose another place")
    if output.exists() and output.stat().st_size:
        with output.open("rb") as opened:
            if opened.readline().strip() != ",".join(_COLUMNS).encode():
                raise InputError(f"{output} is another file of yours; choose another name")


def _extractors(results: Results, feature: str) -> list[Extractor]:
    """The feature's parts, and then itself, as the run computed them."""
    own = msgspec.convert(results.feature_notes(feature).values["extractor"], Extractor)
    return [*(_extractors(results, part)[-1] for part in own.parts), own]


def _new_files(places: list[Path]) -> list[File]:
    """One folder's images are named as a run would name them, and any others by their paths."""
    files = []
    for place in places:
        if place.is_dir():
            found = [file for file in find_files(place, MAX_FILES) if file.is_usable]
            files += found if len(places) == 1 else [replace(f, id=as_id(f.path)) for f in found]
        elif not place.exists():
            raise InputError(f"there is no {place}")
        elif ARCHIVE_SUFFIX.search(place.name):
            raise InputError(f"{place} is an archive; unpack it first")
        else:
            files.append(File(as_id(str(place)), os.fsencode(place), stamp(place)))
    return list({file.id: file for file in files}.values())


def _from_embeddings(places: list[Path], name: str, width: int) -> tuple[list[str], Matrices]:
    if len(places) > 1 or not places[0].is_file():
        raise InputError("that run was on embeddings, so give one file of new embeddings")
    given = read_embeddings(places[0])
    if (found := given.features.shape[1]) != width:
        raise InputError(f"{places[0]} has rows of {found:,} values, and the run of {width:,}")
    return [*map(as_id, given.ids or map(str, range(len(given.features))))], {name: given.features}


def _from_images(results: Results, extractors: list[Extractor], files: list[File]) -> Matrices:
    models = {}
    for each in extractors:
        if each.takes != "image":
            with blaming(f"the fitted {each.name} cannot be loaded, so run hscbench again: "):
                load(each.function)  # a user's class must be imported before it is unpickled
                models[each.name] = results.fitted_model(each.name)
            if not hasattr(models[each.name], "transform"):
                raise InputError(
                    f"{each.name} cannot be applied to new images; that takes a class with fit "
                    "and transform, which can be pickled"
                )
    with blaming():
        return matrices_of(
            files, extractors, read_json(results.folder.options, ReadOptions), models
        )


def _describe(
    results: Results, extractors: list[Extractor], places: list[Path]
) -> tuple[list[str], Matrices]:
    """The new images' ids, and their rows under each extractor."""
    feature = extractors[-1]
    known = results.feature(feature.name)
    if feature.takes == "rows":
        return _from_embeddings(places, feature.name, known.shape[1])
    if feature.takes == "table":
        raise InputError(f"{feature.name} came from a table; choose another with --feature")
    files = _new_files(places)
    # One of the run's own images goes along, to show that the feature is still the same.
    at_hand = (n for n, f in enumerate(results.images) if f.row is None and is_unchanged(f))
    rows = [*islice(at_hand, 1)]
    samples = [replace(results.images[row], id=f"/{results.images[row].id}") for row in rows]
    matrices = _from_images(results, extractors, files + samples)
    new = matrices[feature.name]
    if new.shape[1] != known.shape[1] or any(_has_moved(known, row, new[-1]) for row in rows):
        raise InputError(f"{feature.name} gives other values than in the run; run hscbench again")
    return [f.id for f in files], {name: X[: len(files)] for name, X in matrices.items()}


def _has_moved(known: np.ndarray, row: int, vector: np.ndarray) -> bool:
    others = np.linalg.norm(known - known[row], axis=1)
    allowed = _DRIFT * others[others > 0].min(initial=np.inf)
    return bool(np.linalg.norm(vector - known[row]) > allowed)


def _clusters(
    conditions: Conditions, known: np.ndarray, labels: np.ndarray, new: np.ndarray
) -> np.ndarray:
    method = conditions.method
    count = conditions.count or (int(labels.max()) + 1 if method.takes_k == "always" else 0)
    held_out = np.arange(len(known) + len(new)) >= len(known)
    repeats, X = (
        Repeats(count, conditions.experiment.seed),
        np.vstack([known, new], dtype=known.dtype),
    )
    with blaming(f"{method.pair}: "):
        return Trial(method, repeats, X, held_out=held_out).extend(labels)


def assign(folder: Folder, pair: Pair, places: list[Path], output: Path) -> tuple[int, int]:
    """Returns how many images got a cluster, and how many fit none."""
    _check_output(folder, output)
    if pair.feature == EXTERNAL:
        raise InputError(f"{pair.algorithm} came from a table; choose a method with --feature")
    results, labels = Results(folder), np.array(labels_of(folder, pair, images_of(folder)))
    if not (folder.files.exists() and folder.fit(pair).exists()):
        raise InputError(f"{folder.root} lacks the working files for this; run hscbench again")
    conditions, extractors = results.conditions([pair])[pair], _extractors(results, pair.feature)
    ids, new = _describe(results, extractors, places)

    fitted, metric = np.flatnonzero(~results.held_out), conditions.method.metric
    known, labels = results.feature(pair.feature)[fitted], labels[fitted]
    clusters = _clusters(conditions, known, labels, new[pair.feature])

    def outliers_under(name: str) -> np.ndarray:
        own = metric if name == pair.feature else FEATURES[name].metric
        return are_outliers(results.feature(name)[fitted], new[name], own)

    # A fitted feature evens out all distances, so its parts are asked too.
    clusters[np.any(thread_map(outliers_under, new), axis=0)] = NO_CLUSTER
    nearest = voters(known, new[pair.feature], metric)
    confidence = (labels[nearest] == clusters[:, None]).mean(axis=1)
    names = [results.images[row].id for row in fitted[nearest[:, 0]]]
    cells = ids, clusters.tolist(), confidence.tolist(), names
    write_csv(output, dict(zip(_COLUMNS, cells, strict=True)))
    return int((clusters != NO_CLUSTER).sum()), int((clusters == NO_CLUSTER).sum())
