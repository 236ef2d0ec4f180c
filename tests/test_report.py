"""The report in a browser and paper.tex in LaTeX, on a folder with every oddity in it."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pipeline import frame, hscbench, make_collection, picture, require
from playwright.sync_api import sync_playwright

from hscbench.reporting.macros import macro_names
from hscbench.reporting.markup import Table
from hscbench.support.storage import read_csv

AWKWARD = ["50% R&D_<b>", "=1+1", "[$x^2$] #{é}~\\ 猫"]
CONFIG = (
    "features=ehd,color",
    "algorithms=hsc,ward",
    "seeds=2",
    "subsamples=3",
    "skip_unreadable=true",
    "parameters={hsc: {linkage: average}}",
)


def add_oddities(folder):
    for number, (mode, name) in enumerate(
        [
            ("L", "grey.JPG"),
            ("P", "palette.gif"),
            ("CMYK", "cmyk.jpg"),
            ("RGB", "a.webp"),
            ("RGB", "a.tif"),
        ]
    ):
        picture(0, 20 + number).convert(mode).save(folder / name)
    picture(0, 30).save(folder / "png.jpg", "PNG")
    exif = Image.Exif()
    exif[0x0112] = 6
    picture(0, 31).save(folder / "turned.jpg", exif=exif)
    Image.fromarray(np.arange(6400, dtype=np.uint16).reshape(80, 80) * 10).save(folder / "16.png")
    Image.new("RGBA", (50, 50)).save(folder / "clear.png")
    for size in ((1, 1), (3, 500), (6000, 4000)):
        Image.new("RGB", size, "grey").save(folder / f"{size}.jpg")
    shutil.copy(folder / "0_0.png", folder / "copy.png")
    (folder / "half.jpg").write_bytes((folder / "turned.jpg").read_bytes()[:1200])
    for name in ("empty.jpg", "Thumbs.db", "._0_0.png"):
        (folder / name).touch()


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "it's #1: mine"
    photos = make_collection(folder / "mes photos é", AWKWARD)
    add_oddities(photos / AWKWARD[0])
    hscbench(
        folder, "run", photos, "paper", "leaderboard", "sigma", "sensitivity", "--config", *CONFIG
    )
    return folder / "results/mes photos é"


def test_the_audit_accounts_for_every_file(results):
    audit, photos = read_csv(results / "audit.csv"), results.parents[1] / results.name
    found = sorted(file.relative_to(photos).as_posix() for file in photos.glob("*/*"))
    assert audit["id"] == found
    assert [audit["status"].count(s) for s in ("ignored", "unreadable", "duplicate")] == [2, 2, 2]
    kept = [
        i for i, s in zip(found, audit["status"], strict=True) if s not in ("ignored", "unreadable")
    ]
    assert read_csv(results / "images.csv")["id"] == kept
    assert "\n'=1+1," in (results / "tables/purity.csv").read_text("utf-8")


def test_the_report_in_a_browser(results):
    require("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=quiet
        ).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto((results / "report.html").as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert not complaints
        assert page.locator(".findings").bounding_box()["y"] < 200
        assert page.locator("section").count() == 6
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        for part in (
            ".confusion",
            ".dendrogram",
            ".map",
            ".sheet img",
            "#verdicts",
            "#audit table",
        ):
            assert page.locator(part).count()
        assert sorted(page.locator("#purity td.text").all_inner_texts()) == sorted(AWKWARD)


def test_paper_tex_compiles_and_shows_names_as_typed(results):
    require("pdflatex", "pdftotext")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    compiled = subprocess.run(latex, cwd=results, capture_output=True, text=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout[-2000:]
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=results, text=True)
    for name in (*AWKWARD[:2], "[$x^2$] #{é}~\\ [U+732B]"):
        assert name in text
    rand = re.search(r"hscRandEhdHsc\}\{(.*)\}", (results / "numbers.tex").read_text("utf-8"))[1]
    assert f"Rand index of {rand}" in " ".join(text.split())
    assert "Not the defaults: hsc with linkage=average" in " ".join(text.split())
    assert rand not in (results / "paper.tex").read_text("utf-8")


def test_every_table_of_the_changed_method_says_so(results):
    for name in ("table1", "table3", "grid", "purity", "verdicts", "leaderboard"):
        for form in ("csv", "md", "tex"):
            assert "hsc with linkage=average" in (results / f"tables/{name}.{form}").read_text(
                "utf-8"
            )


def test_table_3_and_its_verdict_rest_on_the_same_times(results):
    seconds = frame(results / "tables/table3.csv").set_index("algorithm")["seconds"]
    evidence = frame(results / "claims.csv").set_index("claim")["evidence"]["time_order"]
    gap, low, high = map(float, re.search(r"spectral: (\S+) \((\S+) to (\S+)\)", evidence).groups())
    assert low <= gap <= high
    assert gap == pytest.approx(1000 * (seconds["hsc"] - seconds["spectral"]), abs=0.051)


def test_figures_are_fit_for_print(results):
    pdfs = list(results.glob("figures/*.pdf"))
    assert len(pdfs) == 9
    for pdf in pdfs:
        assert not re.search(rb"/Type3|/CreationDate", pdf.read_bytes())
        assert pdf.with_suffix(".csv").exists() and pdf.with_suffix(".png").exists()


def test_snakemakes_own_report_holds_the_tables_and_figures(results):
    folder = results.parents[1]
    hscbench(folder, "run", folder / results.name, "--report", "r.html", "--config", *CONFIG)
    page = (folder / "r.html").read_text("utf-8")
    assert "figure3.pdf" in page and "table3.csv" in page


def test_markdown_keeps_text_as_text():
    table = Table("t", "", "", ["Class"], [["a|b <b> *c* $d$ _e_ hsc_plus"]])
    assert r"a\|b \<b\> \*c\* \$d\$ \_e\_ hsc_plus" in table.to_markdown()


@given(st.lists(st.text("ab_-A80.=(", min_size=1)))
def test_macro_names_are_distinct_and_all_letters(names):
    macros = macro_names(names)
    assert len(set(macros.values())) == len(set(names))
    assert all(macro.isalpha() for macro in macros.values())
