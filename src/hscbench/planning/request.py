"""Which studies the targets ask for on each collection, and which its report will cover."""

from collections.abc import Collection
from contextlib import suppress

from hscbench.catalogue import FEATURES
from hscbench.errors import InputError
from hscbench.planning.collections import FROM_KEYWORDS, RESULTS
from hscbench.planning.invocation import Invocation
from hscbench.planning.methods import EXTERNAL
from hscbench.planning.plan import requested, require_dinov2
from hscbench.storage import read_json
from hscbench.studies import PAPER_PAIRS, STUDIES

_FIXED_TARGETS = {
    ("demo", "demo"): ["paper"],
    ("verify", "wang"): ["paper"],
    ("reference", "wang"): ["paper", "leaderboard", "sensitivity", "sigma"],
}


class Request:
    def __init__(self, run: Invocation, targets: Collection[str]) -> None:
        self.run, self.targets = run, targets or ["all"]
        if "reference" in targets and not run.settings.features:
            with suppress(InputError):  # without the extra, its stored descriptors stay
                require_dinov2()
                run.settings.features = [name for name in FEATURES if name != "ehd80"]
        self.asked = {name: found for name in run.methods if (found := self._asked(name))}
        self.covered = {name: self._covered(name) for name in run.methods}
        for name, studies in self.asked.items():
            self._check(name, studies)

    def _default(self, name: str) -> str:
        alone = len(self.run.chosen) == 1
        return "paper" if name in ("wang", "demo") and alone else "leaderboard"

    def _asked(self, name: str) -> list[str]:
        asked = [study for each in self.targets for study in _FIXED_TARGETS.get((each, name), ())]
        if name in self.run.chosen:
            asked += [self._default(name) if each == "all" else each for each in self.targets]
        return [study for study in STUDIES if study in asked]

    def _covered(self, name: str) -> list[str]:
        """The report keeps, and refreshes, earlier studies that these settings still describe."""
        methods, studies = self.run.methods[name], list(self.asked.get(name, ()))
        for study in STUDIES:
            if (section := RESULTS / name / "work" / study / "section.json").exists():
                still_wanted = {
                    "leaderboard": read_json(section)["request"]
                    == [*map(list, requested(methods))],
                    "keywords": methods.collection.keywords is not None,
                }
                studies += [study] * still_wanted.get(study, True)
        if methods.collection.labels == FROM_KEYWORDS:
            studies.append("keywords")
        return [study for study in STUDIES if study in studies] or [self._default(name)]

    def _check(self, name: str, studies: list[str]) -> None:
        methods = self.run.methods[name]
        if "keywords" in studies and not methods.collection.keywords:
            raise InputError(f"the target keywords needs keywords= for {name}: id, keywords")
        if "sigma" in studies and self.run.settings.sigma_feature not in methods.features:
            raise InputError(f"sigma_feature is a table that {name} does not have")
        pairs = requested(methods) * ("leaderboard" in studies) + PAPER_PAIRS * ("paper" in studies)
        for feature, algorithm in pairs:
            if feature != EXTERNAL:
                methods.check_pairing(feature, algorithm)
        from_photos = name != "wang" or self.run.settings.wang
        if from_photos and any(feature == "dinov2" for feature, _ in pairs):
            require_dinov2()
        self.run.fetching(name)  # refuses a folder past max_files
