"""The workflow on small collections: what it reruns, and how it fails."""

import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import tifffile
from pipeline import (
    QUICK,
    ROOT,
    append,
    copy_checkout,
    frame,
    hscbench,
    make_collection,
    outcome,
    picture,
    recomputed,
)

from hscbench.support.storage import read_csv, read_json, whole

SMALL = ("features=ehd,color", "algorithms=hsc,kmeans", "seeds=2", "subsamples=2")
COUNTS_DECODES = """
_decode = decode
def decode(source, options):
    if options.max_side > 200:  # thumbnails aside
        with open("decoded", "a") as file:
            file.write(f"{source}\\n")
    return _decode(source, options)
"""
PREPARING = {"download", "scan", "extract", "audit"}


@pytest.mark.slow
def test_a_change_reruns_what_depends_on_it_and_little_else(tmp_path):
    home, photos = copy_checkout(tmp_path / "check out"), make_collection(tmp_path / "photos")
    code, results = home / "src/hscbench", tmp_path / "results/photos"

    def run(*more):
        return hscbench(tmp_path, "run", "photos", "--config", *SMALL, *more, home=home)

    every_method = {f"{f}/{a}" for f in ("ehd", "color") for a in ("hsc", "kmeans")}
    assert recomputed(results, run) == {"ehd", "color"} | every_method
    assert not run().jobs

    (photos / "red/0_0.png").touch()
    assert not recomputed(results, run)

    append(code / "clustering/spectral/hsc.py", "# edited\n")
    assert recomputed(results, run) == {"ehd/hsc", "color/hsc"}

    append(code / "features/color.py", "# edited\n")
    assert recomputed(results, run) == {"color"}  # its values are the same

    (results / "clusters/ehd/kmeans.csv").unlink()
    assert not recomputed(results, run) and (results / "clusters/ehd/kmeans.csv").exists()
    assert recomputed(results, lambda: run("--forcerun", "cluster")) == every_method

    jobs = run("figure_width=3", "figure_formats=svg").jobs
    assert set(jobs) == {"figures", "report", "all"}
    assert (results / "figures/leaderboard.svg").exists()
    assert (results / "figures/leaderboard.pdf").exists()

    # An image, some code and a setting at once: none may hide another.
    before = np.load(results / "features/color.npy")
    picture(2, 50).save(photos / "red/0_0.png")
    picture(1, 50).save(photos / "green/new.png")
    (photos / "blue/2_0.png").unlink()
    run("clusters=2")
    assert not (results / "figures/leaderboard.svg").exists()  # it showed the old numbers
    ids = read_csv(results / "images.csv")["id"]
    assert "green/new.png" in ids and "blue/2_0.png" not in ids
    assert read_csv(results / "clusters/ehd/hsc.csv")["id"] == ids
    assert set(frame(results / "scores.csv")["clusters"]) == {2}
    assert (
        not (np.load(results / "features/color.npy")[ids.index("red/0_0.png")] == before)
        .all(1)
        .any()
    )

    shutil.rmtree(tmp_path / ".snakemake")  # with it go Snakemake's records of the settings
    run()
    assert set(frame(results / "scores.csv")["clusters"]) == {3}


@pytest.mark.slow
def test_results_do_not_depend_on_cores_shards_company_or_being_killed(tmp_path):
    photos = make_collection(tmp_path / "photos")
    for name in ("plain", "killed"):
        (tmp_path / name).mkdir()
    hscbench(tmp_path / "plain", "run", photos, "--cores", 1, "--config", *SMALL)

    arguments = ["run", str(photos), "--cores", "2", "--config", *SMALL, "shard_size=9"]
    command, results = (
        [sys.executable, "-m", "hscbench", *arguments],
        tmp_path / "killed/results/photos",
    )
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, cwd=tmp_path / "killed", start_new_session=True, **quiet
    ) as process:
        while not list(results.glob("work/cache/fits/*/*/*.npz")):
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    assert not (results / "scores.csv").exists()
    hscbench(tmp_path / "killed", *arguments, "--unlock")
    hscbench(tmp_path / "killed", *arguments, "algorithms=ward,kmeans,hsc")
    assert not recomputed(results, lambda: hscbench(tmp_path / "killed", *arguments))
    for file in results.glob("clusters/*/ward.csv"):
        file.unlink()
    assert outcome(results) == outcome(tmp_path / "plain/results/photos")


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    (file := tmp_path / "scores.csv").write_text("old")
    with pytest.raises(OSError, match="No space"), whole(file) as partial:
        partial.write_text("half")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_unreadable_images_stop_the_run_with_the_audit_written(tmp_path):
    photos, results = make_collection(tmp_path / "photos"), tmp_path / "results/photos"
    (photos / "red/empty.jpg").touch()
    failed = hscbench(tmp_path, "run", "photos", "--config", *QUICK, fails=True)
    assert "red/empty.jpg (the file is empty)" in failed.last_error
    assert set(failed.jobs) == PREPARING
    assert read_csv(results / "audit.csv")["status"].count("unreadable") == 1
    hscbench(tmp_path, "run", "photos", "--config", *QUICK, "skip_unreadable=true")
    assert "left out for every method: 1" in (results / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_without_labels_there_are_silhouettes_and_no_scores(tmp_path):
    make_collection(tmp_path, ["."], 12)  # the run's own results lie among the images
    hscbench(tmp_path, "run", ".", "--config", *QUICK, "name=flat", "clusters=3")
    results = tmp_path / "results/flat"
    assert frame(results / "scores.csv")[["rand", "ari", "purity"]].isna().all(axis=None)
    assert frame(results / "tables/leaderboard.csv")["silhouette"].between(-1, 1).all()
    assert len(list(results.glob("sheets/leaderboard/*most_typical.jpg"))) == 3
    assert not hscbench(tmp_path, "run", ".", "--config", *QUICK, "name=flat", "clusters=3").jobs
    failed = hscbench(
        tmp_path, "run", ".", "paper", "--config", "name=flat", "clusters=3", fails=True
    )
    assert "needs labelled images" in failed.last_error


def test_a_mistake_is_one_line_and_starts_nothing(tmp_path):
    failed = hscbench(tmp_path, "run", "nowhere", fails=True)
    assert failed.text.splitlines()[-1].endswith("nowhere: no such file or folder")
    assert not (tmp_path / "results").exists()


def test_a_method_past_the_memory_limit_is_refused_before_it_starts(tmp_path):
    make_collection(tmp_path / "photos")
    failed = hscbench(
        tmp_path, "run", "photos", "--config", *QUICK, "max_memory_gb=1e-6", fails=True
    )
    assert "ward needs" in failed.last_error and set(failed.jobs) == {"download"}


@pytest.mark.slow
def test_several_collections_are_ranked_and_keyword_classes_can_be_labels(tmp_path):
    make_collection(tmp_path / "one")
    ids = [f"{kind}_{number}.png" for kind in range(3) for number in range(8)]
    shutil.make_archive(tmp_path / "two", "zip", tmp_path / "one")
    words = ["cat;pet", "cat"] * 4 + ["oak", "elm"] * 4 + ["sea"] * 8
    (tmp_path / "k.csv").write_text(
        "id,keywords\n" + "".join(map("{},{}\n".format, ids, words, strict=True))
    )
    (tmp_path / "t.csv").write_text("term,broader term\noak,tree\nelm,tree\n")
    (tmp_path / "config.yaml").write_text(
        "collections:\n  first: one\n"
        "  second: {images: two.zip, keywords: k.csv, thesaurus: t.csv, labels: keywords}\n"
    )
    hscbench(tmp_path, "run", "--config", *QUICK, "algorithms=ward,lbg")
    second = tmp_path / "results/second"
    assert set(read_csv(second / "images.csv")["label"]) == {"1 elm", "2 cat"}
    assert read_json(second / "provenance.json", dict)["parameters"]["studies"] == [
        "leaderboard",
        "keywords",
    ]
    assert "Images that the labels drop: 8" in (second / "report.html").read_text("utf-8")
    assert len(list(second.glob("sheets/keywords/*.jpg"))) == 2
    ranks = read_csv(tmp_path / "results/summary/ranks.csv")
    assert list(ranks) == ["algorithm", "first", "second", "mean rank"]


@pytest.mark.slow
def test_the_descriptors_share_one_decoding_and_the_terminal_shows_stages(tmp_path):
    home, photos = copy_checkout(tmp_path / "home"), make_collection(tmp_path / "photos")
    append(home / "src/hscbench/datasets/images/reader.py", COUNTS_DECODES)
    run = hscbench(tmp_path, "run", photos, "--config", "seeds=1", "subsamples=2", home=home)
    twice = 2 * [*map(str, photos.glob("*/*"))]  # the other is for patches, which is learnt
    assert sorted((tmp_path / "decoded").read_text().split()) == sorted(twice)
    assert len(frame(tmp_path / "results/photos/scores.csv")) == 88 + 1
    assert sum(run.jobs.values()) < 16
    assert len(run.text.splitlines()) < 80 and "Finished jobid" not in run.text
    for words in ("Describing the images", "Clustering", "24 images in 3 classes (blue, green"):
        assert words in run.text
    full = hscbench(tmp_path, "run", photos, "--full-log", "--config", *QUICK, home=home)
    assert "Finished jobid" in full.text


def test_a_failure_ends_with_its_cause(tmp_path):
    make_collection(tmp_path / "photos", ["train", "test"])
    failed = hscbench(tmp_path, "run", "photos", "clusters=classes", fails=True)
    assert "needs labels" in failed.text.splitlines()[-1]
    assert "CalledProcessError" not in failed.text and len(failed.text.splitlines()) < 10


def test_names_and_patterns_reach_the_jobs_as_typed_by_plain_snakemake(tmp_path):
    make_collection(tmp_path / "2024_01", ["a/train", "a/masks", "b/test"])
    config = ("images=2024_01", "label_pattern=/(\\d)_\\d[.]png$", "exclude=*/masks", *QUICK)
    snakemake = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
    hscbench(tmp_path, "--config", *config, command=snakemake)
    assert set(read_csv(tmp_path / "results/2024_01/images.csv")["label"]) == {"0", "2"}


def test_twelve_bit_images_share_one_scale_which_the_audit_states(tmp_path):
    for kind, name in enumerate(["dark", "middle", "bright"]):
        (tmp_path / "scans" / name).mkdir(parents=True)
        for number in range(4):
            noise = np.random.default_rng([kind, number]).integers(400, size=(40, 40))
            tifffile.imwrite(
                tmp_path / f"scans/{name}/{number}.tif", np.uint16(noise + 1200 * kind)
            )
    hscbench(tmp_path, "run", "scans", "--config", *QUICK)
    details = set(read_csv(tmp_path / "results/scans/audit.csv")["detail"])
    assert details == {"uint16 values from 0 to 4095 scaled to 8 bits; grey"}
    assert frame(tmp_path / "results/scans/scores.csv")["ari"][0] == 1


@pytest.mark.slow
def test_a_dry_run_writes_no_results_and_then_sees_nothing_to_do(tmp_path):
    make_collection(tmp_path / "photos")
    targets = ("run", "photos", "paper", "leaderboard", "sensitivity")
    assert "report" in hscbench(tmp_path, *targets, "-n", "--config", *QUICK).text
    assert not (tmp_path / "results").exists()
    hscbench(tmp_path, "run", "photos", "--config", *QUICK)
    assert (
        "Nothing to be done" in hscbench(tmp_path, "run", "photos", "-n", "--config", *QUICK).text
    )
    assert "figure3.pdf" in hscbench(tmp_path, *targets, "--summary", "--config", *QUICK).text


def test_an_accented_class_in_an_ascii_locale(tmp_path, monkeypatch):
    ids = [file.name for file in make_collection(tmp_path / "p").glob("*/*")]
    rows = "".join(f"{name},café {name[0]}\n" for name in ids)
    (tmp_path / "labels.csv").write_text("id,label\n" + rows, "utf-8")
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    assert r"caf\xe9 0" in hscbench(tmp_path, "run", "p", *QUICK, "labels=labels.csv").text
