"""The four CSV files beside the report."""

import shutil

import numpy as np
import pytest
from PIL import Image
from pipeline import CLASSES, QUICK, frame, hscbench, make_collection

from hscbench.support.storage import read_csv

HEADERS = {
    "duplicates": ["group", "id"],
    "outliers": ["id", "feature"],
    "doubtful_labels": ["id", "label", "suggested"],
    "map": ["id", "feature", "x", "y"],
}


def run(folder, *more, **options):
    return hscbench(folder, "run", "p", *more, "--config", *QUICK, **options)


def lines(results, name):
    table = read_csv(results / f"{name}.csv")
    assert list(table) == HEADERS[name]
    return list(zip(*table.values(), strict=True))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    photos = make_collection(folder / "p", CLASSES[:2], each=12)
    Image.open(photos / "red/0_0.png").rotate(90, expand=True).save(photos / "red/turned.png")
    (photos / "green/1_0.png").rename(photos / "red/astray.png")
    Image.new("RGB", (80, 72), "white").save(photos / "red/white.png")
    run(folder)
    return folder


def test_each_list_holds_what_was_planted(folder):
    results = folder / "results/p"
    assert lines(results, "duplicates") == [("0", "red/0_0.png"), ("0", "red/turned.png")]
    assert lines(results, "outliers")[0] == ("red/white.png", "color")
    assert ("red/astray.png", "red", "green") in lines(results, "doubtful_labels")
    assert [line[0] for line in lines(results, "map")] == read_csv(results / "images.csv")["id"]
    points = frame(results / "map.csv").set_index("id")[["x", "y"]]
    nearest = (points - points.loc["red/astray.png"]).abs().sum(axis=1).nsmallest(2).index[1]
    assert nearest.startswith("green/")


@pytest.mark.slow
def test_an_edited_list_is_kept_and_made_again_and_a_copy_of_the_results_goes_on(folder):
    results = folder / "results/p"
    before = {name: lines(results, name) for name in HEADERS}
    for name in ("duplicates", "map"):
        (results / f"{name}.csv").write_text("mine")
    (results / "outliers.csv").unlink()
    run(folder)
    assert {name: lines(results, name) for name in HEADERS} == before
    assert [file.read_text() for file in results.glob("*.edited.*")] == ["mine"] * 2
    for lost in ([results / ".hscbench"], [results / ".hscbench", folder / ".snakemake"]):
        for notes in lost:
            shutil.rmtree(notes)
        run(folder)
        assert {name: lines(results, name) for name in HEADERS} == before


@pytest.mark.slow
def test_duplicates_alone_need_no_clustering_and_a_users_list_is_not_overwritten(tmp_path):
    make_collection(tmp_path / "p", CLASSES[:2])
    assert "cluster" not in run(tmp_path, "results/p/duplicates.csv").jobs
    assert lines(tmp_path / "results/p", "duplicates") == []
    (tmp_path / "results/p/map.csv").write_text("mine")
    assert "did not make results/p/map.csv" in run(tmp_path, fails=True).last_error


@pytest.mark.slow
def test_embeddings_without_labels_list_equal_vectors_and_no_doubtful_label(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(30, 5))
    np.savez(
        tmp_path / "v.npz", features=vectors[[*range(30), 3]], ids=[f"={n}" for n in range(31)]
    )
    hscbench(tmp_path, "run", "v.npz", "--config", "algorithms=kmeans", "clusters=2", "seeds=1")
    results = tmp_path / "results/v"
    assert lines(results, "duplicates") == [("0", "=3"), ("0", "=30")]
    assert lines(results, "doubtful_labels") == [] and len(lines(results, "map")) == 31
