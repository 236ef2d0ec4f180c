"""The labelled matrices that the benchmarks of `hsc_plus` share.

The data folder holds `mnist/` (IDX files), `wang/`, `<name>.tar.gz` (class folders) for
cifar100_test, coil20, corel5k, coreldb, omniglot and orl, and `dinov2/<name>.npz` (`features` and
`labels`) for caltech101, cifar10, cifar100, cifar100_long_tail, coreldb, omniglot and orl. A
results folder is a run's: `features/<name>.npy`, and `images.csv` with its labels.
"""

import argparse
import gzip
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.preprocessing import scale

from hscbench import describe, read_image
from hscbench.datasets.images.signatures import IMAGE_SUFFIXES
from hscbench.datasets.mnist import read_idx
from hscbench.features.registry import FEATURES

REFERENCE = Path(__file__).parents[1] / "results" / "reference"
HAND_MADE = ["ehd", "invariant", "relational", "tamura", "color", "lbp", "fused"]
SMALLEST_CLASS = 4
# The most classes in each cut, and their sizes as shares of the largest.
CUTS = {
    "one dominant": (7, lambda k: np.where(np.arange(k) < 1, 1, 1 / 15)),
    "three large": (15, lambda k: np.where(np.arange(k) < 3, 1, 1 / 10)),
    "long tail": (30, lambda k: np.geomspace(1, 1 / 30, k)),
}


class Case(NamedTuple):
    group: str
    name: str
    X: np.ndarray
    truth: np.ndarray
    metric: str

    @property
    def k(self) -> int:
        return len(set(self.truth))


def add_folders(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="see labelled.py")
    parser.add_argument("fashion", type=Path, help="the folder of Fashion-MNIST's IDX files")


def add_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--results", nargs="+", type=Path, default=[], help="for hand-made features"
    )


def idx_images(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    """All 70,000 images, the test split last, and their classes."""
    kinds = ("images-idx3", "labels-idx1")
    files = [folder / f"{split}-{kind}-ubyte.gz" for split in ("train", "t10k") for kind in kinds]
    splits = read_idx("0123456789", [gzip.decompress(file.read_bytes()) for file in files])
    images, labels = zip(*splits.values(), strict=True)
    return np.concatenate(images), np.concatenate(labels)


def archived_images(archive: Path) -> tuple[np.ndarray, np.ndarray]:
    """Grey images of one size, and their folders."""
    with tarfile.open(archive) as tar:
        found = {each.name: read_image(tar.extractfile(each)) for each in tar if each.isfile()}
    names = sorted(found)
    classes = np.array([Path(name).parent.name for name in names])
    return np.stack([found[name][..., 0] for name in names]), classes


def pictures(
    data: Path, fashion: Path, most: int, draw: int
) -> Iterator[tuple[str, list[np.ndarray], np.ndarray]]:
    """A seeded sample of each collection of images: its name, RGB images and their classes."""

    def chosen(count: int) -> np.ndarray:
        return np.sort(np.random.default_rng(draw).permutation(count)[:most])

    rows = chosen(1000)
    yield "wang", [read_image(data / "wang" / f"{row}.jpg") for row in rows], rows // 100
    for name in ("corel5k", "coreldb", "cifar100_test", "coil20", "orl", "omniglot"):
        with tarfile.open(data / f"{name}.tar.gz") as tar:
            members = [each for each in tar if each.name.lower().endswith(IMAGE_SUFFIXES)]
            members = [members[row] for row in chosen(len(members))]
            images = [read_image(tar.extractfile(each)) for each in members]
        yield name, images, np.array([str(Path(each.name).parent) for each in members])
    for name, folder in (("mnist", data / "mnist"), ("fashion_mnist", fashion)):
        images, classes = idx_images(folder)
        rows = chosen(len(images))
        yield name, list(as_rgb(images[rows])), classes[rows]


def as_rgb(images: np.ndarray) -> np.ndarray:
    return np.repeat(images[..., None], 3, axis=3)


def pixel_rows(images: np.ndarray) -> np.ndarray:
    """At 32×32, or less."""
    if images.shape[1] > 32:
        images = np.stack([Image.fromarray(each).resize((32, 32)) for each in images])
    return images.reshape(len(images), -1).astype(np.float32) / 255


def dinov2(data: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    with np.load(data / "dinov2" / f"{name}.npz") as arrays:
        return arrays["features"].astype(np.float32), arrays["labels"]


def classes_of(results: Path) -> np.ndarray:
    return pd.read_csv(results / "images.csv", dtype=str, keep_default_na=False)["label"].to_numpy()


def suite(data: Path, fashion: Path) -> Iterator[Case]:
    """The ten standard cases."""
    with np.load(REFERENCE / "features" / "dinov2.npz") as arrays:
        [wang] = arrays.values()
    yield Case("suite", "DINOv2: Wang", wang, classes_of(REFERENCE), "cosine")
    for name in ("cifar10", "cifar100", "cifar100_long_tail", "coreldb", "orl"):
        yield Case("suite", f"DINOv2: {name}", *dinov2(data, name), "cosine")
    for name, folder in (("MNIST", data / "mnist"), ("Fashion-MNIST", fashion)):
        images, classes = (each[-10_000:] for each in idx_images(folder))
        yield Case("suite", f"Pixels: {name} test", pixel_rows(images), classes, "euclidean")
    for name in ("coil20", "orl"):
        images, classes = archived_images(data / f"{name}.tar.gz")
        yield Case("suite", f"Pixels: {name}", pixel_rows(images), classes, "euclidean")


def wider(data: Path, fashion: Path) -> Iterator[Case]:
    """Classes of 8 to 321 images, and many classes of 20."""
    for name in ("caltech101", "omniglot"):
        yield Case("wider", f"DINOv2: {name}", *dinov2(data, name), "cosine")


def uneven_cuts(whole: Iterable[Case], draw: int) -> Iterator[Case]:
    """Three uneven parts of each collection, of random classes. The largest of them stays whole."""
    for case in whole:
        names, counts = np.unique(case.truth, return_counts=True)
        for place, (title, (most, shares_of)) in enumerate(CUTS.items()):
            rng = np.random.default_rng([draw, place])
            chosen = rng.permutation(len(names))[:most]
            chosen = chosen[np.argsort(-counts[chosen], kind="stable")]
            sizes = (counts[chosen[0]] * shares_of(len(chosen))).astype(int).clip(SMALLEST_CLASS)
            rows = np.concatenate(
                [
                    rng.permutation(np.flatnonzero(case.truth == names[each]))[:size]
                    for each, size in zip(chosen, sizes, strict=True)
                ]
            )
            yield Case(title, f"{case.name}, {draw}", case.X[rows], case.truth[rows], case.metric)


def hand_made(results: Path, features: list[str] = HAND_MADE) -> Iterator[Case]:
    for name in features:
        X = np.load(results / "features" / f"{name}.npy")
        yield Case(
            "hand-made", f"{name}: {results.name}", X, classes_of(results), FEATURES[name].metric
        )


def with_sizes(
    X: np.ndarray, classes: np.ndarray, sizes: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Seeded random classes, cut down to these sizes."""
    rng = np.random.default_rng(2027)
    chosen = zip(rng.permutation(np.unique(classes)), sizes, strict=False)
    rows = [rng.permutation(np.flatnonzero(classes == name))[:size] for name, size in chosen]
    return X[np.concatenate(rows)], classes[np.concatenate(rows)]


def development(data: Path, fashion: Path, results: list[Path]) -> Iterator[Case]:
    """The development set: whole collections, and two draws of their uneven cuts."""
    yield from suite(data, fashion)
    yield from wider(data, fashion)
    for folder in results:
        yield from hand_made(folder, HAND_MADE if folder.name == "wang" else ["ehd", "fused"])
    for draw in range(2):
        yield from uneven_cuts(collections(data, fashion, results), draw)


def fresh(data: Path, fashion: Path, results: list[Path]) -> Iterator[Case]:
    """A draw of the uneven cuts that informed no choice."""
    for case in uneven_cuts(collections(data, fashion, results), draw=4):
        yield case._replace(group=f"fresh: {case.group}")


def collections(data: Path, fashion: Path, results: list[Path]) -> Iterator[Case]:
    """Each whole collection, under each kind of feature that it has here."""
    yield from (case for case in suite(data, fashion) if "long_tail" not in case.name)
    yield from wider(data, fashion)
    for folder in results:
        yield from hand_made(folder, ["fused"])


def others(data: Path, fashion: Path, results: list[Path]) -> Iterator[Case]:
    """Few classes, other features, and data that are not images."""

    def tail(largest: int, smallest: int, count: int) -> list[int]:
        return np.geomspace(largest, smallest, count).astype(int).tolist()

    def hog(images: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.stack([describe(each, "hog") for each in as_rgb(images)]), classes

    digits, clothes = (idx_images(folder) for folder in (data / "mnist", fashion))
    objects, faces = (archived_images(data / f"{name}.tar.gz") for name in ("coil20", "orl"))
    of_pixels = {
        "Fashion-MNIST, 1,000 down to 20": with_sizes(*clothes, tail(1000, 20, 10)),
        "Fashion-MNIST, 2,000 and 5 × 80": with_sizes(*clothes, [2000] + [80] * 5),
        "COIL-20, 72 down to 8": with_sizes(*objects, tail(72, 8, 20)),
        "MNIST, 3 × 1,000": with_sizes(*digits, [1000] * 3),
    }
    for name, (images, classes) in of_pixels.items():
        yield Case("others", f"Pixels: {name}", pixel_rows(images), classes, "euclidean")
    for name, (X, classes) in {
        "MNIST, 1,000 down to 30": hog(*with_sizes(*digits, tail(1000, 30, 10))),
        "ORL": hog(*faces),
    }.items():
        yield Case("others", f"HOG: {name}", X, classes, "euclidean")
    for name, (X, classes) in {
        "CorelDB, 80 × 6": with_sizes(*dinov2(data, "coreldb"), [6] * 80),
        "CorelDB, 100 down to 4": with_sizes(*dinov2(data, "coreldb"), tail(100, 4, 30)),
        "CIFAR-10, 2 × 450": with_sizes(*dinov2(data, "cifar10"), [450] * 2),
    }.items():
        yield Case("others", f"DINOv2: {name}", X, classes, "cosine")
    yield Case("others", "scikit-learn's digits", *load_digits(return_X_y=True), "euclidean")
    for name, load in (("wine", load_wine), ("breast cancer", load_breast_cancer)):
        X, classes = load(return_X_y=True)
        yield Case("others", f"Standardised: {name}", scale(X), classes, "euclidean")
