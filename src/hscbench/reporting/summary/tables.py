"""Collections × methods: their scores, and their mean ranks."""

import math

import pandas as pd

from hscbench.clustering.method import CHANCE
from hscbench.evaluation.columns import SCORE_NAMES, USUAL_SCORES
from hscbench.evaluation.conditions import GIVEN, competing, in_order, in_words
from hscbench.evaluation.ranking import mean_ranks
from hscbench.evaluation.tables import grouped, records
from hscbench.reporting.markup import Table, shown

_ORACLES = "Oracles: the best setting on each collection, picked by the labels"


def spreads(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each collection and method: each score's mean and its deviation over seeds."""
    scores = scores[scores["algorithm"] != CHANCE.algorithm].dropna(subset="accuracy")
    keys = ["collection", "feature", "algorithm", "base", "k", "grid", "oracle"]
    by_method = scores.groupby(keys, sort=False)
    table = by_method[USUAL_SCORES].mean().join(by_method[USUAL_SCORES].std().add_suffix("_sd"))
    table = table.assign(seeds=by_method.size(), clusters=by_method["clusters"].mean())
    return table.join(by_method[["noise", "best_on_feature"]].mean()).reset_index()


def _blocks(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    fair, rivals = competing(rows), ["collection", "base", "k"]
    swept = rows[rows.groupby(rivals)["grid"].transform("max") == 1]
    # Where no setting of a grid is an oracle, the usual one is as good.
    picked = swept.sort_values(["oracle", "grid"], ascending=[False, True], kind="stable")
    picked = picked.drop_duplicates(rivals).sort_index()
    blocks = {in_words(k): fair[fair["k"] == k] for k in in_order(fair["k"])}
    names = [
        f"{base} (oracle{'' if k == GIVEN else ', ' + in_words(k)})"
        for base, k in zip(picked["base"], picked["k"], strict=True)
    ]
    return blocks | ({_ORACLES: picked.assign(algorithm=names)} if names else {})


def _cell(mean: float, deviation: float = math.nan) -> str:
    return shown(100 * mean, ".1f") + ("" if pd.isna(deviation) else f" ± {100 * deviation:.1f}")


def scores_table(feature: str, rows: pd.DataFrame) -> tuple[Table, pd.DataFrame]:
    """`rows` are that feature's, from `spreads`."""
    columns = [(name, score) for name in rows["collection"].unique() for score in USUAL_SCORES]
    caption = (
        f"On {feature}: matched accuracy (ACC), NMI and ARI in percent, ± the standard deviation "
        "over a random method's seeds. Bold marks the best ARI of a block, and those within noise "
        "of it; without subsamples, none is tested. A dash is a method that failed or did not fit "
        "in memory."
    )
    header = ["Method", *("ACC" if s == "accuracy" else SCORE_NAMES[s] for _, s in columns)]
    groups = ["", *(name for name, _ in columns)]
    table = Table(
        f"scores_{feature}",
        f"Scores on {feature}",
        caption,
        header,
        [],
        groups=groups,
        always_headed=True,
    )
    for heading, block in _blocks(rows).items():
        for algorithm, own in grouped(block, "algorithm").items():
            found, cells = {row["collection"]: row for row in records(own)}, [algorithm]
            for name, score in columns:
                if name not in found:
                    cells.append("–")
                    continue
                mean, deviation = found[name][score], found[name][f"{score}_sd"]
                is_best = score == "ari" and found[name]["best_on_feature"] == 1
                if is_best and heading != _ORACLES and block["algorithm"].nunique() > 1:
                    table.bold.append([len(table.rows), len(cells)])
                cells.append(_cell(mean, deviation))
            table.rows.append(cells)
            table.blocks.append(heading)
    return table, rows.drop(columns=["feature", "base"])


def ranks_table(scores: pd.DataFrame) -> tuple[Table, pd.DataFrame]:
    fair, columns = competing(scores), [*scores["collection"].unique(), "mean rank"]
    blocks = [mean_ranks(fair[fair["k"] == k]).assign(k=k) for k in in_order(fair["k"])]
    ranks = pd.concat(blocks) if blocks else pd.DataFrame()
    ks, ranks = list(ranks.get("k", [])), ranks.reindex(columns=columns)
    rows = [[str(name), *(shown(rank, ".2f") for rank in row)] for name, row in ranks.iterrows()]
    caption = (
        "Each algorithm's rank by ARI (1 is best), averaged over a collection's features, then "
        "over the collections. Only algorithms that ran everywhere are ranked."
    )
    table = Table(
        "ranks", "Mean ranks", caption, ["Algorithm", *columns], rows, blocks=[*map(in_words, ks)]
    )
    data = ranks.rename_axis("algorithm").reset_index(allow_duplicates=True)
    return table, data.assign(**{"number of clusters": ks}) if len(set(ks)) > 1 else data
