"""Settings, their mistakes, and what a plan leaves out."""

import ast
import hashlib

import pytest
from pipeline import ROOT

from hscbench import fingerprint
from hscbench.cli import snakemake_arguments
from hscbench.errors import InputError
from hscbench.planning.config import load_settings
from hscbench.planning.invocation import Invocation
from hscbench.planning.methods import code_digest
from hscbench.planning.plan import Plan
from hscbench.planning.request import Request
from hscbench.planning.resources import Cost
from hscbench.planning.settings import Settings


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("photos", "wang", "my (old) set.v2"):
        (tmp_path / name).mkdir()
    return tmp_path


def invoke(**config):
    return Invocation(ROOT, config)


def test_the_shipped_config_states_every_default():
    assert load_settings([ROOT / "config.yaml"], {}) == Settings()
    lines = (ROOT / "config.yaml").read_text("utf-8").splitlines()
    stated = {line.partition(":")[0] for line in lines if line[:1].isalpha()}
    assert stated == set(Settings.model_fields)


def test_conda_environments_change_when_a_lock_file_does():
    """Snakemake rebuilds an environment only when its own file changes. Run `make lock`."""
    locks = b"".join(file.read_bytes() for file in sorted(ROOT.glob("envs/*.lock")))
    for name in ("hscbench", "dinov2"):
        assert hashlib.sha256(locks).hexdigest()[:16] in (ROOT / f"envs/{name}.yaml").read_text()


def test_values_as_snakemake_hands_them_over():
    given = {"offline": "false", "name": 2024, "features": "ehd, lbp,ehd", "images": "photos"}
    settings = invoke(**given, parameters={"hsc": {"threshold": "0.5", "sigma": "local"}}).settings
    assert (settings.offline, settings.name, settings.features) == (False, "2024", ["ehd", "lbp"])
    assert settings.parameters == {"hsc": {"threshold": 0.5, "sigma": "local"}}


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
        ({"clusters": 0}, "clusters: input should be greater than 0"),
        ({"wang": "nowhere"}, "wang=nowhere: no such file or folder"),
        ({"images": "nowhere"}, "images=nowhere: no such"),
        ({"images": "photos", "name": "Wang"}, "reserved"),
        ({"images": "photos", "name": "../up"}, "must be letters"),
        ({"images": "photos", "labels": "keywords"}, "need keywords="),
        ({"images": "http://127.0.0.1/a.zip"}, "needs its sha256"),
        ({"collections": {"a": {"imagez": "photos"}}}, "Valid names: images, sha256"),
        ({"own_algorithms": {"hsc": "sklearn.cluster:Birch"}}, "'hsc' is taken"),
        ({"own_algorithms": {"mine": "mine.py:Mine"}}, "no file mine.py"),
        ({"own_features": {"mine": "no_such_module:f"}}, "no module 'no_such_module'"),
    ],
)
def test_mistakes_are_one_line(config, message):
    with pytest.raises(InputError, match=message) as error:
        Request(invoke(**config), [])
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


def test_the_default_target_follows_the_collection():
    assert Request(invoke(), []).asked == {"wang": ["paper"]}
    assert Request(invoke(images="photos"), []).asked == {"photos": ["leaderboard"]}
    assert Request(invoke(images="photos"), ["demo"]).asked == {"demo": ["paper"]}


def test_without_the_extra_dinov2_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("hscbench.features.dinov2.find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install"):
        Request(invoke(images="photos", features="dinov2"), [])
    assert Request(invoke(offline=True, features="dinov2"), ["leaderboard"]).asked


def large(**config):
    summary = {"images": 100_000, "classes": 80, "clusters": 80, "photos": True}
    return Plan(invoke(images="photos", **config).methods["photos"], summary)


def test_dense_methods_are_left_out_by_default_and_refused_when_asked_for():
    large().check("leaderboard")
    assert {a for _, a in large().pairs("leaderboard")} == {"lbg", "kmeans", "hsc_plus"}
    assert "GB for 100,000 images" in large().left_out("leaderboard")["hsc"]
    for plan, study in ((large(algorithms="hsc"), "leaderboard"), (large(), "paper")):
        with pytest.raises(InputError, match=r"hsc needs \d+ GB.*hsc_plus"):
            plan.check(study)
    large(algorithms="hsc", max_memory_gb=1000).check("leaderboard")


def test_resources_grow_with_the_collection_and_the_attempt():
    cost = Cost(matrices=2, seconds_per_million_pairs=10)
    assert cost.memory_mb(20_000, 0, 1) > 6400 > cost.memory_mb(1000, 0, 1)
    assert cost.memory_mb(1000, 0, 2) == 2 * cost.memory_mb(1000, 0, 1)
    assert cost.minutes(20_000, 2) == 2 * cost.minutes(20_000, 1) > 2 * cost.minutes(1000, 1)


def test_a_plug_in_is_tracked_with_the_neighbours_that_it_imports(folder):
    (folder / "mine.py").write_text("from helper import f\n")
    digests = []
    for name in ("helper.py", "unrelated.py", "helper.py"):
        (folder / name).write_text(f"f = {len(digests)}\n")
        digests.append(code_digest("mine.py:f"))
    assert digests[0] == digests[1] != digests[2]


def test_code_digests_see_every_import_that_the_parser_sees():
    for file in [*fingerprint.PACKAGE.rglob("*.py"), *(ROOT / "scripts").glob("*.py")]:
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


def test_imports_run_against_the_flow_of_data():
    stages = ["datasets", "features", "distances", "clustering", "evaluation", "reporting"]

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
    assert snakemake_arguments(given) == ["sigma", "--cores", "1", *config]
