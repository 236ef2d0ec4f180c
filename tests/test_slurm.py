"""Runs through a real SLURM. It submits and cancels jobs, so it waits for `pytest -m slurm`."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pipeline import hscbench, make_collection, outcome

pytestmark = pytest.mark.slurm
CONFIG = (
    "--config",
    r"label_pattern=/(\d)_\d[.]png$",
    "features=ehd,color",
    "algorithms=hsc,kmeans",
    "seeds=2",
    "subsamples=2",
)
# This SLURM has one node and no accounting, and answers at once.
SLURM = ("--profile", "slurm", "--slurm-status-command", "squeue")
SLURM += ("--slurm-init-seconds-before-status-checks", 2, "--seconds-between-status-checks", 3)
WAITS_ONCE = """
import os, pathlib, subprocess, time

class Waits:
    def fit_predict(self, X):
        with open("attempts", "a") as file:
            ask = ["squeue", "-h", "-j", os.environ["SLURM_JOB_ID"], "-o", "%A %m"]
            file.write(subprocess.check_output(ask, text=True).replace("M", ""))
        if len(pathlib.Path("attempts").read_text().splitlines()) == 1:
            time.sleep(120)
        return X[:, 0] > 0
"""


def test_a_cluster_gives_the_results_of_a_local_run(tmp_path):
    photos = make_collection(tmp_path / "photos")
    (local := tmp_path / "local").mkdir()
    hscbench(local, "run", photos, *CONFIG)
    # As from a submitting host with more cores than a node has.
    subprocess.run(
        ["scontrol", "create", "PartitionName=all", "Nodes=ALL", "MaxTime=15"], check=True
    )
    site = ("--default-resources", "slurm_partition=all", "--full-log")
    run = hscbench(tmp_path, "run", photos, *SLURM, *site, "--cores", 16, *CONFIG)
    assert 0 < run.text.count("has been submitted") <= 8
    assert not hscbench(tmp_path, "run", photos, *SLURM, *CONFIG).jobs
    assert outcome(tmp_path / "results/photos") == outcome(local / "results/photos")


def test_any_other_scheduler_by_its_submit_command(tmp_path):
    make_collection(tmp_path / "photos")
    submit = "sbatch --parsable -c {threads} --mem {resources.mem_mb} -t {resources.runtime}"
    generic = ("--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit, "--jobs", 4)
    target = "results/photos/clusters/color/ward.csv"
    assert (
        "external jobid" in hscbench(tmp_path, "run", "photos", target, "--full-log", *generic).text
    )
    assert (tmp_path / target).exists()


def test_a_cancelled_job_is_retried_with_more_memory(tmp_path):
    make_collection(tmp_path / "photos")
    (tmp_path / "waits.py").write_text(WAITS_ONCE)
    (tmp_path / "config.yaml").write_text("own_algorithms: {waits: waits.py:Waits}")
    target, attempts = "results/photos/clusters/color/waits.csv", tmp_path / "attempts"
    with ThreadPoolExecutor() as pool:
        run = pool.submit(hscbench, tmp_path, "run", "photos", target, *SLURM)
        while not (attempts.exists() and attempts.read_text()) and not run.done():
            time.sleep(0.2)
        first_job, first_memory = attempts.read_text().split()
        subprocess.run(["scancel", first_job], check=True)
        run.result()
    last_job, last_memory = attempts.read_text().split()[-2:]
    assert last_job != first_job and int(last_memory) == 2 * int(first_memory)
    assert (tmp_path / target).exists()
