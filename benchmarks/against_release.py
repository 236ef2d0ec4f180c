"""Time whole runs beside an earlier commit's, in turns, and check that their labels agree.

    python benchmarks/against_release.py WANG SCRATCH [--commit 0b8ec00] [--rounds 3]

Both run on the libraries of this environment, with their kernels compiled.
"""

import argparse
import compileall
import shutil
import statistics
import subprocess
from pathlib import Path

from timing import timed

ROOT = Path(__file__).resolve().parents[1]
# As the first release had it, so that both do the same work.
SAME_WORK = "parameters={spectral_knn: {n_neighbors: 10}}"


def check_out(commit: str, folder: Path) -> Path:
    folder.mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def in_class_folders(wang: Path, each: int, folder: Path) -> Path:
    for number in (100 * kind + place for kind in range(10) for place in range(each)):
        (folder / str(number // 100)).mkdir(parents=True, exist_ok=True)
        shutil.copy(wang / f"{number}.jpg", folder / str(number // 100))
    return folder


def computed(folder: Path) -> dict[Path, bytes]:
    files = [*folder.glob("results/*/features/*.npy"), *folder.glob("results/*/clusters/*/*.csv")]
    return {file.relative_to(folder): file.read_bytes() for file in files}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("wang", "scratch"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--commit", default="0b8ec00")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    homes = {"then": check_out(given.commit, given.scratch / "release"), "now": ROOT}
    few, every = (
        in_class_folders(given.wang, n, given.scratch / f"wang{10 * n}") for n in (15, 100)
    )
    rows = {
        "Leaderboard, 150 Wang photos": (few, "--config", SAME_WORK),
        "Leaderboard, all 1,000": (every, "--config", SAME_WORK),
        "The paper from the photos": ("--config", f"wang={given.wang}"),
    }

    def seconds(version: str, arguments: tuple[object, ...]) -> float:
        shutil.rmtree(folder := given.scratch / version, ignore_errors=True)
        return timed(folder, "run", *arguments, PYTHONPATH=str(homes[version] / "src")).seconds

    for version, home in homes.items():
        compileall.compile_dir(home / "src", quiet=1)
        seconds(version, (few,))  # compiles the kernels
    print(f"| Run | {given.commit}, s | Now, s | Ratio | Same features and labels |")
    print("|---|--:|--:|--:|---|")
    for title, arguments in rows.items():
        rounds = [[seconds(version, arguments) for version in homes] for _ in range(given.rounds)]
        then, now = map(statistics.median, zip(*rounds, strict=True))
        same = (
            "yes" if computed(given.scratch / "then") == computed(given.scratch / "now") else "NO"
        )
        print(f"| {title} | {then:.1f} | {now:.1f} | {then / now:.2f}× | {same} |", flush=True)


if __name__ == "__main__":
    main()
