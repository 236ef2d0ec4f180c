"""Figures 3 and 4."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hscbench.evaluation.paper import PAPER_METHODS
from hscbench.reporting.style import COLOURS, INK, Style, short

_MOST_BARS = 12


def figure3(sizes: pd.DataFrame, style: Style) -> Figure:
    figure = style.figure(0.62 * style.width)
    axes: Any = figure.subplots()
    looks = zip(PAPER_METHODS, COLOURS, ("-", "--", ":"), (-0.29, 0, 0.29), strict=False)
    for algorithm, colour, dashes, shift in looks:
        rows, shared = sizes[sizes["algorithm"] == algorithm], {"color": colour, "label": algorithm}
        if sizes["cluster"].max() >= _MOST_BARS:
            axes.plot(rows["cluster"], rows["size"], dashes, **shared)
            continue
        bars = axes.bar(rows["cluster"] + shift, rows["size"], 0.29, ec=INK, lw=0.3, **shared)
        axes.bar_label(bars, fontsize=0.9 * style.small, rotation=90, padding=1.5)
        axes.margins(x=0.01, y=0.13)
    axes.xaxis.set_major_locator(MaxNLocator(_MOST_BARS, integer=True))
    axes.set(xlabel="Cluster, largest first", ylabel="Images")
    axes.legend(title=None, loc="upper right")
    return figure


def figure4(purity: pd.DataFrame, style: Style) -> Figure:
    classes = list(purity["class"].unique())
    figure = style.figure(style.lines(1.15 * len(classes) + 4))
    panels = figure.subplots(1, len(PAPER_METHODS), sharey=True)
    for axes, algorithm, colour in zip(panels, PAPER_METHODS, COLOURS, strict=False):
        rows = purity[purity["algorithm"] == algorithm]
        places = [classes.index(name) for name in rows["class"]]
        bars = axes.barh(places, rows["purity"], 0.75, color=colour, edgecolor=INK, linewidth=0.3)
        axes.bar_label(bars, rows["size"], fontsize=style.small, padding=1.5)
        axes.set(title=algorithm, xlim=(0, 1.3), ylim=(len(classes) - 0.4, -0.6))
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.spines["bottom"].set_bounds(0, 1)
    panels[0].set_yticks(range(len(classes)), [short(name, 16) for name in classes])
    panels[1].set_xlabel("Share of its cluster (the number is the size)")
    return figure
