"""How many planted copies the report's search for near-duplicates finds, and what else it lists.

    python benchmarks/duplicates.py FOLDER

Each of 500 of the folder's images gets one altered copy.
"""

import io
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance

from hscbench import read_image
from hscbench.evaluation.oddities import near_duplicates, signature
from hscbench.reporting.explorer.thumbnails import side_for

CHANGES = {
    "half the size": lambda image: image.reduce(2),
    "JPEG of quality 30": lambda image: Image.open(encoded(image, 30)),
    "a fifth brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.2),
    "grey": lambda image: image.convert("L"),
    "2% cut off the left": lambda image: image.crop((image.width // 50, 0, *image.size)),
    "10% cut off the left": lambda image: image.crop((image.width // 10, 0, *image.size)),
}


def encoded(image, quality):
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file


files = sorted(Path(sys.argv[1]).rglob("*.jp*g"))
chosen = np.random.default_rng(0).permutation(len(files))[:500]
kinds = [list(CHANGES)[n % len(CHANGES)] for n in range(len(chosen))]
copies = [
    encoded(CHANGES[kind](Image.open(files[row]).convert("RGB")), 85)
    for row, kind in zip(chosen, kinds, strict=True)
]
side, rows = side_for(len(files)), np.arange(len(files) + len(copies))
signatures = np.array([signature(Image.fromarray(read_image(f, side))) for f in [*files, *copies]])
groups = near_duplicates([*map(str, rows)], rows, signatures)
group_of = {row: number for number, group in enumerate(groups) for row in group}
found = Counter(
    kind
    for copy, (row, kind) in enumerate(zip(chosen, kinds, strict=True), len(files))
    if group_of.get(copy, -1) == group_of.get(row)
)
for kind in CHANGES:
    print(f"{kind}: {found[kind]} of {kinds.count(kind)}")
others = [[files[row] for row in group if row < len(files)] for group in groups]
print(f"Groups among the {len(files):,} images themselves:")
print(*(" ".join(map(str, group)) for group in others if len(group) > 1), sep="\n")
