"""The look of every figure: column width, embedded fonts, and legible in grey."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib import font_manager
from matplotlib.figure import Figure

from hscbench.errors import InputError, some

# Three that differ in lightness as well as in hue, then the rest of Okabe and Ito's palette.
COLOURS = ("#f0c35a", "#4fa3d1", "#16304f", "#d55e00", "#009e73", "#cc79a7", "#777777")
MARKERS = "os^DvP*Xph<>"
INK = "#222222"
_NO_TIMESTAMP: dict[str, Any] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@dataclass(frozen=True)
class Style:
    width: float
    font: str
    font_size: float

    def apply(self) -> None:
        fonts = sorted(font_manager.get_font_names())
        if self.font not in (*fonts, "serif", "sans-serif", "monospace"):
            raise InputError(f"figure_font: '{self.font}' is not installed; try {some(fonts, 12)}")
        logging.getLogger("fontTools").setLevel(logging.WARNING)
        sizes = ("font.size", "axes.labelsize", "axes.titlesize", "figure.labelsize")
        small = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "legend.title_fontsize")
        lines = ("axes.linewidth", "xtick.major.width", "ytick.major.width", "grid.linewidth")
        sns.set_theme("paper", "ticks", list(COLOURS))
        settings: Any = (
            dict.fromkeys(sizes, self.font_size)
            | dict.fromkeys(small, 0.9 * self.font_size)
            | dict.fromkeys(lines, 0.5)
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


def plain_log_axis(axis: Any) -> None:
    """Numbers such as 0.1 on a log axis; its usual powers of ten are maths, which is off."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(mpl.ticker.LogLocator(subs=(1,) if high > 100 * low else (1, 3)))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(mpl.ticker.NullLocator())


def short(name: str, most: int = 24) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"


def save(figure: Figure, files: list[Path]) -> None:
    for file in files:
        figure.savefig(file, metadata=_NO_TIMESTAMP.get(file.suffix))
        figure.set_layout_engine("none")  # the layout is slow, and one serves every format
