"""Time the descriptors and the image reader on one core, beside their peers.

    python benchmarks/extractors.py FOLDER_OF_WANG_JPEGS

A *decode* is the time that Pillow takes to turn one of the JPEGs, in memory, into an RGB array.
It is timed in the same run, so that figures in decodes carry over to another machine.
"""

import argparse
import io
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage import data
from skimage.feature import hog, local_binary_pattern

from hscbench import describe, read_image
from hscbench.datasets.images.limits import MAX_SIDE
from hscbench.features.lbp import CIRCLES

THE_PAPERS = ("ehd", "ehd80", "invariant", "relational", "tamura")


def milliseconds(work: Callable[[Any], object], items: Sequence[Any], repeats: int = 5) -> float:
    """The mean over the items of the least CPU time that each took, so compiling drops out."""
    times = np.empty((repeats, len(items)))
    for repeat, index in np.ndindex(times.shape):
        start = time.thread_time()
        work(items[index])
        times[repeat, index] = time.thread_time() - start
    return 1000 * times.min(axis=0).mean()


def pillow_decode(jpeg: bytes) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(jpeg)))


def pillow_read_and_resize(jpeg: bytes) -> NDArray[np.uint8]:
    return np.asarray(Image.open(io.BytesIO(jpeg)).resize((MAX_SIDE, MAX_SIDE * 3 // 4)))


def pillow_thumbnail(jpeg: bytes) -> NDArray[np.uint8]:
    image = Image.open(io.BytesIO(jpeg))
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    return np.asarray(image)


def read_bytes(jpeg: bytes) -> NDArray[np.uint8]:
    return read_image(io.BytesIO(jpeg))


def numpy_color(rgb: NDArray[np.uint8]) -> NDArray[np.float64]:
    red, green, blue = (rgb >> 5).reshape(-1, 3).T
    return np.bincount(red + 8 * green + np.uint16(64) * blue, minlength=512) / len(red)


def skimage_lbp(rgb: NDArray[np.uint8]) -> list[NDArray[np.int64]]:
    luma = np.asarray(Image.fromarray(rgb).convert("L"))
    patterns = (local_binary_pattern(luma, *circle, "uniform") for circle in CIRCLES)
    return [np.bincount(each.astype(int).ravel()) for each in patterns]


def skimage_hog(rgb: NDArray[np.uint8]) -> NDArray[np.float64]:
    grey = Image.fromarray(rgb).convert("L").resize((48, 48), Image.Resampling.BICUBIC)
    return hog(np.asarray(grey, float), cells_per_block=(2, 2))


def large_photo() -> bytes:
    """12 megapixels, with enough grain to be as large a file as a camera's."""
    smooth = np.asarray(Image.fromarray(data.coffee()).resize((4000, 3000)))
    grain = np.random.default_rng(0).integers(-8, 9, (3000, 4000, 1), np.int16)
    file = io.BytesIO()
    Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=90)
    return file.getvalue()


def print_decodes(jpegs: list[bytes], images: list[NDArray[np.uint8]]) -> None:
    decode = milliseconds(pillow_decode, jpegs)
    print("| Extractor | ms | Decodes |\n|---|--:|--:|")
    print(f"| Pillow's decode | {decode:.3f} | 1 |")
    for name in THE_PAPERS:
        ours = milliseconds(partial(describe, name=name), images)
        print(f"| `{name}` | {ours:.3f} | {ours / decode:.2f} |")


def print_peers(jpegs: list[bytes], images: list[NDArray[np.uint8]]) -> None:
    large, small = [large_photo()], [image[::8, ::8][:32, :32].copy() for image in images]
    contests: list[tuple[str, Callable, str, Callable, list]] = [
        ("`color`", partial(describe, name="color"), "NumPy's `bincount`", numpy_color, images),
        ("`lbp`", partial(describe, name="lbp"), "scikit-image", skimage_lbp, images[::5]),
        ("`hog`, 32×32", partial(describe, name="hog"), "scikit-image", skimage_hog, small),
        ("`hog`, Wang", partial(describe, name="hog"), "scikit-image", skimage_hog, images),
        ("`read_image`, Wang", read_bytes, "Pillow's decode", pillow_decode, jpegs),
        ("`read_image`, 12 MP", read_bytes, "Pillow's `resize`", pillow_read_and_resize, large),
        ("`read_image`, 12 MP", read_bytes, "Pillow's `thumbnail`", pillow_thumbnail, large),
    ]
    print("| Ours | ms | Peer | ms | Speed-up |\n|---|--:|---|--:|--:|")
    for name, work, peer_name, peer_work, items in contests:
        ours, peer = milliseconds(work, items), milliseconds(peer_work, items)
        print(f"| {name} | {ours:.3f} | {peer_name} | {peer:.3f} | {peer / ours:.1f}× |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="the Wang JPEGs; every tenth is timed")
    folder = parser.parse_args().folder
    jpegs = [path.read_bytes() for path in sorted(folder.rglob("*.jpg"))[::10]]
    if not jpegs:
        parser.error(f"there is no .jpg file in {folder}")
    images = [read_bytes(jpeg) for jpeg in jpegs]
    print_decodes(jpegs, images)
    print()
    print_peers(jpegs, images)


if __name__ == "__main__":
    main()
