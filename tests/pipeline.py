"""Makes small collections, and runs the workflow on them as a user would."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from hscbench.support.extras import missing

ROOT = Path(__file__).parents[1]
CLASSES = ("red", "green", "blue")
QUICK = ("features=color", "algorithms=ward", "subsamples=0")


# A user's feature that is learnt from the collection.
CENTRED = """
import numpy as np

class Centred:
    def fit(self, images):
        self.mean = np.mean([image.mean(axis=(0, 1)) for image in images], axis=0)
        return self

    def transform(self, images):
        return [image.mean(axis=(0, 1)) - self.mean for image in images]
"""


def picture(kind, number):
    """Noisy stripes, whose colour and direction follow `kind`."""
    random = np.random.default_rng([kind, number])
    y, x = np.mgrid[:72, :80]
    stripes = np.sin([x, y, x + y][kind % 3] * random.uniform(0.4, 0.6))[..., None] * 50
    pixels = 70 + 110 * np.eye(3)[kind % 3] + stripes + random.normal(0, 14, (72, 80, 3))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def make_collection(folder, classes=CLASSES, each=8):
    for kind, name in enumerate(classes):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number in range(each):
            picture(kind, number).save(folder / name / f"{kind}_{number}.png")
    return folder


def copy_checkout(folder):
    """A checkout whose code a test may edit. Pass it to `hscbench` as `home`."""
    for name in ("src", "workflow", "scripts", "profiles", "envs", "results/reference"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, folder / name)
    return folder


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def require(*programs):
    _skip_without([name for name in programs if not shutil.which(name)])


def require_packages(*packages):
    _skip_without(missing(packages))


def _skip_without(absent):
    if absent:
        pytest.skip(f"needs {', '.join(absent)}")


class Result:
    def __init__(self, process, log):
        self.code, self.text = process.returncode, process.stdout
        self.jobs = Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", log))
        self.last_error = (re.findall(r"hscbench: error: (.*)", self.text) or [""])[-1]


def hscbench(folder, *arguments, home=None, command=None, fails=False):
    earlier_logs = set(Path(folder).glob(".snakemake/log/*"))
    process = subprocess.run(
        [*(command or [sys.executable, "-m", "hscbench"]), *map(str, arguments)],
        cwd=folder,
        env=os.environ | ({"PYTHONPATH": str(home / "src")} if home else {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    logs = set(Path(folder).glob(".snakemake/log/*")) - earlier_logs
    result = Result(process, "".join(log.read_text("utf-8") for log in logs))
    assert bool(result.code) == fails, result.text
    assert "Traceback" not in result.text, result.text
    return result


def started(folder, *arguments):
    """A run that Ctrl-C can reach, even where the tests were started with that signal ignored."""
    return subprocess.Popen(
        [sys.executable, "-m", "hscbench", *map(str, arguments)],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def outcome(results):
    """All that a run computed, times aside."""
    files = [*results.glob("features/*.npy"), *results.glob("clusters/*/*.csv")]
    found = {str(file.relative_to(results)): file.read_bytes() for file in files}
    scores = (results / "scores.csv").read_text().splitlines()
    return found | {"scores": [line.rpartition(",")[0] for line in scores]}


def frame(file):
    return pd.read_csv(file, keep_default_na=False, na_values=["n/a"])


def snapshot(folder, *patterns):
    """Each file's time of writing, by its path below the folder."""
    files = [file for pattern in patterns or ["**/*"] for file in folder.glob(pattern)]
    return {
        str(file.relative_to(folder)): file.stat().st_mtime_ns for file in files if file.is_file()
    }


def recomputed(results, run):
    """The features, by name, and the methods, as feature/algorithm, that a run computes anew."""
    patterns = ("work/cache/vectors/*/*/*.npz", "work/cache/fits/*/*/*.npz")
    before = snapshot(results, *patterns)
    run()
    new = [Path(name) for name, _ in snapshot(results, *patterns).items() - before.items()]
    found = {"/".join(file.parts[3 : 4 if "vectors" in file.parts else 5]) for file in new}
    return found - {"decoding.files"}
