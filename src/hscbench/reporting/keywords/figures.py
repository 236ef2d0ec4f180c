"""How evenly each linkage divides the images."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from hscbench.reporting.style import COLOURS, Style, plain_log_axis


def keyword_sizes(sizes: pd.DataFrame, style: Style) -> Figure:
    figure = style.figure(0.62 * style.width)
    axes = figure.subplots()
    ranked = sizes.assign(rank=sizes.groupby("linkage").cumcount() + 1)
    sns.lineplot(
        ranked, x="rank", y="size", hue="linkage", style="linkage", palette=COLOURS[:3], ax=axes
    )
    axes.set(xscale="log", yscale="log", xlabel="Class, largest first", ylabel="Images")
    plain_log_axis(axes.xaxis)
    plain_log_axis(axes.yaxis)
    axes.legend(title=None)
    return figure
