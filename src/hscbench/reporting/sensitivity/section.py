"""Which claims hold under which readings."""

import pandas as pd

from hscbench.evaluation.paper import PAPER_METHODS
from hscbench.reporting.context import Context
from hscbench.reporting.draft import Draft, remark_on
from hscbench.reporting.markup import Table, shown
from hscbench.reporting.paper.claims import CLAIMS
from hscbench.reporting.plots import Bar, Plot
from hscbench.reporting.section import Section

_SIGNS = {"holds": "yes", "fails": "no", "inconclusive": "?", "by_construction": "(yes)"}
_HEADINGS = ("> hier.", "> spectral", "> LBG", "> k-means", "Time", "Skewed", "Even", "Purer")


def build(verdicts: pd.DataFrame, context: Context) -> Draft:
    readings = verdicts.drop_duplicates("reading").set_index("reading")
    grid = verdicts.pivot(index="reading", columns="claim", values="verdict")
    data = readings.drop(columns=["claim", "verdict"]).join(grid[list(CLAIMS)])
    rows = [
        [
            f"{name} (ours)" if row["ours"] else str(name),
            *(shown(row[f"rand_{method}"]) for method in PAPER_METHODS),
            *(_SIGNS[row[claim]] for claim in CLAIMS),
        ]
        for name, row in data.iterrows()
    ]
    table = Table(
        "sensitivity",
        "Verdicts by reading",
        "The Rand index of each method, and each claim's verdict, under each reading. ? is "
        "inconclusive, and (yes) holds by our choice of linkage. Ward's rows are Euclidean.",
        ["Reading", "hier.", "spectral", "hsc", *_HEADINGS],
        rows,
    )
    numbers = {f"readings_{claim}": str((data[claim] == "holds").sum()) for claim in CLAIMS}
    numbers["readings"] = str(len(data))
    numbers["readings_hsc_ahead"] = str((data["rand_hsc"] > data["rand_spectral"]).sum())
    numbers["readings_hsc_worse"] = str((data["beats_spectral"] == "fails").sum())
    section = Section(
        "Does the conclusion depend on the reading?",
        "The paper leaves several choices open, and a reading is one way to make them. The hybrid "
        "is ahead on the whole collection under {readings_hsc_ahead} of them, and clearly behind "
        "under {readings_hsc_worse}.",
        numbers,
        headline="That the hybrid beats spectral clustering holds under "
        "{readings_beats_spectral} of {readings} readings of the paper.",
    )
    counts = (data[list(CLAIMS)] == "holds").sum()
    bars = [
        Bar(CLAIMS[claim], int(count), 0, f"{count} of {len(data)}")
        for claim, count in zip(CLAIMS, counts, strict=True)
    ]
    section.plot = Plot("The readings under which each claim holds.", bars, 0, -1, len(data) + 1)
    draft = Draft(section, remark_on(context))
    draft.add_table(table, data.reset_index())
    caption = (
        "Each claim's verdict, and each method's Rand index, under each reading: linkage × σ rule, "
        "then the other choices one at a time."
    )
    draft.add_figure("sensitivity", "The readings at a glance", caption, verdicts)
    return draft
