"""hscbench on the oldest libraries that it allows. `make lowest` builds that environment."""

import os

import pytest
from pipeline import frame, hscbench, make_collection
from test_report import add_oddities

COMMAND = os.environ.get("HSCBENCH_TEST_COMMAND", "").split()
pytestmark = pytest.mark.skipif(not COMMAND, reason="HSCBENCH_TEST_COMMAND is not set")


def test_help(tmp_path):
    assert "--full-log" in hscbench(tmp_path, "run", "--help", command=COMMAND).text


def test_every_default_method_on_every_odd_file(tmp_path):
    add_oddities(make_collection(tmp_path / "photos") / "red")
    config = ("--config", "seeds=2", "subsamples=2", "skip_unreadable=true")
    hscbench(tmp_path, "run", "photos", "paper", "leaderboard", *config, command=COMMAND)
    assert frame(tmp_path / "results/photos/audit.csv")["status"].eq("unreadable").sum() == 2
    assert frame(tmp_path / "results/photos/tables/leaderboard.csv")["ari"].count() == 70 + 1
