"""One study's share of the report: its finding, numbers, tables and figure data."""

import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from hscbench.reporting.markup import Table
from hscbench.reporting.score_sheet import MEASURES
from hscbench.storage import UNDEFINED, write_csv, write_json

Evidence = dict[str, pd.DataFrame]  # a study's CSV files, by name
Context = dict[str, Any]  # the collection and the settings; see `planning.plan.Plan.context`


def shown(value: float, form: str = ".3f") -> str:
    no_minus_zero = f"z{form}" if form.startswith(".") else form
    return UNDEFINED if math.isnan(value) else f"{value:{no_minus_zero}}".replace("-", "−")


def shown_seconds(value: float) -> str:
    return shown(value, ".3f" if value < 10 else ".1f")


def shown_interval(mean: float, high: float, form: str = ".3f") -> str:
    return shown(mean, form) + ("" if math.isnan(high) else f" ± {high - mean:.3f}")


def write_table(table: Table, data: pd.DataFrame, files: list[Path]) -> None:
    """Write those of `files` that bear the table's name. The CSV holds the unrounded data."""
    by_name = {file.name: file for file in files}
    write_csv(by_name[f"{table.name}.csv"], data)
    by_name[f"{table.name}.md"].write_text(table.to_markdown(), encoding="utf-8")
    by_name[f"{table.name}.tex"].write_text(table.to_latex(), encoding="utf-8")


@dataclass
class Section:
    title: str
    # Sentences with a {placeholder} for each of `numbers`, which LaTeX fills by macro.
    finding: str
    numbers: dict[str, str]
    tables: list[tuple[Table, pd.DataFrame]]
    figures: list[tuple[str, str, pd.DataFrame]]  # name, caption, data
    notes: list[str] = field(default_factory=list)

    def add_scores(self, means: pd.DataFrame) -> None:
        """Make every mean score a number that prose can cite."""
        for (feature, algorithm), row in means.iterrows():
            for score in MEASURES:
                show = shown_seconds if score == "seconds" else shown
                self.numbers[f"{score}_{feature}_{algorithm}"] = show(row[score])

    def save(self, file: Path, tables: list[Path], figures: list[Path], **extra: Any) -> None:
        for table, data in self.tables:
            write_table(table, data, tables)
        for name, _, data in self.figures:
            write_csv(next(path for path in figures if path.stem == name), data)
        summary = {
            "tables": [asdict(table) for table, _ in self.tables],
            "figures": [{"name": name, "caption": caption} for name, caption, _ in self.figures],
        }
        write_json(file, vars(self) | summary | extra)
