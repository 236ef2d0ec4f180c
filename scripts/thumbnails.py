"""Read each image once more, for the report's thumbnails and the search for near-duplicates."""

from pathlib import Path

from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.duplicates.groups import near_duplicates
from hscbench.evaluation.duplicates.table import write_groups
from hscbench.evaluation.geometry import sample_rows
from hscbench.jobs.job import job, leave_empty
from hscbench.jobs.results import Results
from hscbench.planning.paths import Folder
from hscbench.reporting.context import MOST_THUMBNAILS
from hscbench.reporting.explorer.thumbnails import Thumbnails
from hscbench.support.storage import read_json


@job
def main(
    folder: Folder, options: Path, with_pictures: bool, thumbnails: Path, duplicates: Path
) -> None:
    results, miniatures = Results(folder), None
    images = results.images
    if results.info.photos:
        rows = sample_rows(len(images), MOST_THUMBNAILS if with_pictures else 0)
        made, miniatures = Thumbnails.with_miniatures(images, rows, read_json(options, ReadOptions))
        made.save(thumbnails)
    else:
        leave_empty([thumbnails])
    # Where stored descriptors stand in for the photos, nothing is known of their pixels.
    groups = near_duplicates([image.pixels or image.id for image in images], miniatures)
    write_groups(duplicates, groups, [image.id for image in images])
