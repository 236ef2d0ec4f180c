"""Runs a job's methods, and takes from its cache those whose inputs it has seen before."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from hscbench.clustering.method import EXTERNAL, Method, Pair, Repeats
from hscbench.clustering.runs import Run
from hscbench.datasets.files import nameable_ids
from hscbench.jobs.results import Conditions, Results
from hscbench.planning.experiment import Experiment, too_large
from hscbench.support.fingerprint import digest, module_digest
from hscbench.support.parallel import thread_count
from hscbench.support.reading import unwatched
from hscbench.support.steps import Outcome, Step, run_steps
from hscbench.support.versions import installed_versions

if TYPE_CHECKING:
    from hscbench.clustering.runner import Trial


@dataclass(frozen=True)
class MethodSettings:
    methods: list[Method]
    counters: list[Method]  # on each feature, the one that chooses k for those that cannot
    compared: list[Pair]  # whose scores get an interval
    timed: list[Pair]  # in turns
    id_column: str | None


class Fits:
    KIND = "fits"  # its folder in the cache

    def __init__(
        self, results: Results, settings: MethodSettings, experiment: Experiment, forced: list[Pair]
    ) -> None:
        self.results, self.settings, self.experiment = results, settings, experiment
        self.forced, self.info = forced, results.info
        self.ids = [image.id for image in results.images]
        self.features = {
            each.pair.feature: results.feature_notes(each.pair.feature)
            for each in settings.counters
        }

    def _trial(self, method: Method, repeats: Repeats) -> Trial:
        # Imported here, which saves a second if all is in the cache.
        from hscbench.clustering.runner import Trial
        from hscbench.distances.matrix import pairwise

        with unwatched():
            X, distances = self.results.feature(method.pair.feature), None
            if method.reads_distances:
                distances = self.results.distances(method.pair.feature)
                distances = pairwise(X, method.metric) if distances is None else distances
        return Trial(method, repeats, X, distances, self.results.held_out)

    def _step(
        self, kind: str, methods: list[Method], key: object, work: Callable[[], dict[str, Any]]
    ) -> Step:
        """Its key is the content of all that it depends on."""
        features = [self.features.get(each.pair.feature, Outcome()) for each in methods]
        inputs = [each.values.get("checksum") for each in features]
        inputs.append(hashlib.sha256(self.results.held_out).hexdigest())
        code = module_digest(__name__), installed_versions()
        folder = self.results.folder.cache.joinpath(kind, *methods[0].pair)
        name = digest([replace(each, k=None) for each in methods], key, inputs, code)
        return Step(
            f"algorithm {methods[0].pair}", folder / f"{name}.npz", lambda: Outcome.of(work())
        )

    def _counting(self, counter: Method) -> Step:
        def work() -> dict[str, Any]:
            return {"count": self._trial(counter, Repeats(0, self.experiment.seed)).chosen_count()}

        return self._step("counts", [counter], self.experiment.seed, work)

    def _imported(self, method: Method) -> Step:
        def work() -> dict[str, Any]:
            from hscbench.datasets.imports import read_clusters

            found = read_clusters(Path(method.estimator), known, self.ids, self.settings.id_column)
            return vars(Run(list(range(len(found))), found, [math.nan] * len(found)))

        known = nameable_ids(self.results.files)
        return self._step("fits", [method], (known, self.ids, self.settings.id_column), work)

    def _fitting(self, method: Method, count: int) -> Step:
        if method.pair.feature == EXTERNAL:
            return self._imported(method)
        repeats = replace(self.experiment.repeats(self.info), clusters=count)
        if method.pair not in self.settings.compared or not self.info.classes:
            repeats = replace(repeats, subsamples=0)
        return self._step(self.KIND, [method], repeats, lambda: vars(self._fit(method, repeats)))

    def _fit(self, method: Method, repeats: Repeats) -> Run:
        return self._trial(method, repeats).run()

    def _timing(self, methods: list[Method]) -> Step:
        def work() -> dict[str, Any]:
            from hscbench.clustering.runner import time_in_turns

            return time_in_turns([self._trial(each, repeats) for each in methods])

        repeats = Repeats(self.experiment.main_count(self.info), self.experiment.seed)
        return self._step("timings", methods, repeats, work)

    def _process_of(self, method: Method) -> str:
        """A user's algorithm shares none, so nothing that it does can touch another."""
        return "" if method.built_in else method.estimator

    def _run(self, steps: list[tuple[Method, Step]]) -> None:
        def owner(each: tuple[Method, Step]) -> str:
            return self._process_of(each[0])

        due = [each for each in steps if each[0].pair in self.forced or not each[1].is_cached()]
        for _, group in groupby(sorted(due, key=owner), owner):
            run_steps([step for _, step in group], thread_count())

    def outcomes(self) -> dict[Pair, Outcome]:
        found: dict[Pair, Outcome] = {}
        conditions, methods = {}, []
        for method in self.settings.methods:
            pair, feature = method.pair, self.features.get(method.pair.feature)
            if feature and not feature.values and not feature.failure:
                found[pair] = Outcome()
                continue
            limit = self.experiment.max_memory_gb
            reason = too_large(pair.algorithm, method.memory, self.info.images, limit)
            count = self.experiment.count(method, self.info)
            conditions[pair] = Conditions(method, self.experiment, count, reason)
            found[pair] = Outcome(failure=feature.failure if feature and not reason else "")
            if not reason and not found[pair].failure:
                methods.append(method)

        without_k = [m for m in methods if m.takes_k == "always" and not conditions[m.pair].count]
        wanted = {each.pair.feature for each in without_k}
        counting = [
            (m, self._counting(m)) for m in self.settings.counters if m.pair.feature in wanted
        ]
        self._run(counting)
        counts = {counter.pair.feature: step.outcome() for counter, step in counting}

        steps = []
        for method in methods:
            chosen = counts.get(method.pair.feature) if method in without_k else None
            if chosen and chosen.failure:
                found[method.pair] = Outcome(failure=chosen.failure)
            else:
                count = chosen.values["count"] if chosen else conditions[method.pair].count
                steps.append((method, self._fitting(method, count)))
        timed = [each for each in methods if each.pair in self.settings.timed]
        timing = [(timed[0], self._timing(timed))] if timed else []
        self._run(timing + steps)

        turns = timing[0][1].outcome().values if timing else {}
        for method, step in steps:
            found[method.pair] = outcome = step.outcome()
            if method in timed and outcome.values:
                outcome.values["turns"] = turns.get(method.pair.algorithm, [])
        for pair, each in conditions.items():
            found[pair].values["conditions"] = msgspec.to_builtins(each)
        return found
