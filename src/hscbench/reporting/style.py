"""The look of every figure: column width, embedded fonts, and legible in grey."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from hscbench.reporting.context import Look
from hscbench.reporting.fonts import require_font
from hscbench.reporting.pictures import LEGENDS
from hscbench.support.storage import whole

# Three that differ in lightness as well as in hue, then the rest of Okabe and Ito's palette.
COLOURS = ("#f0c35a", "#4fa3d1", "#16304f", "#d55e00", "#009e73", "#cc79a7", "#777777")
MARKERS = "os^DvP*Xph<>"
INK = "#222222"
_NO_TIMESTAMP: dict[str, Any] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


_PHONE_WIDTH, _PHONE_FONT_SIZE = 3.4, 7  # inches and points: 10 pixels of text in 366
_PHONE_PANELS = 2  # side by side


@dataclass(frozen=True)
class Style(Look):
    narrow: bool = False  # for a phone, where every figure has one column

    def for_phone(self) -> Style:
        return Style(_PHONE_WIDTH, self.font, _PHONE_FONT_SIZE, narrow=True)

    def suits_phone(self, figure: Figure) -> bool:
        return figure.get_figwidth() / self.font_size <= 1.05 * _PHONE_WIDTH / _PHONE_FONT_SIZE

    def across(self, panels: int) -> int:
        """How many of so many small panels go side by side."""
        return min(panels, _PHONE_PANELS) if self.narrow else panels

    def halves(self, height: float, **options: Any) -> tuple[Figure, Any]:
        """Two panels of a column each, side by side or one above the other."""
        down, across = (2, 1) if self.narrow else (1, 2)
        figure = self.figure(down * height, across)
        return figure, figure.subplots(down, across, **options)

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
        width = self.width if self.narrow else columns * self.width
        return Figure((width, min(height, 40)), layout="constrained")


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


def save_narrow(figure: Figure, file: Path) -> None:
    """With a note of where its legends are, so that the page can keep them in view."""
    figure.set_dpi(mpl.rcParams["savefig.dpi"])
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    legends = [legend for part in (figure, *figure.subfigs) for legend in part.legends]
    boxes, height = [legend.get_window_extent() for legend in legends], figure.bbox.height
    rows = [[max(0, round(height - box.y1)), round(height - box.y0)] for box in boxes]
    with whole(file) as partial:
        figure.savefig(partial, metadata={LEGENDS: json.dumps(rows)})
