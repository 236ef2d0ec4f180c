"""Users' descriptors, algorithms, features and labels."""

import re
import shutil

import pytest
from pipeline import ROOT, append, hscbench, make_collection

from hscbench.datasets.listing import stamp
from hscbench.errors import InputError
from hscbench.features.extraction import extract
from hscbench.features.matrix import as_matrix
from hscbench.frames import read_frame

BROKEN = """
class Broken:
    def fit_predict(self, X):
        return 1 / 0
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
    scores = read_frame(results / "scores.csv").groupby(["feature", "algorithm"])["ari"]
    assert scores.size()["mean_colours"].to_dict() == {"birch": 1, "whitened": 2}
    assert scores.mean()["mean_colours", "birch"] == 1
    assert "whitened" in hscbench(tmp_path, "list").text

    append(tmp_path / "my_methods.py", "# edited\n")
    jobs = run().jobs
    assert (jobs["extract"], jobs["cluster"]) == (1, 3)  # all but birch on color

    (tmp_path / "broken.py").write_text(BROKEN)
    failed = run(
        "own_algorithms={bad: broken.py:Broken}", "algorithms=bad,lbg", "features=color", fails=True
    )
    assert failed.last_error.startswith("algorithm bad on color: it raised ZeroDivisionError")
    assert "broken.py" in (results / "logs/cluster/color/bad.log").read_text()
    assert (results / "clusters/color/lbg.csv").exists()
    assert not list(tmp_path.glob("__pycache__"))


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
    scores = read_frame(tmp_path / "results/photos/scores.csv").query("algorithm != 'chance'")
    found = scores[["feature", "algorithm", "ari"]].to_numpy().tolist()
    assert found == [["mine", "hsc", 1], ["external", "theirs", 1]]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("None", "feature mine on 0_0.png: it returned NoneType"),
        ("image", r"shape \(72, 80, 3\)"),
        ("'text'", "not a vector of numbers"),
        ("exit(3)", "raised SystemExit"),
        ("[float('nan')]", "feature mine is NaN or infinite for 0_0.png"),
        ("image[0, : 1 + image.sum() % 50, 0]", "values for 0_0.png but"),
    ],
)
def test_a_descriptor_that_returns_nonsense_is_named(tmp_path, body, message):
    files = sorted(make_collection(tmp_path, ["."]).iterdir())
    images = [{"id": file.name, "path": str(file), "stamp": stamp(file)} for file in files]
    (tmp_path / "mine.py").write_text(f"from sys import exit\ndef f(image): return {body}")
    extractor = {
        "name": "mine",
        "target": f"{tmp_path}/mine.py:f",
        "parameters": {},
        "max_side": 99,
    }
    with pytest.raises(InputError, match=message):
        as_matrix("mine", extract(extractor, images), [file.name for file in files])
