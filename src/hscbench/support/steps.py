"""Computations that may fail or crash by themselves, several to a job."""

import json
import logging
from collections.abc import Callable, Sequence
from contextlib import chdir
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from hscbench.errors import InputError
from hscbench.support.isolation import run_isolated
from hscbench.support.plugins import blaming
from hscbench.support.reading import are_unchanged, files_read
from hscbench.support.storage import whole
from hscbench.support.versions import loaded_versions

log = logging.getLogger(__name__)


@dataclass
class Outcome:
    """What a computation gave, or why it gave nothing."""

    values: dict[str, Any] = field(default_factory=dict)  # arrays, and whatever JSON can hold
    failure: str = ""
    versions: dict[str, str] = field(default_factory=dict)  # of the libraries that it used
    reads: dict[str, str] = field(default_factory=dict)  # the state of each file that it read

    @classmethod
    def of(cls, values: dict[str, Any], *earlier: Outcome) -> Self:
        """Values that this process has just computed, perhaps from earlier ones."""
        versions = {name: number for each in earlier for name, number in each.versions.items()}
        reads = {name: state for each in earlier for name, state in each.reads.items()}
        return cls(values, "", versions | loaded_versions(), reads | files_read())

    def save(self, file: Path) -> None:
        arrays: Any = {k: v for k, v in self.values.items() if isinstance(v, np.ndarray)}
        rest = replace(self, values={k: v for k, v in self.values.items() if k not in arrays})
        with whole(file) as partial:
            np.savez(partial, rest=json.dumps(vars(rest)).encode(), **arrays)

    @classmethod
    def load(cls, file: Path, with_arrays: bool = True) -> Self:
        with np.load(file) as arrays:
            outcome = cls(**json.loads(arrays["rest"].item()))
            outcome.values |= {k: arrays[k] for k in arrays if with_arrays and k != "rest"}
        return outcome


@dataclass
class Step:
    title: str  # as in "algorithm hsc on ehd"
    file: Path  # for its outcome; in a cache, it is named by all that the outcome depends on
    work: Callable[[], Outcome]

    def is_cached(self) -> bool:
        if not self.file.exists():
            return False
        earlier = Outcome.load(self.file, with_arrays=False)
        return not earlier.failure and are_unchanged(earlier.reads)

    def outcome(self) -> Outcome:
        outcome = Outcome.load(self.file)
        return replace(outcome, failure=outcome.failure and f"{self.title}: {outcome.failure}")


def run_steps(steps: Sequence[Step], workers: int = 1) -> None:
    """In child processes, so that a crash is one step's failure."""

    def take(index: int) -> None:
        try:
            with chdir("."), blaming():  # a user's method may change the folder
                outcome = steps[index].work()
        except InputError as error:
            log.warning("%s: %s", steps[index].title, error, exc_info=error.__cause__)
            outcome = Outcome(failure=" ".join(str(error).split()))
        outcome.save(steps[index].file)

    def crashed(index: int, how: str) -> None:
        Outcome(failure=how).save(steps[index].file)

    run_isolated(len(steps), take, crashed, min(workers, len(steps)))
