"""Mean ranks of the algorithms over several collections."""

from hscbench.evaluation.columns import PAIR
from hscbench.evaluation.standings import mean_ranks
from hscbench.evaluation.tables import read_frame
from hscbench.planning.paths import RANKS, Folder
from hscbench.planning.study_files import write_table
from hscbench.reporting.leaderboard.ranks import ranks_table
from hscbench.reporting.section import Section
from hscbench.support.storage import read_json


def main(folder: Folder, studies: dict[str, str]) -> None:
    scores = {
        name: read_frame(Folder(name).study_scores(study), PAIR) for name, study in studies.items()
    }
    table, data = ranks_table(mean_ranks(scores))
    remarks = {
        name: read_json(Folder(name).section(study), Section).tables[0].remark
        for name, study in studies.items()
    }
    table.remark = " ".join(f"On {name}: {remark}" for name, remark in remarks.items() if remark)
    write_table(table, data, RANKS)
