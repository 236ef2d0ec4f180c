"""How many planted copies the search for near-duplicates finds, and what else it lists.

    python benchmarks/duplicates.py DATA FASHION [--only NAME …] [--sheets FOLDER] [--peer]

DATA holds `wang/`, `mnist/` and the archives named below. Up to 700 images of each collection get
an altered copy. Pairs among its own images may be false or may be real copies, so `--sheets` draws
them to be looked at. `--peer` needs the package `imagehash`.
"""

import argparse
import io
import string
import tarfile
import time
import tracemalloc
from itertools import combinations, islice
from pathlib import Path

import numpy as np
from labelled import add_folders, idx_images
from PIL import Image, ImageDraw, ImageEnhance, ImageFont

from hscbench import read_image
from hscbench.evaluation.duplicates.groups import near_duplicates
from hscbench.evaluation.duplicates.miniatures import miniature
from hscbench.reporting.explorer.thumbnails import side_for
from hscbench.support.parallel import thread_map

PEER_BITS = 10  # of pHash's 64 may differ
SMALL = 12_000  # images; the peer compares all their pairs


def saved(image, form="PNG", **options):
    image.save(file := io.BytesIO(), form, **options)
    return file


def cropped(image, random, share=None):
    """Up to 15% of the width and of the height go, shared at random between the two sides.
    A given share goes from one side alone."""
    size = np.array(image.size)
    cut = np.minimum(np.rint(size * (share or random.uniform(0, 0.15, 2))), np.floor(0.15 * size))
    corner = np.rint(cut * (random.integers(2, size=2) if share else random.random(2)))
    return image.crop((*corner, *(corner + size - cut)))


def turned(image, random):
    return image.transpose(random.choice(list(Image.Transpose)))


def resized(image, factor):
    """Never below 32 pixels, where too little of a picture is left: those are enlarged instead."""
    factor = factor if factor * min(image.size) >= 32 else 1 / factor
    return image.resize([round(factor * side) for side in image.size])


CHANGES = {
    "resized": lambda image, random: resized(image, 0.5),
    "JPEG 30": lambda image, random: Image.open(saved(image, "JPEG", quality=30)),
    "brighter": lambda image, random: ImageEnhance.Brightness(image).enhance(1.2).convert("L"),
    "turned": turned,
    "cropped": cropped,
    "corner": lambda image, random: cropped(image, random, 0.15),
    "all": lambda image, random: resized(turned(cropped(image, random), random), 0.7),
}


def pages(count, seed, size, ragged):
    """Unrelated text in one layout. A ragged page has paragraphs, with short last lines."""
    random, font = np.random.default_rng(seed), ImageFont.load_default(size)
    words = []
    for length in random.integers(2, 9, 3000):
        text = "".join(random.choice([*string.ascii_lowercase], length)) + " "
        words.append(word := Image.new("RGB", (int(font.getlength(text)), 3 * size // 2), "white"))
        ImageDraw.Draw(word).text((0, 0), text, "black", font)
    for _ in range(count):
        page = Image.new("RGB", (620, 877), "white")
        for y in range(75, 800, words[0].height + 1):
            x, end = 60, random.integers(525) if ragged and random.random() < 0.2 else 525
            while x < end:
                page.paste(word := words[random.integers(len(words))], (x, y))
                x += word.width
        yield saved(page, compress_level=1)


def archived(file):
    with tarfile.open(file) as archive:
        found = {m.name: archive.extractfile(m).read() for m in archive if m.isfile()}
    return [io.BytesIO(found[name]) for name in sorted(found)]


def digits(folder):
    return list(idx_images(folder)[0])


def mosaics(files, count):
    """As many different images as are wanted: each is of four photos, turned and cut at random."""
    random = np.random.default_rng(0)
    photos = [np.array(opened(file, 96).convert("L").resize((64, 64))) for file in files]
    for _ in range(count):
        mosaic, (y, x) = np.empty((80, 96), np.uint8), random.integers((16, 32), 65)
        for part in (mosaic[:y, :x], mosaic[:y, x:], mosaic[y:, :x], mosaic[y:, x:]):
            photo = np.rot90(photos[random.integers(len(photos))], random.integers(4))
            part[:] = photo[: len(part), : part.shape[1]]
        yield mosaic


def opened(source, side):
    return Image.fromarray(source if isinstance(source, np.ndarray) else read_image(source, side))


COLLECTIONS = {
    "corel5k": lambda given: archived(given.data / "corel5k.tar.gz"),
    "coil20": lambda given: archived(given.data / "coil20.tar.gz"),
    "mnist": lambda given: digits(given.data / "mnist"),
    "pages": lambda given: list(pages(1000, 0, 11, ragged=False)),
    "wang": lambda given: sorted((given.data / "wang").glob("*.jpg")),
    "coreldb": lambda given: archived(given.data / "coreldb.tar.gz"),
    "cifar100": lambda given: archived(given.data / "cifar100_test.tar.gz"),
    "orl": lambda given: archived(given.data / "orl.tar.gz"),
    "omniglot": lambda given: archived(given.data / "omniglot.tar.gz"),
    "fashion": lambda given: digits(given.fashion),
    "paragraphs": lambda given: list(pages(1000, 1, 14, ragged=True)),
    "mosaics": lambda given: list(mosaics(COLLECTIONS["coreldb"](given), given.mosaics)),
}


def planted(files):
    """The rows that get a copy, the change that each gets, and the copies, as JPEG files."""
    random = np.random.default_rng(0)
    rows = random.permutation(len(files))[: 100 * len(CHANGES)]
    kinds = np.resize(list(CHANGES), len(rows))
    changed = (
        CHANGES[kind](opened(files[row], 1000), random)
        for row, kind in zip(rows, kinds, strict=True)
    )
    return rows, kinds, [saved(image, "JPEG", quality=90) for image in changed]


def ours(images):
    miniatures = np.array(thread_map(miniature, images))
    return near_duplicates([*map(str, range(len(images)))], miniatures)


def peer(images):
    """Its groups are pairs: joined into larger ones, they would hold far more false pairs."""
    import imagehash

    hashes = np.array([int(str(imagehash.phash(image)), 16) for image in images], np.uint64)
    near = (np.bitwise_count(hashes[:row] ^ hashes[row]) <= PEER_BITS for row in range(len(hashes)))
    return [
        [other, row] for row, each in enumerate(near) for other in np.flatnonzero(each).tolist()
    ]


def pairs_in(groups):
    return {pair for group in groups for pair in combinations(group, 2)}


def draw(groups, images, file):
    """The first two of each of the first groups, and their size."""
    pen = ImageDraw.Draw(sheet := Image.new("RGB", (8 * 200, 12 * 100), "teal"))
    for place, group in enumerate(islice(groups, 96)):
        x, y = place % 8 * 200, place // 8 * 100
        for left, row in zip((x, x + 96), group, strict=False):
            sheet.paste(images[row].resize((95, 95)), (left, y))
        pen.text((x, y), str(len(group)), "red")
    sheet.save(file)


def families(files, side):
    """The share of 10 or 50 copies of each of ten images that are in their original's group."""
    random, images, shares = np.random.default_rng(0), [opened(f, side) for f in files], []
    rows = random.permutation(len(files))[:10]
    for size in (10, 50):
        sources = rows.repeat(size)
        changed = (CHANGES["all"](opened(files[row], 1000), random) for row in sources)
        copies = [opened(saved(image, "JPEG", quality=90), side) for image in changed]
        found = pairs_in(ours(images + copies))
        shares.append(np.mean([(row, n) in found for n, row in enumerate(sources, len(files))]))
    return shares


def timed(search, images, with_memory):
    if with_memory:
        tracemalloc.start()
    start, cpu_start = time.perf_counter(), time.process_time()
    groups = search(images)
    cost = f"{time.perf_counter() - start:.1f} s, {time.process_time() - cpu_start:.1f} s of CPU"
    if with_memory:
        cost += f", {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        tracemalloc.stop()
    return groups, cost


def measure(name, given):
    files = COLLECTIONS[name](given)
    rows, kinds, copies = planted(files)
    side = side_for(len(files))
    images, copies = ([opened(file, side) for file in each] for each in (files, copies))
    for search in [ours, peer] if given.peer and len(files) <= SMALL else [ours]:
        groups, cost = timed(search, images + copies, given.memory)
        pairs = pairs_in(groups)
        # In a small collection, the planted copies would hide many a false pair.
        groups = search(images) if len(files) <= SMALL else groups
        groups = [[row for row in group if row < len(files)] for group in groups]
        groups = [group for group in groups if len(group) > 1]
        found = np.array([(row, n) in pairs for n, row in enumerate(rows, len(files))])
        print(
            f"{name} ({len(files):,}), {search.__name__}: {found.mean():.1%} found:",
            ", ".join(f"{kind} {found[kinds == kind].mean():.0%}" for kind in CHANGES),
            f"| {len(pairs_in(groups)):,} other pairs in {len(groups):,} groups",
            f"| {cost}",
            flush=True,
        )
        if given.sheets and search is ours:
            draw(groups, images, given.sheets / f"{name}.png")
    if name == "wang":
        print("With 10 and 50 copies of an image: {:.0%} and {:.0%}".format(*families(files, side)))


if __name__ == "__main__":
    add_folders(parser := argparse.ArgumentParser())
    parser.add_argument("--only", nargs="+", choices=COLLECTIONS, default=COLLECTIONS)
    parser.add_argument("--sheets", type=Path)
    parser.add_argument("--peer", action="store_true")
    parser.add_argument("--mosaics", type=int, default=100_000, help="how many")
    parser.add_argument("--memory", action="store_true", help="trace it, which takes time")
    arguments = parser.parse_args()
    ours([Image.effect_noise((9, 9), 50) for _ in range(9)])  # compiles the kernels
    for collection in arguments.only:
        measure(collection, arguments)
