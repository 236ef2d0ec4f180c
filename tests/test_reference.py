"""The committed reference, and the paper run from it with no photos."""

import shutil

import numpy as np
import pytest
from pipeline import ROOT, append, copy_checkout, frame, hscbench, recomputed

from hscbench.errors import InputError
from hscbench.evaluation.paper import PAPER_FEATURES
from hscbench.features.extractor import Extractor
from hscbench.features.registry import FEATURES
from hscbench.features.stored import restore
from hscbench.jobs.verification import differences
from hscbench.planning.paths import REFERENCE_FOLDER, Folder
from hscbench.support.storage import read_json, write_csv

REFERENCE = ROOT / "results/reference"
NO_SOURCE = "wang_urls=http://127.0.0.1:1/wang.tar"


def restored(name, max_side=512, **parameters):
    return restore(
        REFERENCE, Extractor(name, FEATURES[name].function, parameters=parameters), max_side
    )


STORED = [
    name
    for name, feature in FEATURES.items()
    if feature.takes == "image" and (feature.by_default or name in PAPER_FEATURES)
]


@pytest.mark.parametrize("name", STORED)
def test_the_stored_descriptors_are_those_of_todays_code(name):
    """If this fails, run `make reference`."""
    assert len(restored(name)) == 1000


@pytest.mark.parametrize("name", STORED)
def test_other_pixels_are_caught(name):
    with pytest.raises(InputError, match="computes other values"):
        restored(name, max_side=380)


def test_other_settings_are_caught():
    with pytest.raises(InputError, match="settings differ"):
        restored("dinov2", revision="main")


def test_a_comment_keeps_the_stored_descriptors_and_a_real_change_asks_for_the_photos(tmp_path):
    home = copy_checkout(tmp_path / "home")
    for name in ("errors.py", "features/color.py"):
        append(home / "src/hscbench" / name, "# edited\n")
    append(home / "src/hscbench/features/ehd.py", "_THRESHOLD = 12\n")
    targets = [f"results/wang/features/{name}.npy" for name in ("color", "ehd")]
    failed = hscbench(tmp_path, "run", *targets, "--config", "offline=true", home=home, fails=True)
    assert (
        "feature ehd: it computes other" in failed.last_error and "wang=PATH" in failed.last_error
    )
    assert [file.name for file in (tmp_path / "results/wang/features").iterdir()] == ["color.npy"]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    return hscbench(folder, "run", "verify", "--config", NO_SOURCE), folder / "results/wang"


def test_when_no_source_answers_the_run_goes_on_and_says_so(paper):
    run, results = paper
    assert (
        not list(results.glob("work/cache/vectors/*/*/*"))
        and len(list(results.glob("clusters/*/*"))) == 25
    )
    for words in ("No photo was read", "-R download", "| hsc ", "needs the photos"):
        assert words in " ".join(run.text.split())
    provenance = read_json(results / "provenance.json", dict)
    assert provenance["source"]["descriptors"] == "stored"
    assert float(provenance["sigma_and_groups"]["ehd/hsc"]["sigma"]) > 0
    sizes = frame(results / "figures/figure3.csv").query("algorithm == 'hierarchical'")["size"]
    assert sizes.tolist() == [769, 215, 6, 3, 2, 1, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("file", "column", "value", "message"),
    [
        ("clusters/ehd/hsc.csv", "seed_0", 9, "hsc on ehd: the labels"),
        ("scores.csv", "rand", 0.5, "hierarchical on ehd: a score"),
        ("claims.csv", "verdict", "fails", "beats_hierarchical: the verdict"),
        ("features/tamura.npy", 0, 0.5, "tamura: an image's descriptor"),
    ],
)
def test_verify_sees_one_changed_value(paper, tmp_path, file, column, value, message):
    results = shutil.copytree(
        paper[1], tmp_path / "wang", ignore=shutil.ignore_patterns("distances")
    )
    if file.endswith(".npy"):
        np.load(results / file, "r+")[0, column] += value
    else:
        table = frame(results / file)
        table.loc[0, column] = value
        write_csv(results / file, table)
    tolerances = {name: feature.tolerance for name, feature in FEATURES.items()}
    (found,) = differences(Folder("wang", str(tmp_path)), REFERENCE_FOLDER, tolerances)
    assert found.startswith(message)


def test_once_the_photos_were_given_they_are_always_used(real_data, tmp_path):
    def run(*config):
        return hscbench(tmp_path, "run", "results/wang/features/ehd.npy", "--config", *config).jobs

    assert not run("offline=true")["extract"]
    assert run(f"wang={real_data / 'data/wang'}")["extract"]
    assert not recomputed(tmp_path / "results/wang", lambda: run("offline=true"))
    assert read_json(tmp_path / "results/wang/work/images/info.json", dict)["photos"]
    failed = hscbench(tmp_path, "run", "--config", f"wang={ROOT / 'docs'}", fails=True)
    assert "holds 0 of Wang's photos" in failed.last_error


def test_images_can_be_left_out_of_the_stored_descriptors(tmp_path):
    target = "results/wang/features/ehd.npy"
    hscbench(tmp_path, "run", target, "--config", "offline=true", "exclude=[1-4]?.jpg")
    assert np.array_equal(np.load(tmp_path / target), restored("ehd")[np.r_[:10, 50:1000]])
