"""Small pictures of the images, or of a sample of them, and their signatures."""

from pathlib import Path

from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.geometry import sample_rows
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.planning.paths import Folder
from hscbench.reporting.context import MOST_THUMBNAILS
from hscbench.reporting.explorer.thumbnails import Thumbnails
from hscbench.support.storage import read_json


@job
def main(folder: Folder, options: Path, with_pictures: bool, thumbnails: Path) -> None:
    results = Results(folder)
    if not results.info.photos:
        return leave_empty([thumbnails])
    rows = sample_rows(results.info.images, MOST_THUMBNAILS)
    made = Thumbnails.of(results.images, rows, read_json(options, ReadOptions))
    if not with_pictures:
        made.pictures = [b""] * len(rows)
    return made.save(thumbnails)
