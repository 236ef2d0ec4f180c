"""Settings, their mistakes, and what a plan leaves out."""

import ast
import hashlib
import json
import re
import tomllib
from pathlib import Path

import pytest
from pipeline import ROOT

from hscbench.cli.arguments import snakemake_arguments
from hscbench.clustering.method import Pair
from hscbench.datasets.info import DatasetInfo
from hscbench.errors import InputError
from hscbench.planning import resources
from hscbench.planning.command_line import CommandLine
from hscbench.planning.config import load_settings
from hscbench.planning.experiment import too_large
from hscbench.planning.invocation import Invocation
from hscbench.planning.plan import Forecast
from hscbench.planning.resources import Cost
from hscbench.planning.settings import Settings
from hscbench.support import fingerprint
from hscbench.support.plugins import code_digest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("photos", "wang", "my (old) set.v2"):
        (tmp_path / name).mkdir()
    return tmp_path


def invoke(*targets, **config):
    pairs = [f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in config.items()]
    settings = load_settings([ROOT / "config.yaml", Path("config.yaml")], pairs)
    command = CommandLine([*targets] or ["all"], runs_jobs=False, typed=list(config))
    return Invocation.checked(settings, command)


def asked(run):
    return {plan.name: plan.request.asked for plan in run.active}


def test_the_shipped_config_states_every_default():
    assert load_settings([ROOT / "config.yaml"]) == Settings()
    lines = (ROOT / "config.yaml").read_text("utf-8").splitlines()
    stated = {line.partition(":")[0] for line in lines if line[:1].isalpha()}
    assert stated == set(Settings.model_fields)


def test_conda_environments_change_when_a_lock_file_does():
    """Snakemake rebuilds an environment only when its own file changes. Run `make lock`."""
    locks = b"".join(file.read_bytes() for file in sorted(ROOT.glob("envs/*.lock")))
    for name in ("hscbench", "dinov2", "peers", "turtle"):
        assert hashlib.sha256(locks).hexdigest()[:16] in (ROOT / f"envs/{name}.yaml").read_text()


def test_named_collections_are_found_as_others_spell_them(folder):
    (folder / "data/FashionMNIST").mkdir(parents=True)
    run = invoke(dataset="mnist,fashion_mnist", data_dir="data", split="test")
    assert asked(run) == {"mnist": ["leaderboard"], "fashion_mnist": ["leaderboard"]}
    assert [each.place for each in run.active] == [None, str(folder / "data/FashionMNIST")]
    (folder / "photos/t10k-images-idx3-ubyte").touch()
    for own in ("photos", "data/FashionMNIST"):
        assert invoke(dataset="fashion_mnist", data_dir=own).active[0].place == str(folder / own)


def test_your_own_method_takes_the_place_of_a_newer_built_in(folder):
    (folder / "theirs.csv").touch()
    own = {"own_features": {"hog": "numpy:ravel"}, "cluster_tables": {"leiden": "theirs.csv"}}
    methods = invoke(images="photos", **own).plans["photos"].methods
    pairs = methods.chosen_pairs(False)
    assert [feature for feature, algorithm in pairs if algorithm == "leiden"] == ["external"]
    assert ("hog", "ward") in pairs and methods.extractor("hog").function == "numpy:ravel"
    assert "your own" in methods.departures(pairs, ["hog"])["hog"]


def test_finch_takes_its_authors_cosine_in_place_of_l1():
    methods = invoke(images="photos").plans["photos"].methods
    used = [methods.method(Pair(f, "finch")).parameters["metric"] for f in ("fused", "pixels")]
    assert used == ["cosine", "euclidean"]


def test_values_on_the_command_line():
    given = {"offline": "false", "features": "ehd, lbp,ehd", "max_pixels": "2e6"}
    settings = invoke(**given, parameters="{hsc: {threshold: 1e-3, sigma: local}}").settings
    assert (settings.offline, settings.features, settings.max_pixels) == (
        False,
        ["ehd", "lbp"],
        2e6,
    )
    assert settings.parameters == {"hsc": {"threshold": 0.001, "sigma": "local"}}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"featurs": ["ehd"]}, "no setting 'featurs'. Did you mean 'features'"),
        ({"features": ["edh"]}, "Valid names: ehd, ehd80"),
        ({"algorithms": ["HSC"]}, "Did you mean 'hsc'"),
        ({"distances": {"ehd": "l3"}}, "Valid names: l1, euclidean"),
        ({"distances": {"dinov2": "chi2"}}, "negative values"),
        ({"parameters": {"hsc": {"sigmma": 1}}}, "Did you mean 'sigma'"),
        ({"parameters": {"hsc": {"linkage": "ward"}}}, "Euclidean only"),
        ({"linkage": "average"}, r"parameters='\{hierarchical: \{linkage: average"),
        ({"figure_font": "NoSuchFont"}, "'NoSuchFont' is not installed"),
        ({"images": "photos", "label_pattern": "obj"}, "a group in brackets"),
        ({"images": "photos", "label_column": "dx"}, "needs labels=FILE"),
        ({"clusters": 0}, "clusters: it must be a whole number greater than 0"),
        ({"clusters": "[5,many]"}, "auto, classes or a list"),
        ({"dataset": "mnsit"}, "Did you mean 'mnist'"),
        ({"dataset": "mnist", "images": "photos"}, "both give the images"),
        ({"dataset": "mnist", "data_dir": "nowhere"}, "data_dir=nowhere: no such"),
        ({"split": "val"}, "'train', 'test' or 'all'"),
        ({"grid": {"ehd": {"a": [1]}}}, "no algorithm for a grid called 'ehd'"),
        ({"grid": {"leiden": {"neighbors": [5]}}}, "Did you mean 'n_neighbors'"),
        ({"grid": {"kmeans": {"n_clusters": [5]}}}, "list those as clusters="),
        ({"grid": {"hsc": {"sigma": ["a b", "a/b"]}}}, "would both be hsc"),
        ({"grid": {"kmeans": {"tol": list(range(501))}}}, "the limit is 500"),
        ({"own_features": {"mine": {"pretrained": True}}}, "either a function or a model"),
        ({"wang": "nowhere"}, "wang=nowhere: no such file or folder"),
        ({"images": "nowhere"}, "images=nowhere: no such"),
        ({"images": "photos", "name": "Wang"}, "reserved"),
        ({"images": "photos", "name": "../up"}, "must be letters"),
        ({"images": "photos", "labels": "keywords"}, "need keywords="),
        ({"images": "http://127.0.0.1/a.zip"}, "needs its sha256"),
        ({"collections": {"a": {"imagez": "photos"}}}, "Valid names: images, embeddings"),
        ({"own_algorithms": {"hsc": "sklearn.cluster:Birch"}}, "'hsc' is taken"),
        ({"own_algorithms": {"mine": "mine.py:Mine"}}, "no file mine.py"),
        ({"own_features": {"mine": "no_such_module:f"}}, "no module 'no_such_module'"),
    ],
)
def test_mistakes_are_one_line(config, message):
    with pytest.raises(InputError, match=message) as error:
        invoke(**config)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"seeds: 2\nseeds: 3\n", "line 2: found duplicate key"),
        (b"distances:\n\tehd: l1\n", "line 2.*tab"),
        (b"name: caf\xe9\n", "UTF-8"),
        (b"seeds = 2\n", "key: value"),
    ],
)
def test_a_broken_config_file_names_the_cause(folder, text, message):
    (folder / "config.yaml").write_bytes(text)
    with pytest.raises(InputError, match=message):
        invoke()


@pytest.mark.parametrize(
    ("images", "name"), [("wang", "wang_images"), ("my (old) set.v2/", "my _old_ set.v2")]
)
def test_default_names_are_safe(images, name):
    assert invoke(images=images).chosen == [name]


def test_the_default_target_follows_the_collection(folder):
    assert asked(invoke()) == {"wang": ["paper"]}
    assert asked(invoke(images="photos")) == {"photos": ["leaderboard"]}
    assert asked(invoke(features="color")) == {"wang": ["paper", "leaderboard"]}
    (folder / "config.yaml").write_text("images: photos")
    assert asked(invoke("demo")) == {"demo": ["paper"]}


def test_without_the_extra_dinov2_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("hscbench.support.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install"):
        invoke(images="photos", features="dinov2")
    assert asked(invoke("leaderboard", offline=True, features="dinov2"))


def plan(images, *targets, **config):
    found = invoke(*targets, images="photos", **config).plans["photos"]
    found.forecast = Forecast(images, may_have_photos=True, may_be_stored=False)
    return found


def refusal(images, *targets, **config):
    try:
        plan(images, *targets, **config).needs().possible_studies(DatasetInfo(images, 10))
    except InputError as error:
        return str(error)
    return None


def test_dense_methods_are_left_out_by_default_and_refused_when_asked_for():
    usual = plan(100_000)
    assert refusal(100_000) is None
    reasons = {
        a: too_large(a, usual.methods.algorithms[a].memory, 100_000, 8) for _, a in usual.pairs()
    }
    assert {a for a in reasons if not reasons[a]} == {"lbg", "kmeans", "hsc_plus", "leiden"}
    assert "GB for 100,000 images" in reasons["hsc"]
    for refused in (refusal(100_000, algorithms="hsc"), refusal(100_000, "paper")):
        assert re.search(r"hsc needs \d+ GB.*hsc_plus", refused)
    assert refusal(100_000, algorithms="hsc", max_memory_gb=1000) is None
    assert "more than the 12 images" in refusal(12, clusters=13)


@pytest.mark.parametrize(("images", "jobs", "shards"), [(150, 1, 1), (2500, 1, 5), (10**5, 8, 40)])
def test_jobs_are_sized_to_the_work_and_hold_each_method_once(images, jobs, shards):
    run = invoke(images="photos")
    (found,), _ = run.active, vars(run).pop("is_small")
    found.forecast = Forecast(images, may_have_photos=True, may_be_stored=False)
    batches = {tuple(run.pairs_in_a_job(feature)) for feature in found.clustered_features()}
    assert (len(batches), len(found.shards())) == (jobs, shards)
    assert sorted(pair for batch in batches for pair in batch) == sorted(found.pairs())


def test_the_paper_asks_a_scheduler_for_minutes():
    assert resources.cluster(*invoke().active, threads=2).minutes(attempt=1) <= 15


def test_the_slurm_profile_leaves_polling_to_the_plugin():
    assert "status" not in (ROOT / "profiles/slurm/config.yaml").read_text()


def test_resources_grow_with_the_collection_and_the_attempt():
    small, large = (Cost(n, matrices=2, seconds_per_million_pairs=10) for n in (1000, 20_000))
    assert large.memory_mb(1) > 6400 > small.memory_mb(1) == small.memory_mb(2) / 2
    assert large.minutes(2) == 2 * large.minutes(1) > 2 * small.minutes(1)


@pytest.mark.parametrize("name", ["2024_01", "007", "1.10", "1e5", "true", "e\u0301te\u0301"])
def test_a_name_stays_as_typed(folder, name):
    expected = [name.replace("e\u0301", "é")]
    assert invoke(images="photos", name=name).chosen == expected
    for text in (f"name: {name}\nimages: photos", f"collections: {{{name}: photos}}"):
        (folder / "config.yaml").write_text(text, "utf-8")
        assert invoke().chosen == expected


def test_a_font_installed_after_matplotlib_listed_them_is_found(monkeypatch):
    from matplotlib import font_manager

    (file, *_) = font_manager.findSystemFonts() or pytest.skip("no fonts are installed")
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [])
    assert invoke(figure_font=font_manager.get_font(file).family_name)


def test_a_plug_in_is_tracked_with_the_neighbours_that_it_imports(folder):
    (folder / "mine.py").write_text("from helper import f\n")
    digests = []
    for name in ("helper.py", "unrelated.py", "helper.py"):
        (folder / name).write_text(f"f = {len(digests)}\n")
        digests.append(code_digest("mine.py:f"))
    assert digests[0] == digests[1] != digests[2]


def test_code_digests_see_every_import_that_the_parser_sees():
    for file in [*fingerprint.PACKAGE.rglob("*.py"), *(ROOT / "scripts").rglob("*.py")]:
        parsed = set()
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                assert not any(alias.name.startswith("hscbench") for alias in node.names), file
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, file
                if node.module.startswith("hscbench"):
                    find = fingerprint.module_file
                    parsed |= {
                        find(f"{node.module}.{a.name}") or find(node.module) for a in node.names
                    }
        assert fingerprint.direct_imports(file) == parsed, file
        assert not any(each.with_suffix(".pyi").exists() for each in parsed), file  # it is lazy


def test_imports_run_against_the_flow_of_data():
    stages = ["datasets", "features", "distances", "clustering", "evaluation", "reporting"]
    stages = ["support", *stages, "planning", "jobs", "api", "cli"]

    def stage(file):
        top = file.relative_to(fingerprint.PACKAGE).parts[0].removesuffix(".py")
        return stages.index(top) if top in stages else -1

    for file in fingerprint.PACKAGE.rglob("*.py"):
        if stage(file) >= 0:
            assert all(stage(other) <= stage(file) for other in fingerprint.direct_imports(file)), (
                file
            )


def test_the_launcher_gathers_targets_and_config(folder):
    given = ["-C", "seeds=2", "sigma", "--cores", "1", "photos", "--config", "clusters=3"]
    config = ["--config", f"images={folder}/photos", "seeds=2", "clusters=3"]
    assert snakemake_arguments(given, full_log=True) == ["sigma", "--cores", "1", *config]


def test_no_code_asks_for_a_collection_a_model_or_a_study_by_name():
    homes = ("registry.py", "studies.py")
    files = [
        *fingerprint.PACKAGE.rglob("*.py"),
        *ROOT.glob("scripts/**/*.py"),
        *ROOT.glob("workflow/*/*"),
    ]
    names = "wang|demo|dinov2|paper|leaderboard|sensitivity"
    test = re.compile(rf"""(==|!=| in) [(\[{{]?"({names})"|"({names})" (==|!=|(not )?in) """)
    assert [
        f.name for f in files if f.name not in homes and test.search(f.read_text("utf-8"))
    ] == []


def test_the_oldest_cluster_plugins_allowed_are_the_locked_ones_that_the_slurm_tests_run():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lock = (ROOT / "envs/requirements.lock").read_text()
    assert all(
        each.replace(">=", "==") in lock for each in project["optional-dependencies"]["slurm"]
    )
    assert "fastcluster" not in lock and "pytest" not in lock


def test_only_what_differs_from_a_default_is_a_departure():
    parameters = {"hsc": {"linkage": "centroid", "sigma": "local"}, "kmeans": {"n_init": 10}}
    found = plan(100, parameters=parameters, distances={"ehd": "l1", "lbp": "chi2"})
    departures = found.methods.departures(found.pairs(), found.features())
    assert departures == {"lbp": "distance=chi2", "hsc": "sigma=local"}


def test_a_job_on_a_cluster_gets_the_same_settings_and_request():
    config = {
        "images": "photos",
        "label_pattern": r"^(\d+)['\"]",
        "parameters": {"hsc": {"sigma": 0.5}},
    }
    run = invoke("sigma", "results/photos/clusters/ehd/hsc.csv", **config)
    assert re.fullmatch(r"\w+", run.handover())
    (ours,), (theirs,) = run.active, Invocation.from_handover(run.handover()).active
    assert (theirs.settings, theirs.request) == (ours.settings, ours.request)
