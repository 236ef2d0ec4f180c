"""The summary and its collections in a browser: wide tables, wide figures and the way between."""

import numpy as np
import pytest
from browser import NOTHING_CUT_OFF, chromium, visited
from pipeline import hscbench

CONFIG = """
collections:
  first: {embeddings: first.npz}
  second: {embeddings: second.npz}
algorithms: [ward, kmeans]
grid: {kmeans: {n_init: [1, 2]}}
seeds: 2
subsamples: 0
figure_formats: [png]
"""
# The right edge of each cell's number, a list for each row.
EDGES = """rows => rows.map((row) => [...row.querySelectorAll("td:not(.text)")].map((cell) => {
    const range = new Range();
    range.selectNodeContents(cell.firstChild);
    return Math.round(range.getBoundingClientRect().right);
}))"""
LABELS = """cells => cells.map((cell) =>
    [getComputedStyle(cell, "::before").content, cell.getBoundingClientRect().x])"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, labels = tmp_path_factory.mktemp("summary"), np.arange(60) % 3
    for seed, name in enumerate(("first", "second")):
        noise = np.random.default_rng(seed).normal(0, 0.5 + seed, (60, 3))
        np.savez(folder / f"{name}.npz", features=np.eye(3)[labels] + noise, labels=labels)
    (folder / "config.yaml").write_text(CONFIG)
    hscbench(folder, "run")
    return folder / "results"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_a_collection_leads_back_to_the_summary(browser, results):
    with visited(browser, results / "second/report.html") as page:
        link = page.eval_on_selector("nav a", "link => link.href")
    assert link == (results / "summary/report.html").as_uri()


def test_the_summary_gives_its_settings_and_its_scale(browser, results):
    with visited(browser, results / "summary/report.html") as page:
        shared, first, *_ = page.locator("#provenance tbody").all_inner_texts()
        assert "seeds\t2\tnot set" in shared and "embeddings" not in shared
        assert first.startswith("first") and "embeddings\tfirst.npz" in first
        assert "in percent from 0 to 100" in page.inner_text("#scores_embedding .terms")


def test_numbers_line_up_with_or_without_a_spread(browser, results):
    with visited(browser, results / "summary/report.html") as page:
        table = page.locator("#scores_embedding table").first
        rows = table.locator("tbody tr:not(.block)")
        assert {"±" in text for text in rows.all_inner_texts()} == {True, False}
        assert len({*map(tuple, rows.evaluate_all(EDGES))}) == 1


def test_on_a_phone_columns_keep_their_names_and_line_up(browser, results):
    with visited(browser, results / "summary/report.html", 390) as page:
        assert page.evaluate(NOTHING_CUT_OFF)
        table = page.locator("#scores_embedding .stacked").first
        assert "second NMI" in table.locator("thead").inner_text()
        places = {*map(tuple, table.locator("td:not(.text)").evaluate_all(LABELS))}
        assert len(places) == 6 and len({x for _, x in places}) == 3
        assert '"second ARI"' in dict(places)


def test_on_a_phone_panels_stack_and_the_legend_stays_in_view(browser, results):
    with visited(browser, results / "first/report.html", 390) as page:
        pictures = page.locator("figure img:visible")
        # That is one column of 3.4 inches, whose text is 10 pixels high on this screen.
        assert {each.get_attribute("width") for each in pictures.all()} == {"510"}
        panels = page.locator("#figure-sweep .panels")
        panels.evaluate("panels => scrollBy(0, panels.getBoundingClientRect().top + 100)")
        assert 40 < page.locator("#figure-sweep .key").bounding_box()["y"] < 50
        page.set_viewport_size({"width": 1280, "height": 800})
        assert page.locator("#figure-sweep img:visible").get_attribute("class") == "whole"
