"""Time every target and command, each in an empty folder unless the row says otherwise.

    python benchmarks/commands.py DATA SCRATCH

DATA holds wang/, mnist/, corel5k.tar.gz and corel5k_keywords.csv.
"""

import argparse
import shutil
from pathlib import Path

from PIL import Image
from timing import timed

LARGE_PHOTOS, LARGE_SIZE = 100, (4000, 3000)


def make_large_photos(wang: Path, folder: Path) -> None:
    """Wang's photos enlarged to 12 megapixels, with grain, so that they weigh what real ones do."""
    grain = Image.merge("RGB", [Image.effect_noise(LARGE_SIZE, 40)] * 3)
    for number in range(0, 1000, 1000 // LARGE_PHOTOS):
        (folder / str(number // 100)).mkdir(parents=True, exist_ok=True)
        with Image.open(wang / f"{number}.jpg") as photo:
            large = Image.blend(photo.resize(LARGE_SIZE), grain, 0.12)
        large.save(folder / str(number // 100) / f"{number}.jpg", quality=92)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "scratch"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--only", default="", help="run the rows whose title holds this")
    given = parser.parse_args()
    large, runs = given.scratch / "large", given.scratch / "runs"
    if not large.exists():
        make_large_photos(given.data / "wang", large)
    shutil.rmtree(runs, ignore_errors=True)
    photos, offline = ("--config", f"data_dir={given.data}"), ("--config", "offline=true")
    keywords = (
        "keywords",
        given.data / "corel5k.tar.gz",
        f"keywords={given.data}/corel5k_keywords.csv",
    )
    mnist = ("dataset=mnist", "features=pixels", "algorithms=kmeans,hsc_plus")
    rows = [
        ("The paper from the photos, compiling included", "cold", "run", *photos),
        ("The paper from the photos, kernels compiled", "warm", "run", *photos),
        ("The paper again, with nothing to do", "warm", "run", *photos),
        ("The paper again, with wider figures", "warm", "run", *photos, "figure_width=4"),
        ("`verify`, after the paper", "warm", "run", "verify", *photos, "figure_width=4"),
        ("The paper, offline", "offline", "run", *offline),
        ("`sensitivity` on Wang, from the photos", "sensitivity", "run", "sensitivity", *photos),
        ("`sigma` on Wang, from the photos", "sigma", "run", "sigma", *photos),
        (
            "`leaderboard` on Wang, offline",
            "leaderboard",
            "run",
            "leaderboard",
            *offline,
        ),
        ("`demo`", "demo", "run", "demo"),
        ("`keywords` on Corel5k", "keywords", "run", *keywords),
        (
            f"`leaderboard` on {LARGE_PHOTOS} photos of 12 megapixels",
            "large",
            "run",
            large,
        ),
        ("MNIST's 70,000: `kmeans` and `hsc_plus` on `pixels`", "mnist", "run", *photos, *mnist),
        ("`hscbench export` of those 70,000", "mnist", "export", "mnist", "clusters"),
        ("`hscbench list`", "list", "list"),
        ("`hscbench init`", "init", "init"),
    ]
    print("| Run | Seconds | Largest process, MB |\n|---|--:|--:|")
    for title, folder, *arguments in rows:
        if given.only in title:
            timing = timed(runs / folder, *arguments, NUMBA_CACHE_DIR=str(runs / "kernels"))
            print(f"| {title} | {timing.seconds:.1f} | {timing.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
