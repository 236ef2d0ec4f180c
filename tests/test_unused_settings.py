"""Every setting changes what a run's jobs are given, or is refused."""

import pytest
from msgspec import to_builtins
from test_planning import folder, invoke, refusal  # noqa: F401

from hscbench.datasets.info import DatasetInfo
from hscbench.errors import InputError
from hscbench.planning import parameters
from hscbench.planning.settings import Settings

VALUES = {
    "images": "wang",
    "sha256": "0" * 64,
    "name": "other",
    "exclude": "a*",
    "value_range": "[0,9]",
    "labels": "t.csv",
    "label_pattern": "(.)",
    "id_column": "x",
    "label_column": "x",
    "split": "test",
    "sample": 5,
    "holdout": "test",
    "imbalance": "[1,5]",
    "embeddings": "e.npz",
    "clusters": 3,
    "keywords": "t.csv",
    "thesaurus": "t.csv",
    "feature_tables": {"t": "t.csv"},
    "cluster_tables": {"t": "t.csv"},
    "dataset": "mnist",
    "data_dir": ".",
    "collections": {"other": "photos"},
    "wang": "wang",
    "offline": True,
    "timeout_seconds": 3,
    "wang_urls": "http://127.0.0.1/a.tar",
    "features": "hog",
    "algorithms": "ward",
    "distances": {"lbp": "chi2"},
    "parameters": {"leiden": {"n_neighbors": 5}},
    "grid": {"leiden": {"n_neighbors": [5]}},
    "own_features": {"mine": "numpy:ravel"},
    "own_algorithms": {"mine": "sklearn.cluster:Birch"},
    "seed": 1,
    "seeds": 2,
    "subsamples": 3,
    "sigma_feature": "lbp",
    "keyword_constraint": 0.5,
    "keyword_stop": 0.5,
    "keyword_least_size": 2,
    "max_side": 99,
    "max_pixels": 99,
    "max_files": 99,
    "max_unpacked_gb": 1,
    "max_memory_gb": 1,
    "shard_size": 1,
}
# The rules read these themselves, in every run that makes a report.
IN_THE_RULES = {
    "skip_unreadable",
    "thumbnails",
    *(n for n in Settings.model_fields if "figure" in n),
}
RUNS = {
    "default": ((), {}),
    "paper": (("paper",), {}),
    "demo": (("demo",), {}),
    "photos": ((), {"images": "photos"}),
    "chosen": ((), {"images": "photos", "features": "color", "algorithms": "kmeans"}),
    "vectors": ((), {"embeddings": "f.npz", "name": "given"}),
    "two": ((), {"dataset": "mnist,cifar10"}),
}


def given_to_jobs(run):
    """All but the provenance's copy of the settings, and columns that no table is read by."""
    found = []
    for plan in run.active:
        makers = [parameters.supply, parameters.listing, parameters.metrics, parameters.contexts]
        makers += [parameters.keywords] * ("keywords" in plan.studies())
        labelling = parameters.labelling(plan)["labelling"]
        found += [plan.name, plan.shards(), plan.experiment(), *(make(plan) for make in makers)]
        found += [labelling if labelling.table else labelling.pattern]
        found += [parameters.methods(plan)["methods"], parameters.features(plan)["extractors"]]
    return to_builtins(found)


def test_every_setting_is_tried():
    assert VALUES.keys() | IN_THE_RULES == Settings.model_fields.keys()


@pytest.mark.parametrize("run", RUNS)
def test_every_setting_is_used_or_refused(folder, run):  # noqa: F811
    for name in ("t.csv", "e.npz", "f.npz", "photos/a.png", "photos/b.png"):
        (folder / name).touch()
    targets, config = RUNS[run]
    usual, idle = given_to_jobs(invoke(*targets, **config)), []
    for setting, value in VALUES.items():
        try:
            idle += [setting] * (
                given_to_jobs(invoke(*targets, **config | {setting: value})) == usual
            )
        except InputError as error:
            assert setting in str(error) or str(value) in str(error)
    assert not idle


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"feature_tables": {"t": "t.csv"}}, "needs its images"),
        ({"images": "photos", "cluster_tables": {"t": "t.csv"}, "algorithms": "ward"}, "t is not"),
        ({"images": "photos", "data_dir": "."}, "collections of dataset="),
        ({"parameters": {"hsc": {"constraint": 0.5}}}, "only with linkage: constrained"),
        ({"clusters": 3, "grid": {"leiden": {"resolution": [1, 2]}}}, "set clusters=auto"),
    ],
)
def test_the_refusal_names_the_cause(folder, config, message):  # noqa: F811
    (folder / "t.csv").touch()
    with pytest.raises(InputError, match=message):
        invoke(**config)


def test_what_depends_on_labels_is_refused_once_they_are_known():
    grid = {"grid": {"leiden": {"resolution": [1, 2]}}}
    assert "set clusters=auto" in refusal(30, **grid)
    assert refusal(30, clusters="auto", **grid) is None
    assert invoke(images="photos", **grid).active[0].needs().possible_studies(DatasetInfo(30, 0))
    with pytest.raises(InputError, match="subsamples would have no effect"):
        invoke(images="photos", subsamples=5).active[0].needs().possible_studies(DatasetInfo(30, 0))


def test_a_files_settings_are_let_be_where_the_command_line_narrows_the_run(folder):  # noqa: F811
    text = "images: photos\nown_algorithms: {mine: 'sklearn.cluster:Birch'}\n"
    (folder / "config.yaml").write_text(text)
    assert invoke(algorithms="ward").active and invoke("paper").active
    (folder / "config.yaml").write_text(text + "algorithms: ward")
    with pytest.raises(InputError, match="mine is not among"):
        invoke()
