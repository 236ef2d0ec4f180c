"""`hscbench assign`: new images in a finished run's groups."""

import shutil
import tarfile

import numpy as np
import pytest
from PIL import Image
from pipeline import CENTRED, ROOT, hscbench, picture, snapshot
from sklearn.datasets import make_blobs

from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.runner import Trial
from hscbench.clustering.vote import vote
from hscbench.evaluation.newcomers import are_outliers
from hscbench.evaluation.record import record, what_a_model_gains
from hscbench.planning.config import validated
from hscbench.planning.methods import Methods
from hscbench.support.storage import read_csv

OWN = f"""{CENTRED}
def at_once(images):
    return [image.mean(axis=(0, 1)) for image in images]
"""
CONFIG = """
features: [combined, centred, at_once]
algorithms: [hsc_plus, ward]
own_features:
  centred: {function: own.py:Centred, fitted: true}
  at_once: {function: own.py:at_once, fitted: true}
seeds: 1
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assign")
    for name, numbers in (("photos", range(90)), ("new", range(90, 102))):
        (folder / name).mkdir()
        for number in numbers:
            picture(number % 3, number).save(folder / name / f"={number % 3}_{number}.png")
    (folder / "own.py").write_text(OWN)
    (folder / "config.yaml").write_text(CONFIG)
    said = hscbench(folder, "run", "photos").text
    (folder / "said.txt").write_text(" ".join(said.split()), "utf-8")
    return folder


def clusters_of(folder, method):
    return dict(
        zip(*read_csv(folder / f"results/photos/clusters/{method}.csv").values(), strict=True)
    )


def assigned(folder, output, *arguments, name="photos"):
    hscbench(folder, "assign", name, *arguments, "--output", output)
    table = read_csv(output)
    assert list(table) == ["id", "cluster", "confidence", "nearest"]
    return list(zip(*table.values(), strict=True))


def test_a_run_recommends_combined_and_says_what_a_model_would_gain(folder):
    said = (folder / "said.txt").read_text("utf-8")
    assert "We recommend hsc_plus on combined" in said and "features=dinov2" in said


def test_no_model_is_advised_to_a_run_that_has_one_or_has_no_record():
    assert not what_a_model_gains(Pair("dinov2", "kmeans")) + what_a_model_gains(Pair("x", "y"))
    usual = Methods(*[validated({})] * 2).chosen_pairs(stored=False)
    assert set(usual) <= record().keys()


@pytest.mark.parametrize("method", ["combined/hsc_plus", "centred/ward"])
def test_new_images_get_the_numbers_of_their_kind_and_nothing_changes(folder, tmp_path, method):
    before, known = snapshot(folder / "results"), clusters_of(folder, method)
    feature, algorithm = method.split("/")
    how = [] if feature == "combined" else ["--feature", feature, "--algorithm", algorithm]
    rows = assigned(folder, tmp_path / "new.csv", "new", *how)
    assert sorted(row[0] for row in rows) == sorted(each.name for each in folder.glob("new/*"))
    for image, cluster, confidence, nearest in rows:
        kinds = {name[:2] for name, number in known.items() if number == cluster}
        assert kinds == {image[:2]} == {nearest[:2]} and 0 < float(confidence) <= 1
    assert snapshot(folder / "results") == before


def test_a_copy_keeps_its_group_and_a_stranger_gets_none_even_without_the_photos(folder, tmp_path):
    shutil.copy(folder / "photos/=1_4.png", copy := tmp_path / "copy.png")
    noise = np.random.default_rng(0).integers(2, size=(64, 64), dtype=np.uint8) * 255
    Image.fromarray(noise).save(stranger := tmp_path / "stranger.png")
    (folder / "photos").rename(folder / "away")
    try:
        first, second = assigned(folder, tmp_path / "new.csv", copy, stranger)
    finally:
        (folder / "away").rename(folder / "photos")
    assert first[1::2] == (clusters_of(folder, "combined/hsc_plus")["=1_4.png"], "=1_4.png")
    assert second[:3] == (str(stranger), "-1", "0")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["new", "--output", "results/photos/new.csv"], "lies in results/photos"),
        (["new", "--output", "own.py"], "another file of yours"),
        (["nowhere", "--output", "x.csv"], "there is no nowhere"),
        (["own.py", "--output", "x.csv"], "Cannot read own.py"),
        (["new", "--output", "x.csv", "--feature", "at_once"], "a class with fit and transform"),
    ],
)
def test_it_refuses_and_writes_nothing(folder, arguments, complaint):
    before = snapshot(folder)
    assert complaint in hscbench(folder, "assign", "photos", *arguments, fails=True).last_error
    assert snapshot(folder) == before


def test_results_of_an_earlier_format_are_asked_for_a_new_run(folder, tmp_path):
    with tarfile.open(ROOT / "tests/data/format2.tar.gz") as tar:
        tar.extractall(tmp_path)
    said = hscbench(tmp_path, "assign", "plain", folder / "new", "--output", "x", fails=True)
    assert "run hscbench again" in said.last_error


def test_a_feature_that_has_changed_since_the_run_is_refused(folder):
    (folder / "own.py").write_text(OWN.replace("- self.mean for", "+ self.mean for"))
    try:
        arguments = "photos", "new", "--output", "x.csv", "--feature", "centred"
        said = hscbench(folder, "assign", *arguments, fails=True).last_error
    finally:
        (folder / "own.py").write_text(OWN)
    assert "gives other values than in the run" in said


def test_embeddings_are_placed_as_holdout_places_them(tmp_path):
    X, y = make_blobs(260, 4, centers=4, cluster_std=5, center_box=(20, 40), random_state=0)
    ids, new = np.array([f"{n:03}" for n in range(260)]), np.arange(260) >= 200
    splits = np.where(new, "test", "train")
    np.savez(tmp_path / "held.npz", features=X, labels=y, ids=ids, splits=splits)
    np.savez(tmp_path / "new.npz", features=X[new], ids=ids[new])
    config = "holdout=test", "algorithms=kmeans,ward", "seeds=1", "subsamples=0"
    hscbench(tmp_path, "run", "held.npz", "--config", *config)
    for algorithm in ("kmeans", "ward"):
        _, held = read_csv(tmp_path / f"results/held/clusters/embedding/{algorithm}.csv").values()
        how = "new.npz", "--algorithm", algorithm
        rows = assigned(tmp_path, tmp_path / "new.csv", *how, name="held")
        placed = [
            (row[1], each) for row, each in zip(rows, held[200:], strict=True) if row[1] != "-1"
        ]
        assert len(placed) > 50 and all(ours == theirs for ours, theirs in placed)


def test_labels_that_a_method_no_longer_gives_keep_their_numbers():
    X = np.r_[np.arange(20), 100 + np.arange(20), 5.5, 105.5][:, None]
    method = Method(Pair("x", "kmeans"), "sklearn.cluster:KMeans", metric="l1")
    trial = Trial(method, Repeats(2), X, held_out=np.arange(42) >= 40)
    for numbers in ([0, 1], [1, 0], [7, 3]):
        assert trial.extend(np.repeat(numbers, 20)).tolist() == numbers


def test_a_copy_outvotes_its_neighbours():
    known, labels = np.arange(12.0)[:, None], (np.arange(12) == 5).astype(int)
    assert vote(known, labels, np.array([[5.0], [5.1]]), "l1").tolist() == [1, 0]


def test_few_ordinary_rows_are_outliers_and_all_far_ones_are():
    known, new = np.random.default_rng(0).normal(size=(2, 1000, 16))
    assert are_outliers(known, new, "euclidean").mean() < 0.01
    assert are_outliers(known, new + 3, "euclidean").all()
