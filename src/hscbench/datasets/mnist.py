"""MNIST (LeCun, Cortes and Burges) and Fashion-MNIST (Xiao, Rasul and Vollgraf), in IDX files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from hscbench.datasets.packs import Split
from hscbench.datasets.published import Published
from hscbench.errors import InputError

_FILES = [
    f"{split}-{kind}-ubyte.gz"
    for split in ("train", "t10k")
    for kind in ("images-idx3", "labels-idx1")
]
_CLOTHES = "t-shirt trouser pullover dress coat sandal shirt sneaker bag ankle_boot"


def _idx(content: bytes) -> np.ndarray:
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)


def read_idx(classes: Sequence[str], contents: list[bytes]) -> dict[str, Split]:
    train, train_labels, test, test_labels = map(_idx, contents)
    return {
        "train": (train, [classes[code] for code in train_labels]),
        "test": (test, [classes[code] for code in test_labels]),
    }


def _from_keras(file: Path) -> list[bytes]:
    """Its arrays as IDX files."""
    try:
        with np.load(file, allow_pickle=False) as loaded:
            arrays = [loaded[name] for name in ("x_train", "y_train", "x_test", "y_test")]
    except KeyError, ValueError, TypeError, EOFError, BadZipFile:
        raise InputError(f"{file} is not Keras's copy of MNIST, or is damaged") from None
    heads = (bytes([0, 0, 8, a.ndim]) + np.array(a.shape, ">u4").tobytes() for a in arrays)
    return [head + array.tobytes() for head, array in zip(heads, arrays, strict=True)]


def _in_idx_files(name: str, address: str, classes: Sequence[str], *sums: str) -> Published:
    files = dict(zip(_FILES, sums, strict=True))
    read, keras = partial(read_idx, classes), {f"{name}.npz": _from_keras}
    return Published(name, address, files, read, sums_are_of_unpacked=True, converters=keras)


mnist = _in_idx_files(
    "mnist",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
    "0123456789",
    "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
)
fashion_mnist = _in_idx_files(
    "fashion_mnist",
    "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
    _CLOTHES.split(),
    "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
    "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
    "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
    "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
)
