"""The jobs that compute features, distances and cluster labels."""

from pathlib import Path

from hscbench.clustering.method import EXTERNAL, Pair
from hscbench.clustering.registry import COUNTER
from hscbench.planning.jobs.job import Job, script_code
from hscbench.planning.paths import REFERENCE
from hscbench.planning.plan import SHARED, SMALL, TIMING, batch_of, feature_batches
from hscbench.planning.resources import Cost, largest_mb
from hscbench.planning.subject import Subject
from hscbench.support.fingerprint import digest
from hscbench.support.listing import listing_digest

_MOST_WORKERS = 4  # that share out a batch of built-in methods


def extra_of(subject: Subject, batch: str) -> str | None:
    return None if batch == SHARED else subject.methods.features[batch].extra


def extra_of_algorithms(subject: Subject, batch: str) -> str | None:
    pairs = [pair for pair in subject.plan.cluster_batches[batch] if pair.feature != EXTERNAL]
    return subject.methods.algorithms[pairs[0].algorithm].extra if pairs else None


def fetch_model(subject: Subject, batch: str) -> Job:
    return Job(
        "fetch_model",
        {"extractor": subject.methods.extractor(batch)},
        watches=subject.spoilt(subject.folder.receipt("fetch_model", batch)),
    )


def extract(subject: Subject, shard: str, batch: str) -> Job:
    scan, folder, methods = subject.scan, subject.folder, subject.methods
    batches = feature_batches(methods, subject.request, stored=False)
    names = batches.get(batch, [])
    extractors = [each for each in map(methods.extractor, names) if each.takes == "image"]
    with_model = extra_of(subject, batch) is not None
    waits_for = [folder.scan_summary] if batch == SHARED else [folder.census]
    arguments = {
        "shard": shard,
        "batch": batch,
        "extractors": extractors,
        "options": scan.options,
        "audits": batch == SHARED,
        "with_model": with_model,
        "code": script_code("extract"),
    }
    cost = Cost(
        scan.images // len(scan.shards),
        seconds_per_image=0.2 if batch == SHARED else 2,
        extra_mb=2000 if any(methods.features[name].pretrained for name in names) else 300,
        threads=4 if (batch == SHARED or with_model) and len(scan.shards) == 1 else 1,
    )
    # The first to read the images needs every model, so one that cannot be had stops the run early.
    models = [each for each in batches if extra_of(subject, each) and batch in (SHARED, each)]
    needs = [folder.receipt("fetch_model", each) for each in models]
    spoilt = subject.spoilt(folder.receipt("extract", shard, batch))
    return Job("extract", arguments, needs, waits_for, spoilt, cost)


def extraction_receipts(subject: Subject, batch: str) -> list[Path]:
    if batch != SHARED and subject.methods.features[batch].takes != "image":
        return []
    return [subject.folder.receipt("extract", shard, batch) for shard in subject.scan.shards]


def gather(subject: Subject, batch: str) -> Job:
    plan, folder, methods = subject.plan, subject.folder, subject.methods
    features = {name: methods.features[name] for name in plan.feature_batches[batch]}
    metrics = {name: each.metric for name, each in features.items() if name in plan.with_distances}
    tables = [Path(each.function) for each in features.values() if each.takes == "table"]
    census = plan.census
    labels = census.labels if tables else ""  # a table is checked against them
    stored = "" if census.photos else listing_digest(REFERENCE)
    arguments = {
        "batch": batch,
        "extractors": [*map(methods.extractor, features)],
        "metrics": metrics,
        "options": subject.scan.options,
        "photos_setting": None if census.photos else subject.origin.copy_setting,
        "id_column": subject.collection.id_column,
        "state": digest(script_code("gather"), census.content, labels, stored),
    }
    parts = [part for each in features.values() for part in each.parts if part not in features]
    needs = extraction_receipts(subject, batch) + feature_receipts(subject, parts)
    cost = Cost(
        census.images,
        seconds_per_image=2 if any(f.takes == "collection" for f in features.values()) else 0.005,
        seconds_per_million_pairs=len(metrics),
        matrices=1 if metrics else 0,
        extra_mb=census.images / 30 + 20 * largest_mb(tables),
        threads=8 if census.images > SMALL else 1,
    )
    spoilt = subject.spoilt(folder.receipt("gather", batch))
    return Job("gather", arguments, needs, [folder.census], spoilt, cost)


def feature_receipts(subject: Subject, features: list[str]) -> list[Path]:
    batches = {batch_of(subject.methods, name) for name in features if name != EXTERNAL}
    return [subject.folder.receipt("gather", batch) for batch in sorted(batches)]


def count(subject: Subject, batch: str) -> Job:
    plan, folder, methods = subject.plan, subject.folder, subject.methods
    counted = {pair.feature for pair in plan.all_pairs if plan.needs_count(pair)}
    features = [name for name in plan.feature_batches[batch] if name in counted]
    arguments = {
        "batch": batch,
        "methods": [methods.method(Pair(name, COUNTER)) for name in features],
        "seed": plan.repeats.seed,
        "state": digest(script_code("count"), plan.census.content),
    }
    cost = Cost(
        plan.census.images,
        seconds_per_million_pairs=0.15 * len(features),
        extra_mb=16 * largest_mb([*map(folder.feature, features)]),
    )
    spoilt = subject.spoilt(folder.receipt("count", batch))
    return Job(
        "count", arguments, feature_receipts(subject, features), [folder.census], spoilt, cost
    )


def count_receipts(subject: Subject, pairs: list[Pair]) -> list[Path]:
    batches = {batch_of(subject.methods, p.feature) for p in pairs if subject.plan.needs_count(p)}
    return [subject.folder.receipt("count", batch) for batch in sorted(batches)]


def cluster(subject: Subject, batch: str) -> Job:
    plan, folder = subject.plan, subject.folder
    clustered, repeats = plan.cluster_batches[batch], plan.repeats
    timed = plan.timed_together if batch == TIMING else []
    pairs = clustered + timed
    arguments = {
        "batch": batch,
        "methods": [*map(subject.methods.method, clustered)],
        "timed": [*map(subject.methods.method, timed)],
        "repeats": [*map(plan.repeats_of, pairs)],
        "counted": [*filter(plan.needs_count, pairs)],
        "id_column": subject.collection.id_column,
        "state": digest(script_code("cluster"), plan.census.content),
    }
    traits = [subject.methods.algorithms[p.algorithm] for p in pairs if p.feature != EXTERNAL]
    # Nothing is known of a user's algorithm, so it gets the time of ten. UMAP is slower still.
    effort = sum(50 if each.extra else 1 if each.built_in else 10 for each in traits)
    fits = effort * (repeats.seeds + repeats.subsamples / 2)
    # A mapped file of distances counts as memory too.
    matrices = max((each.matrices + each.reads_distances for each in traits), default=0)
    workers = min(len(clustered), _MOST_WORKERS) if batch.isdigit() and clustered else 1
    cost = Cost(
        plan.census.images,
        seconds_per_image=0.0003 * fits,
        seconds_per_million_pairs=(0.5 if matrices else 0.15) * fits,
        matrices=workers * matrices,
        extra_mb=(1000 if extra_of_algorithms(subject, batch) else 300 * (workers - 1))
        + 16 * largest_mb([folder.feature(p.feature) for p in pairs]),
        threads=workers,
    )
    needs = feature_receipts(subject, [pair.feature for pair in pairs]) + count_receipts(
        subject, pairs
    )
    spoilt = subject.spoilt(folder.receipt("cluster", batch))
    return Job("cluster", arguments, needs, [folder.census], spoilt, cost)


def cluster_receipts(subject: Subject, pairs: list[Pair]) -> list[Path]:
    plan = subject.plan
    return [
        subject.folder.receipt("cluster", name)
        for name, held in plan.cluster_batches.items()
        if set(pairs).intersection(held + plan.timed_together if name == TIMING else held)
    ]


def all_receipts(subject: Subject) -> list[Path]:
    """Of every feature and method that the run needs; or the file whose rule refuses them."""
    plan, folder = subject.plan, subject.folder
    if plan.refusal():
        return [folder.refusal("admit")]
    receipts = cluster_receipts(subject, plan.all_pairs) + count_receipts(subject, plan.all_pairs)
    for batch in plan.feature_batches:
        receipts += [*extraction_receipts(subject, batch), folder.receipt("gather", batch)]
    return receipts


def single_file(subject: Subject, file: str) -> Job:
    arguments = {"file": str(subject.folder.root / file)}
    needs = [subject.folder.census, *all_receipts(subject)]
    return Job("single_file", arguments, needs, watches=subject.spoilt())
