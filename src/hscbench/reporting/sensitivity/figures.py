"""The verdicts as a grid, beside the scores that lead to them."""

import pandas as pd
from matplotlib.figure import Figure

from hscbench.evaluation.paper import PAPER_METHODS
from hscbench.reporting.style import COLOURS, INK, MARKERS, Style

_LOOKS = {
    "holds": {"marker": "o", "color": COLOURS[2]},
    "by_construction": {"marker": "o", "color": COLOURS[1]},
    "inconclusive": {"marker": "o", "facecolor": "white", "edgecolor": "#777777"},
    "fails": {"marker": "x", "color": COLOURS[3]},
}


def sensitivity(verdicts: pd.DataFrame, style: Style) -> Figure:
    readings = verdicts.drop_duplicates("reading")
    row = {name: index for index, name in enumerate(readings["reading"])}
    column = {name: index for index, name in enumerate(verdicts["claim"].unique())}
    figure, (grid, scores) = style.halves(style.lines(len(row) + 9), sharey=True)
    for verdict, look in _LOOKS.items():
        cells = verdicts[verdicts["verdict"] == verdict]
        x, y = cells["claim"].map(column), cells["reading"].map(row)
        grid.scatter(x, y, 20, linewidth=0.8, label=verdict.replace("_", " "), **look)
    grid.set_xticks(range(len(column)), column, rotation=35, ha="right", rotation_mode="anchor")
    grid.set_yticks(
        range(len(row)), readings["reading"] + readings["ours"].map(["", " (ours)"].__getitem__)
    )
    grid.set(xlim=(-0.6, len(column) - 0.4), ylim=(len(row) - 0.4, -0.6))
    for method, marker, colour in zip(PAPER_METHODS, MARKERS, COLOURS, strict=False):
        rand = readings[f"rand_{method}"]
        scores.plot(
            rand, range(len(row)), marker, color=colour, ms=4, mec=INK, mew=0.3, label=method
        )
    scores.set_xlabel("Rand index")
    for axes in (grid, scores):
        axes.set_axisbelow(True)
        axes.grid(axis="y", color="#e8e8e8")
        axes.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=style.across(4),
            handletextpad=0,
            columnspacing=0.6,
        )
    return figure
