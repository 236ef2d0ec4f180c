"""How long `hscbench assign` takes, how well it places images, and how many it leaves out.

    python benchmarks/assign.py DATA SCRATCH

10,000 of CorelDB's photos are clustered without labels, and the other 800 are new. Images of other
collections are strangers.
"""

import subprocess
import sys
import tarfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

data, scratch = (Path(each).absolute() for each in sys.argv[1:])


def hscbench(*arguments) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "hscbench", *arguments], cwd=scratch, check=True)
    return time.perf_counter() - start


def shuffled_files(name: str) -> list[Path]:
    if not (scratch / name).exists():
        with tarfile.open(data / f"{name}.tar.gz") as tar:
            tar.extractall(scratch / name)
    files = sorted(file for file in (scratch / name).rglob("*") if file.is_file())
    return [files[row] for row in np.random.default_rng(0).permutation(len(files))]


def assign(files: list[Path]) -> tuple[pd.DataFrame, float]:
    seconds = hscbench("assign", "known", *files, "--output", "new.csv")
    return pd.read_csv(scratch / "new.csv"), seconds


photos = shuffled_files("coreldb")
if not (known := scratch / "known").exists():
    known.mkdir()
    for number, file in enumerate(photos[:10_000]):
        (known / f"{number:05}.jpg").symlink_to(file)
hscbench("run", "known", "--config", "features=combined", "algorithms=hsc_plus", "seeds=1")
print("Seconds for 50:", [round(assign(photos[-50:])[1], 1) for _ in range(4)])

fitted = pd.read_csv(scratch / "results/known/clusters/combined/hsc_plus.csv").iloc[:, 1]
classes = pd.Series([file.parent.name for file in photos])
commonest = classes[:10_000].groupby(fitted).agg(lambda each: each.mode()[0])
new = assign(photos[10_000:])[0]
right = new["cluster"].map(commonest) == classes[10_000:].to_numpy()
print(
    "Known photos of their group's commonest class:",
    (fitted.map(commonest) == classes[:10_000]).mean(),
)
print("New photos:", right.mean())
print(right.groupby(new["confidence"] >= 0.8).agg(["mean", "size"]))
print("New photos in no group:", (new["cluster"] < 0).mean())
for name in ("omniglot", "orl", "coil20", "cifar100_test"):
    print(f"{name} in no group:", (assign(shuffled_files(name)[:100])[0]["cluster"] < 0).mean())
