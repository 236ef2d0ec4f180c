"""CIFAR-10, CIFAR-100 and its 20 coarse classes (Krizhevsky, 2009), binary or for Python."""

import io
import pickle
import tarfile
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from hscbench.datasets.packs import Split
from hscbench.datasets.published import Published

_ADDRESS = "https://www.cs.toronto.edu/~kriz/"
_PLANES = (3, 32, 32)


def read_binary(
    label_bytes: int, label: int, names: str, splits: dict[str, list[str]], contents: list[bytes]
) -> dict[str, Split]:
    """A record is its labels, the coarsest first, and then its planes."""
    with tarfile.open(fileobj=io.BytesIO(contents[0])) as archive:
        files = {
            PurePosixPath(member.name).name: opened.read()
            for member in archive
            if (opened := archive.extractfile(member))
        }
    classes, found = files[names].decode().split(), {}
    record = np.dtype([("labels", np.uint8, (label_bytes,)), ("planes", np.uint8, _PLANES)])
    for split, batches in splits.items():
        records = np.frombuffer(b"".join(files[name] for name in batches), record)
        images = np.ascontiguousarray(records["planes"].transpose(0, 2, 3, 1))
        found[split] = images, [classes[code] for code in records["labels"][:, label]]
    return found


def read_pickled(key: str, names: str, contents: list[bytes]) -> dict[str, Split]:
    """The training batches, the test batch and the names. Only checked files may come here."""
    *train, test, meta = (pickle.loads(content, encoding="latin1") for content in contents)

    def split(batches: list[dict[str, Any]]) -> Split:
        planes = np.concatenate([batch["data"] for batch in batches]).reshape(-1, *_PLANES)
        labels = [meta[names][code] for batch in batches for code in batch[key]]
        return np.ascontiguousarray(planes.transpose(0, 2, 3, 1)), labels

    return {"train": split(train), "test": split([test])}


def _for_python(name: str, archive: str, sums: dict[str, str], key: str, names: str) -> Published:
    read = partial(read_pickled, key, names)
    return Published(name, _ADDRESS, sums, read, algorithm="md5", archive=archive)


_PICKLED_10 = {
    "data_batch_1": "c99cafc152244af753f735de768cd75f",
    "data_batch_2": "d4bba439e000b95fd0a9bffe97cbabec",
    "data_batch_3": "54ebc095f3ab1f0389bbae665268c751",
    "data_batch_4": "634d18415352ddfa80567beed471001a",
    "data_batch_5": "482c414d41f54cd18b22e5b47cb7c3cb",
    "test_batch": "40351d587109b95175f43aff81a1287e",
    "batches.meta": "5ff9c542aee3614f3951f8cda6e48888",
}
_PICKLED_100 = {
    "train": "16019d7e3df5f24257cddd939b257f8d",
    "test": "f0ef6b0ae62326f3e7ffdfab6717acfc",
    "meta": "7973b15100ade9c7d40fb424638fde48",
}
_BATCHES_10 = {"train": [f"data_batch_{n}.bin" for n in range(1, 6)], "test": ["test_batch.bin"]}

cifar10 = Published(
    "cifar10",
    _ADDRESS,
    {"cifar-10-binary.tar.gz": "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"},
    partial(read_binary, 1, 0, "batches.meta.txt", _BATCHES_10),
    other_forms=(
        _for_python("cifar10", "cifar-10-python.tar.gz", _PICKLED_10, "labels", "label_names"),
    ),
)


def _of_cifar100(name: str, kind: str, label: int) -> Published:
    sha256 = "58a81ae192c23a4be8b1804d68e518ed807d710a4eb253b1f2a199162a40d8ec"
    batches = {"train": ["train.bin"], "test": ["test.bin"]}
    read = partial(read_binary, 2, label, f"{kind}_label_names.txt", batches)
    keys = f"{kind}_labels", f"{kind}_label_names"
    pickled = _for_python(name, "cifar-100-python.tar.gz", _PICKLED_100, *keys)
    return Published(
        name, _ADDRESS, {"cifar-100-binary.tar.gz": sha256}, read, other_forms=(pickled,)
    )


cifar20, cifar100 = _of_cifar100("cifar20", "coarse", 0), _of_cifar100("cifar100", "fine", 1)
