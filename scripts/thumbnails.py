"""Small pictures of the images, or of a sample of them."""

from hscbench.datasets.images.limits import ReadOptions
from hscbench.evaluation.geometry import sample_rows
from hscbench.planning.paths import Folder
from hscbench.planning.store import admitted_images
from hscbench.reporting.context import MOST_THUMBNAILS
from hscbench.reporting.explorer.thumbnails import Thumbnails


def main(folder: Folder, options: ReadOptions) -> None:
    images = admitted_images(folder)
    Thumbnails.of(images, sample_rows(len(images), MOST_THUMBNAILS), options).save(
        folder.thumbnails
    )
