"""How folders and names become classes."""

import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hscbench.datasets.folder_classes import labels_by_pattern, labels_from_folders
from hscbench.errors import InputError


def images_in(folders):
    return [f"{folder}/1.jpg".removeprefix("./") for folder in folders.split()]


@pytest.mark.parametrize(
    ("folders", "labels"),
    [
        ("cat dog", "cat dog"),
        ("train/cat test/cat test/dog", "cat cat dog"),
        ("cat/train cat/val dog/train", "cat cat dog"),
        ("seg_train/seg_train/sea seg_test/seg_test/sea seg_test/seg_test/ice", "sea sea ice"),
        ("n00/images n01/images", "n00 n01"),
        ("train/n00/images train/n01/images val/images/n00", "n00 n01 n00"),
        ("car train boat", "car train boat"),
        ("train/train train/car test/train", "train car train"),
        ("animals/cat animals/dog vehicles/train", "cat dog train"),
        ("bullet_train steam_train", "bullet_train steam_train"),
    ],
)
def test_folders_that_read_one_way(folders, labels):
    assert labels_from_folders(images_in(folders)) == labels.split()


@pytest.mark.parametrize(
    "folders",
    [
        ".",
        "train test",
        "Train2017 val2017",
        "train/images val/images",
        "fold1 fold2",
        "train unlabeled",
    ],
)
def test_splits_and_shared_names_are_no_classes(folders):
    assert not any(labels_from_folders(images_in(folders)))


@pytest.mark.parametrize(
    ("folders", "cause", "counts"),
    [
        ("a/abbey c/church/indoor h/hangar/indoor h/hangar/out", "church/indoor and h/han", {3, 4}),
        ("test/ant test/bee masks/ant masks/bee", "masks/ant and test/ant", {2, 4}),
        ("train/cat train/dog test", r"no label: test/1\.jpg", {3}),
        ("cat cat/more dog", "cat holds both images and", {2, 3}),
        ("train/cat train/dog unlabeled", r"no label: unlabeled/1\.jpg", {3}),
        ("cat dog .", r"no label: 1\.jpg", set()),
    ],
)
def test_doubtful_folders_stop_with_patterns_that_give_what_they_say(folders, cause, counts):
    ids = images_in(folders)
    with pytest.raises(InputError, match=f"{cause}.*exclude=") as error:
        labels_from_folders(ids)
    offered = re.findall(r"label_pattern=(\S+) gives (\d+)", str(error.value))
    assert {int(count) for _, count in offered} == counts
    for pattern, count in offered:
        assert len(set(labels_by_pattern(ids, *shlex.split(pattern)))) == int(count)


def test_a_pattern_reads_file_names_and_names_those_that_it_misses():
    assert labels_by_pattern(["obj1__0.png", "obj20__3.png"], r"^(obj\d+)__") == ["obj1", "obj20"]
    with pytest.raises(InputError, match=r"no class in notes\.png"):
        labels_by_pattern(["obj1__0.png", "notes.png"], r"^(obj\d+)__")


@given(
    st.sets(st.text("abc", min_size=1, max_size=3), min_size=2), st.sampled_from(["", "/images"])
)
def test_splits_above_and_a_shared_folder_below_change_nothing(classes, below):
    pairs = [(f"{s}/{c}{below}/1.jpg", c) for c in classes for s in ("train", "test")]
    ids, labels = map(list, zip(*pairs, strict=True))
    assert labels_from_folders(ids) == labels
