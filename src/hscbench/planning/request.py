"""What the targets of a run ask of one collection."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from hscbench.clustering.method import EXTERNAL, Pair
from hscbench.datasets.registry import Origin
from hscbench.errors import InputError
from hscbench.planning.collections import FROM_KEYWORDS
from hscbench.planning.methods import Methods
from hscbench.planning.paths import FIGURE_FORMATS, Folder
from hscbench.planning.studies import KEYWORDS, LEADERBOARD, STUDIES, SWEEPS
from hscbench.support.storage import recall


@dataclass(frozen=True)
class Request:
    asked: list[str] = field(default_factory=list)  # studies
    covered: list[str] = field(default_factory=list)  # those and earlier ones, for the report
    # What is asked for as single files.
    features: list[str] = field(default_factory=list)
    distances: list[str] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    any_file: bool = False  # even if it is only images.csv
    required: list[str] = field(default_factory=list)  # the studies that the targets need
    idle_if: dict[str, str] = field(default_factory=dict)  # see `Needs`


@dataclass(frozen=True)
class _EarlierStudy:
    request: list[Pair] | None = None


def _still_described(study: str, folder: Folder, methods: Methods) -> bool:
    """Whether an earlier run made this study, and these settings would make it again."""
    earlier = recall(folder.section(study), _EarlierStudy)
    if earlier is None or (study == KEYWORDS and not methods.collection.keywords):
        return False
    return earlier.request in (None, STUDIES[study].pairs(methods, False))


def default_studies(usual: str, methods: Methods) -> list[str]:
    """What `all` means: the usual study, and those that the settings are for."""
    given = methods.settings.changed() | methods.collection.changed()
    return [name for name, each in STUDIES.items() if name == usual or given & {*each.chosen_by}]


def read_request(
    targets: Collection[str], default: list[str], origin: Origin, folder: Folder, methods: Methods
) -> Request:
    """`default` is what `all` means, and is empty if the collection is not chosen."""
    asked = {study for target in targets for study in origin.targets.get(target, ())}
    if default:
        asked |= {*targets, *(default if "all" in targets else ())} & STUDIES.keys()
    files = {file for file in map(Path, targets) if file.is_relative_to(folder.root)}
    named = {n for n, each in STUDIES.items() if files & {*each.files(folder, FIGURE_FORMATS)}}
    covered, required = asked | named, asked | named
    # Even for one file: its job makes others too, and would rerun if it were asked for fewer.
    if asked or files:
        covered |= {study for study in STUDIES if _still_described(study, folder, methods)}
    if not covered and files.intersection(folder.published + folder.lists):
        covered, required = set(default or [origin.study]), set(default or [origin.study])
    for sweep in SWEEPS if LEADERBOARD in covered else ():
        if STUDIES[sweep].pairs(methods, False):
            covered.add(sweep)
            asked |= {sweep} if LEADERBOARD in asked else set()
    if covered and methods.collection.labels == FROM_KEYWORDS:
        covered.add(KEYWORDS)
    pairs = [Pair(f, a) for f in methods.features for a in methods.algorithms] if files else []
    pairs += [Pair(EXTERNAL, name) for name in methods.collection.cluster_tables]
    return Request(
        [study for study in STUDIES if study in asked],
        [study for study in STUDIES if study in covered],
        [name for name in methods.features if folder.feature(name) in files],
        [name for name in methods.features if folder.distances(name) in files],
        [pair for pair in pairs if folder.clusters(pair) in files],
        bool(files),
        [study for study in STUDIES if study in required],
    )


def check_request(request: Request, name: str, methods: Methods, from_photos: bool) -> None:
    """Refuse what cannot work whatever the images turn out to be."""
    pairs = list(request.pairs)
    for study in request.required:
        pairs += (own := STUDIES[study].pairs(methods, False))
        if study == KEYWORDS and not methods.collection.keywords:
            raise InputError(f"the target keywords needs keywords= for {name}: id, keywords")
        if study in SWEEPS and not own:
            raise InputError(f"the target {study} needs {SWEEPS[study]}, and {name} has none")
        if study == LEADERBOARD and not own:
            raise InputError(f"none of the chosen features and algorithms belongs to {name}")
        for feature in STUDIES[study].features(methods):
            if feature not in methods.features:
                raise InputError(f"{feature} is a table that {name} does not have")
    features = [*request.features, *request.distances, *(pair.feature for pair in pairs)]
    features += [each for study in request.required for each in STUDIES[study].features(methods)]
    for feature in features if methods.collection.embeddings else ():
        if feature != EXTERNAL and methods.needs_images(feature):
            raise InputError(f"{feature} needs images, and {name} is of embeddings alone")
    for pair in pairs:
        if pair.feature != EXTERNAL:
            methods.check_pairing(*pair)
            if from_photos:
                methods.features[pair.feature].require_extra()
