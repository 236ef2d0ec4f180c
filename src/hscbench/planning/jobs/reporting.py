"""The jobs that score, tabulate, draw and publish."""

from functools import cache
from itertools import chain
from pathlib import Path

from hscbench.clustering.method import EXTERNAL
from hscbench.datasets.registry import COLLECTIONS
from hscbench.planning.invocation import Invocation
from hscbench.planning.jobs.job import Job
from hscbench.planning.jobs.methods import all_receipts, cluster_receipts, feature_receipts
from hscbench.planning.paths import RANKS, SUMMARY, SUMMARY_PAGES, Folder
from hscbench.planning.plan import SMALL
from hscbench.planning.resources import Cost, largest_mb
from hscbench.planning.settings import Settings
from hscbench.planning.spoilage import spoilt_at
from hscbench.planning.studies import STUDIES
from hscbench.planning.subject import Subject
from hscbench.reporting.context import MOST_THUMBNAILS, Context, Look
from hscbench.support.fingerprint import PACKAGE, digest, module_digest


def _context(subject: Subject, study: str) -> Context:
    plan, methods = subject.plan, subject.methods
    pairs = plan.pairs(study)
    features = {name: methods.features[name] for name in plan.features(study)}
    departures = methods.departures(pairs, list(features))
    own = subject.settings.model_dump(include=set(STUDIES[study].settings), exclude_defaults=True)
    if own:
        departures[study] = ", ".join(f"{key}={value}" for key, value in own.items())
    bases = (methods.variant(pair.algorithm).base for pair in pairs)
    names = [*bases, *STUDIES[study].runs_itself]
    algorithms = {n: methods.algorithms[n].about for n in names if n in methods.algorithms}
    return Context(
        study=study,
        request=STUDIES[study].pairs(methods, False),
        pairs=pairs,
        repeats=plan.repeats,
        variants={p.algorithm: methods.variant(p.algorithm) for p in pairs},
        counts={pair.algorithm: plan.count(pair) for pair in pairs},
        metrics={name: feature.metric for name, feature in features.items()},
        about={name: each.about for name, each in features.items()} | algorithms,
        pretrained=[name for name, feature in features.items() if feature.pretrained],
        imported=[EXTERNAL, *(name for name, f in features.items() if f.takes == "table")],
        left_out=list(plan.left_out(study).values()),
        on_reference=subject.origin.has_reference,
        departures=departures,
    )


def _results(subject: Subject, study: str) -> list[Path]:
    """What a study reads, or the file whose rule says why it cannot be made."""
    plan, folder = subject.plan, subject.folder
    if study not in plan.studies:
        return [folder.refusal("admit")]
    needs = [folder.census, *feature_receipts(subject, plan.features(study))]
    needs += cluster_receipts(subject, plan.pairs(study))
    if STUDIES[study].needs_keywords:
        needs += [folder.keyword_labels, folder.keyword_sizes]
    return needs


def _cost(subject: Subject, study: str) -> Cost:
    plan = subject.plan
    megabytes = 3 * largest_mb([*map(subject.folder.feature, plan.features(study))])
    matrices = 1 if STUDIES[study].needs_classes else 0
    return Cost(plan.census.images, seconds_per_image=0.02, matrices=matrices, extra_mb=megabytes)


def study_part(subject: Subject, study: str, part: str) -> Job:
    arguments = {"context": _context(subject, study), "part": part}
    cost = Cost(subject.plan.census.images, seconds_per_million_pairs=100, matrices=3)
    return Job(f"studies/{study}_part", arguments, _results(subject, study), cost=cost)


def tabulate(subject: Subject, study: str) -> Job:
    traits, needs = STUDIES[study], _results(subject, study)
    if study in subject.plan.studies:
        needs += [subject.folder.study_part(study, part) for part in traits.parts]
    settings = subject.settings.model_dump(include=set(traits.settings))
    arguments = {"context": _context(subject, study), **settings}
    return Job(f"studies/{study}", arguments, needs, cost=_cost(subject, study))


def _look(settings: Settings) -> Look:
    return Look(settings.figure_width, settings.figure_font, settings.figure_font_size)


@cache
def _templates() -> str:
    return digest([file.read_bytes() for file in sorted(PACKAGE.glob("reporting/templates/*.*"))])


def draw(subject: Subject, study: str) -> Job:
    settings, module = subject.settings, f"hscbench.reporting.{study}.figures"
    look = _look(settings)
    arguments = {"study": study, "module": module, "look": look, "formats": settings.figure_formats}
    needs = [subject.folder.section(study), *STUDIES[study].drawn(subject.folder, ["csv"])]
    return Job("draw", arguments, needs, watches=module_digest(module))


def gallery(subject: Subject, study: str) -> Job:
    arguments = {"context": _context(subject, study), "options": subject.scan.options}
    needs = [subject.folder.section(study), *_results(subject, study)]
    return Job(str(STUDIES[study].gallery), arguments, needs, cost=_cost(subject, study))


def thumbnails(subject: Subject) -> Job:
    census = subject.plan.census
    cost = Cost(min(census.images, MOST_THUMBNAILS), seconds_per_image=0.2, extra_mb=500, threads=4)
    arguments = {"options": subject.scan.options}
    return Job("thumbnails", arguments, [], [subject.folder.census], census.content, cost)


def _explored(subject: Subject) -> list[str]:
    """The studies whose methods can be explored. The user's own choice comes first."""
    scored = [study for study in subject.plan.studies if STUDIES[study].scored]
    return sorted(scored, key=lambda study: not STUDIES[study].ranked)


def explore(subject: Subject) -> Job:
    plan, folder, studies = subject.plan, subject.folder, _explored(subject)
    features = [name for study in studies for name in plan.features(study)]
    features += [part for name in features for part in subject.methods.features[name].parts]
    arguments = {
        "studies": studies,
        "metrics": {name: subject.methods.features[name].metric for name in features},
        "options": subject.scan.options,
        "with_pictures": subject.settings.thumbnails,
    }
    needs = [file for each in studies for file in (folder.section(each), *_results(subject, each))]
    needs += [folder.thumbnails] if plan.census.photos else []
    megabytes = 500 + 6 * largest_mb([*map(folder.feature, features)])
    threads = 4 if plan.census.images > SMALL else 1  # a small one runs beside the drawing
    cost = Cost(plan.census.images, 0.02 * len(features), extra_mb=megabytes, threads=threads)
    return Job("explore", arguments, needs, cost=cost)


def study_files(subject: Subject, study: str) -> list[Path]:
    traits, folder = STUDIES[study], subject.folder
    return traits.tabulated(folder) + traits.drawn(folder, list(subject.settings.figure_formats))


def _parameters(subject: Subject, features: list[str]) -> dict[str, object]:
    """The settings, and what they came to for each method. Other collections' are left out."""
    plan, methods = subject.plan, subject.methods
    others = [each for each in COLLECTIONS.values() if each != subject.origin]
    theirs = {key for each in others for key in (each.copy_setting, each.urls_setting) if key}
    settings = subject.settings.model_dump(exclude={"collections", "dataset", *theirs})
    used = [methods.method(pair) for pair in plan.all_pairs if pair.feature != EXTERNAL]
    return {
        **settings,
        **subject.collection.model_dump(exclude_none=True),
        "studies": plan.studies,
        "repeats": plan.repeats,
        "features_used": {
            each.name: {"target": each.function, "parameters": each.parameters, "code": each.state}
            | {"distance": methods.features[each.name].metric}
            for each in map(methods.extractor, features)
        },
        "algorithms_used": {
            each.pair.algorithm: {"target": each.estimator, "code": each.state}
            | {"parameters": methods.algorithms[each.pair.algorithm].parameters}
            for each in used
        },
    }


def _changed(subject: Subject) -> list[str]:
    """The settings that are not at their defaults."""
    parts = (subject.settings, subject.collection)
    return sorted({key for each in parts for key in each.model_dump(exclude_defaults=True)})


def publish(subject: Subject) -> Job:
    plan, folder, formats = subject.plan, subject.folder, subject.settings.figure_formats
    needs = [folder.source, folder.census, *all_receipts(subject)]
    for study in [] if plan.refusal() else plan.studies:
        needs += [folder.section(study), *study_files(subject, study)]
        needs += map(folder.picture, STUDIES[study].figures)
        needs += [folder.gallery(study)] if STUDIES[study].gallery else []
    explored = bool(_explored(subject)) and not plan.refusal()
    needs += [folder.explorer] if explored else []
    features = sorted({name for study in plan.studies for name in plan.features(study)})
    arguments = {
        "studies": plan.studies,
        "pairs": plan.all_pairs,
        "features": features,
        "galleries": [study for study in plan.studies if STUDIES[study].gallery],
        "explored": explored,
        "with_pictures": subject.settings.thumbnails,
        "changed": _changed(subject),
        "scored": [study for study in plan.studies if STUDIES[study].scored],
        "formats": formats,
        "clusters": 0 if len(subject.collection.clusters or ()) > 1 else plan.repeats.clusters,
        "parameters": _parameters(subject, features),
    }
    return Job("publish", arguments, needs, watches=[_templates(), subject.spoilt()])


def _every_file(subject: Subject) -> list[Path]:
    """Snakemake remakes a deleted file only if a target asks for it."""
    return [*subject.folder.published, *publish(subject).needs]


def supporting_files(run: Invocation) -> list[Path]:
    subjects = [subject for subject in run.active if subject.request.asked]
    summary = [*SUMMARY_PAGES, *RANKS] if run.ranked else []
    return [file for each in subjects for file in _every_file(each)] + summary


def summarise(run: Invocation) -> Job:
    arguments = {
        "folder": SUMMARY,
        "studies": run.ranked,
        "swept": [name for name in run.ranked if "sweep" in run.subjects[name].request.asked],
        "look": _look(run.settings),
        "formats": run.settings.figure_formats,
    }
    needs = [Folder(name).report for name in run.ranked]
    return Job("summarise", arguments, needs, watches=[_templates(), spoilt_at(SUMMARY)])


def verify(subject: Subject) -> Job:
    tolerances = {name: feature.tolerance for name, feature in subject.methods.features.items()}
    return Job("verify", {"tolerances": tolerances}, _every_file(subject))


def renew_reference(subject: Subject) -> Job:
    plan, folder = subject.plan, subject.folder
    copies = [folder.images, folder.scores, folder.provenance]
    copies += map(folder.clusters, plan.all_pairs)
    copies += chain(*(study_files(subject, study) for study in plan.studies))
    extractors = map(subject.methods.extractor, chain(*plan.feature_batches.values()))
    arguments = {
        "copies": [str(file.relative_to(folder.root)) for file in copies],
        "extractors": [each for each in extractors if each.takes == "image"],
        "max_side": subject.settings.max_side,
    }
    return Job("renew_reference", arguments, _every_file(subject))
