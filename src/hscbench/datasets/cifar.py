"""CIFAR-10 and CIFAR-100 (Krizhevsky, 2009), in their binary archives."""

import io
import tarfile
from functools import partial
from pathlib import PurePosixPath

import numpy as np

from hscbench.datasets.packs import Split
from hscbench.datasets.published import Published

_ADDRESS = "https://www.cs.toronto.edu/~kriz/"
_PLANES = (3, 32, 32)


def read_binary(
    label_bytes: int, names: str, splits: dict[str, list[str]], contents: list[bytes]
) -> dict[str, Split]:
    """A record is its labels, of which the last is the finest, and then its planes."""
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
        found[split] = images, [classes[code] for code in records["labels"][:, -1]]
    return found


cifar10 = Published(
    "cifar10",
    _ADDRESS,
    {"cifar-10-binary.tar.gz": "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"},
    partial(
        read_binary,
        1,
        "batches.meta.txt",
        {"train": [f"data_batch_{n}.bin" for n in range(1, 6)], "test": ["test_batch.bin"]},
    ),
)
cifar100 = Published(
    "cifar100",
    _ADDRESS,
    {"cifar-100-binary.tar.gz": "58a81ae192c23a4be8b1804d68e518ed807d710a4eb253b1f2a199162a40d8ec"},
    partial(read_binary, 2, "fine_label_names.txt", {"train": ["train.bin"], "test": ["test.bin"]}),
)
