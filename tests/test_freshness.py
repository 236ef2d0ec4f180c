"""No result is stale and no file is lost, whatever is done between runs or to them."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from itertools import product

import pytest
from pipeline import (
    QUICK,
    ROOT,
    frame,
    hscbench,
    make_collection,
    outcome,
    picture,
    recomputed,
    snapshot,
    started,
)

from hscbench import load_results
from hscbench.planning.ownership import Ledger
from hscbench.planning.paths import Folder
from hscbench.support.storage import read_json, scratch_for

LABELS = "results/p/clusters/color/{}.csv"
READERS = """
import os, sqlite3
from contextlib import closing
from pathlib import Path
import numpy as np

def reader(count):
    class Reader:
        def fit_predict(self, X):
            return np.arange(len(X)) % int(count())
    return Reader

def query():
    with closing(sqlite3.connect("data/k.db")) as database:
        return database.execute("pragma user_version").fetchone()[0]

link = reader(lambda: Path("data/link").read_text())
in_results = reader(lambda: Path("results/k.txt").read_text())
memmap = reader(lambda: np.memmap("data/k.bin")[0])
folder = reader(lambda: len(os.listdir("data/folder")))
unseen = reader(query)
wanders = reader(lambda: os.chdir("data") or 2)
"""
WAITS = """
import time
from pathlib import Path
from sklearn.cluster import KMeans

class Waits(KMeans):
    def fit_predict(self, X):
        while Path("hold").is_file():
            Path("waiting").touch()
            time.sleep(0.05)
        return super().fit_predict(X)
"""


def run(folder, *arguments, **options):
    return hscbench(folder, "run", "p", "--config", *QUICK, *arguments, **options)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Tests that share it leave it finished."""
    folder = tmp_path_factory.mktemp("finished")
    make_collection(folder / "p")
    run(folder)
    return folder


@contextmanager
def held(folder, *arguments):
    """A run that is in the middle of clustering."""
    (folder / "hold").touch()
    with started(folder, "run", *arguments) as process:
        while not (folder / "waiting").exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
        try:
            yield process
        finally:
            (folder / "hold").unlink()


def test_a_dry_run_changes_nothing_and_shows_the_stages(finished):
    (finished / LABELS.format("ward")).write_text("edited")
    before = snapshot(finished / "results")
    assert "cluster" in run(finished, "-n", "clusters=2").text
    assert LABELS.format("ward") in run(finished, "--summary").text
    assert snapshot(finished / "results") == before
    run(finished, "--until", "cluster")


def test_the_rule_graph_of_the_docs_is_the_workflows(tmp_path):
    graph = hscbench(tmp_path, "run", "--rulegraph", "mermaid-js").text
    names = dict(re.findall(r"(id\d+)\[(\w+)\]", graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(id\d+) --> (id\d+)", graph)}
    page = re.findall(r"  (\w+) --> (.*)", (ROOT / "docs/workflow.md").read_text("utf-8"))
    assert edges == {(a, b) for a, others in page for b in others.split(" & ")}
    assert not (tmp_path / "results").exists()
    stages = "download extract distances cluster score tables figures report"
    assert all(f"[{stage}]" in graph for stage in stages.split())


def test_only_its_own_unchanged_files_are_removed_and_every_edit_is_kept(finished):
    results = finished / "results/p"
    mine = ["sheets/favourites/123.jpg", "distances/color.npy", "../summary/figures/sweep.pdf"]
    for name in mine:
        (results / name).parent.mkdir(parents=True, exist_ok=True)
        (results / name).write_text("mine")
    edited = ["clusters/color/ward.csv", "paper.tex", "sheets/leaderboard/0_most_typical.jpg"]
    run(finished)
    for name in edited:
        (results / name).write_text(f"my {name}")
    picture(0, 60).save(finished / "p/red/new.png")
    assert "had been edited" in run(finished).text
    assert [(results / name).read_text() for name in mine] == ["mine"] * 3
    for file in (results / name for name in edited):
        kept = [each.read_text() for each in file.parent.glob(f"{file.stem}.edited.*")]
        assert f"my {file.relative_to(results)}" in kept and file.read_bytes()[:3] != b"my "
    assert not run(finished).jobs


def test_files_that_are_half_written_disturb_no_run(finished):
    """A job meets those of the jobs beside it, and those that a kill has left."""
    results, features = finished / "results/p", "features=color,patches"
    run(finished, features)
    folders = [".hscbench/files", ".hscbench/files/figures", "tables", "clusters/color"]
    folders += [each.parent for each in results.glob("work/cache/**/*.npz")]
    ledger = Ledger(Folder("p", str(results.parent)))
    with ExitStack() as writing:
        for folder, suffix in product(set(folders), ("json", "npz", "csv")):
            partial = writing.enter_context(scratch_for(results / folder / f"other.{suffix}"))
            partial.write_text('{"checksum": "0"}')
        assert ledger.files and not [file for file in ledger.files if "other" in file.name]
        picture(1, 61).save(finished / "p/red/newer.png")
        run(finished, features)
        assert "red/newer.png" in load_results(results).clusters("color", "ward")["id"].tolist()
    run(finished)


def test_one_file_can_be_forced_and_a_run_stopped_at_any_rule(finished):
    results, target = finished / "results/p", LABELS.format("ward")
    assert recomputed(results, lambda: run(finished, target, "-R", target)) == {"color/ward"}
    assert set(run(finished, "-R", "download", "--until", "scan").jobs) == {"download", "scan"}


def test_without_thumbnails_no_picture_is_left(finished):
    run(finished, "thumbnails=false")
    assert not [n for n in snapshot(finished / "results/p", "sheets/l*/*") if ".edited." not in n]
    for file in (finished / "results/p").rglob("*.*"):
        assert file.is_dir() or not any(
            sign in file.read_bytes() for sign in (b"WEBPVP8", b"UklGR")
        )


def test_after_touch_the_provenance_says_what_was_run(tmp_path):
    make_collection(tmp_path / "p")
    run(tmp_path, "algorithms=kmeans", "seeds=1", "figure_formats=png")
    run(tmp_path, "--touch", "algorithms=kmeans", "seeds=2", "figure_formats=png")
    jobs = run(tmp_path, "algorithms=kmeans", "seeds=2", "figure_formats=png", "-R", "score").jobs
    parameters = read_json(tmp_path / "results/p/provenance.json", dict)["parameters"]
    assert "cluster" not in jobs and parameters["seeds"] == parameters["repeats"]["seeds"] == 1
    assert frame(tmp_path / "results/p/scores.csv")["seed"].tolist() == [0, 0]


def test_an_own_method_reruns_when_anything_that_it_reads_changes(tmp_path):
    names = ["link", "in_results", "memmap", "folder", "unseen", "wanders"]
    make_collection((project := tmp_path / "project") / "p")
    (project / "readers.py").write_text(READERS)
    own = [f"  {name}: readers.py:{name}" for name in names if name != "unseen"]
    own.append("  unseen: {estimator: readers.py:unseen, reads: data/k.db}")
    (project / "config.yaml").write_text("\n".join(["own_algorithms:", *own]))

    def set_data(folder, k):
        (folder / "data/folder").mkdir(parents=True, exist_ok=True)
        (folder / "results").mkdir(exist_ok=True)
        for name in ("results/k.txt", f"data/{k}.txt", *(f"data/folder/{n}" for n in range(k))):
            (folder / name).write_text(str(k))
        (folder / "data/link").unlink(missing_ok=True)
        (folder / "data/link").symlink_to(f"{k}.txt")
        (folder / "data/k.bin").write_bytes(bytes([k]))
        write = f"import sqlite3; sqlite3.connect('data/k.db').execute('pragma user_version={k}')"
        subprocess.run([sys.executable, "-c", write], cwd=folder, check=True)

    def counts(folder):
        run(folder, "results/p/scores.csv", f"algorithms={','.join(names)}", "seeds=1")
        return frame(folder / "results/p/scores.csv")["clusters"].tolist()[:-1]

    set_data(project, 2)
    assert counts(project) == [2] * 6
    set_data(project, 3)
    (project / ".snakemake/locks").mkdir(exist_ok=True)
    (project / ".snakemake/locks/0.input.lock").write_text("another run's\n")
    assert counts(project) == [3] * 5 + [2]
    set_data(copy := shutil.copytree(project, tmp_path / "copy", symlinks=True), 4)
    assert counts(copy) == [4] * 5 + [2]
    assert not run(project, "results/p/scores.csv", f"algorithms={','.join(names)}", "seeds=1").jobs


def test_one_run_holds_a_collection_and_an_interrupted_one_leaves_nothing_that_disagrees(tmp_path):
    make_collection(tmp_path / "p")
    (tmp_path / "waits.py").write_text(WAITS)
    (tmp_path / "config.yaml").write_text("own_algorithms: {waits: waits.py:Waits}")
    config = ("algorithms=waits,ward", "seeds=1", "figure_formats=png")
    run(tmp_path, *config, "clusters=4")
    with held(tmp_path, "p", *QUICK, *config, "clusters=3") as process:
        shutil.rmtree(tmp_path / ".snakemake/locks")  # as the end of any other run does
        refused = run(tmp_path, *config, "clusters=5", fails=True)
        assert refused.text.count("\n") <= 2 and "another run is at work" in refused.last_error
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=60)[0]
    assert "memory" not in said and "Traceback" not in said
    assert "did not finish" in hscbench(tmp_path, "export", "p", "out", fails=True).last_error
    run(tmp_path, "results/p/tables/leaderboard.csv", *config, "clusters=4")
    assert frame(tmp_path / LABELS.format("ward"))["seed_0"].nunique() == 4
    assert set(frame(tmp_path / "results/p/tables/leaderboard.csv")["clusters"]) == {4}
    run(tmp_path, LABELS.format("ward"), *config, "clusters=2")
    assert not snapshot(tmp_path / "results/p", "scores.csv", "report.html", "tables/*")
    assert "no finished run" in hscbench(tmp_path, "export", "p", "out", fails=True).last_error


def test_an_export_that_is_killed_leaves_no_folder(finished, tmp_path):
    dies = "import os, pathlib, runpy; pathlib.Path.symlink_to = lambda *_: os._exit(9); "
    command = [sys.executable, "-c", dies + "runpy.run_module('hscbench')"]
    hscbench(finished, "export", "p", tmp_path / "out", command=command, fails=True)
    assert not (tmp_path / "out").exists()
    hscbench(finished, "export", "p", tmp_path / "out")
    assert [each.name for each in tmp_path.iterdir()] == ["out"]


def test_a_large_collections_jobs_take_a_feature_each_and_give_the_same_results(tmp_path):
    (tmp_path / "small").mkdir()
    photos, config = make_collection(tmp_path / "p"), ("features=fused,ehd", "algorithms=hsc,ward")
    hscbench(tmp_path / "small", "run", photos, "results/p/scores.csv", *QUICK, *config)
    (photos / ".notes").mkdir()
    for number in range(2500):  # files are all that is known before the first job
        (photos / f".notes/{number}").touch()
    jobs = run(tmp_path, "results/p/scores.csv", *config, "shard_size=1500").jobs
    assert (jobs["extract"], jobs["features"], jobs["cluster"]) == (2, 7, 2)
    assert outcome(tmp_path / "results/p") == outcome(tmp_path / "small/results/p")


def test_a_setting_is_seen_when_a_job_gains_an_output_that_nothing_reads(tmp_path):
    """The second collection's new table is such an output of the first one's job."""
    for name in ("p", "q"):
        make_collection(tmp_path / name, each=2)
    ids = [file.name for file in tmp_path.glob("q/*/*")]
    (tmp_path / "t.csv").write_text("id,cluster\n" + "".join(f"{n},{n[0]}\n" for n in ids))
    arguments = ("run", "results/p/scores.csv", "results/q/scores.csv", *QUICK)
    hscbench(tmp_path, *arguments, "collections={p: p, q: q}")
    more = "collections={p: p, q: {images: q, cluster_tables: {t: t.csv}}}", "algorithms=ward,t"
    hscbench(tmp_path, *arguments, *more, "clusters=2")
    assert frame(tmp_path / "results/p/scores.csv")["clusters"][0] == 2
