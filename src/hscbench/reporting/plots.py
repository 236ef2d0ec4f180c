"""Plots of intervals that the page draws itself, so that they suit any width and dark mode."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hscbench.reporting.markup import shown

if TYPE_CHECKING:  # the run's last words read sections, and do without SciPy
    from hscbench.evaluation.statistics import Interval


@dataclass
class Bar:
    label: str
    value: float
    margin: float  # 0 where there is no interval
    text: str
    heading: str = ""  # of its group of bars
    aside: str = ""

    @classmethod
    def of(
        cls, label: str, interval: Interval, form: str, heading: str = "", aside: str = ""
    ) -> Bar:
        value, margin = (
            0.0 if math.isnan(x) else float(x) for x in (interval.centre, interval.margin)
        )
        spread = f" ± {shown(margin, form.lstrip('+'))}" if margin else ""
        return cls(label, value, margin, shown(interval.centre, form) + spread, heading, aside)


@dataclass
class Plot:
    caption: str
    bars: list[Bar]
    mark: float = 0  # a line across it
    low: float = 0
    high: float = 1

    def place(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.1f}%"


def share_scale(plots: list[Plot]) -> None:
    """Give the plots one range, which holds all their bars and marks."""
    ends = [
        bar.value + side * bar.margin for plot in plots for bar in plot.bars for side in (-1, 1)
    ]
    ends += [plot.mark for plot in plots]
    room = 0.06 * (max(ends) - min(ends)) or 1
    for plot in plots:
        plot.low, plot.high = min(ends) - room, max(ends) + room
