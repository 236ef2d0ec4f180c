"""Write the methods' record, by which a run without labels recommends one.

    python benchmarks/record.py results/reference results/corel5k results/coreldb

Each folder holds a leaderboard with default settings. Methods that it lacks keep their figures.
"""

import sys
from pathlib import Path

import pandas as pd

from hscbench.clustering.registry import ALGORITHMS
from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.standings import RECORD
from hscbench.support.storage import read_json

record = pd.read_csv(RECORD, index_col=PAIR)
for folder in map(Path, sys.argv[1:]):
    name = read_json(folder / "provenance.json", dict)["collection"]["name"]
    ari = pd.read_csv(folder / "tables/leaderboard.csv", index_col=PAIR)["ari"]
    ari = ari[ari.index.get_level_values("algorithm").isin(ALGORITHMS)]  # no variant of a sweep
    record = ari.to_frame(name).combine_first(record)
record.sort_index().round(3).to_csv(RECORD)
