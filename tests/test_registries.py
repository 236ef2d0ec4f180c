"""What holds of every entry of every registry, and that a new one is one file and one entry."""

import inspect
import re
from pkgutil import resolve_name

import numpy as np
import plain_clustering as plain
import pytest
from pipeline import ROOT, copy_checkout, frame, hscbench, picture, require_packages
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, homogeneity_score

import hscbench as api
from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.peers._library import Peer
from hscbench.clustering.registry import ALGORITHMS
from hscbench.clustering.runner import Trial
from hscbench.datasets.registry import COLLECTIONS
from hscbench.distances.registry import METRICS
from hscbench.features.registry import FEATURES
from hscbench.jobs.study_tables import StudyTables
from hscbench.planning.settings import Settings
from hscbench.planning.studies import STUDIES

CLASSES = np.arange(90) % 3
BLOBS = 20 * np.eye(3)[CLASSES] + np.random.default_rng(0).random((90, 3))
OURS = [
    resolve_name(a.estimator)
    for a in ALGORITHMS.values()
    if a.estimator.startswith("hscbench") and not a.extra
]


# The extra peers' libraries take minutes to compile.
EVERY = [pytest.param(n, marks=[pytest.mark.slow] * bool(a.extra)) for n, a in ALGORITHMS.items()]


@pytest.mark.parametrize("name", EVERY)
def test_an_algorithm_finds_plain_classes_under_the_traits_that_it_states(name):
    traits = ALGORITHMS[name]
    require_packages(*traits.imports)
    parameters = traits.parameters | ({} if traits.own_distance else {"metric": "cosine"})
    method = Method(Pair("f", name), traits.estimator, parameters, "", traits.reads_distances)
    distances = api.pairwise(BLOBS, "cosine") if traits.reads_distances else None
    if traits.warm_up:  # it takes as long on any input
        parameters |= {"steps": 600}
    run = Trial(method, Repeats(3, seeds=2), BLOBS, distances).run()
    assert {details["has_k"] for details in run.details} == {traits.takes_k != "never"}
    for labels in run.labels:
        assert homogeneity_score(CLASSES, labels) == pytest.approx(1)
        assert traits.takes_k == "never" or adjusted_rand_score(CLASSES, labels) == 1
    if traits.takes_k == "optionally":
        assert Trial(method, Repeats(0), BLOBS).chosen_count() >= 3


@pytest.mark.parametrize(
    "name", [p for p in EVERY if issubclass(resolve_name(ALGORITHMS[p.values[0]].estimator), Peer)]
)
def test_copies_are_one_point_to_a_peer(name):
    require_packages(*ALGORITHMS[name].imports)
    model = resolve_name(ALGORITHMS[name].estimator)()
    model.set_params(**{"n_clusters": 3} if ALGORITHMS[name].takes_k != "never" else {})
    plain = model.fit_predict(BLOBS)
    assert np.array_equal(model.fit_predict(np.repeat(BLOBS, 8, axis=0)), np.repeat(plain, 8))


@pytest.mark.parametrize("estimator", OURS)
def test_sparse_input_is_an_input_error(estimator):
    with pytest.raises(api.InputError, match="sparse"):
        estimator(n_clusters=3).fit(csr_array(BLOBS))


@pytest.mark.parametrize(
    "estimator",
    [api.Agglomerative(4, "average"), api.ShiMalik(4), api.NJW(4), api.SpectralKNN(4)],
    ids=str,
)
def test_precomputed_distances_give_the_labels_of_the_vectors(estimator):
    X = plain.blobs(120)
    labels = estimator.set_params(metric="l1").fit_predict(X)
    assert np.array_equal(
        estimator.set_params(metric="precomputed").fit_predict(api.pairwise(X)), labels
    )


@pytest.mark.parametrize(
    "estimator",
    [api.Agglomerative(), api.HSC(), api.HSCPlus(2), api.ShiMalik(sigma="geometric")],
    ids=str,
)
def test_what_needs_the_vectors_says_so(estimator):
    with pytest.raises(api.InputError, match="needs the vectors"):
        estimator.set_params(metric="precomputed").fit(api.pairwise(BLOBS))


@pytest.mark.parametrize(
    "name", [n for n, f in FEATURES.items() if f.takes == "image" and not f.extra]
)
def test_a_feature_tells_images_apart_and_has_the_sign_that_it_states(name):
    vectors = np.array([api.describe(picture(kind, 0), name) for kind in range(3)])
    assert np.isfinite(vectors).all() and (FEATURES[name].signed or vectors.min() >= 0)
    assert np.count_nonzero(api.pairwise(vectors, FEATURES[name].metric)) == 6


@pytest.mark.parametrize("name", METRICS)
def test_a_distance_has_the_traits_that_it_states(name):
    traits, X = METRICS[name], np.random.default_rng(0).random((5, 8)) + 0.1
    D = api.pairwise(X, name)
    assert np.array_equal(D, D.T) and np.count_nonzero(D) == 20
    assert np.allclose(api.pairwise(3 * X, name), 3 * D) == traits.linear
    near, far = api.pairwise(X[:1], name, X[0] + np.outer([1e-3, 2e-3], X[1]))[0]
    assert far / near == pytest.approx(4 if traits.squared else 2, rel=0.01)
    if traits.norm:
        assert D[0, 1] == pytest.approx(np.linalg.norm(X[0] - X[1], traits.norm))


@pytest.mark.parametrize("origin", COLLECTIONS.values(), ids=COLLECTIONS)
def test_a_collection_names_what_exists(origin):
    assert list(inspect.signature(resolve_name(origin.fetch)).parameters) == ["supply", "store"]
    assert {origin.copy_setting, origin.urls_setting} <= {None, *Settings.model_fields}
    assert {origin.study}.union(*origin.targets.values()) <= STUDIES.keys()


@pytest.mark.parametrize("name", STUDIES)
def test_a_studys_target_names_its_files_and_each_figure_has_a_function(name):
    study, snakefile = STUDIES[name], (ROOT / "Snakefile").read_text("utf-8")
    assert f'files_of("{name}")' in re.search(rf"rule {name}:.*?\n\n", snakefile, re.DOTALL)[0]
    assert callable(getattr(StudyTables, name))
    for figure in study.figures:
        assert callable(resolve_name(f"hscbench.reporting.{name}.figures:{figure}"))


def test_the_api_page_and_the_docstrings_cover_every_export():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    for name in api.__all__:
        assert f"`{name}" in page
        if not (isinstance(export := getattr(api, name), type) and issubclass(export, Exception)):
            parameters = inspect.signature(export).parameters
            assert ">>>" in export.__doc__ and all(f"{p} :" in export.__doc__ for p in parameters)


@pytest.mark.slow
def test_the_four_additions_of_the_developers_page(tmp_path):
    home, page = copy_checkout(tmp_path / "home"), (ROOT / "docs/development.md").read_text("utf-8")
    blocks = re.findall(r"```python\n# (src/\S+)\n(.*?)```", page, re.DOTALL)
    assert len(blocks) == 8
    for name, code in blocks:
        if (file := home / name).exists():  # an entry, perhaps after its import
            *imports, entry = code.strip().split("\n\n")
            before, _, after = file.read_text("utf-8").rpartition("\n}\n")
            code = "\n".join([*imports, before, entry, "}", after])
        file.write_text(code, "utf-8")
    (tmp_path / "config.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    hscbench(tmp_path, "run", "--config", "seeds=1", "subsamples=0", home=home)
    results = tmp_path / "results/digits"
    assert (
        frame(results / "scores.csv").set_index("algorithm")["ari"][["bisecting", "hsc_plus"]] > 0.3
    ).all()
    X = np.load(results / "features/thumbnail.npy")
    canberra = (abs(X[0] - X[1]) / np.maximum(X[0] + X[1], 1e-9)).sum()
    assert np.load(results / "distances/thumbnail.npy")[0, 1] == pytest.approx(canberra)
