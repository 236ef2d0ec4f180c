"""A table as a spreadsheet wants it: one header, and numbers that are numbers."""

import re

from hscbench.reporting.markup import Table

_NUMBER = re.compile(r"[+−]?\d[\d,]*(\.\d+)?")
_SPREAD = " ± "

type Cell = str | float


def _value(text: str) -> Cell:
    return float(text.replace("−", "-").replace(",", "")) if _NUMBER.fullmatch(text) else text


def _columns(table: Table, column: int) -> list[list[Cell]]:
    """Each with its name first. A spread gets a column of its own."""
    name, cells = table.column_name(column), [row[column] for row in table.rows]
    if column < table.text_columns:
        return [[name, *cells]]
    parts = [cell.partition(_SPREAD) for cell in cells]
    values: list[Cell] = [name, *(_value(value) for value, _, _ in parts)]
    spreads: list[Cell] = [f"{name} ±", *(_value(spread) for _, _, spread in parts)]
    return [values, spreads] if any(sign for _, sign, _ in parts) else [values]


def records(table: Table) -> list[list[Cell]]:
    """The header, and then the rows."""
    columns = [each for column in range(len(table.header)) for each in _columns(table, column)]
    if table.rows and table.heading_before(0):
        columns.append(["Block", *table.blocks])
    return [list(row) for row in zip(*columns, strict=True)]
