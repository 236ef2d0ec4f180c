"""How `hsc_plus` copes with bursts of near-copies: its ARI on photos among their own crops.

    python benchmarks/bursts.py corel5k

The folder holds class folders of photos, of which the first ten are used.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from ablation import cluster
from sklearn.metrics import adjusted_rand_score

from hscbench import describe, read_image

CLASSES, FEATURES, LEAST_SIDE = 10, ("color", "ehd"), 0.75
SEEDS = range(5)
VARIANTS = {"": {}, ", no folding": {"leak": -1}}
# The photos that have a burst, and the images in each.
CASES = ((0, 1), (1000, 10), (100, 20), (50, 100), (5, 40))


def crop(photo: np.ndarray, random: np.random.Generator) -> np.ndarray:
    height, width = (photo.shape[:2] * random.uniform(LEAST_SIDE, 1, 2)).astype(int)
    top, left = random.integers(np.subtract(photo.shape[:2], (height, width)) + 1)
    return photo[top : top + height, left : left + width]


def scores(photos: list[np.ndarray], truth: np.ndarray, bursts: int, size: int) -> dict[str, float]:
    """ARI on the photos themselves, when they are clustered together with the crops."""
    random = np.random.default_rng(0)
    cropped = np.repeat(random.permutation(len(photos))[:bursts], size - 1)
    images = [*photos, *(crop(photos[index], random) for index in cropped)]
    found = {}
    for feature in FEATURES:
        X = np.stack([describe(image, feature) for image in images])
        for suffix, changes in VARIANTS.items():
            runs = [cluster(X, CLASSES, "l1", seed, **changes)[: len(photos)] for seed in SEEDS]
            found[feature + suffix] = np.mean([adjusted_rand_score(truth, run) for run in runs])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    classes = sorted(each for each in parser.parse_args().folder.iterdir() if each.is_dir())
    files = [file for folder in classes[:CLASSES] for file in sorted(folder.iterdir())]
    photos, truth = [*map(read_image, files)], np.array([file.parent.name for file in files])
    rows = {f"{b:,} bursts of {size}": scores(photos, truth, b, size) for b, size in CASES}
    print(pd.DataFrame(rows).T.to_markdown(floatfmt=".2f"))


if __name__ == "__main__":
    main()
