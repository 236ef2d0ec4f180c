"""Text that stays text in LaTeX and Markdown, and tables."""

import math
import re
from dataclasses import dataclass, field
from itertools import groupby

from hscbench.support.storage import UNDEFINED

_LATEX = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    # After a row's \\ these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "σ": r"$\sigma$",
    "Δ": r"$\Delta$",
    "−": "$-$",
}
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&$~]|(?<![^\W_])_|_(?![^\W_])")
_MOST_GROUPS = 3  # side by side
_CONTROL = re.compile(r"[\x00-\x1f\x7f]+")


def shown(value: float, form: str = ".3f") -> str:
    no_minus_zero = f"z{form}" if form.startswith(".") else form
    return UNDEFINED if math.isnan(value) else f"{value:{no_minus_zero}}".replace("-", "−")


def latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in _CONTROL.sub(" ", text))
    return _LIGATURE.sub(r"\1{}", escaped)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _CONTROL.sub(" ", text))


@dataclass
class Table:
    """A table as it is shown: all cells are plain text."""

    name: str
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # this many are set to the left, the others to the right
    bold: list[list[int]] = field(default_factory=list)  # [row, column]
    blocks: list[str] = field(default_factory=list)  # each row's block, where there are blocks
    prose: bool = False  # the last two columns hold sentences
    remark: str = ""  # it stays with the table, even where the caption does not
    groups: list[str] = field(default_factory=list)  # a heading over each column, if they have any
    always_headed: bool = False  # even a single block shows its name

    @property
    def legend(self) -> str:
        return f"{self.caption} {self.remark}".strip()

    @property
    def panels(self) -> list[list[int]]:
        """The columns of each. Groups that do not fit side by side go below."""
        groups = list(dict.fromkeys(self.groups[self.text_columns :]))
        parts = [groups[at : at + _MOST_GROUPS] for at in range(0, len(groups), _MOST_GROUPS)]
        return [
            [c for c, group in enumerate(self.groups) if c < self.text_columns or group in part]
            for part in parts
        ] or [list(range(len(self.header)))]

    def column_name(self, column: int) -> str:
        return f"{self.groups[column] if self.groups else ''} {self.header[column]}".strip()

    def spans(self, columns: list[int]) -> list[tuple[str, int]]:
        return [(group, len([*each])) for group, each in groupby(columns, self.groups.__getitem__)]

    def heading_before(self, row: int, first: int = 0) -> str | None:
        is_headed = self.always_headed or len(set(self.blocks)) > 1
        starts = is_headed and (row == first or self.blocks[row] != self.blocks[row - 1])
        return self.blocks[row] if starts else None

    def to_markdown(self) -> str:
        """Padded, so that it reads in a terminal too."""
        lines = [[markdown(self.column_name(c)) for c in range(len(self.header))]]
        for r, row in enumerate(self.rows):
            if heading := self.heading_before(r):
                lines.append([f"*{markdown(heading)}*", *[""] * (len(row) - 1)])
            cells = enumerate(map(markdown, row))
            lines.append([f"**{cell}**" if [r, c] in self.bold else cell for c, cell in cells])
        columns = zip(*(line for line in lines if all(line[1:2])), strict=True)  # headings aside
        widths = [min(40, max(3, *map(len, column))) for column in columns]
        sides = ["<" if c < self.text_columns else ">" for c in range(len(widths))]
        layout = list(zip(sides, widths, strict=True))
        lines.insert(1, ["-" * (width - 1) + (":" if s == ">" else "-") for s, width in layout])
        body = [
            " | ".join(f"{cell:{s}{width}}" for cell, (s, width) in zip(line, layout, strict=True))
            for line in lines
        ]
        return "".join(f"| {line} |\n" for line in body) + f"\n{markdown(self.legend)}\n"
