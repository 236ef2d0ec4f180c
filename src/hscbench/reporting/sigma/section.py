"""What each σ rule chose, and what came of it."""

import pandas as pd

from hscbench.evaluation.tables import grouped, records
from hscbench.reporting.context import Context
from hscbench.reporting.draft import Draft, remark_on
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.section import Section

ORACLE = "oracle"
_SOLVED = 0.99
_TITLES = {
    "sweep": "Scores against σ",
    "steps": "The steps of njw",
    "contrast": "A good and a bad σ",
    "shapes": "The shapes",
}
_SOURCE = (
    "The rules come from the chapter “Classification spectrale : algorithme et étude du paramètre” "
    "of “Contributions à l’étude de la classification spectrale et applications”. Our copy names "
    "no author or year."
)


def _with_oracle(sweep: pd.DataFrame) -> pd.DataFrame:
    """The sweep, and for each algorithm the σ that the labels would choose."""
    scored = sweep.query("rule != 'local'").dropna(subset="ari")
    best = scored.loc[scored.groupby("algorithm")["ari"].idxmax()]
    return pd.concat([sweep, best.assign(rule=ORACLE)], ignore_index=True)


def _rules_table(sweep: pd.DataFrame, feature: str) -> tuple[Table, pd.DataFrame]:
    data = sweep.query("rule != 'number'")
    rows = [
        [
            row["algorithm"],
            row["rule"],
            shown(row["sigma"], ".3g"),
            shown(row["ari"]),
            shown(row["block_measure"]),
        ]
        for row in records(data)
    ]
    table = Table(
        "sigma_rules",
        "σ by rule",
        f"Each rule's σ on {feature}, for {data['images'].iloc[0]:,} images; for local, the median "
        "of the images' own. The block measure is the affinity's norm between clusters over that "
        "within them.",
        ["Algorithm", "Rule", "σ", "ARI", "Block measure"],
        rows,
        text_columns=2,
        blocks=[
            "Chosen by the labels" if rule == ORACLE else "Without labels" for rule in data["rule"]
        ],
    )
    return table, data


def _shapes_table(shapes: pd.DataFrame) -> tuple[Table, pd.DataFrame]:
    data = shapes.drop_duplicates(["shape", "rule"])[["shape", "rule", "sigma", "ari"]]
    rows = [
        [shape, *(shown(ari, ".2f") for ari in found["ari"])]
        for shape, found in grouped(data, "shape").items()
    ]
    caption = "The ARI of njw on each shape, under a fixed σ and under each rule."
    return Table(
        "sigma_shapes", "The rules on shapes", caption, ["Shape", *data["rule"].unique()], rows
    ), data


def build(sweep: pd.DataFrame, on_shapes: dict[str, pd.DataFrame], context: Context) -> Draft:
    sweep, (feature,) = _with_oracle(sweep), context.metrics
    shapes_table = _shapes_table(on_shapes["shapes"])
    by_shape = shapes_table[1]
    solved = (by_shape["ari"] >= _SOLVED).groupby(by_shape["rule"], sort=False).sum().iloc[1:]
    numbers = {f"shapes_solved_{rule}": str(count) for rule, count in solved.items()}
    numbers["shapes"] = str(by_shape["shape"].nunique())
    counts = ", ".join(f"{rule} {{shapes_solved_{rule}}}" for rule in solved.index)
    finding = f"Of {{shapes}} generated shapes, njw separates this many under each rule: {counts}."
    if ORACLE in set(sweep["rule"]):
        njw = sweep.query("algorithm == 'njw' and rule != 'number'").set_index("rule")
        rules = njw["ari"].drop(ORACLE)
        numbers |= {
            "sigma_best_rule": str(rules.idxmax()),
            "sigma_best_ari": shown(rules.max()),
            "sigma_worst_rule": str(rules.idxmin()),
            "sigma_worst_ari": shown(rules.min()),
            "sigma_oracle": shown(njw["sigma"][ORACLE], ".3g"),
            "sigma_oracle_ari": shown(njw["ari"][ORACLE]),
        }
        finding += (
            " On this collection its ARI runs from {sigma_worst_ari} ({sigma_worst_rule}) to "
            "{sigma_best_ari} ({sigma_best_rule}). An oracle that sees the labels would take "
            "σ = {sigma_oracle} and reach {sigma_oracle_ari}."
        )
    captions = {
        "sweep": f"ARI and the block measure against σ on {feature}, with each rule's choice. The "
        "oracle is the best single σ by the labels, and is no method. local is at its median.",
        "steps": "The steps of njw on three well-separated clusters.",
        "contrast": "The embedding and the result at a good and at a bad σ.",
        "shapes": "njw under each rule, on shapes of even and uneven density.",
    }
    draft = Draft(Section("The choice of σ", finding, numbers, source=_SOURCE), remark_on(context))
    draft.add_table(*_rules_table(sweep, feature))
    draft.add_table(*shapes_table)
    for name, caption in captions.items():
        draft.add_figure(
            f"sigma_{name}", _TITLES[name], caption, (on_shapes | {"sweep": sweep})[name]
        )
    return draft
