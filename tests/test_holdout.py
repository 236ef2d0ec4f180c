"""Fitting on some images, and scoring on others."""

import pickle

import numpy as np
import pytest
from pipeline import CENTRED, frame, hscbench, picture
from sklearn.cluster import AgglomerativeClustering, KMeans

from hscbench import InputError, score
from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.runner import Trial
from hscbench.clustering.vote import majority
from hscbench.datasets.files import File
from hscbench.datasets.selection import Selection
from hscbench.features.extractor import Extractor
from hscbench.features.fitting import fit_and_apply
from hscbench.features.fused import Fused
from hscbench.features.patches import Patches
from hscbench.features.pixels import Pixels

FEATURES, ALGORITHMS = ("fused", "patches", "combined", "pixels", "own"), ("kmeans", "average")


def fill(folder, kinds, count, first=0):
    for name, kind in zip("abc", kinds, strict=True):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number in range(count):
            picture(kind, first + number).save(folder / name / f"{number}.png")


def test_the_held_out_images_are_scored_and_change_nothing_that_was_fitted(tmp_path):
    (tmp_path / "own.py").write_text(CENTRED)
    fill(tmp_path / "p/train", (0, 1, 2), 8)
    results, own = (
        tmp_path / "results/p",
        "own_features={own: {function: own.py:Centred, fitted: true}}",
    )
    config = f"features={','.join(FEATURES)}", f"algorithms={','.join(ALGORITHMS)}", own

    def fitted():
        hscbench(
            tmp_path,
            "run",
            "p",
            "results/p/tables/leaderboard.md",
            "holdout=test",
            *config,
            "seeds=1",
            "subsamples=2",
        )
        rows = frame(results / "images.csv")["held_out"] == 0
        found = [np.load(results / f"features/{name}.npy")[rows].tolist() for name in FEATURES]
        return found + [
            frame(f)[rows].to_numpy().tolist() for f in sorted(results.glob("clusters/*/*"))
        ]

    fill(tmp_path / "p/test", (0, 1, 2), 3, 50)
    before = fitted()
    assert frame(results / "scores.csv").query("feature == 'own'")["ari"].tolist() == [1, 1]
    fill(tmp_path / "p/test", (0, 0, 2), 5, 70)
    assert fitted() == before
    held, labels = (
        frame(results / "images.csv").query("held_out == 1"),
        frame(results / "clusters/own/kmeans.csv"),
    )
    stated = frame(results / "scores.csv").query("feature == 'own'").iloc[0]
    assert stated["ari"] == pytest.approx(score(held["label"], labels["seed_0"][held.index])["ari"])
    assert stated["accuracy"] == pytest.approx(2 / 3)
    table = (results / "tables/leaderboard.md").read_text("utf-8")
    assert "held-out images. Applied by their own predict: kmeans." in table
    assert "vote of the 10 nearest fitted images: average." in table


@pytest.mark.parametrize("make", [KMeans, AgglomerativeClustering])
def test_no_fit_sees_a_held_out_row_and_the_halves_score_only_those(make):
    X, seen = np.repeat([[0.0], [10]], 40, axis=0) + np.linspace(0, 1, 80)[:, None], set()

    class Watched(make):
        def fit_predict(self, rows):
            seen.update(rows.ravel())
            return super().fit_predict(rows)

    held, method = np.arange(80) % 4 == 0, Method(Pair("f", "a"), "", built_in=False, metric="l1")
    run = Trial(method, Repeats(2, subsamples=3), X, held_out=held, make=Watched).run()
    assert seen == set(X[~held, 0]) and score(np.arange(80) // 40, run.labels[0])["ari"] == 1
    assert run.subsample_rows.shape == (3, 10) and held[run.subsample_rows].all()
    assert all(score(rows // 40, labels)["ari"] == 1 for rows, labels in run.halves)


def test_a_tied_vote_goes_to_the_nearest():
    assert majority(np.array([[5, 2, 2, 5], [1, 3, 3, 0]])).tolist() == [5, 3]


@pytest.mark.parametrize("model", [Pixels(8), Patches(8), Fused()], ids=str)
def test_a_fitted_feature_can_be_stored_and_applied_to_new_images(model):
    images = np.array([picture(n % 3, n) for n in range(12)])

    def given(images):
        return {"mean": images.mean(axis=1)[..., 0]} if isinstance(model, Fused) else images

    rows = model.fit_transform(given(images))
    assert np.array_equal(
        pickle.loads(pickle.dumps(model)).transform(given(images[3:5])), rows[3:5]
    )
    assert np.array_equal(model.fit(given(images)).transform(given(images)), rows)


def test_a_function_that_is_fitted_on_all_its_input_cannot_be_held_out():
    with pytest.raises(InputError, match="class with fit and transform"):
        fit_and_apply(Extractor("f", "numpy:eye"), len, np.arange(4), np.arange(4) > 1)


def test_a_share_is_held_out_by_id_and_a_sample_is_of_each_part():
    def held(count, **options):
        Selection(holdout=0.2, **options).apply(files := [File(str(n)) for n in range(count)])
        return [f.id for f in files if f.held_out and f.is_usable], sum(f.is_usable for f in files)

    assert 160 < len(few := held(1000)[0]) < 240 and held(1500)[0][: len(few)] == few
    assert len(held(1000, sample=50)[0]) == 50 and held(1000, sample=50)[1] == 100


@pytest.mark.parametrize(
    ("folders", "message"),
    [
        (["a", "b"], "no image lies in a split of that name$"),
        (["train", "val"], "are train, val"),
        (["test"], "3 of 3"),
    ],
)
def test_a_split_that_cannot_be_held_out_is_refused(folders, message):
    with pytest.raises(InputError, match=message):
        Selection(holdout="test").apply([File(f"{f}/{n}") for f in folders for n in range(3)])
