"""From images to a matrix, in the library."""

import subprocess
import sys

import numpy as np
import pytest
from pipeline import ROOT, frame, hscbench, make_collection

from hscbench import InputError, embed, list_images, read_image

FEATURES = ("ehd", "fused", "patches", "combined", "pixels")


def test_a_folder_its_paths_and_its_arrays_give_a_runs_matrix(tmp_path):
    photos = make_collection(tmp_path / "p", each=4)
    (photos / "red/notes.txt").touch()
    hscbench(tmp_path, "run", "p", *(f"results/p/features/{name}.npy" for name in FEATURES))
    ids, labels = list_images(photos)
    assert frame(tmp_path / "results/p/images.csv").to_dict("list") == {"id": ids, "label": labels}
    paths = [photos / image for image in ids]
    for name in FEATURES:
        for images in (photos, paths, map(read_image, paths)):
            assert np.array_equal(
                embed(images, name), np.load(tmp_path / f"results/p/features/{name}.npy")
            )
    assert embed(paths, "pixels", side=4).shape == (12, 48)


def test_no_row_is_left_out_in_silence(tmp_path):
    (make_collection(tmp_path, each=1) / "red/empty.png").touch()
    for images, message in (
        (tmp_path, "red/empty.png"),
        ([tmp_path / "gone.png"], "gone.png"),
        ([], "no images"),
    ):
        with pytest.raises(InputError, match=message):
            embed(images, "color")
    with pytest.raises(InputError, match="Did you mean 'ehd'"):
        embed(tmp_path, "edh")


def test_the_example(tmp_path):
    script = ROOT / "examples/compare.py"
    said = subprocess.check_output(
        [sys.executable, script, make_collection(tmp_path, each=15)], text=True
    )
    assert len([*filter(None, script.read_text("utf-8").splitlines())]) < 10
    assert "WhitenedKMeans" in said and "hsc_plus  1.0" in said
