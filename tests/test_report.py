"""The report in a browser and paper.tex in LaTeX, on a folder with every oddity in it."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from browser import NOTHING_CUT_OFF, shown_ids, visited
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pipeline import frame, hscbench, make_collection, picture, require

from hscbench.reporting.macros import macro_names
from hscbench.reporting.markup import Table
from hscbench.support.storage import read_csv

AWKWARD = ["50% R&D_<b>", "=1+1", "[$x^2$] #{é}~\\ 猫"]
HOSTILE = """<img src=x onerror=alert(1)>"'&amp;<!--<script>.png"""
A_DRAWN_POINT = """() => {
    const canvas = document.querySelector("#map canvas"), side = canvas.width;
    const values = canvas.getContext("2d").getImageData(0, 0, side, side).data;
    const at = values.findIndex((value, place) => place % 4 == 3 && value) >> 2;
    return [at % side, Math.floor(at / side)].map((each) => each * canvas.clientWidth / side);
}"""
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
    picture(1, 40).save(folder / HOSTILE)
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


def test_the_page_opens_with_its_conclusion_and_links_to_everything(page, results):
    assert page.locator(".findings .intervals").bounding_box()["y"] < 500
    opening = page.locator(".findings").inner_text()
    assert "central claim" in opening and "beats_" not in page.locator("main").inner_text()
    assert "Rand: the share of pairs" in opening
    terms = page.locator(".terms dt").all_inner_texts()
    assert len(terms) == len(set(terms)) and {"ARI:", "ward:", "color:"} <= set(terms)
    links = set(page.eval_on_selector_all("nav a", "links => links.map(a => a.hash.slice(1))"))
    parts = page.eval_on_selector_all("main figure[id], .claim", "all => all.map(each => each.id)")
    assert len(parts) == 8 + len([*results.glob("tables/*.csv"), *results.glob("figures/*.csv")])
    assert set(parts) <= links and all(page.locator(f"#{link}").count() == 1 for link in links)
    assert [part for part in parts if part.startswith("table")] == ["table1", "table2", "table3"]
    page.locator("nav a[href='#provenance']").click()
    assert page.locator("nav").bounding_box()["y"] == 0
    assert "skip_unreadable" in page.locator("#provenance table").inner_text()
    assert "max_files" not in page.locator("#provenance table").inner_text()
    assert sorted(page.locator("#purity td.text").all_inner_texts()) == sorted(AWKWARD)


def test_the_ranking_sorts_by_any_column(page):
    def column(number):
        return page.locator(f"#leaderboard tbody td:nth-child({number})").all_inner_texts()

    before = column(2)
    page.locator("#leaderboard th", has_text="Algorithm").click()
    assert column(2) == sorted(before) != before
    (heading := page.locator("#leaderboard th", has_text="Δ")).click()
    heading.click()
    gaps = [float(text.split()[0].replace("−", "-")) for text in column(4)]
    assert gaps == sorted(gaps) and gaps[0] < 0
    heading.click()
    assert column(2) == before


@pytest.mark.parametrize(("width", "media"), [(390, "screen"), (1280, "screen"), (688, "print")])
def test_nothing_is_cut_off(page, width, media):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media, color_scheme="dark")
    page.wait_for_function(NOTHING_CUT_OFF, timeout=5000)
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background == "rgb(255, 255, 255)") == (media == "print")


def test_the_menu_gives_each_claims_verdict(page, results):
    verdicts = [each.replace("_", " ") for each in read_csv(results / "claims.csv")["verdict"]]
    assert page.locator("nav .verdict").all_inner_texts() == verdicts


@pytest.mark.parametrize("width", [390, 1280])
def test_a_link_to_the_last_sections_lands_on_them(browser, results, width):
    with visited(browser, results / "report.html", width, "#audit") as page:
        assert 46 < page.locator("#audit h2").bounding_box()["y"] < 110
        if width < 1000:
            page.click("nav summary")
        page.click("nav a[href='#provenance']")
        assert 46 < page.locator("#provenance h2").bounding_box()["y"] < 110


def test_the_page_gives_defaults_scores_and_the_command_to_export(page, results):
    assert "skip_unreadable\ttrue\tfalse" in page.inner_text("#provenance table")
    ari = frame(results / "scores.csv").query("algorithm == 'hsc' and feature == 'ehd'")["ari"]
    assert f"hsc on ehd · ARI {ari.mean():.3f}" in page.locator("#method option").all_inner_texts()
    page.select_option("#method", "color/ward")
    command = "hscbench export 'mes photos é' FOLDER --feature color --algorithm ward"
    assert page.inner_text("#export code") == command
    assert not page.locator("a[href*='summary']").count()


def test_on_a_phone_the_dialog_keeps_its_photo_and_its_buttons(browser, results):
    with visited(browser, results / "report.html", 390) as page:
        page.locator("#members .tile").first.click()
        page.locator("#placings tr").last.scroll_into_view_if_needed()
        assert page.eval_on_selector("dialog .rest", "rest => rest.scrollTop") > 0
        assert all(page.locator(part).bounding_box()["y"] > 0 for part in ("#close", ".large img"))


def test_each_cluster_shows_the_images_of_its_file(page, results):
    classes = dict(zip(*read_csv(results / "images.csv").values(), strict=True))
    ids, clusters = read_csv(results / "clusters/ehd/hsc.csv").values()
    page.select_option("#method", "ehd/hsc")
    misplaced = 0
    for number in range(3):
        members = [image for image, each in zip(ids, clusters, strict=True) if each == str(number)]
        page.select_option("#cluster", index=number + 1)
        assert sorted(order := shown_ids(page, "#members")) == members
        page.check("#doubtful")
        assert shown_ids(page, "#members") == order[::-1]
        page.check("#misplaced")
        wrong = shown_ids(page, "#members")
        (kept,) = {classes[image] for image in members if image not in wrong}
        assert kept not in map(classes.get, wrong)
        misplaced += len(wrong)
        page.uncheck("#misplaced")
        page.uncheck("#doubtful")
    purity = frame(results / "scores.csv").query("algorithm == 'hsc' and feature == 'ehd'")[
        "purity"
    ]
    assert misplaced == round(len(ids) * (1 - purity.iloc[0])) > 0


def test_a_file_is_found_enlarged_and_copied(page, results):
    page.fill("#search", "ONERROR")
    page.locator("#found .tile").click()
    name = f"{AWKWARD[0]}/{HOSTILE}"
    assert page.locator("#name").inner_text() == name
    assert (
        page.eval_on_selector(
            ".large img", "image => image.decode().then(() => image.naturalWidth)"
        )
        == 80
    )
    page.click("#copy")
    assert page.evaluate("navigator.clipboard.readText()") == name
    placings = page.locator("#placings tr").all_inner_texts()
    assert len(placings) == len([*results.glob("clusters/*/*.csv")])
    ids, clusters = read_csv(results / "clusters/color/ward.csv").values()
    assert any(
        row.startswith(f"ward on color\tCluster {clusters[ids.index(name)]} ") for row in placings
    )


def test_the_map_shows_the_image_under_the_pointer(page):
    canvas = page.locator("#map canvas")
    x, y = page.evaluate(A_DRAWN_POINT)
    canvas.hover(position={"x": x, "y": y})
    assert page.locator("#pointed img").is_visible()
    pointed = page.locator("#pointed img").get_attribute("alt")
    canvas.click(position={"x": x, "y": y})
    assert page.locator("#name").inner_text() == pointed
    page.keyboard.press("Escape")
    page.select_option("#colouring", "class")
    assert sorted(page.locator("#legend button:visible").all_inner_texts()) == sorted(AWKWARD)


def test_copies_and_charts_are_shown(page):
    assert {f"{AWKWARD[0]}/{name}" for name in ("copy.png", "0_0.png")} <= {
        *shown_ids(page, "#duplicates")
    }
    assert page.locator(".confusion").count() == page.locator(".dendrogram").count() == 1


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
    assert len(pdfs) == 10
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
