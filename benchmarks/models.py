"""`dinov2` beside plain transformers: speed, agreement, and what each setting costs in ARI.

    python benchmarks/models.py speed FOLDER [--images 64]
    python benchmarks/models.py quality FOLDER [--images 500]

FOLDER holds class folders, or Wang's numbered photos. The sample is of its first ten classes. Both
sides go from decoded images to vectors, on all the cores; with a GPU, both use it.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from transformers import AutoImageProcessor, AutoModel

from hscbench import read_image
from hscbench.features.dinov2 import MODEL, REVISION, dinov2_batch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
processor = AutoImageProcessor.from_pretrained(MODEL, revision=REVISION)
network = AutoModel.from_pretrained(MODEL, revision=REVISION).to(DEVICE)


@torch.inference_mode()
def plain(images, batch=8):
    parts = []
    for first in range(0, len(images), batch):
        inputs = processor(
            [*map(Image.fromarray, images[first : first + batch])], return_tensors="pt"
        )
        parts.append(network(**inputs.to(DEVICE)).pooler_output)
    return torch.nn.functional.normalize(torch.cat(parts)).cpu().numpy()


OURS = {"default": dinov2_batch} | {f"side={n}": partial(dinov2_batch, side=n) for n in (154, 140)}


def sample(folder, count):
    files = sorted(file for file in folder.rglob("*.*") if not file.name.startswith("."))
    names = [str(int(f.stem) // 100) if f.parent == folder else f.parent.name for f in files]
    classes = np.unique(names, return_inverse=True)[1]
    rows = np.random.default_rng(0).permutation(np.flatnonzero(classes < 10))[:count]
    return [read_image(files[row]) for row in rows], classes[rows]


def speed(images, _):
    ways = {f"transformers, batches of {n}": partial(plain, batch=n) for n in (1, 8)} | OURS
    seconds = dict.fromkeys(ways, np.inf)
    for way in ways.values():
        way(images[:2])
    for _ in range(2):
        for name, way in ways.items():
            start = time.perf_counter()
            way(images)
            seconds[name] = min(seconds[name], (time.perf_counter() - start) / len(images))
    peer = min(each for name, each in seconds.items() if name not in OURS)
    print("| | ms an image | Speed-up |\n|---|--:|--:|")
    for name, each in seconds.items():
        print(f"| {name} | {1000 * each:.1f} | {peer / each:.2f}× |")


def quality(images, classes):
    reference = plain(images)
    print("| | Least cosine | Mean cosine | ARI of k-means, ten seeds |\n|---|--:|--:|--:|")
    for name, way in ({"transformers": lambda _: reference} | OURS).items():
        cosines = np.vecdot(X := way(images), reference)
        fits = (KMeans(10, n_init=10, random_state=seed).fit_predict(X) for seed in range(10))
        ari = np.mean([adjusted_rand_score(classes, labels) for labels in fits])
        print(f"| {name} | {cosines.min():.4f} | {cosines.mean():.4f} | {ari:.3f} |", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("what", choices=["speed", "quality"])
parser.add_argument("folder", type=Path)
parser.add_argument("--images", type=int)
given = parser.parse_args()
measure, count = {"speed": (speed, 64), "quality": (quality, 500)}[given.what]
measure(*sample(given.folder, given.images or count))
