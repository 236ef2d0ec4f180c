"""What each method was told, and so which methods may be compared with it."""

import pandas as pd

from hscbench.clustering.method import CHANCE, Variant
from hscbench.evaluation.columns import PAIR

GIVEN, CHOSEN = "given", "chosen"  # in the column `k`, beside the numbers of a sweep
TEXT = [*PAIR, "base", "k"]  # the columns of a study's scores that hold names


def _oracles(scores: pd.DataFrame) -> pd.Series:
    """Marks the setting of a grid that has the best mean ARI of its algorithm, on one feature and
    at one k. There is none where the usual setting is as good, or where all score alike."""
    ari = scores.groupby(PAIR, sort=False)["ari"].transform("mean")
    rivals = [scores[column] for column in ("feature", "base", "k")]
    usual = ari.where(scores["grid"] == 0).groupby(rivals).transform("max")
    is_best = ari == ari.groupby(rivals).transform("max")
    is_best &= ari > usual.fillna(ari.groupby(rivals).transform("min"))
    first = scores["algorithm"].where(is_best).groupby(rivals).transform("first")
    return is_best & (scores["algorithm"] == first)


def with_conditions(
    scores: pd.DataFrame, variants: dict[str, Variant], counts: dict[str, int]
) -> pd.DataFrame:
    """Adds `base`, the algorithm that a variant is of; `k`; `grid`; and `oracle`."""
    of_row = [variants.get(name, Variant(name)) for name in scores["algorithm"]]

    def k(variant: Variant, has_k: bool) -> str:
        if not (has_k and counts.get(variant.name, 1)):
            return CHOSEN
        return str(variant.k) if isinstance(variant.k, int) else GIVEN

    scores = scores.drop(columns="has_k").assign(
        base=[variant.base for variant in of_row],
        k=[*map(k, of_row, scores["has_k"], strict=True)],
        grid=[int(bool(variant.settings)) for variant in of_row],
    )
    is_chance = scores["algorithm"] == CHANCE.algorithm
    if is_chance.any() and not is_chance.all():
        scores.loc[is_chance, "k"] = in_order(scores.loc[~is_chance, "k"])[0]
    return scores.assign(oracle=_oracles(scores).astype(int))


def in_order(ks: pd.Series) -> list[str]:
    return sorted(set(ks), key=lambda k: (k == CHOSEN, int(k) if k.isdigit() else 0))


def in_words(k: str) -> str:
    return {GIVEN: "k given", CHOSEN: "k not given"}.get(k, f"k = {k}")


def competing(scores: pd.DataFrame) -> pd.DataFrame:
    """Without chance, and without a grid's settings: to take their best would use the labels."""
    return scores[(scores["grid"] == 0) & (scores["algorithm"] != CHANCE.algorithm)]
