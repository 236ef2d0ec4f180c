"""A plain `pip install` on Python 3.15. It takes minutes, so it waits for `pytest -m newest`."""

import subprocess

import pytest
from installing import build_wheel
from pipeline import frame, hscbench, make_collection, recomputed, require
from test_report import add_oddities

pytestmark = pytest.mark.newest
LAZY = """
lazy import helper

class Mine:
    def fit_predict(self, X):
        return X[:, helper.COLUMN] > 0
"""


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    require("python3.15")
    folder = tmp_path_factory.mktemp("newest")
    subprocess.run(["python3.15", "-m", "venv", "env"], cwd=folder, check=True)
    only_wheels = ["--only-binary", ":all:", "--no-binary", "immutables,connection-pool"]
    wheel = f"{build_wheel(folder / 'dist')}[heic]"
    subprocess.run([folder / "env/bin/pip", "install", "--quiet", *only_wheels, wheel], check=True)
    return [folder / "env/bin/hscbench"]


def test_help(tmp_path, command):
    assert "--full-log" in hscbench(tmp_path, "run", "--help", command=command).text


def test_every_default_method_on_every_odd_file(tmp_path, command):
    add_oddities(make_collection(tmp_path / "photos") / "red")
    config = ("--config", "seeds=2", "subsamples=2", "skip_unreadable=true")
    hscbench(tmp_path, "run", "photos", "paper", "leaderboard", *config, command=command)
    assert frame(tmp_path / "results/photos/audit.csv")["status"].eq("unreadable").sum() == 2
    assert frame(tmp_path / "results/photos/tables/leaderboard.csv")["ari"].count() == 88 + 1


def test_what_needs_onnx_runtime_says_that_it_needs_python_314(command):
    code = "from hscbench.support.extras import *; require_extra('it', 'dinov2', ['onnxruntime'])"
    said = subprocess.run([command[0].with_name("python"), "-c", code], capture_output=True)
    assert b"use Python 3.14" in said.stderr


def test_a_lazy_import_counts_as_an_import(tmp_path, command):
    make_collection(tmp_path / "photos")
    (tmp_path / "mine.py").write_text(LAZY)
    target, own = "results/photos/clusters/color/mine.csv", "own_algorithms={mine: mine.py:Mine}"

    def run():
        hscbench(tmp_path, "run", "photos", target, own, command=command)

    for column in range(2):
        (tmp_path / "helper.py").write_text(f"COLUMN = {column}")
        assert "color/mine" in recomputed(tmp_path / "results/photos", run)
