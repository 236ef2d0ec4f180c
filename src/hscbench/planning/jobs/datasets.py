"""The jobs that lead from a folder, an archive or a download to images.csv."""

from pathlib import Path

from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.labels import Labelling
from hscbench.datasets.selection import Selection
from hscbench.datasets.sources import Source, Supply
from hscbench.planning.collections import FROM_KEYWORDS, NO_LABELS
from hscbench.planning.jobs.job import Job, script_code
from hscbench.planning.plan import SHARED, Plan
from hscbench.planning.resources import Cost
from hscbench.planning.studies import STUDIES
from hscbench.planning.subject import Subject
from hscbench.support.fingerprint import module_digest
from hscbench.support.listing import stamp
from hscbench.support.storage import recall


def fetch(subject: Subject) -> Job:
    settings, origin, sha256 = subject.settings, subject.origin, subject.collection.sha256
    supply = Supply(
        subject.place,
        sha256 and sha256.lower(),
        getattr(settings, origin.urls_setting) if origin.urls_setting else [],
        **settings.model_dump(
            include={"offline", "timeout_seconds", "max_files", "max_unpacked_gb"}
        ),
    )
    spoilt = subject.spoilt(subject.folder.receipt("fetch"), subject.folder.log("fetch"))
    code = module_digest(origin.fetch.partition(":")[0])
    return Job(
        "fetch",
        {"function": origin.fetch, "supply": supply},
        watches=[subject.listing, code, spoilt],
    )


def _labelling(subject: Subject) -> Labelling:
    given = subject.collection
    if given.labels == FROM_KEYWORDS:
        return Labelling(table=str(subject.folder.keyword_labels))
    none = given.labels == NO_LABELS
    table, listed = None if none else given.labels, bool(subject.origin.listing)
    return Labelling(none, table, given.id_column, given.label_column, given.label_pattern, listed)


def scan(subject: Subject) -> Job:
    settings, given = subject.settings, subject.collection
    # Labels are tried at once where they cannot depend on which images are readable.
    early = not settings.skip_unreadable and given.labels != FROM_KEYWORDS
    split, sample = given.split or settings.split or "all", given.sample or settings.sample
    selection = Selection(split, sample, settings.seed if sample else 0, not given.split)
    arguments = {
        "listed_by": subject.origin.listing,
        "selection": selection,
        "exclude": given.exclude,
        "max_files": settings.max_files,
        "options": ReadOptions(settings.max_side, settings.max_pixels),
        "value_range": given.value_range,
        "shard_size": settings.shard_size,
        "labelling": _labelling(subject) if early else None,
        "code": script_code("scan"),
    }
    source = recall(subject.folder.source, Source)
    cost = Cost(source.files if source else 0, seconds_per_image=0.05, extra_mb=300, threads=4)
    listing = subject.origin.listing and module_digest(subject.origin.listing.partition(":")[0])
    watches = [stamp(given.labels or ""), listing, subject.spoilt(subject.folder.log("scan"))]
    return Job("scan", arguments, [subject.folder.source], [], watches, cost)


def decoding_receipts(subject: Subject) -> list[Path]:
    """Or, if the scan is enough to refuse what is asked, the file whose rule says why."""
    scan, folder = subject.scan, subject.folder
    if scan.early and Plan(subject.methods, subject.request, scan.early).refusal():
        return [folder.refusal("scan")]
    return [folder.receipt("extract", shard, SHARED) for shard in scan.shards]


def refuse(subject: Subject, after: str) -> Job:
    early = subject.scan.early
    plan = (
        Plan(subject.methods, subject.request, early) if early and after == "scan" else subject.plan
    )
    return Job("refuse", {"reason": plan.refusal()}, [subject.folder.scan_summary])


def keyword_classes(subject: Subject) -> Job:
    given, settings = subject.collection, subject.settings
    arguments = given.model_dump(include={"keywords", "thesaurus", "id_column"}) | {
        "constraint": settings.keyword_constraint,
        "stop": settings.keyword_stop,
        "least_size": settings.keyword_least_size,
    }
    return Job(
        "keyword_classes",
        arguments,
        [subject.folder.scan_summary, *decoding_receipts(subject)],
        watches=[stamp(table or "") for table in (given.keywords, given.thesaurus)],
        cost=Cost(subject.scan.images, seconds_per_million_pairs=1, matrices=2, threads=4),
    )


def admit(subject: Subject) -> Job:
    needs = [subject.folder.scan_summary, *decoding_receipts(subject)]
    labels = subject.collection.labels
    spoilt = subject.spoilt(subject.folder.receipt("admit"), subject.folder.log("admit"))
    has_keywords = labels == FROM_KEYWORDS or any(
        STUDIES[study].needs_keywords for study in subject.request.covered
    )
    if has_keywords:
        needs.append(subject.folder.keyword_labels)
    arguments = {
        "labelling": _labelling(subject),
        "skip_unreadable": subject.settings.skip_unreadable,
        "has_keywords": has_keywords,
    }
    return Job("admit", arguments, needs, watches=[stamp(labels or ""), spoilt])
