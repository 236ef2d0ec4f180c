"""A table in LaTeX, fit for one column or two."""

from hscbench.reporting.markup import Table, latex

_MOST_ROWS, _MOST_LINES = 40, 52  # on a page, without and with headings and rules
# It shrinks to the width of the line, if it must and graphicx is loaded.
_FITTED = r"""\begingroup%s\sbox2{%%
%s}%%
\ifdim\wd2>\linewidth\ifdefined\resizebox\sbox2{\resizebox{\linewidth}{!}{\usebox2}}\fi\fi
\usebox2\endgroup
"""


def _group_lines(table: Table, columns: list[int]) -> list[str]:
    cells, rules, first = [], "", 1
    for group, span in table.spans(columns):
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{latex(group)}}}")
        rules += rf"\cmidrule(lr){{{first}-{first + span - 1}}}" if group else ""
        first += span
    return [" & ".join(cells) + r" \\" + rules]


def _cell(table: Table, row: int, column: int) -> str:
    text = table.rows[row][column]
    value, _, spread = text.partition(" ± ") if table.groups else (text, "", "")
    shown = rf"\textbf{{{latex(value)}}}" if [row, column] in table.bold else latex(value)
    return shown + (rf"{{\tiny$\pm${latex(spread)}}}" if spread else "")


def _lines(table: Table, columns: list[int], rows: range) -> list[str]:
    lines = [r"\toprule", *(_group_lines(table, columns) if table.groups else [])]
    lines += [" & ".join(latex(table.header[c]) for c in columns) + r" \\", r"\midrule"]
    for row in rows:
        if heading := table.heading_before(row, rows.start):
            lines += [r"\midrule"] if row > rows.start else []
            lines.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{latex(heading)}}}}} \\")
        lines.append(" & ".join(_cell(table, row, c) for c in columns) + r" \\")
    return lines


def _pages(table: Table) -> list[list[str]]:
    count = len(table.rows)
    pages: list[list[str]] = [[]]
    for columns in table.panels:
        for first in range(0, count or 1, _MOST_ROWS):
            lines = _lines(table, columns, range(first, min(first + _MOST_ROWS, count)))
            if pages[-1] and (first or len(pages[-1]) + len(lines) > _MOST_LINES):
                pages.append([])
            pages[-1] += lines
    return pages


def _tabular(table: Table, lines: list[str]) -> str:
    count = len(table.panels[0])
    figures = "l" if table.groups else "r"  # where some have a spread, the means still line up
    columns = "l" * table.text_columns + figures * (count - table.text_columns)
    if table.prose:
        columns = columns[:-2] + r"p{0.22\linewidth}p{0.38\linewidth}"
    lines = [rf"\begin{{tabular}}{{{columns}}}", *lines, r"\bottomrule"]
    if table.remark:
        note = rf"\parbox[t]{{0.6\linewidth}}{{\footnotesize\raggedright {latex(table.remark)}}}"
        lines.append(rf"\multicolumn{{{count}}}{{l}}{{{note}}} \\")
    size = r"\footnotesize\setlength{\tabcolsep}{4pt}" if table.groups else ""
    return _FITTED % (size, "\n".join([*lines, r"\end{tabular}"]))


def is_long(table: Table) -> bool:
    return len(_pages(table)) > 1


def latex_table(table: Table) -> str:
    """A booktabs `tabular`. One that is long comes as a float for each page, with its caption:
    a `longtable` cannot stand in two columns."""
    parts = [_tabular(table, lines) for lines in _pages(table)]
    if len(parts) == 1:
        return parts[0]
    captions = [latex(table.caption), *["Continued."] * (len(parts) - 1)]
    return "".join(
        f"\\begin{{table*}}[tp]\\centering\\footnotesize\n{part}"
        f"\\par\\medskip\\parbox{{0.9\\linewidth}}{{\\small {caption}}}\n\\end{{table*}}\n"
        for part, caption in zip(parts, captions, strict=True)
    )
