"""After any sequence of changes and runs, results equal a fresh run's and no user's file is lost.

HSCBENCH_TEST_SEQUENCES=20 tries more of them.
"""

import os
import random
import shutil
import signal
import time

import pytest
from pipeline import hscbench, make_collection, outcome, picture, started

pytestmark = pytest.mark.slow
ROUNDS = 2
SETTINGS = {
    "clusters": ["2", "3", "4", "[2,3]"],
    "seeds": ["1", "2"],
    "features": ["color", "ehd", "color,ehd"],
    "algorithms": ["lbg", "hsc", "lbg,kmeans"],
    "thumbnails": ["true", "false"],
    "label_pattern": ["^(.)", "^(.*)/"],
}
TARGETS = ["images.csv", "features/ehd.npy", "clusters/color/ward.csv", "scores.csv", "report.html"]


class Project:
    def __init__(self, folder, seed):
        self.folder, self.results, self.random = folder, folder / "results/p", random.Random(seed)
        self.settings = {key: values[0] for key, values in SETTINGS.items()}
        self.users_texts = []
        make_collection(folder / "p")

    @property
    def arguments(self):
        pairs = (f"{key}={value}" for key, value in self.settings.items())
        return ["run", self.folder / "p", "subsamples=2", "figure_formats=svg", *pairs]

    def some_result(self):
        files = [
            f for f in sorted(self.results.rglob("*")) if f.is_file() and "logs" not in f.parts
        ]
        files = [f for f in files if ".hscbench" not in f.parts and "cache" not in f.parts]
        return self.random.choice([f for f in files if not f.read_bytes().startswith(b"mine")])

    def write_as_user(self, file):
        file.write_text(text := f"mine {len(self.users_texts)}")
        self.users_texts += [] if "work" in file.parts else [text]

    def change_a_setting(self):
        key = self.random.choice(list(SETTINGS))
        self.settings[key] = self.random.choice(SETTINGS[key])

    def change_a_photo(self):
        file = self.random.choice(sorted(self.folder.glob("p/*/*")))
        picture(self.random.randrange(3), self.random.randrange(99, 999)).save(
            file.with_stem("new")
        )
        file.unlink()

    def edit_a_result(self):
        self.write_as_user(self.some_result())

    def delete_a_result(self):
        self.some_result().unlink()

    def add_a_file(self):
        self.write_as_user(self.results / f"features/mine{len(self.users_texts)}.npy")

    def lose_snakemakes_records(self):
        shutil.rmtree(self.folder / ".snakemake")

    def make_one_file(self):
        hscbench(self.folder, *self.arguments, f"results/p/{self.random.choice(TARGETS)}")

    def run_until_a_rule(self):
        hscbench(self.folder, *self.arguments, "--until", self.random.choice(["scan", "cluster"]))

    def interrupt_a_run(self):
        with started(self.folder, *self.arguments) as process:
            time.sleep(self.random.uniform(1.5, 6))
            if process.poll() is None:
                os.killpg(process.pid, self.random.choice([signal.SIGINT, signal.SIGKILL]))
            process.communicate()
        hscbench(self.folder, *self.arguments, "--unlock")


def tables(results):
    """The leaderboard's grid holds no time."""
    return {file.name: file.read_bytes() for file in results.glob("tables/leaderboard_grid.[cmt]*")}


@pytest.mark.parametrize("seed", range(int(os.environ.get("HSCBENCH_TEST_SEQUENCES", 2))))
def test_any_sequence_ends_as_a_fresh_run_does(tmp_path, seed):
    (fresh := tmp_path / "fresh").mkdir()
    project = Project(tmp_path / "used", seed)
    changes = [project.change_a_setting] * 3 + [project.change_a_photo, project.edit_a_result]
    changes += [project.delete_a_result, project.add_a_file, project.lose_snakemakes_records]
    runs = [project.make_one_file, project.run_until_a_rule, project.interrupt_a_run]
    hscbench(project.folder, *project.arguments)
    for _ in range(ROUNDS):
        for step in [*project.random.sample(changes, 2), project.random.choice(runs)]:
            print(step.__name__)
            step()
    hscbench(project.folder, *project.arguments)
    hscbench(fresh, *project.arguments)

    expected = outcome(fresh / "results/p")
    assert expected.items() <= outcome(project.results).items()
    assert tables(project.results) == tables(fresh / "results/p")
    files = [file for file in project.results.rglob("*") if file.is_file()]
    assert {text.encode() for text in project.users_texts} <= {file.read_bytes() for file in files}
    assert not hscbench(project.folder, *project.arguments).jobs
