"""The parameters of the rules. A change to one reruns its job."""

from pathlib import Path
from typing import Any

from hscbench.clustering.method import EXTERNAL, Method, Pair
from hscbench.clustering.registry import COUNTER
from hscbench.datasets.download import is_url
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.labels import Labelling
from hscbench.datasets.registry import COLLECTIONS
from hscbench.datasets.selection import Selection
from hscbench.datasets.sources import Supply
from hscbench.features.extractor import Extractor
from hscbench.planning.collections import FROM_KEYWORDS, NO_LABELS
from hscbench.planning.paths import REFERENCE
from hscbench.planning.plan import SHARED, Plan
from hscbench.planning.studies import KEYWORDS, STUDIES, subset_values
from hscbench.reporting.context import Context
from hscbench.support.fingerprint import module_digest
from hscbench.support.listing import listing_digest, stamp


def _code(function: str | None) -> str:
    return module_digest(function.partition(":")[0]) if function else ""


def supply(plan: Plan) -> dict[str, Any]:
    """With a digest of the user's files: Snakemake would miss one that is added or removed."""
    settings, origin, place, sha256 = plan.settings, plan.origin, plan.place, plan.collection.sha256
    urls = getattr(settings, origin.urls_setting) if origin.urls_setting else []
    limits = {"offline", "timeout_seconds", "max_files", "max_unpacked_gb", "data_dir"}
    values = settings.model_dump(include=limits)
    values["label_column"] = None if plan.collection.labels else plan.collection.label_column
    return {
        "function": origin.fetch,
        "supply": Supply(place, sha256 and sha256.lower(), urls, **values),
        "code": _code(origin.fetch),
        "files": listing_digest(Path(place)) if place and not is_url(place) else "",
    }


def listing(plan: Plan) -> dict[str, Any]:
    settings, given = plan.settings, plan.collection
    split, sample = given.split or settings.split or "all", max(given.sample or [0])
    seed = settings.seed if sample or given.holdout else 0
    return {
        "function": plan.origin.listing,
        "code": _code(plan.origin.listing),
        "exclude": given.exclude,
        "selection": Selection(split, sample, seed, not given.split, given.holdout),
        "max_files": settings.max_files,
        "options": ReadOptions(settings.max_side, settings.max_pixels),
        "value_range": given.value_range,
    }


def labelling(plan: Plan) -> dict[str, Any]:
    given = plan.collection
    if given.labels == FROM_KEYWORDS:
        how = Labelling(table=str(plan.folder.keyword_labels))
    else:
        none, listed = given.labels == NO_LABELS, bool(plan.origin.listing)
        table = None if none else given.labels
        how = Labelling(
            none, table, given.id_column, given.label_column, given.label_pattern, listed
        )
    state = "" if given.labels in (None, FROM_KEYWORDS, NO_LABELS) else stamp(str(given.labels))
    return {"labelling": how, "table": state}


def early_labelling(plan: Plan) -> Labelling | None:
    """Labels are tried at once where they cannot depend on which images are readable."""
    early = not plan.settings.skip_unreadable and plan.collection.labels != FROM_KEYWORDS
    return labelling(plan)["labelling"] if early else None


def keywords(plan: Plan) -> dict[str, Any]:
    given = plan.collection.model_dump(include={"keywords", "thesaurus", "id_column"})
    stamps = [stamp(given[key] or "") for key in ("keywords", "thesaurus")]
    return (
        given | plan.settings.model_dump(include={*STUDIES[KEYWORDS].settings}) | {"files": stamps}
    )


def extraction(plan: Plan, batch: str) -> dict[str, Any]:
    extractors = [*map(plan.methods.extractor, plan.batches()[batch])]
    return {"extractors": extractors, "shards": len(plan.shards()), "audits": batch == SHARED}


def model(plan: Plan, batch: str) -> Extractor:
    return plan.methods.extractor(batch)


def features(plan: Plan) -> dict[str, Any]:
    names, from_photos = plan.features(), plan.all_features(stored=False)
    return {
        "extractors": [*map(plan.methods.extractor, names)],
        "batches": {name: plan.batch_of(name) for name in names if name in from_photos},
        "shard_count": len(plan.shards()),
        "photos_setting": plan.origin.copy_setting,
        "id_column": plan.collection.id_column,
        "reference": listing_digest(REFERENCE / "features") if plan.forecast.may_be_stored else "",
    }


def distances(plan: Plan) -> dict[str, Any]:
    return {"wanted": plan.distances(), "max_memory_gb": plan.settings.max_memory_gb}


def methods(plan: Plan) -> dict[str, Any]:
    """With a digest of each one's code."""
    studies, pairs = [STUDIES[name] for name in plan.studies()], plan.pairs()
    compared = set(plan.request.pairs).union(
        *(STUDIES[name].compared or plan.study_pairs(name) for name in plan.studies())
    )
    counters: list[Method] = [
        plan.methods.method(Pair(name, COUNTER)) for name in plan.clustered_features()
    ]
    return {
        "methods": [*map(plan.methods.method, pairs)],
        "counters": counters,
        "compared": [pair for pair in pairs if pair in compared],
        "timed": [pair for study in studies for pair in study.timed if pair in pairs],
        "id_column": plan.collection.id_column,
    }


def subsets(plan: Plan, study: str) -> list[float]:
    return subset_values(study, plan.collection)


def subset_methods(plan: Plan, study: str) -> dict[str, Any]:
    own = [*map(plan.methods.method, plan.study_pairs(study))]
    return methods(plan) | {"methods": own, "compared": [], "timed": []}


def metrics(plan: Plan) -> dict[str, str]:
    return {name: plan.methods.features[name].metric for name in plan.all_features()}


def context(plan: Plan, name: str) -> Context:
    """The job adds what the images and the stored labels say."""
    methods, study, pairs = plan.methods, STUDIES[name], plan.study_pairs(name)
    used = {each: methods.features[each] for each in plan.study_features(name)}
    departures = methods.departures(pairs, list(used))
    if own := plan.settings.model_dump(include=set(study.settings), exclude_defaults=True):
        departures[name] = ", ".join(f"{key}={value}" for key, value in own.items())
    bases = [*(methods.variant(pair.algorithm).base for pair in pairs), *study.algorithms]
    algorithms = {n: methods.algorithms[n].about for n in bases if n in methods.algorithms}
    return Context(
        name,
        study.tables,
        study.figures,
        request=study.pairs(methods, False),
        pairs=pairs,
        variants={pair.algorithm: methods.variant(pair.algorithm) for pair in pairs},
        metrics={each: feature.metric for each, feature in used.items()},
        about={each: feature.about for each, feature in used.items()} | algorithms,
        pretrained=[each for each, feature in used.items() if feature.pretrained],
        imported=[EXTERNAL, *(each for each, feature in used.items() if feature.takes == "table")],
        settings=plan.settings.model_dump(include=set(study.settings)),
        on_reference=plan.origin.has_reference,
        departures=departures,
    )


def contexts(plan: Plan) -> list[Context]:
    return [context(plan, name) for name in plan.studies()]


def settings(plan: Plan) -> dict[str, Any]:
    """For the provenance. Those of other collections are left out."""
    others = [each for each in COLLECTIONS.values() if each != plan.origin]
    theirs = {key for each in others for key in (each.copy_setting, each.urls_setting) if key}
    values = plan.settings.model_dump(exclude={"collections", "dataset", *theirs})
    defaults = type(plan.settings)().model_dump()
    changed = sorted(plan.settings.changed() | plan.collection.changed())
    return {
        "values": values | plan.collection.model_dump(exclude_none=True),
        "defaults": {key: defaults[key] for key in changed},
        "among_several": len(plan.settings.dataset or plan.settings.collections) > 1,
        "pairs": plan.pairs(),
        "used": sorted({name for study in plan.studies() for name in plan.study_features(study)}),
    }


def tolerances(plan: Plan) -> dict[str, float]:
    return {name: feature.tolerance for name, feature in plan.methods.features.items()}
