"""Embeddings as a collection, and the library beside a run on them."""

import numpy as np
import pandas as pd
import pytest
from browser import opened
from pipeline import frame, hscbench
from safetensors.numpy import save_file
from sklearn.cluster import Birch, KMeans
from sklearn.datasets import make_blobs

from hscbench import InputError, compare, load_results, score
from hscbench.datasets.embeddings import listing, read_embeddings
from hscbench.datasets.files import File
from hscbench.datasets.selection import unbalanced

X, CLASSES = make_blobs(160, 6, centers=4, cluster_std=5, random_state=0)
X = X.astype(np.float32)
OWN = "own_algorithms={Birch: {estimator: sklearn.cluster:Birch, parameters: {threshold: 2}}}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    np.savez((folder := tmp_path_factory.mktemp("vectors")) / "v.npz", features=X, labels=CLASSES)
    config = OWN, "algorithms=kmeans,average,Birch", "seeds=2", "sample=[40,900]", "imbalance=[1,8]"
    hscbench(folder, "run", "v.npz", *config, "figure_formats=png")
    return folder


def test_compare_and_score_give_a_runs_numbers(folder):
    run, estimator = load_results(folder / "results/v"), Birch(threshold=2)
    table = compare(X, CLASSES, ["kmeans", "average", estimator], seeds=2)
    pd.testing.assert_frame_equal(
        *(each.drop(columns="seconds") for each in (table, run.tables["leaderboard"])),
        check_dtype=False,
        atol=1e-9,
    )
    assert 0.3 < table["ari"][0] < 0.99 and not hasattr(estimator, "labels_")
    found = score(run.images["label"], run.clusters("embedding", "kmeans")["seed_1"])
    assert found == pytest.approx(run.scores.iloc[1][[*found]].to_dict())
    assert np.array_equal(run.features("embedding"), X) and run.images["id"][7] == "7"


def test_the_sweeps_of_size_and_imbalance(folder):
    tables = load_results(folder / "results/v").tables
    scale, unequal = (tables[n].query("algorithm == 'average'") for n in ("scale", "imbalance"))
    assert scale["images"].tolist() == [40, 160] and (scale["megabytes"] < 50).all()
    assert unequal["images"].tolist() == [160, 40 + 20 + 10 + 5]
    whole = tables["leaderboard"].query("algorithm == 'average'")["ari"].item()
    assert scale["ari"].iloc[1] == unequal["ari"].iloc[0] == whole


def test_the_report_works_without_pictures_and_the_spreads_have_macros(folder):
    with opened(folder / "results/v/report.html") as page:
        text = page.locator("body").inner_text()
    assert "160 embeddings in 4 classes" in text and "stored" not in text
    assert len(frame(folder / "results/v/figures/class_map.csv")) == 160
    macros = (folder / "results/v/numbers.tex").read_text("utf-8")
    deviation = frame(folder / "results/v/scores.csv")["ari"][:2].std()
    assert rf"\hscVAriSdEmbeddingKmeans}}{{{deviation:.3f}}}" in macros and "AriMargin" in macros
    assert "embeddings alone" in hscbench(folder, "export", "v", "out", fails=True).last_error


@pytest.mark.slow
def test_several_files_with_labels_in_a_table_get_a_summary(tmp_path):
    np.save(tmp_path / "a.npy", X)
    pd.DataFrame({"id": range(160), "label": CLASSES})[::-1].to_csv(tmp_path / "a.csv", index=False)
    splits = ["train"] * 120 + ["test"] * 40
    pd.DataFrame({"embedding": [*X], "label": CLASSES, "split": splits}).to_parquet(
        tmp_path / "b.parquet"
    )
    (tmp_path / "config.yaml").write_text(
        "collections:\n  a: {embeddings: a.npy, labels: a.csv}\n"
        "  b: {embeddings: b.parquet, holdout: test}"
    )
    hscbench(tmp_path, "run", "algorithms=ward", "subsamples=0")
    scores = load_results(tmp_path / "results/summary").scores.query("algorithm == 'ward'")
    assert scores["collection"].tolist() == ["a", "b"] and (scores["ari"] > 0.3).all()
    assert frame(tmp_path / "results/b/images.csv")["held_out"].sum() == 40
    table = (tmp_path / "results/summary/tables/scores_embedding.md").read_text("utf-8")
    assert "Scores on b are of held-out images. Applied by a vote" in table


def test_every_format_gives_the_same_rows(tmp_path):
    np.savez(
        tmp_path / "e.npz", features=np.asfortranarray(X)[:, None], labels=CLASSES.astype(float)
    )
    save_file({"features": X, "labels": CLASSES}, tmp_path / "e.safetensors")
    pd.DataFrame({"features": [*X], "labels": CLASSES.astype(str)}).to_parquet(
        tmp_path / "e.parquet"
    )
    for file in tmp_path.iterdir():
        found = read_embeddings(file)
        assert np.array_equal(found.features, X) and found.labels == [*map(str, CLASSES)]


def test_bfloat16(tmp_path):
    head = b'{"features":{"dtype":"BF16","shape":[2,1],"data_offsets":[0,4]}}'
    (file := tmp_path / "e.safetensors").write_bytes(
        len(head).to_bytes(8, "little") + head + b"\x80?@\xc0"
    )
    assert read_embeddings(file).features.tolist() == [[1], [-3]]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"features": np.array([[1], [1, 2]], object)}, "Python objects.*rows of one length"),
        ({"features": [[1, 2], [np.nan, 2]]}, "NaN or infinity in row 1"),
        (
            {"features": X, "labels": CLASSES[1:]},
            r"160 rows of features, but labels of shape \(159,\)",
        ),
        ({"features": X[:2], "labels": [0, np.nan]}, "whole numbers; see row 1"),
        ({"features": X[:2], "ids": ["a", "a"]}, "more than one row with the id a"),
        ({"features": np.ones((2, 3, 4))}, "pool or flatten"),
        ({"X": X, "y": CLASSES}, "called 'features'; it has X, y"),
    ],
)
def test_bad_arrays_are_named(tmp_path, arrays, message):
    np.savez(tmp_path / "e.npz", **arrays)
    with pytest.raises(InputError, match=message):
        listing(tmp_path / "e.npz")


def test_ragged_and_damaged_files_are_named(tmp_path):
    pd.DataFrame({"features": [[1.0], [1.0, 2]]}).to_parquet(tmp_path / "e.parquet")
    with pytest.raises(InputError, match=r"differ in length \(1, 2\)"):
        listing(tmp_path / "e.parquet")
    for name in ("e.npz", "e.npy", "e.parquet", "e.safetensors"):
        (tmp_path / name).write_bytes(b"cos\nsystem\n(S'false'\ntR.")  # a pickle
        with pytest.raises(InputError, match="is damaged"):
            listing(tmp_path / name)


def test_class_sizes_fall_geometrically_as_far_as_the_classes_allow():
    files = [
        File(f"{c}{n}", label=c)
        for c, size in zip("abc", (5, 400, 30), strict=True)
        for n in range(size)
    ]

    def sizes(ratio):
        return pd.Series([f.label for f in unbalanced(files, ratio, 0)]).value_counts().to_dict()

    assert sizes(1) == dict.fromkeys("abc", 5) and sizes(100) == {"b": 300, "c": 30, "a": 3}
    with pytest.raises(InputError, match="more than the largest class"):
        sizes(401)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare(X, CLASSES[1:], ["kmeans"]), "160 images, but truth has 159"),
        (lambda: compare(X * np.nan, CLASSES, ["kmeans"]), "NaN"),
        (lambda: compare([[1], [1, 2]], [0, 1], ["kmeans"]), "as many for every image"),
        (lambda: compare(X, CLASSES, ["kmean"]), "Did you mean 'kmeans'"),
        (lambda: compare(X, CLASSES, [KMeans(), KMeans(3)]), "give a dict"),
        (lambda: score(["a", None], [0, 1]), "no label in row 1"),
        (lambda: load_results("nowhere"), "no finished run"),
    ],
)
def test_the_librarys_mistakes_are_one_line(call, message):
    with pytest.raises(InputError, match=message) as error:
        call()
    assert "\n" not in str(error.value)
