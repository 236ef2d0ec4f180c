"""examples/config.yaml on small collections, with the real peers and a real model."""

import shutil
import subprocess

import pytest
from browser import NOTHING_CUT_OFF, opened
from pipeline import ROOT, frame, hscbench, make_collection, require, require_packages
from ruamel.yaml import YAML

pytestmark = pytest.mark.slow
NAMES = ["first", "set-2", "set_2", "猫 4"]
TWO_COLUMNS = r"""\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}
\DeclareUnicodeCharacter{732B}{cat}
\input{first/numbers}\input{set-2/numbers}\input{set_2/numbers}\input{summary/numbers}
\begin{document}%s
\begin{table*}\input{summary/tables/scores_pixels}\end{table*}
\begin{table}\input{summary/tables/ranks}\end{table}
\begin{table*}\input{first/tables/leaderboard}\end{table*}
\end{document}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    require_packages("umap", "evoc", "finch", "transformers")
    folder = tmp_path_factory.mktemp("example")
    shutil.copy(ROOT / "examples/my_methods.py", folder)
    config = YAML(typ="safe").load(ROOT / "examples/config.yaml")
    for place, name in enumerate(NAMES):
        make_collection(folder / "data" / name, each=14 + place)
    config |= {"collections": {name: f"data/{name}" for name in NAMES}, "seeds": 2, "subsamples": 0}
    config |= {"grid": {"whitened": {"components": [2, 5]}}, "parameters": {"dinov2": {"side": 56}}}
    YAML(typ="safe").dump(config, folder / "config.yaml")
    hscbench(folder, "run", "--config", f"dataset={','.join(NAMES[:1])}")
    config |= {"features": ["pixels"], "algorithms": ["whitened", "kmeans", "leiden", "finch"]}
    del config["parameters"]
    shutil.copy(folder / "results/first/tables/leaderboard.csv", folder / "with_peers.csv")
    YAML(typ="safe").dump(config, folder / "config.yaml")
    hscbench(folder, "run")
    return folder


def latex(folder, name):
    require("pdflatex", "pdftotext")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", name]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def test_every_peer_runs_and_those_that_choose_k_stand_apart(folder):
    table = frame(folder / "with_peers.csv")
    table = table[~table["block"].str.contains("grid") & (table["algorithm"] != "chance")]
    assert len(table) == 22 and table.query("feature == 'dinov2'")["ari"].median() > 0.9
    choosing = table[table["block"].str.endswith("k not given")]
    assert set(choosing["algorithm"]) == {"umap_hdbscan"}
    assert choosing["noise"].between(0, 1).all()


def test_the_summary_holds_every_score(folder):
    scores = frame(folder / "results/summary/scores.csv")
    for name in NAMES:
        own = frame(folder / "results" / name / "scores.csv")
        assert (
            scores.query("collection == @name")[own.columns].to_numpy().tolist()[:-2]
            == own.to_numpy().tolist()[:-2]
        )
    assert frame(folder / "results/summary/tables/friedman.csv")["collections"].tolist() == [4]
    with opened(folder / "results/summary/report.html", width=390) as page:
        assert page.locator("img.whole").count() == 2 and page.evaluate(NOTHING_CUT_OFF)
        assert "whitened (oracle)" in page.locator("#scores_pixels").inner_text()


def test_the_paper_compiles_and_nothing_overflows(folder):
    compiled = latex(folder / "results/summary", "paper.tex")
    assert compiled.returncode == 0, compiled.stdout[-2000:]
    assert "Overfull" not in compiled.stdout and "too large" not in compiled.stdout


def test_several_collections_macros_and_tables_go_in_a_two_column_article(folder):
    macros = r"\hscFirstImages, \hscSetDashTwoImages, \hscSetTwoImages, \hscSummaryCollections"
    (folder / "results/mine.tex").write_text(TWO_COLUMNS % macros)
    compiled = latex(folder / "results", "mine.tex")
    assert compiled.returncode == 0 and "Overfull" not in compiled.stdout, compiled.stdout[-2000:]
    text = subprocess.check_output(["pdftotext", folder / "results/mine.pdf", "-"], text=True)
    assert "42, 45, 48, 4" in text
    (folder / "results/mine.tex").write_text(TWO_COLUMNS % r"\hscImages")
    assert "Several collections define" in latex(folder / "results", "mine.tex").stdout


def test_a_deleted_table_is_made_again_and_nothing_else(folder):
    (table := folder / "results/summary/tables/scores_pixels.tex").unlink()
    assert set(hscbench(folder, "run").jobs) == {"summary", "all"} and table.exists()


def test_a_model_that_cannot_be_had_stops_the_run_before_any_image_is_read(folder, tmp_path):
    own = ["own_features={vit: {model: nobody/nothing}}", "features=color,vit", "offline=true"]
    result = hscbench(tmp_path, "run", folder / "data/first", "--config", *own, fails=True)
    assert "Cannot load the model nobody/nothing" in result.last_error
    assert "extract" not in result.jobs


def test_a_changed_image_is_seen_when_the_model_changes_too(tmp_path):
    require_packages("transformers")
    photos = make_collection(tmp_path / "photos", each=2)
    for side in (28, 42):
        model = f"parameters={{dinov2: {{side: {side}, precision: float32}}}}"
        hscbench(tmp_path, "run", photos, "results/photos/features/dinov2.npy", model)
        assert len(frame(tmp_path / "results/photos/images.csv")) == len([*photos.glob("*/*")])
        next(photos.glob("*/*")).unlink()
