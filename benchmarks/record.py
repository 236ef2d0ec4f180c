"""Write the methods' record, by which a run without labels recommends one.

    python benchmarks/record.py results/reference results/corel5k results/coreldb

Each folder holds a leaderboard with default settings.
"""

import sys
from pathlib import Path

import pandas as pd

from hscbench.clustering.method import CHANCE
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.standings import RECORD
from hscbench.support.storage import read_json

record = {}
for folder in map(Path, sys.argv[1:]):
    name = read_json(folder / "provenance.json", dict)["collection"]["name"]
    record[name] = pd.read_csv(folder / "tables/leaderboard.csv", index_col=PAIR)["ari"].drop(
        CHANCE
    )
pd.DataFrame(record).sort_index().round(3).to_csv(RECORD)
