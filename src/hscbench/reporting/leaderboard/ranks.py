"""The table of mean ranks."""

import pandas as pd

from hscbench.reporting.draft import shown
from hscbench.reporting.markup import Table


def ranks_table(ranks: pd.DataFrame) -> tuple[Table, pd.DataFrame]:
    rows = [[name, *(shown(rank, ".2f") for rank in row)] for name, row in ranks.iterrows()]
    caption = (
        "Each algorithm's rank by ARI (1 is best), averaged over a collection's features, then "
        "over the collections. Only algorithms that ran everywhere are ranked."
    )
    return Table("ranks", caption, ["Algorithm", *ranks.columns], rows), ranks.reset_index()
