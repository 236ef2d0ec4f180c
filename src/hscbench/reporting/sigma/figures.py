"""The σ study's figures."""

import math
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from hscbench.reporting.style import COLOURS, INK, MARKERS, Style, plain_log_axis

_CLUSTER_COLOURS = (COLOURS[2], "#e69f00", COLOURS[1])
_ON_A_PHONE = 3  # panels side by side


def _scatter(axes: Any, points: pd.DataFrame, x: str = "x", y: str = "y", size: float = 3) -> None:
    for cluster in sorted(set(points["cluster"])):
        rows = points[points["cluster"] == cluster]
        colour, marker = _CLUSTER_COLOURS[cluster], MARKERS[cluster]
        axes.scatter(rows[x], rows[y], size, colour, marker=marker, linewidth=0)
    axes.set(xticks=[], yticks=[], aspect="equal", adjustable="datalim")
    axes.spines[:].set(visible=True, color="#bbbbbb")


def _rows_of_panels(style: Style, rows: int, each: int, height: float) -> tuple[Figure, list[Any]]:
    """So many rows, with so many panels in each. On a phone, a row wraps."""
    across = min(each, _ON_A_PHONE) if style.narrow else each
    lines = math.ceil(each / across)
    figure = style.figure(rows * lines * height, columns=2)
    grid = figure.add_gridspec(rows * lines, across)
    places = [row * lines * across + place for row in range(rows) for place in range(each)]
    return figure, [figure.add_subplot(grid[place]) for place in places]


def sigma_steps(steps: pd.DataFrame, style: Style) -> Figure:
    figure, panels = _rows_of_panels(style, 1, 5, 0.47 * style.width)
    points, weights, vectors, rows, result = panels
    _scatter(points, steps.assign(cluster=0))
    weights.imshow(steps.filter(like="affinity"), cmap="Greys", aspect="auto")
    weights.set(xticks=[], yticks=[])
    for index, dashes in enumerate(("-", "--", ":")):
        vectors.plot(steps[f"vector{index + 1}"], dashes, color=_CLUSTER_COLOURS[index])
        rows.plot(steps[f"row{index + 1}"], dashes, color=_CLUSTER_COLOURS[index])
    for axes in (vectors, rows):
        axes.set_xlabel("Point")
    _scatter(result, steps)
    titles = ("Points", "Affinity", "Eigenvectors", "Rows of length 1", "k-means on rows")
    for axes, title in zip(figure.axes, titles, strict=True):
        axes.set_title(title)
    return figure


def sigma_contrast(contrast: pd.DataFrame, style: Style) -> Figure:
    figure = style.figure(1.05 * style.width)
    columns = zip(figure.subplots(2, 2).T, contrast.groupby("sigma"), strict=True)
    for (embedding, result), (sigma, points) in columns:
        _scatter(embedding, points, "row1", "row2", size=14)
        embedding.set(title=f"Embedding, σ = {sigma:g}", adjustable="box")
        embedding.set(xlim=(-1.2, 1.2), ylim=(-1.2, 1.2))
        _scatter(result, points, size=5)
        result.set_title(f"Result, ARI {points['ari'].iloc[0]:z.2f}")
    return figure


def sigma_shapes(shapes: pd.DataFrame, style: Style) -> Figure:
    down, across = shapes["shape"].nunique(), shapes["rule"].nunique()
    height = (0.42 if style.narrow else 2.15 / across) * style.width
    figure, grid = _rows_of_panels(style, down, across, height)
    panels = zip(grid, shapes.groupby(["shape", "rule"], sort=False), strict=True)
    for index, (axes, ((shape, rule), points)) in enumerate(panels):
        _scatter(axes, points)
        first = points.iloc[0]
        axes.set_xlabel(
            f"σ {first['sigma']:.2g}, ARI {first['ari']:z.2f}", size=style.small, labelpad=2
        )
        if index < across or style.narrow:
            axes.set_title(rule if str(rule).isalpha() else "a fixed number")
        if index % across == 0:
            axes.set_ylabel(shape)
    return figure


def sigma_sweep(sweep: pd.DataFrame, style: Style) -> Figure:
    measures = {"ari": "ARI", "block_measure": "Block measure"}
    measures = {column: name for column, name in measures.items() if sweep[column].notna().any()}
    rules = [rule for rule in sweep["rule"].unique() if rule != "number"]
    figure = style.figure(style.lines(9 * len(measures) + 5))
    grid = figure.subplots(len(measures), 2, sharex=True, sharey="row", squeeze=False)
    for column, (algorithm, rows) in zip(grid.T, sweep.groupby("algorithm"), strict=True):
        for axes, measure in zip(column, measures, strict=True):
            line = rows[rows["rule"] == "number"]
            axes.semilogx(line["sigma"], line[measure], color="#777777")
            for rule, marker, colour in zip(rules, MARKERS, COLOURS, strict=False):
                look = {"marker": marker, "color": colour, "ms": 4.5}
                if rule == "oracle":
                    look = {"marker": "*", "color": "none", "ms": 11}
                at = rows[rows["rule"] == rule]
                axes.plot(at["sigma"], at[measure], ls="", mec=INK, mew=0.4, label=rule, **look)
            axes.margins(y=0.12)
        column[0].set_title(algorithm)
        column[-1].set_xlabel("σ")
    plain_log_axis(grid[0, 0].xaxis)
    for axes, name in zip(grid[:, 0], measures.values(), strict=True):
        axes.set_ylabel(name)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
