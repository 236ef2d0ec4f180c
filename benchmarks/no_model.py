"""What `hsc_plus` reaches without a pretrained model, on `patches` and `combined`.

    python benchmarks/no_model.py DATA FASHION

The data folder also holds `wang/`. Times are for the feature and one fit, from decoded images.
"""

import argparse
import time

import labelled
import numpy as np
import pandas as pd

from hscbench import HSCPlus, describe, read_image
from hscbench.evaluation.scores import score
from hscbench.features.fused import Combined
from hscbench.features.patches import Patches
from hscbench.features.registry import FEATURES


def patches(images, side=28):
    return Patches(side).fit_transform(images)


def combined(photos: list[np.ndarray]) -> np.ndarray:
    names = FEATURES["fused"].parts
    parts = {name: np.stack([describe(photo, name) for photo in photos]) for name in names}
    return Combined().fit_transform(parts | {"patches": patches(photos)})


def collections(options):
    for name, (images, classes) in {
        "MNIST": labelled.idx_images(options.data / "mnist"),
        "Fashion-MNIST": labelled.idx_images(options.fashion),
        "COIL-20": labelled.archived_images(options.data / "coil20.tar.gz"),
        "ORL": labelled.archived_images(options.data / "orl.tar.gz"),
    }.items():
        yield name, patches, labelled.as_rgb(images), classes
    photos = [read_image(options.data / "wang" / f"{number}.jpg") for number in range(1000)]
    yield "Wang", combined, photos, np.arange(1000) // 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    labelled.add_folders(parser)
    parser.add_argument("--seeds", type=int, default=3)
    options, rows = parser.parse_args(), {}
    for name, feature, images, classes in collections(options):
        truth, names = pd.factorize(classes)
        start = time.perf_counter()
        X = feature(images)
        described = time.perf_counter()
        told = [
            HSCPlus(len(names), "euclidean", seed).fit_predict(X) for seed in range(options.seeds)
        ]
        seconds = described - start + (time.perf_counter() - described) / options.seeds
        free = [HSCPlus(None, "euclidean", seed).fit_predict(X) for seed in range(options.seeds)]
        scores = pd.DataFrame([score(truth, labels) for labels in told])
        rows[name, feature.__name__] = {
            "accuracy": scores["accuracy"].mean(),
            "least": scores["accuracy"].min(),
            "ARI": scores["ari"].mean(),
            "ARI, k unknown": np.mean([score(truth, labels)["ari"] for labels in free]),
            "seconds": seconds,
        }
    print(pd.DataFrame(rows).T.to_markdown(floatfmt=".4f"))


if __name__ == "__main__":
    main()
