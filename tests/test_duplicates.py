"""The search for near-duplicates, on planted copies and on images that are merely alike."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageEnhance, ImageFont
from scipy.ndimage import gaussian_filter
from sklearn.datasets import load_digits

from hscbench import read_image
from hscbench.evaluation.duplicates.alignment import gaps_of
from hscbench.evaluation.duplicates.candidates import candidates
from hscbench.evaluation.duplicates.groups import near_duplicates
from hscbench.evaluation.duplicates.miniatures import miniature
from hscbench.reporting.explorer.thumbnails import pictured_duplicates

TURNS = [None, *Image.Transpose]


def scene(seed):
    """Clouds of all sizes, as a photo has."""
    noise = np.random.default_rng(seed).normal(size=(4, 100, 140))
    clouds = sum(s * gaussian_filter(each, s) for each, s in zip(noise, (2, 4, 8, 16), strict=True))
    return Image.fromarray((128 + 70 * clouds).clip(0, 255).astype(np.uint8))


SCENES = [scene(seed) for seed in range(30)]


def copy_of(image, cuts=(0, 0), shares=(0, 0), turn=None, scale=1):
    """`cuts` go from the width and the height, and `shares` of them from the left and the top."""
    size = np.array(image.size)
    corner = size * cuts * shares
    image = image.crop((*corner, *(corner + size - size * cuts)))
    image = image if turn is None else image.transpose(turn)
    return image.resize([round(scale * side) for side in image.size])


def random_copy(image, random):
    turn = TURNS[random.integers(8)]
    return copy_of(image, random.uniform(0, 0.15, 2), random.random(2), turn, 0.8)


def groups_of(images):
    return near_duplicates([*map(str, range(len(images)))], np.array([*map(miniature, images)]))


@settings(deadline=None, derandomize=True, max_examples=60)
@given(
    row=st.integers(0, len(SCENES) - 1),
    cuts=st.tuples(*[st.floats(0, 0.13)] * 2),
    shares=st.tuples(*[st.floats(0, 1)] * 2),
    turn=st.sampled_from(TURNS),
    scale=st.floats(0.6, 2),
)
def test_a_cropped_turned_and_resized_copy_is_found_and_nothing_else(
    row, cuts, shares, turn, scale
):
    copy = copy_of(SCENES[row], cuts, shares, turn, scale)
    assert groups_of([*SCENES, copy]) == [[row, len(SCENES)]]


def test_compressed_brighter_and_exact_copies_are_grouped_and_flat_images_are_not():
    SCENES[0].reduce(2).save(compressed := io.BytesIO(), "JPEG", quality=40)
    images = [*SCENES[:3], Image.open(compressed), ImageEnhance.Brightness(SCENES[0]).enhance(1.2)]
    images += [*(Image.new("L", (9, 9), level) for level in (0, 200, 255, 255)), SCENES[1]]
    groups = near_duplicates(list("abcdefghhb"), np.array([*map(miniature, images)]))
    assert sorted(groups) == [[0, 3, 4], [1, 9], [7, 8]] and groups[0] == [0, 3, 4]


def test_the_smallest_collections():
    assert groups_of(SCENES[:2]) == groups_of([Image.new("L", (1, 1), n) for n in (0, 9)]) == []
    assert groups_of([SCENES[0], copy_of(SCENES[0], (0.1, 0.1), turn=TURNS[3])]) == [[0, 1]]
    assert near_duplicates(list("aa"), np.array([miniature(SCENES[0])] * 2)) == [[0, 1]]
    assert near_duplicates(list("aba"), None) == [[0, 2]]


def test_a_dozen_copies_of_one_image_are_one_group():
    random = np.random.default_rng(0)
    copies = [random_copy(SCENES[0], random) for _ in range(12)]
    assert groups_of([*copies, *SCENES]) == [list(range(13))]


def test_pages_of_one_layout_are_no_copies_but_a_trimmed_and_turned_scan_is():
    random, font, pages = np.random.default_rng(0), ImageFont.load_default(11), []
    for _ in range(6):
        pen = ImageDraw.Draw(page := Image.new("L", (620, 877), "white"))
        for y in range(75, 800, 17):
            pen.text((60, y), "".join(random.choice([*"abcdeghknopsu   "], 140)), "black", font)
        pen.rectangle((540, 0, 620, 877), "white")
        pages.append(page)
    scan = copy_of(pages[1], (0.1, 0.08), (0.3, 0.6), Image.Transpose.ROTATE_90, 0.4)
    assert groups_of([*pages, scan]) == [[1, 6]]


def test_digits_that_are_merely_alike_are_no_copies():
    digits = [Image.fromarray(each) for each in (15 * load_digits().images).astype(np.uint8)]
    groups = groups_of([*digits, digits[6].transpose(Image.Transpose.ROTATE_180)])
    assert [6, len(digits)] in groups and len(groups) <= 2


def test_any_number_of_threads_gives_the_same_gaps(monkeypatch):
    miniatures = np.random.default_rng(0).integers(256, size=(1100, 48, 48), dtype=np.uint8)
    miniatures[550:] = miniatures[:550, ::-1] // 2
    found = []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        pairs, room = candidates(miniatures)
        found.append([*pairs, room, gaps_of(miniatures, pairs)])
    np.testing.assert_equal(*found)
    assert np.count_nonzero(found[0][-1] < 0.01) >= 1100


@pytest.mark.parametrize(("size", "groups", "pictured"), [(500, 3, 36), (2, 5000, 1200)])
def test_a_bounded_number_of_duplicates_are_pictured(size, groups, pictured):
    rows = pictured_duplicates(np.arange(size * groups).reshape(groups, size).tolist())
    assert len(rows) == pictured and rows[0] == 0 and size in rows


def test_copies_of_wang_photos(real_data):
    random, files = np.random.default_rng(0), sorted((real_data / "data/wang").glob("*.jpg"))
    photos = [Image.fromarray(read_image(file, 192)) for file in files]
    groups = groups_of([*photos, *(random_copy(photo, random) for photo in photos[::10])])
    planted = [[10 * n, 1000 + n] for n in range(100)]
    assert sum(group in planted for group in groups) >= 90
    assert sum(group[1] < 1000 for group in groups) <= 3  # it has three pairs of its own
