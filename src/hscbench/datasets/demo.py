"""A small labelled collection, cut from the photos that ship inside scikit-image."""

from importlib.resources import as_file, files
from pathlib import Path

import numpy as np
from PIL import Image

from hscbench.datasets.images.reader import read_image
from hscbench.datasets.sources import Source, Store, Supply

PHOTOS = ("astronaut.png", "brick.png", "chelsea.png", "coffee.png", "grass.png", "rocket.jpg")
CROPS_OF_EACH = 25
WIDTH, HEIGHT = 192, 128


def fetch(supply: Supply, store: Store) -> Source:
    """Write crops of each photo, at seeded places, into a class folder named after it."""
    random = np.random.default_rng(0)
    for name in PHOTOS:
        with as_file(files("skimage") / "data" / name) as path:
            photo = read_image(path)
        class_folder = store.new / Path(name).stem
        class_folder.mkdir(parents=True)
        for number in range(CROPS_OF_EACH):
            top, left = random.integers(np.subtract(photo.shape[:2], (HEIGHT, WIDTH)))
            crop = Image.fromarray(photo[top : top + HEIGHT, left : left + WIDTH])
            crop.save(class_folder / f"{number:02}.png", compress_level=1)
    return Source("photos that ship inside scikit-image", str(store.new))
