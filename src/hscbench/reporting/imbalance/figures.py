"""The scores against the ratio, drawn as any sweep is."""

import pandas as pd
from matplotlib.figure import Figure

from hscbench.reporting.style import Style
from hscbench.reporting.sweep.figures import sweep


def imbalance(points: pd.DataFrame, style: Style) -> Figure:
    return sweep(points.assign(sweep="", parameter="Largest class ÷ smallest", oracle=0), style)
