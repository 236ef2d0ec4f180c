"""Users' descriptors, algorithms, features and labels."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from pipeline import QUICK, ROOT, append, frame, hscbench, make_collection, recomputed

from hscbench.clustering.method import Method, Pair, Repeats
from hscbench.clustering.runner import Trial
from hscbench.datasets.files import find_files
from hscbench.datasets.images.limits import ReadOptions
from hscbench.errors import InputError
from hscbench.features.extraction import Extraction
from hscbench.features.extractor import Extractor

BROKEN = """
import ctypes, os

class Raises:
    def fit_predict(self, X):
        return 1 / 0

class Segfaults:
    def fit_predict(self, X):
        return ctypes.string_at(0) if X.shape[1] == 512 else X[:, 0] > X[:, 0].mean()

def exits(image):
    os._exit(0)
"""
USES_HELPERS = """
import sys
from pathlib import Path
from joblib import Parallel, delayed
sys.path.insert(0, "lib")
import far, near

def side(row, column):
    return row[column] > 0

class Mine:
    def fit_predict(self, X):
        column = far.COLUMN + near.COLUMN + int(Path("column.txt").read_text())
        return Parallel(2)(delayed(side)(row, column) for row in X)
"""


def test_the_documented_plug_in(tmp_path):
    page = (ROOT / "docs/own-methods.md").read_text("utf-8")
    assert (ROOT / "examples/my_methods.py").read_text("utf-8") in page
    shutil.copy(ROOT / "examples/my_methods.py", tmp_path)
    (tmp_path / "config.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    make_collection(tmp_path / "photos")
    results = tmp_path / "results/photos"

    def run(*more, **options):
        repeats = ("seeds=2", "subsamples=0")
        return hscbench(tmp_path, "run", "photos", "--config", *repeats, *more, **options)

    run()
    scores = frame(results / "scores.csv").groupby(["feature", "algorithm"])["ari"]
    assert scores.size()["mean_colours"].to_dict() == {"birch": 1, "whitened": 2}
    assert scores.mean()["mean_colours", "birch"] == 1
    assert "whitened" in hscbench(tmp_path, "list").text

    append(tmp_path / "my_methods.py", "# edited\n")
    assert recomputed(results, run) == {"mean_colours", "mean_colours/whitened", "color/whitened"}
    assert not list(tmp_path.glob("__pycache__"))


@pytest.mark.slow
def test_a_failing_method_costs_only_its_own_cells(tmp_path):
    make_collection(tmp_path / "photos")
    (tmp_path / "broken.py").write_text(BROKEN)
    (tmp_path / "config.yaml").write_text(
        "own_algorithms: {raises: broken.py:Raises, segfaults: broken.py:Segfaults}\n"
        "own_features: {exits: broken.py:exits}\nparameters: {hsc: {sigma: -1}}\n"
        "features: [color, ehd, exits]\nalgorithms: [raises, segfaults, lbg]\n"
    )
    results, repeats = tmp_path / "results/photos", ("--config", "seeds=1", "subsamples=2")
    causes = (
        "algorithm raises on color, ehd: it raised ZeroDivisionError",
        "algorithm segfaults on color: its process was ended by SIGSEGV",
        "feature exits: it ended its process, with exit status 0",
        "algorithm hsc on ",
    )
    for _ in range(2):  # a failure is not forgotten
        failed = hscbench(tmp_path, "run", "photos", "paper", "leaderboard", *repeats, fails=True)
        assert failed.code == 1
        for cause in causes:
            assert failed.text.count(f"hscbench: error: {cause}") == 1
            assert cause in (results / "report.html").read_text("utf-8")
    grid = (
        frame(results / "tables/leaderboard_grid.csv").set_index("feature").select_dtypes("number")
    )
    assert set(grid.stack().dropna().index) == {
        ("color", "lbg"),
        ("ehd", "lbg"),
        ("ehd", "segfaults"),
    }
    assert frame(results / "tables/table3.csv")["ari"].isna().tolist() == [
        False,
        False,
        True,
        False,
    ]
    assert "broken.py" in (results / "logs/cluster/all.log").read_text()

    hscbench(tmp_path, "run", "photos", *repeats, "features=exits", fails=True)
    assert "Every method failed" in (results / "report.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["m", "random"])
@pytest.mark.slow
def test_a_plug_in_can_use_joblib_and_reruns_when_anything_that_it_reads_changes(tmp_path, name):
    make_collection(tmp_path / "photos")
    files = {"near.py": "COLUMN = 0", "lib/far.py": "COLUMN = 0", "column.txt": "0"}
    for file, text in (files | {f"plugins/{name}.py": USES_HELPERS}).items():
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(text)
    own = f"own_algorithms={{mine: plugins/{name}.py:Mine}}"
    target = "results/photos/clusters/color/mine.csv"

    def run():
        return hscbench(tmp_path, "run", "photos", target, "--config", own, "subsamples=0")

    assert "color/mine" in recomputed(tmp_path / "results/photos", run)
    assert not run().jobs
    for file in files if name == "m" else ():
        (tmp_path / file).write_text(files[file].replace("0", "1"))
        assert recomputed(tmp_path / "results/photos", run) == {"color/mine"}


def test_a_feature_can_be_fitted_on_the_whole_collection_and_learns_nothing_from_its_order(
    tmp_path,
):
    make_collection(tmp_path / "photos")
    (tmp_path / "fitted.py").write_text(
        "import numpy as np\n"
        "def centred(images):\n"
        "    means = np.array([image.mean(axis=(0, 1)) for image in images])\n"
        "    return means - means.mean(axis=0)\n"
        "def place(images): return np.arange(len(images))[:, None]\n"
    )
    (tmp_path / "config.yaml").write_text(
        "own_features:\n  centred: {function: fitted.py:centred, fitted: true}\n"
        "  place: {function: fitted.py:place, fitted: true}\n"
    )
    hscbench(tmp_path, "run", "photos", "--config", *QUICK, "features=centred,place")
    centred, place = frame(tmp_path / "results/photos/scores.csv")["ari"][:2]
    assert centred == 1 and place < 0.3


def test_features_and_clusters_made_elsewhere(tmp_path):
    make_collection(tmp_path / "photos")
    rows = [
        f"{kind}_{number},{10 * kind + number / 10}" for number in range(8) for kind in range(3)
    ]
    (tmp_path / "f.csv").write_text("\n".join(["id,value", *rows]))
    (tmp_path / "c.csv").write_text("\n".join(["id,cluster", *(f"{r[:3]},{r[0]}" for r in rows)]))
    tables = ("feature_tables={mine: f.csv}", "cluster_tables={theirs: c.csv}")
    hscbench(
        tmp_path, "run", "photos", "--config", *tables, "features=mine", "algorithms=theirs,hsc"
    )
    scores = frame(tmp_path / "results/photos/scores.csv").query("algorithm != 'chance'")
    found = scores[["feature", "algorithm", "ari"]].to_numpy().tolist()
    assert found == [["mine", "hsc", 1], ["external", "theirs", 1]]


def test_annotations_may_name_what_only_a_type_checker_imports(tmp_path):
    (tmp_path / "typed.py").write_text(
        "class Mine:\n"
        "    def __init__(self, n_clusters: Count = 2): self.k = n_clusters\n"
        "    def fit_predict(self, X: NDArray) -> NDArray: return X[:, 0] % self.k\n"
    )
    method = Method(Pair("f", "mine"), f"{tmp_path}/typed.py:Mine", built_in=False)
    assert Trial(method, Repeats(3), np.arange(9.0)[:, None]).chosen_count() == 3


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("None", "on 0_0.png: it returned NoneType"),
        ("image", r"shape \(72, 80, 3\)"),
        ("'text'", "not a vector of numbers"),
        ("exit(3)", "raised SystemExit"),
        ("[float('nan')]", "it is NaN or infinite for 0_0.png"),
        ("image[0, : 1 + image.sum() % 50, 0]", "values for 0_0.png but"),
    ],
)
def test_a_descriptor_that_returns_nonsense_is_named(tmp_path, monkeypatch, body, message):
    files = find_files(make_collection(tmp_path / "photos", ["."]), 100)
    files = [replace(file, checksum=file.id) for file in files]
    (tmp_path / "mine.py").write_text(f"from sys import exit\ndef f(image): return {body}")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    extractors = [
        Extractor("mine", f"{tmp_path}/mine.py:f"),
        Extractor("color", "hscbench.features.color:color"),
    ]
    extraction = Extraction(extractors, files, ReadOptions())
    with pytest.raises(InputError, match=message):
        extraction.matrix("mine")
    assert extraction.matrix("color").shape == (8, 512)
