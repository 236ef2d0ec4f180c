"""A folder without labels: its groups, its report, and their export."""

import os
import shutil

import pytest
from browser import opened, shown_ids
from hypothesis import given
from hypothesis import strategies as st
from pipeline import copy_checkout, hscbench, picture, snapshot

from hscbench.cli.export import distinct_names
from hscbench.support.storage import read_csv

CONFIG = ("features=color,ehd", "algorithms=ward,hsc_plus", "seeds=1")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unsorted")
    for number in range(90):
        (photos := folder / "photos" / ("train", "test")[number % 2]).mkdir(
            parents=True, exist_ok=True
        )
        picture(number % 3, number).save(photos / f"={number % 3}_{number // 6}.png")
    hscbench(folder, "run", "photos", "--config", *CONFIG)
    return folder


def clusters_of(folder, method):
    ids, first_seed = read_csv(folder / f"results/photos/clusters/{method}.csv").values()
    return dict(zip(ids, first_seed, strict=True))


def test_the_groups_are_found_without_a_number(folder):
    for method in ("color/hsc_plus", "color/ward"):
        kinds = {(image.split("=")[1][0], k) for image, k in clusters_of(folder, method).items()}
        assert len(kinds) == len({k for _, k in kinds}) == 3
    with opened(folder / "results/photos/report.html") as page:
        assert "sorts the images into 3 groups" in page.locator(".headline").inner_text()
        assert len(shown_ids(page, "#glimpse")) == 3 and not page.locator("#misplaced").is_visible()


@pytest.mark.parametrize("how", [[], ["--copy", "--feature", "ehd", "--algorithm", "ward"]])
def test_export_holds_every_image_once_and_changes_no_original(folder, tmp_path, how):
    def state():
        return {file: file.stat().st_ctime_ns for file in (folder / "photos").rglob("*")}

    before = state()
    said = hscbench(folder, "export", "photos", tmp_path, *how).text
    algorithm, _, feature = said.split("by ")[1].split(",")[0].split()
    assert algorithm == ("ward" if how else "hsc_plus") and state() == before
    table = read_csv(tmp_path / "clusters.csv")
    assert dict(zip(table["id"], table["cluster"], strict=True)) == clusters_of(
        folder, f"{feature}/{algorithm}"
    )
    assert len([*tmp_path.glob("*/*")]) == 90
    for image, cluster, file in zip(*table.values(), strict=True):
        assert file.startswith(f"cluster_{cluster}/") and (tmp_path / file).is_symlink() == (
            not how
        )
        assert (tmp_path / file).read_bytes() == (folder / "photos" / image).read_bytes()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["photos", "."], "not an empty folder"),
        (["photos", "photos/sorted"], "lies among the images"),
        (["fotos", "out"], "there are photos"),
        (["photos", "out", "--feature", "hog"], "Its features: "),
    ],
)
def test_export_refuses_and_writes_nothing(folder, arguments, complaint):
    before = snapshot(folder)
    assert complaint in hscbench(folder, "export", *arguments, fails=True).last_error
    assert snapshot(folder) == before and not (folder / "out").exists()


@given(
    st.lists(st.sampled_from(["a.png", "A.PNG", "a-2.png", "a-3.png", "é", "e\u0301", "x" * 255]))
)
def test_files_of_one_name_are_kept_apart(names):
    found = distinct_names(names)
    assert len({name.lower().replace("e\u0301", "é") for name in found}) == len(names)
    assert found[:1] == names[:1] and all(len(os.fsencode(name)) <= 255 for name in found)


@pytest.mark.slow
def test_a_sample_of_thumbnails_and_none_at_all(folder, tmp_path):
    home = copy_checkout(tmp_path / "home")
    for name, old, new in (
        ("context", "= 12_000", "= 30"),
        ("explorer/contents", "= 150", "= 2"),
    ):
        file = home / f"src/hscbench/reporting/{name}.py"
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    shutil.copytree(folder / "photos", tmp_path / "photos")
    report, config = tmp_path / "results/photos/report.html", ["features=color", "algorithms=ward"]
    hscbench(tmp_path, "run", "photos", "--config", *config, home=home)
    with opened(report) as page:
        assert "Thumbnails are a sample" in page.locator("#explore").inner_text()
        page.fill("#search", ".png")
        page.click("#found .more")
        assert (
            len(shown_ids(page, "#found")) == 90 and 30 <= page.locator("#found img").count() < 60
        )
    assert "UklGR" in report.read_text("utf-8")  # how WebP begins, in Base64
    hscbench(tmp_path, "run", "photos", "--config", *config, "thumbnails=false", home=home)
    assert "UklGR" not in report.read_text("utf-8")
    with opened(report) as page:
        assert len(shown_ids(page, "#members")) == 30 and not page.locator("#explore img").count()
    (tmp_path / "photos/test/=1_0.png").unlink()
    assert (
        "moved or changed" in hscbench(tmp_path, "export", "photos", "out", fails=True).last_error
    )
