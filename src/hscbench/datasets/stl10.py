"""The labelled part of STL-10 (Coates, Lee and Ng, 2011)."""

import numpy as np

from hscbench.datasets.packs import Split
from hscbench.datasets.published import Published

_CLASSES = ("airplane", "bird", "car", "cat", "deer", "dog", "horse", "monkey", "ship", "truck")


def _split(pixels: bytes, labels: bytes) -> Split:
    """Each plane is stored by columns, and labels count from 1."""
    images = np.frombuffer(pixels, np.uint8).reshape(-1, 3, 96, 96).transpose(0, 3, 2, 1)
    return np.ascontiguousarray(images), [_CLASSES[code - 1] for code in labels]


stl10 = Published(
    "stl10",
    "http://ai.stanford.edu/~acoates/stl10/",
    {
        "train_X.bin": "918c2871b30a85fa023e0c44e0bee87f",
        "train_y.bin": "5a34089d4802c674881badbb80307741",
        "test_X.bin": "7f263ba9f9e0b06b93213547f721ac82",
        "test_y.bin": "36f9794fa4beb8a2c72628de14fa638e",
    },
    lambda contents: {"train": _split(*contents[:2]), "test": _split(*contents[2:])},
    algorithm="md5",
    archive="stl10_binary.tar.gz",
)
