"""The memory and time to ask a scheduler for. Each attempt doubles them."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from hscbench.clustering.method import EXTERNAL
from hscbench.datasets.info import DatasetInfo
from hscbench.planning.experiment import too_large
from hscbench.planning.plan import SHARED, Plan
from hscbench.planning.studies import subset_values
from hscbench.support.memory import Memory, matrix_bytes

_PYTHON_MB = 600
_LEAST_MINUTES = 4  # starting on a slow file system, and compiling the kernels


@dataclass(frozen=True)
class Cost:
    """Several times what runs of 1,000 to 100,000 images were seen to take."""

    images: int = 0
    seconds_per_image: float = 0.005
    seconds_per_million_pairs: float = 0
    matrices: float = 0  # n×n
    extra_mb: float = 0
    repeats: int = 1

    def memory_mb(self, attempt: int) -> int:
        matrices_mb = matrix_bytes(self.images, self.matrices) / 1e6
        return math.ceil(_PYTHON_MB + self.extra_mb + self.images / 200 + matrices_mb) * 2 ** (
            attempt - 1
        )

    def minutes(self, attempt: int) -> int:
        per_image = self.seconds_per_image + self.images / 1e6 * self.seconds_per_million_pairs
        seconds = self.repeats * self.images * per_image
        return (_LEAST_MINUTES + math.ceil(seconds / 60)) * 2 ** (attempt - 1)


def _largest_mb(plan: Plan) -> float:
    """Of the features that exist by now. Snakemake asks again when a job's inputs are there."""
    files = map(plan.folder.feature, plan.features())
    return max((file.stat().st_size / 1e6 for file in files if file.exists()), default=0)


def extraction_threads(plan: Plan, batch: str) -> int:
    """A user's function need not be safe in threads, and many shards fill the cores anyway."""
    is_ours = batch == SHARED or plan.methods.features[batch].extra
    return 4 if is_ours and len(plan.shards()) == 1 else 1


def feature_threads(plan: Plan) -> int:
    takes = {plan.methods.features[name].takes for name in plan.features()}
    return 8 if "collection" in takes else 1


def scan(plan: Plan, threads: int) -> Cost:
    return Cost(plan.images(), seconds_per_image=0.05, extra_mb=300)


def extract(plan: Plan, threads: int, batch: str) -> Cost:
    is_pretrained = batch != SHARED and plan.methods.features[batch].pretrained
    images = plan.images() // len(plan.shards())
    return Cost(images, 0.2 if batch == SHARED else 2, extra_mb=2000 if is_pretrained else 300)


def features(plan: Plan, threads: int) -> Cost:
    traits = [plan.methods.features[name] for name in plan.features()]
    tables = sum(
        Path(each.function).stat().st_size for each in traits if each.takes in ("table", "rows")
    )
    learnt = [each for each in traits if each.takes == "collection"]
    seconds = max((0.1 if each.built_in else 2 for each in learnt), default=0.005)
    return Cost(plan.images(), seconds, extra_mb=plan.images() / 20 + tables / 5e4)


def _fits(plan: Plan, memory: Memory) -> bool:
    return not too_large("", memory, plan.images(), plan.settings.max_memory_gb)


def distances(plan: Plan, threads: int) -> Cost:
    count = sum(_fits(plan, memory) for _, memory in plan.distances().values())
    return Cost(plan.images(), 0.005, count, min(1, count), 3 * _largest_mb(plan))


def cluster(plan: Plan, threads: int) -> Cost:
    images, pairs = plan.images(), [pair for pair in plan.pairs() if pair.feature != EXTERNAL]
    repeats = plan.experiment().repeats(DatasetInfo(images, 0))
    traits = [plan.methods.algorithms[pair.algorithm] for pair in pairs]
    traits = [each for each in traits if _fits(plan, each.memory)]
    # Nothing is known of a user's algorithm, so it gets the time of ten. UMAP is slower still.
    effort = sum(50 if each.extra else 1 if each.built_in else 10 for each in traits)
    fits = effort * (repeats.seeds + repeats.subsamples / 2)
    # A mapped file of distances counts as memory too.
    held = (
        each.memory.bytes(images) / matrix_bytes(images) + each.reads_distances for each in traits
    )
    matrices = max(held, default=0)
    each_mb = (1000 if any(each.extra for each in traits) else 300) + 16 * _largest_mb(plan)
    per_million_pairs = (0.5 if matrices else 0.15) * fits
    return Cost(images, 0.0003 * fits, per_million_pairs, threads * matrices, threads * each_mb)


def cluster_subsets(plan: Plan, threads: int, study: str) -> Cost:
    return replace(cluster(plan, threads), repeats=len(subset_values(study, plan.collection)))


def dense_study(plan: Plan, threads: int) -> Cost:
    """One that holds n×n matrices of its own."""
    return Cost(plan.images(), seconds_per_million_pairs=100, matrices=3 * _fits(plan, Memory(1)))


def thumbnails(plan: Plan, threads: int) -> Cost:
    """Every image is decoded, and takes part in the search for near-duplicates."""
    return Cost(plan.images(), seconds_per_image=0.2 / threads, extra_mb=500 + plan.images() / 70)


def reporting(plan: Plan, threads: int) -> Cost:
    matrices = bool(plan.distances())
    seconds, megabytes = 0.02 * max(1, len(plan.features())), 500 + 6 * _largest_mb(plan)
    return Cost(
        plan.images(), seconds, matrices=matrices and _fits(plan, Memory(1)), extra_mb=megabytes
    )
