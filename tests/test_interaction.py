"""What a reader does with a report, in two browsers, and in Chromium what needs a long list."""

import csv
import os
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from browser import shown_ids
from pipeline import ROOT, hscbench, make_collection, require

from hscbench.clustering.method import Pair
from hscbench.distances.matrix import pairwise
from hscbench.evaluation.truth import Truth
from hscbench.reporting.explorer import contents
from hscbench.support.storage import read_csv

CLASSES = ('=é, "b"', "green", "blue")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("interaction")
    photos = make_collection(folder / "photos", CLASSES, each=90)
    (folder / "one.csv").write_text(
        "id,cluster\n" + "".join(f"{file.name},0\n" for file in photos.glob("*/*"))
    )
    config = [
        "features=color,lbp",
        "algorithms=ward,one",
        "subsamples=0",
        "cluster_tables={one: one.csv}",
    ]
    hscbench(folder, "run", photos, "--config", *config)
    return folder / "results/photos"


@pytest.mark.parametrize("program", ["chromium", "firefox-esr"])
def test_back_reload_the_clipboard_touch_and_the_keyboard(results, program):
    require("node", program)
    if not (ROOT / "node_modules").exists():
        pytest.skip("needs `npm ci`")
    done = subprocess.run(
        ["node", "--test", ROOT / "tests/interaction/report.test.js"],
        env=os.environ
        | {"REPORT": results / "report.html", "BROWSER_PROGRAM": shutil.which(program)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def saved(page, part, words="Save CSV"):
    with page.expect_download() as download:
        page.locator(part).get_by_text(words).first.click()
    return download.value.path()


def test_a_saved_list_is_whole_and_its_names_stay_text(page, results):
    page.select_option("#method", "lbp/ward")
    file, (ids, clusters) = (
        saved(page, "#members"),
        read_csv(results / "clusters/lbp/ward.csv").values(),
    )
    listed = read_csv(file)
    assert sorted(zip(listed["id"], listed["cluster"], strict=True)) == sorted(
        zip(ids, clusters, strict=True)
    )
    with file.open(encoding="utf-8", newline="") as text:
        assert {row["class"] for row in csv.DictReader(text)} == {f"'{CLASSES[0]}", *CLASSES[1:]}


def test_a_saved_table_has_numbers_and_the_latex_of_its_file(page, results):
    assert (
        saved(page, "#leaderboard", "Save LaTeX").read_bytes()
        == (results / "tables/leaderboard.tex").read_bytes()
    )
    table, unrounded = (
        read_csv(saved(page, "#leaderboard")),
        read_csv(results / "tables/leaderboard.csv"),
    )
    assert table["Block"] == unrounded["block"]
    assert [*map(float, table["ARI"])] == [round(float(each), 3) for each in unrounded["ari"]]


def test_a_class_is_picked_on_the_map(page):
    page.select_option("#colouring", "class")
    page.locator("#legend").get_by_text("green").click()
    assert page.locator("#legend [aria-pressed=true]").inner_text() == "green"
    assert sorted(read_csv(saved(page, "#picked"))["id"]) == sorted(
        f"green/1_{n}.png" for n in range(90)
    )
    for part in ("fill", "d"):
        assert len({mark.get_attribute(part) for mark in page.locator("#legend path").all()}) == 3


def test_the_search_shows_its_results_and_takes_a_quoted_path(page):
    for path in (
        '"C:\\my photos\\green\\1_7.png"',
        "'/home/me/green/1_7.png' ",
        "file:///green/1%5F7.png",
    ):
        page.locator("#charts").scroll_into_view_if_needed()
        page.fill("#search", path)
        assert shown_ids(page, "#found") == ["green/1_7.png"]
        assert 0 < page.locator("#found .tile").bounding_box()["y"] < 700


def test_the_dialog_shows_the_nearest_images(page, results):
    ids, X = read_csv(results / "images.csv")["id"], np.load(results / "features/color.npy")
    page.locator("#members .tile").first.click()
    distances = pairwise(X, "l1")[ids.index(page.inner_text("#name"))]
    similar = shown_ids(page, "#similar")
    assert [distances[ids.index(each)] for each in similar] == pytest.approx(
        np.sort(distances)[1:6]
    )
    page.locator("#similar .tile").last.click()
    assert page.inner_text("#name") == similar[-1]


def test_a_cluster_in_the_dialog_leads_to_the_image_marked(page, results):
    last = read_csv(results / "images.csv")["id"][-1]
    page.check("#misplaced")
    page.fill("#search", last)
    page.click("#found .tile")
    page.locator("#placings tr", has_text="one on").get_by_text("Cluster 0").click()
    marked = page.locator("#members .marked:focus")
    assert marked.get_attribute("title") == last and 0 < marked.bounding_box()["y"] < 700
    page.click("#members .earlier")
    assert len({*shown_ids(page, "#members")}) == 270


def test_print_unfolds_or_says_what_it_leaves_out(page, tmp_path):
    require("pdftotext", "pdfimages")
    page.fill("#search", ".png")
    page.pdf(path=tmp_path / "report.pdf")
    text = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], text=True)
    assert "Not printed: 240 more" in text and '"checksums"' in text and "Save CSV" not in text
    pictures = subprocess.check_output(["pdfimages", "-list", tmp_path / "report.pdf"], text=True)
    assert pictures.count(" image ") >= page.locator("img:visible").count() > 60
    assert not page.locator("#provenance pre").is_visible()


def test_rows_are_sorted_within_their_blocks(page):
    def blocks():
        return [
            body.locator("td:first-child").all_inner_texts()
            for body in page.locator("#leaderboard tbody").all()
        ]

    before = blocks()
    page.locator("#leaderboard th", has_text="Feature").first.dblclick()
    assert (
        len(before) == 2 and blocks() == [sorted(each, reverse=True) for each in before] != before
    )
    assert page.locator("#leaderboard tbody tr.block:first-child").count() == 2


def test_in_a_large_collection_similar_images_are_of_the_sample(monkeypatch):
    monkeypatch.setattr(contents, "MOST_THUMBNAILS", 40)
    X, labels = np.random.default_rng(0).normal(size=(100, 4)), np.arange(100) % 2
    runs = {Pair("f", "a"): SimpleNamespace(labels=[labels])}
    ids, features = [*map(str, range(100))], {"f": (X, "l1")}
    made, _ = contents.contents_of(ids, Truth.of([""] * 100), runs, features)
    nearest = np.argsort(pairwise(X[made.mapped], "l1"))[:, 1:6]
    assert len(nearest) == 40 and (np.arange(40) + made.similar.steps == nearest.T).all()
