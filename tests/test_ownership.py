"""hscbench changes only what it made, and leaves nothing that describes other images."""

import shutil
import tarfile

import numpy as np
import pytest
from pipeline import QUICK, ROOT, frame, hscbench, make_collection, outcome, picture, snapshot

from hscbench.support.steps import Outcome
from hscbench.support.storage import read_csv, read_json

pytestmark = pytest.mark.slow


def run(folder, images, *config, **options):
    return hscbench(folder, "run", images, "--config", *QUICK, *config, **options)


def test_an_input_that_is_an_output_is_refused_and_edits_are_kept(tmp_path):
    make_collection(tmp_path / "p")
    run(tmp_path, "p")
    table = tmp_path / "results/p/images.csv"
    table.write_text(edited := table.read_text().replace(",red", ",crimson"))
    before = snapshot(tmp_path / "results")
    for setting in (f"labels={table}", "cluster_tables={x: results/p/clusters/color/ward.csv}"):
        failed = run(tmp_path, "p", setting, "algorithms=", fails=True)
        assert "Copy it to another folder" in failed.last_error and not failed.jobs
    assert snapshot(tmp_path / "results") == before
    run(tmp_path, "p", "results/p/images.csv")
    assert [file.read_text() for file in table.parent.glob("images.edited.*")] == [edited]


def test_a_folder_that_hscbench_did_not_make_is_refused_untouched(tmp_path):
    shutil.make_archive(tmp_path / "pets", "tar", make_collection(tmp_path / "source"))
    (tmp_path / "results/pets/photos").mkdir(parents=True)
    for name in ("photos/mine.txt", "paper.tex"):
        (tmp_path / "results/pets" / name).write_text("mine")
    before = snapshot(tmp_path / "results")
    assert "did not make results/pets" in run(tmp_path, "pets.tar", fails=True).last_error
    assert snapshot(tmp_path / "results") == before


def test_another_collection_of_the_same_name_is_refused_and_a_moved_one_goes_on(tmp_path):
    first, results = make_collection(tmp_path / "a/train"), tmp_path / "results/train"
    run(tmp_path, first)
    before = outcome(results)
    for file in shutil.copytree(first, tmp_path / "b/train").glob("*/*"):  # even the names agree
        picture(len(file.parent.name), 100 + int(file.stem[-1])).save(file)
    assert "name=" in run(tmp_path, "b/train", fails=True).last_error
    assert outcome(results) == before
    moved = shutil.move(first, tmp_path / "c/train")
    picture(0, 60).save(moved / "red/new.png")
    run(tmp_path, moved)
    assert "red/new.png" in read_csv(results / "images.csv")["id"]


def test_its_own_results_are_no_images_wherever_they_lie(tmp_path):
    photos = make_collection(tmp_path / "photos", ["red", "green", "results"])
    run(photos, ".")
    assert "24 images in 3 classes" in run(tmp_path, "photos").text


def test_new_images_take_all_old_results_with_them_but_none_of_the_users_files(tmp_path):
    for name in ("one", "two"):
        make_collection(tmp_path / name)
    shutil.make_archive(tmp_path / "one", "zip", tmp_path / "one")
    (tmp_path / "config.yaml").write_text("collections: {one: one.zip, two: two}")
    hscbench(tmp_path, "run", "--config", *QUICK, "figure_formats=svg")
    results = tmp_path / "results/one"
    mine = ["notes.txt", "features/mine.npy", "figures/mine.pdf", "sheets/leaderboard/mine.jpg"]
    for name in (*mine, "photos/mine.txt"):
        (results / name).write_text("mine")
    picture(0, 60).save(tmp_path / "one/red/new.png")
    shutil.make_archive(tmp_path / "one", "zip", tmp_path / "one")

    assert "mine.txt. Move them" in run(tmp_path, "one.zip", fails=True).last_error
    (results / "photos/mine.txt").unlink()
    run(tmp_path, "one.zip", "features=ehd")
    left = {name for name in snapshot(results) if "color" in name or name.endswith(".svg")}
    assert all(name.startswith(("work/", ".hscbench/")) for name in left)
    assert not list(tmp_path.glob("results/summary/ranks.*"))
    assert len(np.load(results / "features/ehd.npy")) == 25
    assert [(results / name).read_text() for name in mine] == ["mine"] * len(mine)
    failed = run(
        tmp_path, "one.zip", "own_features={mine: numpy:ravel}", "features=mine", fails=True
    )
    assert "did not make results/one/features/mine.npy" in failed.last_error


def test_what_is_shared_holds_no_local_path_and_the_versions_that_computed_it(tmp_path):
    make_collection(tmp_path / "photos")
    make_collection(tmp_path / "secret_project")
    (tmp_path / "bad.py").write_text("def f(image, model): open(model)")
    (tmp_path / "config.yaml").write_text(
        f"collections: {{photos: {tmp_path}/photos, other: secret_project}}\n"
        f"own_features: {{bad: {{function: {tmp_path}/bad.py:f}}}}\n"
        f"parameters: {{bad: {{model: {tmp_path}/model.bin}}}}\n"
    )
    config, results = ("--config", *QUICK, "features=color,bad"), tmp_path / "results/photos"
    hscbench(tmp_path, "run", *config, fails=True)
    for name in snapshot(results, "*", "tables/*"):
        text = (results / name).read_text("utf-8")
        assert tmp_path.name not in text and "secret_project" not in text, name

    (cached,) = results.glob("work/cache/fits/color/ward/*.npz")
    fit = Outcome.load(cached)
    fit.versions["scikit-learn"] = "0.9"  # as before an upgrade
    fit.save(cached)
    hscbench(tmp_path, "run", *config, "figure_width=3", fails=True)
    provenance = read_json(results / "provenance.json", dict)
    assert provenance["versions"]["scikit-learn"] == "0.9"
    assert "scikit-learn 0.9" in provenance["computed_with"]["clusters/color/ward.csv"]


@pytest.mark.parametrize("moved", [False, True])
def test_format_1_opens_whole_and_is_cleared_only_by_other_images(tmp_path, moved):
    """The archive holds a config.yaml and a results folder as commit 0b8ec00 wrote them."""
    with tarfile.open(ROOT / "tests/data/format1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    results = tmp_path / "results/photos"
    for file in [] if moved else results.glob("work/*.json"):
        file.write_text(file.read_text().replace("/tmp/format1", str(tmp_path)))
    visible = ("*", "features/*", "distances/*", "clusters/*/*", "tables/*", "figures/*")
    files, before = set(snapshot(results, *visible)), outcome(results)
    columns = list(frame(results / "tables/leaderboard.csv"))

    hscbench(tmp_path, "run", "--config", "features=color")
    files |= {"duplicates.csv", "outliers.csv", "doubtful_labels.csv", "map.csv"}
    assert {name for name in snapshot(results, *visible) if "class_map" not in name} == files
    hscbench(tmp_path, "run")
    assert outcome(results) == before
    assert list(frame(results / "tables/leaderboard.csv")) == columns

    picture(0, 60).save(tmp_path / "photos/red/0_0.png")
    hscbench(tmp_path, "run", "--config", "features=color")
    assert not [name for name in snapshot(results, *visible) if "ehd" in name]


def test_format_2_opens_whole_and_is_exported_without_a_run(tmp_path):
    """The archive holds a config.yaml and a results folder as commit ed5a431 wrote them."""
    with tarfile.open(ROOT / "tests/data/format2.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    results, zipped = tmp_path / "results", tmp_path / "results/zipped"
    hscbench(tmp_path, "export", "zipped", "out")
    assert len([*tmp_path.glob("out/cluster_*/*.png")]) == 12
    files, before = set(snapshot(results, "*/[!.]*", "*/[!.lw]*/**/*")), outcome(zipped)
    mine = ["plain/distances/color.npy", "plain/clusters/color/ward.csv"]
    for name in mine:
        (results / name).parent.mkdir(exist_ok=True)
        (results / name).write_text("mine")
    left_by_a_kill = zipped / "work/receipts/.partial.scan.json"
    left_by_a_kill.mkdir()

    hscbench(tmp_path, "run")
    assert files <= set(snapshot(results)) and outcome(zipped) == before
    kept = [results / mine[0], *results.glob("plain/clusters/color/ward.edited.*")]
    assert [file.read_text() for file in kept] == ["mine"] * 2

    hscbench(tmp_path, "run", "results/plain/scores.csv", "dataset=plain", "clusters=2")
    assert not snapshot(results, "summary/*", "summary/tables/*", "summary/figures/*")


def test_new_labels_take_the_old_scores_with_them_and_keep_the_clusters(tmp_path):
    make_collection(tmp_path / "p")
    results = tmp_path / "results/p"
    hscbench(
        tmp_path, "run", "p", "sigma", "leaderboard", "--config", *QUICK, "sigma_feature=color"
    )
    kept = snapshot(results, "features/*", "clusters/*/*")
    hscbench(
        tmp_path, "run", "p", "results/p/images.csv", "--config", *QUICK, r"label_pattern=/(\d)"
    )
    assert snapshot(results, "features/*", "clusters/*/*") == kept
    assert not snapshot(
        results, "*.html", "*.tex", "scores.csv", "tables/*", "figures/*", "sheets/*/*"
    )


def test_results_that_were_changed_or_deleted_are_made_again_even_for_one_target(tmp_path):
    shutil.make_archive(tmp_path / "p", "zip", make_collection(tmp_path / "source"))
    results = tmp_path / "results/p"
    arguments = ("run", "p.zip", "results/p/report.html", "--config", *QUICK)
    hscbench(tmp_path, *arguments)
    names = ("photos/red/0_0.png", "audit.csv", "features/color.npy", "clusters/color/ward.csv")
    for file in (results / name for name in names):
        content = file.read_bytes()
        file.write_bytes(b"spoilt")
        hscbench(tmp_path, *arguments)
        assert file.read_bytes() == content
    assert not hscbench(tmp_path, *arguments).jobs


def test_a_job_that_failed_is_not_passed_over_because_its_old_results_are_there(tmp_path):
    make_collection(tmp_path / "p")
    arguments = ("run", "p", "results/p/report.html", "--config", *QUICK)
    hscbench(tmp_path, *arguments)
    picture(0, 60).save(tmp_path / "p/loose.png")
    for _ in range(2):
        assert "loose.png" in hscbench(tmp_path, *arguments, fails=True).last_error
    shutil.move(tmp_path / "p/loose.png", tmp_path / "p/red")
    (tmp_path / "p/red/empty.png").touch()
    for _ in range(2):
        assert "empty.png" in hscbench(tmp_path, *arguments, fails=True).last_error
    (tmp_path / "p/red/empty.png").unlink()
    hscbench(tmp_path, *arguments)
    assert "25 images" in (tmp_path / "results/p/report.html").read_text("utf-8")
    assert not hscbench(tmp_path, *arguments).jobs
