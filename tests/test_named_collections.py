"""Standard collections, on files that the tests build and on the real MNIST; splits and samples."""

import gzip
import hashlib
import io
import shutil
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipeline import QUICK, frame, hscbench, make_collection

from hscbench.datasets import cifar, mnist, packs
from hscbench.datasets.files import File
from hscbench.datasets.selection import Selection
from hscbench.datasets.sources import Store, Supply
from hscbench.errors import InputError

DIGITS = np.random.default_rng(0).integers(256, size=(7, 28, 28), dtype=np.uint8)


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


ARRAYS = (DIGITS[:5], np.uint8([3, 1, 4, 1, 5]), DIGITS[5:], np.uint8([9, 2]))
FILES = dict(zip(mnist.mnist.sums, map(idx, ARRAYS), strict=True))
SMALL = replace(mnist.mnist, sums={n: hashlib.sha256(c).hexdigest() for n, c in FILES.items()})


@pytest.fixture
def copy(tmp_path):
    (folder := tmp_path / "copy").mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(gzip.compress(content))
    return folder


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "kept", tmp_path / "new", tmp_path)


def assert_is_the_small_one(source):
    files = packs.listing(Path(source.root))
    assert [(f.id, f.label) for f in files[4:6]] == [("train/00004", "5"), ("test/00000", "9")]
    assert np.array_equal([packs.packed_image(f)[..., 2] for f in files], DIGITS)


@pytest.mark.parametrize(
    "rename", [str, lambda n: f"raw/{n[:-3]}", lambda n: n.replace("-idx", ".idx")[:-3]]
)
def test_a_copy_is_known_by_its_content_however_it_is_packed(tmp_path, store, rename):
    for name, content in FILES.items():
        (file := tmp_path / "copy" / rename(name)).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(gzip.compress(content, 1) if file.suffix == ".gz" else content)
    assert_is_the_small_one(SMALL(Supply(str(tmp_path / "copy")), store))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (Path.unlink, "lacks t10k-labels"),
        (lambda file: file.write_bytes(file.read_bytes()[:20]), "damaged or cut short"),
        (lambda file: file.write_bytes(idx(np.uint8([9, 3]))), "is not mnist's t10k-labels"),
    ],
)
def test_a_wrong_copy_is_named(copy, store, spoil, complaint):
    spoil(copy / "t10k-labels-idx1-ubyte.gz")
    with pytest.raises(InputError, match=complaint):
        SMALL(Supply(str(copy)), store)


def test_a_download_is_kept_until_its_pack_is_changed(copy, store):
    handler = partial(SimpleHTTPRequestHandler, directory=copy)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        served = replace(SMALL, address=f"http://127.0.0.1:{server.server_port}/")
        assert_is_the_small_one(served(Supply(), store))
        with pytest.raises(InputError, match=r"404.*set data_dir=DIR"):
            replace(served, address=served.address + "gone/")(Supply(), store)
        server.shutdown()
    store.new.rename(store.kept)
    assert SMALL(Supply(offline=True), store).root == str(store.kept)
    (store.kept / "index.csv").write_text("id,label\n")
    with pytest.raises(InputError, match="no copy of mnist, and offline=true"):
        SMALL(Supply(offline=True), store)


@pytest.mark.parametrize(
    ("published", "folder", "names", "batches", "labels"),
    [
        (
            cifar.cifar10,
            "cifar-10-batches-bin",
            "batches.meta.txt",
            [*(f"data_batch_{n}" for n in "12345"), "test_batch"],
            [1],
        ),
        (cifar.cifar100, "cifar-100-binary", "fine_label_names.txt", ["train", "test"], [0, 1]),
    ],
)
def test_cifars_records(published, folder, names, batches, labels, tmp_path, store):
    images = np.random.default_rng(0).integers(256, size=(len(batches), 32, 32, 3), dtype=np.uint8)
    contents = {names: b"apple\ntrain\n\n"}
    for name, image in zip(batches, images, strict=True):
        contents[f"{name}.bin"] = bytes(labels) + b"".join(
            image[..., c].tobytes() for c in range(3)
        )
    (archive_name,) = published.sums
    with tarfile.open(archive := tmp_path / archive_name, "w:gz") as tar:
        for name, content in reversed(contents.items()):
            (info := tarfile.TarInfo(f"{folder}/{name}")).size = len(content)
            tar.addfile(info, io.BytesIO(content))
    with pytest.raises(InputError, match="checksum differs"):
        published(Supply(str(tmp_path)), store)
    built = replace(
        published, sums={archive_name: hashlib.sha256(archive.read_bytes()).hexdigest()}
    )
    files = packs.listing(Path(built(Supply(str(tmp_path)), store).root))
    assert np.array_equal([*map(packs.packed_image, files)], images)
    assert (files[-1].id, {file.label for file in files}) == ("test/00000", {"train"})


def selected(ids, **how):
    Selection(**how).apply(files := [*map(File, ids)])
    return [file.id for file in files if file.is_usable]


@given(st.integers(1, 40), st.integers(1, 40), st.integers(0, 9))
def test_a_sample_has_its_size_and_holds_every_smaller_one(size, more, seed):
    ids = [f"{n}.png" for n in range(50)]
    small, large = (selected(ids, sample=each, seed=seed) for each in (size, size + more))
    assert (len(small), len(large)) == (size, min(50, size + more)) and set(small) <= set(large)
    assert selected(ids, sample=25, seed=seed) != selected(ids, sample=25, seed=seed + 1)


def test_a_split_is_no_class_of_that_name():
    assert selected(["Training/car/1", "Test/train/2", "Test/car/3"], split="train") == [
        "Training/car/1"
    ]
    classes = ["car/1", "train/2", "boat/3"]
    assert selected(classes, split="train", split_is_shared=True) == classes
    with pytest.raises(InputError, match="no image lies in a split"):
        selected(classes, split="train")


def test_own_images_may_have_a_standard_name_and_be_sampled(tmp_path):
    for split in ("train", "test"):
        make_collection(tmp_path / "mnist" / split)
    hscbench(tmp_path, "run", "mnist", "--config", *QUICK, "split=test", "sample=20")
    images = frame(tmp_path / "results/mnist/images.csv")
    assert len(images) == 20 and images["id"].str.startswith("test/").all()
    assert set(images["label"]) == {"red", "green", "blue"}


@pytest.mark.slow
def test_mnist_from_its_files_to_a_report(tmp_path, real_data):
    config = ["dataset=mnist", "split=test", "sample=400", "algorithms=ward", "offline=true"]
    assert "no copy of mnist" in hscbench(tmp_path, "run", *config, fails=True).last_error
    hscbench(tmp_path, "run", *config, f"data_dir={real_data / 'data'}")
    results = tmp_path / "results/mnist"
    assert len([*results.rglob("*")]) < 300
    images = frame(results / "images.csv")
    content = gzip.decompress((real_data / "data/mnist/t10k-images-idx3-ubyte.gz").read_bytes())
    rows = images["id"].str.removeprefix("test/").astype(int)
    pixels = np.frombuffer(content, np.uint8, offset=16).reshape(-1, 784)[rows]
    np.testing.assert_allclose(np.load(results / "features/pixels.npy") * 255, pixels, atol=1e-4)
    ari = frame(results / "scores.csv").set_index(["algorithm", "feature"])["ari"]["ward"]
    assert ari["pixels"] > 0.3 and ari["hog"] > 0.5
    shutil.copytree(real_data / "data/mnist", tmp_path / "data/fashion_mnist")
    wrong = hscbench(tmp_path, "run", "dataset=fashion_mnist", "data_dir=data", fails=True)
    assert "is not fashion_mnist's" in wrong.last_error


def test_what_data_dir_holds_instead_is_named(tmp_path, store):
    (tmp_path / "keras").mkdir()
    (tmp_path / "keras/mnist.npz").touch()
    with pytest.raises(InputError, match=r"data_dir holds no copy .* but mnist\.npz"):
        SMALL(Supply(offline=True, data_dir=str(tmp_path / "keras")), store)
