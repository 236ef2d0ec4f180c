"""Collections as other libraries leave them, on files that the tests build."""

import hashlib
import io
import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pipeline import picture
from test_named_collections import ARRAYS, SMALL, assert_is_the_small_one, store  # noqa: F401
from test_planning import folder, invoke  # noqa: F401

from hscbench.datasets import cifar, packs
from hscbench.datasets.files import find_files
from hscbench.datasets.sources import Supply, fetch_own
from hscbench.datasets.stl10 import stl10
from hscbench.errors import InputError

IMAGES = np.random.default_rng(0).integers(256, size=(3, 96, 96, 3), dtype=np.uint8)


def written(published, place, contents):
    """The form, with the sums of these files."""
    place.mkdir(parents=True)
    files = dict(zip(published.sums, contents, strict=True))
    for name, content in files.items():
        (place / name).write_bytes(content)
    return replace(published, sums={n: hashlib.md5(c).hexdigest() for n, c in files.items()})


def read(published, place, store):  # noqa: F811
    files = packs.listing(Path(published(Supply(str(place)), store).root))
    return [(f.id, f.label) for f in files], np.array([*map(packs.packed_image, files)])


@pytest.mark.parametrize(
    ("published", "classes"), [(cifar.cifar100, "cab"), (cifar.cifar20, "YXX")]
)
def test_cifar_as_torchvision_leaves_it(tmp_path, store, published, classes):  # noqa: F811
    data = IMAGES[:, :32, :32].transpose(0, 3, 1, 2).reshape(3, -1)
    parts = [
        {"data": data[:2], "fine_labels": [2, 0], "coarse_labels": [1, 0]},
        {"data": data[2:], "fine_labels": [1], "coarse_labels": [0]},
        {"fine_label_names": "abc", "coarse_label_names": "XY"},
    ]
    form = written(*published.other_forms, tmp_path / "python", map(pickle.dumps, parts))
    rows, images = read(replace(published, other_forms=(form,)), tmp_path / "python", store)
    assert rows == [*zip(["train/00000", "train/00001", "test/00000"], classes, strict=True)]
    assert np.array_equal(images, IMAGES[:, :32, :32])


def test_a_pickle_that_is_not_cifars_is_never_loaded(tmp_path, store, monkeypatch):  # noqa: F811
    written(*cifar.cifar10.other_forms, tmp_path / "python", [pickle.dumps({})] * 7)
    monkeypatch.delattr(pickle, "loads")
    with pytest.raises(InputError, match="is not cifar10's data_batch_1"):
        cifar.cifar10(Supply(str(tmp_path / "python")), store)
    (tmp_path / "python/test_batch").unlink()
    with pytest.raises(InputError, match="lacks test_batch,"):
        cifar.cifar10(Supply(str(tmp_path / "python")), store)


@pytest.mark.parametrize("packed", [False, True])
def test_stl10(tmp_path, store, packed):  # noqa: F811
    planes = [b"".join(image[..., c].T.tobytes() for c in range(3)) for image in IMAGES]
    contents = [planes[0] + planes[1], bytes([1, 10]), planes[2], bytes([8])]
    small = written(stl10, place := tmp_path / "stl10_binary", contents)
    if packed:
        shutil.make_archive(tmp_path / "kept here/stl10_binary", "gztar", tmp_path, "stl10_binary")
    rows, images = read(small, tmp_path / "kept here" if packed else place, store)
    assert [label for _, label in rows] == ["airplane", "truck", "monkey"]
    assert np.array_equal(images, IMAGES)


def test_kerass_mnist_is_checked_by_its_content(tmp_path, store):  # noqa: F811
    arrays = dict(zip(["x_train", "y_train", "x_test", "y_test"], ARRAYS, strict=True))
    np.savez(tmp_path / "mnist.npz", **arrays)
    assert_is_the_small_one(SMALL(Supply(str(tmp_path)), store))
    np.savez(tmp_path / "mnist.npz", **arrays | {"y_test": np.uint8([9, 3])})
    with pytest.raises(InputError, match="is not mnist's t10k-labels"):
        SMALL(Supply(str(tmp_path)), store)


def test_they_are_found_under_data_dir_and_one_may_be_listed_twice(folder):  # noqa: F811
    for name in ("cifar-10-batches-py", "cifar-100-python", "stl10_binary"):
        (folder / name).mkdir()
    (folder / "mnist.npz").touch()
    listed = {"cifar10": None, "cifar20": None, "stl10": None, "mnist": None}
    run = invoke(
        collections=listed | {"held": {"dataset": "mnist", "holdout": "test"}}, data_dir="."
    )
    assert {plan.name: str(Path(plan.place).relative_to(folder)) for plan in run.active} == {
        "cifar10": "cifar-10-batches-py",
        "cifar20": "cifar-100-python",
        "stl10": "stl10_binary",
        "mnist": ".",
        "held": ".",
    }


def test_images_in_the_hubs_parquet_files(folder, store):  # noqa: F811
    picture(0, 0).save(png := io.BytesIO(), "PNG")
    about = json.dumps({"info": {"features": {"label": {"names": ["../cat", "dog"]}}}})
    for name in ("train-00000-of-00002", "train-00001-of-00002", "validation-00000-of-00001"):
        table = pa.table({"img": [{"bytes": png.getvalue(), "path": "x.png"}] * 2, "label": [1, 0]})
        pq.write_table(
            table.replace_schema_metadata({"huggingface": about}),
            file := folder / f"photos/{name}.parquet",
        )
    assert invoke(images=str(file)).active[0].collection.embeddings is None
    files = find_files(Path(fetch_own(Supply(str(folder / "photos")), store).root), 99)
    assert [f.id for f in files if "dog" in f.id] == [
        "train/dog/000000.png",
        "train/dog/000002.png",
        "val/dog/000000.png",
    ]
    assert (
        files[0].id == "train/_._cat/000001.png"
        and Path(files[0].path).read_bytes() == png.getvalue()
    )
