"""Time and memory from a folder to the report, on 1,000 to 100,000 crops and flips.

    python benchmarks/scale.py SCRATCH FOLDER...

Each FOLDER holds class folders of photos. Writes scale.csv and scale.png in SCRATCH.
"""

import argparse
import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps
from timing import timed

from hscbench import HSCPlus
from hscbench.reporting.style import COLOURS, MARKERS, Style, plain_log_axis, save

SIZES = (1_000, 3_000, 10_000, 30_000, 100_000)
ADDED = 5
CONFIG = ("--config", "features=ehd", "algorithms=hsc_plus,kmeans", "seeds=1", "subsamples=0")


def make_crops(photos: list[Path], folder: Path, numbers: range) -> None:
    """Image i is a seeded crop of photo i, going round the photos as often as needed."""
    for number in numbers:
        source, random = photos[number % len(photos)], np.random.default_rng(number)
        target = folder / f"{source.parents[1].name}_{source.parent.name}" / f"{number}.jpg"
        target.parent.mkdir(parents=True, exist_ok=True)
        with Image.open(source) as photo:
            size = np.multiply(photo.size, random.uniform(0.88, 1)).astype(int)
            corner = random.integers(photo.size - size + 1)
            crop = photo.crop((*corner, *(corner + size)))
        (ImageOps.mirror(crop) if random.integers(2) else crop).save(target, quality=90)


def measure(photos: list[Path], scratch: Path, images: int) -> dict[str, float]:
    folder = scratch / str(images)
    shutil.rmtree(folder, ignore_errors=True)
    make_crops(photos, folder / "crops", range(images))
    whole = timed(folder, "run", "crops", *CONFIG)
    results = folder / "results" / "crops"
    scores = pd.read_csv(results / "scores.csv", index_col="algorithm")
    idle = timed(folder, "run", "crops", *CONFIG)

    X, start = np.load(results / "features" / "ehd.npy"), time.perf_counter()
    HSCPlus(n_clusters=int(scores["clusters"]["hsc_plus"])).fit(X)
    library = time.perf_counter() - start

    make_crops(photos, folder / "crops", range(images, images + ADDED))
    update = timed(folder, "run", "crops", "results/crops/features/ehd.npy", *CONFIG)
    return {
        "images": images,
        "whole run": whole.seconds,
        "kmeans": scores["seconds"]["kmeans"],
        "hsc_plus": scores["seconds"]["hsc_plus"],
        "HSCPlus, all cores": library,
        "nothing to do": idle.seconds,
        f"ehd after adding {ADDED}": update.seconds,
        "largest job, MB": whole.megabytes,
    }


def plot(table: pd.DataFrame, file: Path) -> None:
    style = Style(3.4, "DejaVu Sans", 7)
    style.apply()
    figure = style.figure(2.3, columns=2)
    seconds, memory = figure.subplots(1, 2, sharex=True)
    lines = ("whole run", "kmeans", "hsc_plus", "nothing to do")
    for name, marker, colour in zip(lines, MARKERS, COLOURS, strict=False):
        seconds.loglog(table["images"], table[name], marker=marker, color=colour, ms=4, label=name)
    memory.semilogx(table["images"], table["largest job, MB"], "o-", color=COLOURS[2], ms=4)
    seconds.set(xlabel="Images", ylabel="Seconds")
    memory.set(xlabel="Images", ylabel="Largest job, MB", ylim=(0, None))
    plain_log_axis(seconds.yaxis)
    seconds.set_xticks(table["images"], [f"{images:,}" for images in table["images"]])
    seconds.minorticks_off()
    seconds.legend()
    save(figure, [file])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    given = parser.parse_args()
    photos = sorted(photo for folder in given.folders for photo in folder.glob("*/*.jp*g"))
    photos = [photos[index] for index in np.random.default_rng(0).permutation(len(photos))]
    table = pd.DataFrame([measure(photos, given.scratch, images) for images in given.sizes])
    table.round(1).to_csv(given.scratch / "scale.csv", index=False)
    plot(table, given.scratch / "scale.png")
    print(table.round(1).to_string(index=False))


if __name__ == "__main__":
    main()
