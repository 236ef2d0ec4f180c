"""A collection's provenance, from what its jobs stored. It says what was really run."""

from dataclasses import asdict, dataclass
from typing import Any

from hscbench.clustering.method import EXTERNAL, Pair
from hscbench.datasets.sources import Source
from hscbench.errors import merged
from hscbench.jobs.results import Results
from hscbench.planning.experiment import Experiment
from hscbench.reporting.provenance import provenance_of, without_paths
from hscbench.reporting.section import Section
from hscbench.support.storage import read_json


@dataclass(frozen=True)
class RunSettings:
    values: dict[str, Any]
    defaults: dict[str, Any]  # of those that are not at them
    among_several: bool  # collections
    pairs: list[Pair]
    used: list[str]  # features


def provenance_as_run(
    results: Results, settings: RunSettings, planned: Experiment, sections: dict[str, Section]
) -> dict[str, Any]:
    folder, info = results.folder, results.info
    ran = {
        p: each.method
        for p, each in results.conditions(settings.pairs).items()
        if not each.left_out
    }
    experiment, metrics = (
        results.experiment(planned, list(ran)),
        {p.feature: m.metric for p, m in ran.items()},
    )
    features = {name: results.feature_notes(name) for name in settings.used}
    made = {name: each.values for name, each in features.items() if each.values}
    as_run = {
        key: value for key, value in asdict(experiment).items() if value != asdict(planned)[key]
    }
    parameters = settings.values | as_run
    parameters |= {"studies": list(sections), "repeats": asdict(experiment.repeats(info))}
    parameters["features_used"] = {
        name: {"target": how["function"], "parameters": how["parameters"], "code": how["state"]}
        | {
            "distance": metrics.get(name),
            "precision": next(iter(made[name].get("precisions", [])), None),
        }
        for name, how in ((name, each["extractor"]) for name, each in made.items())
    }
    parameters["algorithms_used"] = {
        pair.algorithm: {"target": each.estimator, "code": each.state}
        | {
            "parameters": {
                key: value
                for key, value in each.parameters.items()
                if (key, value) != ("metric", each.metric)
            }
        }
        for pair, each in ran.items()
        if pair.feature != EXTERNAL
    }
    outcomes = {f"features/{name}.npy": each for name, each in features.items()}
    outcomes |= {f"clusters/{p.feature}/{p.algorithm}.csv": results.fit(p) for p in ran}
    checksums = {f"features/{name}.npy": each["checksum"] for name, each in made.items()}
    versions = {file: each.versions for file, each in outcomes.items() if each.versions}
    versions |= {f"the tables of {study}": each.versions for study, each in sections.items()}
    clusters = 0 if len(experiment.clusters) > 1 else experiment.main_count(info)
    source = read_json(folder.source, Source)
    facts = provenance_of(
        folder.name, source, info, clusters, parameters, checksums, versions, results.scores
    )
    reasons = merged(each.failure for each in outcomes.values() if each.failure)
    facts["defaults_of_changed"] = {k: v for k, v in settings.defaults.items() if k in parameters}
    return facts | {"failures": [f"Failed: {without_paths(reason)}" for reason in reasons]}
