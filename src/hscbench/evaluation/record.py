"""What the built-in methods scored on labelled collections, for runs that have no labels."""

from pathlib import Path
from statistics import fmean

from hscbench.clustering.method import Pair
from hscbench.features.registry import FEATURES
from hscbench.support.storage import read_csv

RECORD = Path(__file__).with_name("record.csv")  # written by benchmarks/record.py


def _scores() -> dict[Pair, list[float]]:
    """Each method's ARI on each collection."""
    rows = zip(*read_csv(RECORD).values(), strict=True)
    return {Pair(*row[:2]): [*map(float, row[2:])] for row in rows}


def record() -> dict[Pair, float]:
    """Each method's mean ARI."""
    return {pair: fmean(scores) for pair, scores in _scores().items()}


def what_a_model_gains(used: Pair) -> str:
    """Advice for a run whose recommended method has no pretrained model."""
    scores = _scores()
    if used not in scores or FEATURES[used.feature].pretrained:
        return ""
    means = record()
    best = max((pair for pair in means if FEATURES[pair.feature].pretrained), key=means.__getitem__)
    gains = [new - old for new, old in zip(scores[best], scores[used], strict=True)]
    return (
        f"On {len(gains)} labelled collections, the pretrained {best.feature} beats "
        f"{used.feature} on {sum(gain > 0 for gain in gains)}. The change in ARI runs from "
        f"{min(gains):+.2f} to {max(gains):+.2f}, and its mean is {fmean(gains):+.2f}. To use it, "
        f'run pip install ".[{FEATURES[best.feature].extra}]" in a clone of hscbench, and add '
        f"features={best.feature} to this command."
    )
