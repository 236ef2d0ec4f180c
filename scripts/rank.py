"""Mean ranks of the algorithms over several collections."""

from pathlib import Path

from hscbench.evaluation.standings import mean_ranks
from hscbench.frames import read_frame
from hscbench.reporting.leaderboard.ranks import ranks_table
from hscbench.reporting.section import write_table


def main(scores: list[Path], tables: list[Path]) -> None:
    ranks = mean_ranks({file.parents[2].name: read_frame(file) for file in scores})
    write_table(*ranks_table(ranks), tables)
