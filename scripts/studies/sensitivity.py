"""Put the verdicts under all readings together."""

import pandas as pd

from hscbench.evaluation.paper import READINGS
from hscbench.evaluation.tables import read_frame
from hscbench.planning.paths import Folder
from hscbench.planning.study_files import write_study
from hscbench.reporting.context import Context
from hscbench.reporting.sensitivity.section import build


def main(folder: Folder, context: Context) -> None:
    files = [folder.study_part(context.study, part) for part in READINGS]
    verdicts = pd.concat(read_frame(file, ["claim", "verdict", "reading"]) for file in files)
    write_study(folder, context, build(verdicts, context))
