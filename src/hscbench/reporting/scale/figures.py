"""Time and memory against the number of images, on logarithmic axes."""

import math
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from hscbench.evaluation.tables import grouped
from hscbench.reporting.style import COLOURS, INK, MARKERS, Style, plain_log_axis, short

_ACROSS = 3  # in the legend
_PANELS = {"seconds": ("Seconds", 0.001), "megabytes": ("Peak MB", 1)}  # with the least shown


def scale(table: pd.DataFrame, style: Style) -> Figure:
    methods = grouped(table, "method")
    across = 1 if style.narrow else _ACROSS
    figure, panels = style.halves(style.lines(14))
    figure.set_figheight(figure.get_figheight() + style.lines(math.ceil(len(methods) / across)))
    for axes, (column, (title, least)) in zip(panels, _PANELS.items(), strict=True):
        for rows, marker, colour in zip(methods.values(), cycle(MARKERS), cycle(COLOURS)):
            values = rows[column].clip(lower=least)
            axes.loglog(
                rows["images"], values, marker=marker, color=colour, ms=3.5, mec=INK, mew=0.3
            )
        axes.set(xlabel="Images", ylabel=title)
        for axis in (axes.xaxis, axes.yaxis):
            plain_log_axis(axis)
        axes.set_xticks(sizes := sorted(set(table["images"])), [f"{size:,}" for size in sizes])
    names = [short(name, 40) for name in methods]
    figure.legend(axes.get_lines(), names, loc="outside upper center", ncols=across)
    return figure
