"""The look of every figure: column width, embedded fonts, and legible in grey."""

import logging
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from hscbench.reporting.context import Look
from hscbench.reporting.fonts import require_font
from hscbench.support.storage import whole

# Three that differ in lightness as well as in hue, then the rest of Okabe and Ito's palette.
COLOURS = ("#f0c35a", "#4fa3d1", "#16304f", "#d55e00", "#009e73", "#cc79a7", "#777777")
MARKERS = "os^DvP*Xph<>"
INK = "#222222"
_NO_TIMESTAMP: dict[str, Any] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


class Style(Look):
    def apply(self) -> None:
        require_font(self.font)
        logging.getLogger("fontTools").setLevel(logging.WARNING)
        sizes = ("font.size", "axes.labelsize", "axes.titlesize", "figure.labelsize")
        small = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "legend.title_fontsize")
        lines = ("axes.linewidth", "xtick.major.width", "ytick.major.width", "grid.linewidth")
        inked = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
        settings: Any = (
            dict.fromkeys(sizes, self.font_size)
            | dict.fromkeys(small, 0.9 * self.font_size)
            | dict.fromkeys(lines, 0.5)
            | dict.fromkeys(inked, INK)
            | {"axes.prop_cycle": f"cycler(color={COLOURS})", "axes.axisbelow": True}
            | {"xtick.major.size": 2, "ytick.major.size": 2, "lines.linewidth": 1}
            | {"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False}
            | {"font.family": [self.font, "DejaVu Sans"], "pdf.fonttype": 42, "svg.hashsalt": ""}
            | {"text.parse_math": False, "savefig.dpi": 300}  # a $ in a class name is a $
        )
        mpl.rcParams.update(settings)

    @property
    def small(self) -> float:
        return 0.8 * self.font_size

    def lines(self, count: float) -> float:
        """The height in inches of so many lines of text."""
        return count * 1.5 * self.font_size / 72

    def figure(self, height: float, columns: int = 1) -> Figure:
        """A figure one or two columns wide."""
        return Figure((columns * self.width, min(height, 40)), layout="constrained")


def blank(style: Style, words: str) -> Figure:
    figure = style.figure(style.lines(3))
    figure.text(0.5, 0.5, words, ha="center")
    return figure


def plain_log_axis(axis: Any) -> None:
    """Numbers such as 0.1 on a log axis; its usual powers of ten are maths, which is off."""
    low, high = axis.get_view_interval()
    steps = (1,) if high > 100 * low else (1, 3) if high > 10 * low else (1, 2, 5)
    axis.set_major_locator(mpl.ticker.LogLocator(subs=steps))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(mpl.ticker.NullLocator())


def short(name: str, most: int = 24) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def save(figure: Figure, files: list[Path]) -> None:
    for file in files:
        with whole(file) as partial:
            figure.savefig(partial, metadata=_NO_TIMESTAMP.get(file.suffix))
        figure.set_layout_engine("none")  # the layout is slow, and one serves every format
