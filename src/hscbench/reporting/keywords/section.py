"""The keyword text's two tables."""

from typing import Any

import pandas as pd

from hscbench.reporting.context import Context
from hscbench.reporting.draft import Draft, remark_on
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.section import Section


def _linkages(sizes: pd.DataFrame) -> tuple[Table, pd.DataFrame]:
    records: list[tuple[Any, ...]] = []
    for linkage, classes in sizes.groupby("linkage", sort=False):
        for filtered, size in (
            ("no", classes["size"]),
            ("yes", classes.query("kept == 1")["size"]),
        ):
            figures = (size.min(), size.max(), size.mean(), size.std(ddof=0), len(size), size.sum())
            records.append((linkage, filtered, *figures))
    header = ["Linkage", "Filtered", "Smallest", "Largest", "Mean", "SD", "Classes", "Images"]
    forms = (",.0f", ",.0f", ".1f", ".1f", ",", ",")
    rows = [[*record[:2], *map(shown, record[2:], forms, strict=True)] for record in records]
    caption = "The sizes of the keyword classes under each linkage, before and after the filter."
    data = pd.DataFrame(records, columns=[name.lower() for name in header])
    return Table(
        "keyword_linkages", "Classes by linkage", caption, header, rows, text_columns=2
    ), data


def build(sizes: pd.DataFrame, named: pd.DataFrame, settings: str, context: Context) -> Draft:
    classes = Table(
        "keyword_classes",
        "The keyword classes",
        "The reference classes, by constrained diameter and the filter.",
        ["Class", "Three commonest keywords", "Images"],
        [[name, words, f"{size:,}"] for name, size, words in named.itertuples(index=False)],
        text_columns=2,
    )
    constrained = sizes.query("linkage == 'constrained'")
    largest = sizes.groupby("linkage")["size"].max()
    numbers = {f"keyword_largest_{linkage}": f"{size:,}" for linkage, size in largest.items()} | {
        "keyword_classes_before": f"{len(constrained):,}",
        "keyword_classes": f"{len(named):,}",
        "keyword_images": f"{named['size'].sum():,.0f}",
        "keyword_dropped": f"{constrained.query('kept == 0')['size'].sum():,}",
    }
    section = Section(
        "Reference classes from keywords",
        "The constrained diameter gives {keyword_classes_before} classes. The filter keeps "
        "{keyword_classes}, with {keyword_images} images, and drops {keyword_dropped} images. The "
        "largest class holds {keyword_largest_constrained} images, against "
        "{keyword_largest_single} under single and {keyword_largest_complete} under complete "
        "linkage.",
        numbers,
    )
    section.notes.append(settings)
    section.source = (
        "The method comes from “Construction d’une base de référence par CAH”, part of a French "
        "text of which our copy names no title, author or year."
    )
    draft = Draft(section, remark_on(context))
    draft.add_table(*_linkages(sizes))
    draft.add_table(classes, named)
    caption = "The size of each keyword class before the filter, largest first."
    draft.add_figure("keyword_sizes", "Class sizes", caption, sizes)
    return draft
