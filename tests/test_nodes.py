"""A model on a cluster whose nodes differ."""

from pipeline import QUICK, hscbench, make_collection, picture

from hscbench.support.storage import read_json

MODEL = """
import os

def vector(image, precision=None):
    return image.mean(axis=(0, 1))

vector.precision = lambda precision=None: precision or os.environ["NODE"]
"""


def test_a_model_has_a_rule_of_its_own_and_its_precisions_never_mix(tmp_path, monkeypatch):
    make_collection(tmp_path / "p")
    (tmp_path / "m.py").write_text(MODEL)
    own = "own_features={m: {function: m.py:vector, pretrained: true}}"
    arguments = ("run", "p", *QUICK, own, "features=color,m", "figure_formats=png")
    monkeypatch.setenv("NODE", "int8")
    jobs = hscbench(tmp_path, *arguments).jobs
    assert jobs["extract"] == jobs["embed"] == 1
    used = read_json(tmp_path / "results/p/provenance.json", dict)["parameters"]["features_used"]
    assert used["m"]["precision"] == "int8"
    monkeypatch.setenv("NODE", "float32")
    picture(0, 60).save(tmp_path / "p/red/new.png")
    failed = hscbench(tmp_path, *arguments, "results/p/features/m.npy", fails=True)
    assert "in float32 and int8; choose one" in failed.last_error
