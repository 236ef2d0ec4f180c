"""Scores against a parameter."""

import math
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from hscbench.evaluation.tables import grouped
from hscbench.reporting.style import COLOURS, INK, MARKERS, Style, short

_ACROSS, _MOST_TICKS = 6, 5


def _positions(values: pd.Series) -> tuple[dict[str, float], bool]:
    """Where each value lies along the axis, and whether that is logarithmic."""
    names = list(values.unique())
    numbers = pd.to_numeric(pd.Series(names, names), "coerce").sort_values()
    if not numbers.abs().lt(math.inf).all():
        return {name: place for place, name in enumerate(names)}, False
    return dict(zip(numbers.index, numbers, strict=True)), bool(
        0 < 8 * numbers.min() <= numbers.max()
    )


def _draw(axes: Any, points: pd.DataFrame, looks: dict[str, Any]) -> dict[str, Any]:
    places, logarithmic = _positions(points["value"])
    handles = {}
    for line, rows in grouped(points.assign(x=points["value"].map(places)), "line").items():
        (marker, colour), rows = looks[line], rows.sort_values("x")
        axes.fill_between(
            rows["x"], rows["low"], rows["high"].clip(upper=1), color=colour, alpha=0.18, lw=0
        )
        (handles[line],) = axes.plot(
            rows["x"], rows["mean"], marker=marker, color=colour, ms=3, mec=INK, mew=0.3
        )
        picked = rows[rows["oracle"] == 1]
        axes.plot(picked["x"], picked["mean"], "o", ms=6.5, mfc="none", mec=INK, mew=0.6)
    axes.set_xscale("log" if logarithmic else "linear")
    is_numeric = list(places.values()) != list(range(len(places)))
    ticks = list(places)[:: math.ceil(len(places) / _MOST_TICKS) if is_numeric else 1]
    slanted = {"rotation": 40, "ha": "right"} if len("".join(ticks)) > 12 else {}
    axes.set_xticks([places[tick] for tick in ticks], [short(t, 12) for t in ticks], **slanted)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.margins(0.1)
    return handles


def sweep(points: pd.DataFrame, style: Style, panel: str = "score") -> Figure:
    """A band for each swept parameter, with a panel for each value in the column `panel`."""
    bands, names = points.groupby(["sweep", "parameter"], sort=False), list(points[panel].unique())
    across = style.across(min(_ACROSS, len(names)))
    down = math.ceil(len(names) / across)
    looks = dict(zip(points["line"].unique(), zip(cycle(MARKERS), cycle(COLOURS)), strict=False))
    columns = 1 if across <= 2 else 2
    heights = [9 * down + 1.5 + math.ceil(b["line"].nunique() / (2.5 * columns)) for _, b in bands]
    figure = style.figure(style.lines(sum(heights)), columns)
    parts = figure.subfigures(len(bands), squeeze=False, height_ratios=heights).ravel()
    scales: dict[str, Any] = {}  # panels of one score share theirs
    for part, ((title, parameter), band) in zip(parts, bands, strict=True):
        grid = part.subplots(down, across, squeeze=False).ravel()
        handles: dict[str, Any] = {}
        for axes, name in zip(grid, [*names, *[""] * across], strict=False):
            if (shown := band[band[panel] == name]).empty:
                axes.remove()
                continue
            if (first := scales.setdefault(shown["score"].iloc[0], axes)) is not axes:
                axes.sharey(first)
            handles |= _draw(axes, shown, looks)
            axes.set(title=short(name, 16), xlabel=parameter)
        part.legend(
            handles.values(),
            handles,
            title=title,
            loc="outside upper center",
            ncols=round(2.5 * columns),
            columnspacing=1,
        )
    return figure
