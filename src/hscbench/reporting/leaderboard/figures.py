"""Scores by feature and against time, and the map."""

import math
from itertools import count, cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from scipy.optimize import linear_sum_assignment

from hscbench.evaluation.conditions import in_order, in_words
from hscbench.reporting.style import COLOURS, INK, MARKERS, Style, blank, plain_log_axis, short

_ACROSS, _LONGEST = 4, 48
_SHADES = [*COLOURS, *map(colormaps["tab20b"], (2, 6, 12, 8, 16, 4, 0, 15, 3, 7, 19, 11, 18))]


def _score(table: pd.DataFrame) -> tuple[str, str]:
    return ("ari", "ARI") if "ari" in table else ("silhouette", "Silhouette")


def _panels(
    table: pd.DataFrame, style: Style, height: float, extra: float, sharey: bool = False
) -> tuple[Figure, list[tuple[Any, pd.DataFrame]]]:
    """A panel for each feature, with that feature's rows."""
    features = table.groupby("feature", sort=False)
    across = style.across(min(_ACROSS, len(features)))
    down = math.ceil(len(features) / across)
    figure = style.figure(down * height + extra, columns=1 if across <= 2 else 2)
    grid = figure.subplots(down, across, squeeze=False, sharex=True, sharey=sharey).ravel()
    for axes, (feature, _) in zip(grid, features, strict=False):
        axes.set_title(feature)
        axes.tick_params(labelbottom=True)
    for axes in grid[len(features) :]:
        axes.remove()
    return figure, [(axes, rows) for axes, (_, rows) in zip(grid, features, strict=False)]


def leaderboard(table: pd.DataFrame, style: Style) -> Figure:
    score, name = _score(table)
    ks = in_order(table["k"])
    headings = {k: [in_words(k)] if len(ks) > 1 else [] for k in ks}
    algorithms = [
        name
        for k in ks
        for name in (*headings[k], *table.loc[table["k"] == k, "algorithm"].unique())
    ]
    height = style.lines(len(algorithms) + 3)
    figure, panels = _panels(table, style, height, style.lines(1.5), sharey=True)
    for axes, rows in panels:
        places = [algorithms.index(each) for each in rows["algorithm"]]
        if "subsamples_low" in rows:
            axes.hlines(places, rows["subsamples_low"], rows["subsamples_high"], COLOURS[1], lw=1.5)
        axes.plot(rows[score], places, "o", color=COLOURS[2], markersize=3, markeredgewidth=0)
        axes.set_yticks(range(len(algorithms)), [short(each, 20) for each in algorithms])
        for label in axes.get_yticklabels():
            label.set_fontweight("bold" if [label.get_text()] in headings.values() else "normal")
        axes.set_ylim(len(algorithms) - 0.5, -0.5)
        axes.grid(color="#e4e4e4")
    figure.supxlabel(name)
    return figure


def quality_time(table: pd.DataFrame, style: Style) -> Figure:
    score, name = _score(table)
    table = table.dropna(subset="seconds")  # labels made elsewhere have no time
    if table.empty:
        return blank(style, "No method here was timed.")
    looks = dict(
        zip(table["algorithm"].unique(), zip(cycle(MARKERS), cycle(COLOURS)), strict=False)
    )
    # In characters, of which a legend's entry takes four more than its name.
    columns = 1 if style.across(table["feature"].nunique()) <= 2 else 2
    room = columns * 130 * style.width / style.font_size
    across = max(1, int(room / (4 + max(len(short(name, _LONGEST)) for name in looks))))
    legend_lines = math.ceil(len(looks) / across)
    figure, panels = _panels(
        table, style, style.lines(10), style.lines(2 + legend_lines), score == "ari"
    )
    handles = {}
    for axes, rows in panels:
        for _, row in rows.iterrows():
            marker, colour = looks[row["algorithm"]]
            (handles[row["algorithm"]],) = axes.plot(
                row["seconds"], row[score], marker, color=colour, ms=5, mec=INK, mew=0.3
            )
        axes.set_xscale("log")
        axes.margins(0.12)
    plain_log_axis(panels[0][0].xaxis)
    figure.supxlabel("Seconds")
    figure.supylabel(name)
    figure.legend(
        handles.values(),
        [short(name, _LONGEST) for name in handles],
        loc="outside upper center",
        ncols=across,
        handletextpad=0,
        columnspacing=0.8,
    )
    return figure


def _scatter(
    axes: Any, points: pd.DataFrame, column: str, shades: dict[Any, int], style: Style
) -> None:
    """Each group's name stands on it, for print in grey."""
    colours = [_SHADES[shades[each] % len(_SHADES)] for each in points[column]]
    size = min(12, max(0.6, 4000 / len(points)))
    axes.scatter(points["x"], points["y"], size, colours, linewidths=0, rasterized=True)
    axes.set(title=f"By {column}", aspect="equal", xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    centres = points.groupby(column)[["x", "y"]].median()
    halo = [withStroke(linewidth=1.5, foreground="white")]
    for name, (x, y) in centres.iterrows() if len(centres) <= len(_SHADES) else ():
        words = short(str(name), 14)
        axes.text(x, y, words, ha="center", va="center", size=style.small, path_effects=halo)


def class_map(points: pd.DataFrame, style: Style) -> Figure:
    points = points.sample(frac=1, random_state=0)  # so that no class is drawn over the others
    counts = pd.crosstab(points["class"], points["cluster"])
    classes, clusters = linear_sum_assignment(counts, maximize=True)
    shades: dict[str, dict[Any, int]] = {
        "class": {n: place for place, n in enumerate(counts.index)}
    }
    matched = dict(zip(counts.columns[clusters], classes.tolist(), strict=True))
    spare = count(len(counts))
    shades["cluster"] = {each: matched[each] if each in matched else next(spare) for each in counts}
    columns = ["class", "cluster"] if len(counts) > 1 else ["cluster"]
    shape = min(1, (np.ptp(points["y"]) or 1) / (np.ptp(points["x"]) or 1))
    height = shape * style.width + style.lines(2)
    if len(columns) == 2:
        figure, panels = style.halves(height)
    else:
        panels = [(figure := style.figure(height)).subplots()]
    for axes, column in zip(panels, columns, strict=True):
        _scatter(axes, points, column, shades[column], style)
    return figure
