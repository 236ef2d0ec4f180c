"""Diagrams of mean ranks, and the sweeps of all the collections."""

import math
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from hscbench.evaluation.tables import grouped
from hscbench.reporting.style import COLOURS, INK, Style, short
from hscbench.reporting.sweep.figures import sweep as sweep_by


def _bars(rows: pd.DataFrame) -> list[tuple[float, float]]:
    """The longest runs of methods of which no two differ."""
    bars, reached, ranks = [], 0, rows["rank"].tolist()
    for first, ties in enumerate(rows["ties_with_next"]):
        if ties and first + ties > reached:
            reached = first + int(ties)
            bars.append((ranks[first], ranks[reached]))
    return bars


def _height(rows: pd.DataFrame) -> float:
    """In lines of text."""
    return 3.5 + 0.5 * len(_bars(rows)) + math.ceil(len(rows) / 2)


def _diagram(axes: Any, title: str, rows: pd.DataFrame, style: Style) -> None:
    count, bars = len(rows), _bars(rows)
    margin = 0.8 * (count - 1)  # for the names
    axes.set(xlim=(1 - margin, count + margin), ylim=(_height(rows) - 2.5, -2.5))
    axes.axis("off")
    axes.text(1 - margin, -1.8, title, va="center", weight="bold")
    axes.hlines(0, 1, count, INK, lw=0.6)
    for tick in range(1, count + 1, math.ceil(count / 10)):
        axes.vlines(tick, -0.25, 0, INK, lw=0.6)
        axes.text(tick, -0.4, tick, ha="center", fontsize=style.small)
    for place, (name, rank) in enumerate(zip(rows["algorithm"], rows["rank"], strict=True)):
        left = place < count / 2
        depth = 1 + 0.5 * len(bars) + (place if left else count - 1 - place)
        end, words = (0.9 if left else count + 0.1), f" {short(name, 16)} {rank:.2f} "
        axes.plot([rank, rank, end], [0, depth, depth], color=COLOURS[-1], lw=0.6)
        side = "right" if left else "left"
        axes.text(end, depth, words, ha=side, va="center", fontsize=0.9 * style.font_size)
    for place, ends in enumerate(bars):
        axes.plot(ends, [0.5 + 0.5 * place] * 2, color=COLOURS[2], lw=2, solid_capstyle="round")


def critical_difference(ranks: pd.DataFrame, style: Style) -> Figure:
    diagrams = list(grouped(ranks, "comparison").items())
    across = 1 if len(diagrams) <= 2 or style.narrow else 2
    heights = [
        max(_height(rows) for _, rows in diagrams[first : first + across])
        for first in range(0, len(diagrams), across)
    ]
    figure = style.figure(style.lines(sum(heights)), across)
    grid = figure.add_gridspec(len(heights), across, height_ratios=heights)
    for place, (title, rows) in enumerate(diagrams):
        axes = figure.add_subplot(grid[place])
        _diagram(axes, title, rows, style)
        axes.set_ylim(heights[place // across] - 2.5, -2.5)
    return figure


def sweep(points: pd.DataFrame, style: Style) -> Figure:
    return sweep_by(points, style, "collection")
