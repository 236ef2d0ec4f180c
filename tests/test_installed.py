"""The package as users install it."""

import pytest
from installing import build_wheel, install
from pipeline import QUICK, ROOT, frame, hscbench, make_collection

pytestmark = pytest.mark.slow


def test_the_wheel_works_in_any_folder(tmp_path):
    command = install(build_wheel(tmp_path / "dist"), tmp_path / "env")
    installed = set((tmp_path / "env").rglob("*"))
    (folder := tmp_path / "work").mkdir()

    def run(*arguments, **options):
        return hscbench(folder, *arguments, command=command, **options)

    assert "hsc_plus" in run("list").text
    run("init")
    assert "left as it is" in run("init", fails=True).last_error
    run("run", make_collection(tmp_path / "photos"), "--config", *QUICK)
    assert frame(folder / "results/photos/scores.csv")["ari"][0] == 1
    run("run", "results/wang/clusters/ehd/hsc.csv", "--config", "offline=true")
    labels = "clusters/ehd/hsc.csv"
    stored = ROOT / "results/reference" / labels
    assert (folder / "results/wang" / labels).read_bytes() == stored.read_bytes()
    assert set((tmp_path / "env").rglob("*")) == installed  # it may be read-only


def test_the_demo_from_a_git_url(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    command = install(f"git+{ROOT.as_uri()}", tmp_path / "env")
    run = hscbench(tmp_path, "run", "demo", "--config", "seeds=2", "subsamples=2", command=command)
    assert run.jobs["extract"] == 1 and "wang" not in run.text.lower()
    assert "wang" not in (tmp_path / "results/demo/provenance.json").read_text("utf-8").lower()
    scores = frame(tmp_path / "results/demo/scores.csv").groupby("algorithm")["ari"].mean()
    assert scores["hsc"] > 0.2 > scores["chance"]
