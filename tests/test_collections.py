"""Folders and archives as users bring them."""

import gzip
import io
import os
import shutil
import tarfile
import unicodedata
import zipfile
from compression import zstd
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipeline import make_collection, picture

from hscbench.datasets import scan as scanning
from hscbench.datasets.files import File, find_files, leave_out
from hscbench.datasets.images.limits import ReadOptions
from hscbench.datasets.info import describe_dataset, mark_copies, require_readable
from hscbench.datasets.labels import Labelling, give_labels
from hscbench.datasets.sources import Store, Supply, fetch_own
from hscbench.errors import InputError
from hscbench.features.extraction import Extraction
from hscbench.support.listing import listing_digest
from hscbench.support.storage import scratch_for


def scan(root, earlier=None, max_files=1000, exclude=()):
    found = scanning.Scan(find_files(root, max_files))
    leave_out(found.files, exclude)
    scanning.examine(found, earlier, ReadOptions())
    return found


def audited(root, max_pixels=None, exclude=()):
    files = scan(root, exclude=exclude).files
    images = [file for file in files if file.checksum]
    scanning.apply_decodings(files, Extraction([], images, ReadOptions(512, max_pixels)).decodings)
    give_labels(files, Labelling())
    mark_copies(files)
    return files


def fetch(images, kept, **limits):
    with scratch_for(kept) as new:
        fetch_own(Supply(str(images), **limits), Store(kept, new, kept.parent))
        new.replace(kept)


def put(root, *names):
    for number, name in enumerate(names):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        picture(0, number).save(root / name, "JPEG")
    return root


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "zstdtar"])
@pytest.mark.parametrize("wrapped", [False, True])
def test_an_archive_gives_what_its_folder_gives(tmp_path, form, wrapped):
    root = make_collection(tmp_path / "mes photos é" / "été", ["forêt", "a b"], 2)
    archive = shutil.make_archive(tmp_path / "x y", form, root.parent if wrapped else root)
    fetch(archive, tmp_path / "kept")

    def seen(folder):
        return [(file.id, file.label, file.pixels) for file in audited(folder)]

    assert seen(tmp_path / "kept") == seen(root)
    assert seen(root)[0][:2] == ("a b/1_0.png", "a b")


def test_system_files_are_listed_as_ignored(tmp_path):
    clutter = ["a/._1.jpg", "a/Thumbs.db", ".DS_Store", "__MACOSX/a/1.jpg"]
    clutter += [".ipynb_checkpoints/1.jpg"]
    files = audited(put(tmp_path, "a/1.JPG", "b/1.jpg", *clutter))
    assert {f.id: f.label for f in files if f.status == "ok"} == {
        "a/1.JPG": "a",
        "b/1.jpg": "b",
    }
    assert {file.id for file in files if file.status == "ignored"} == set(clutter)


def test_the_class_is_the_folder_that_holds_the_image(tmp_path):
    files = audited(put(tmp_path, "train/cat/1.jpg", "test/cat/1.jpg", "test/dog/1.jpg"))
    assert [file.label for file in files] == ["cat", "dog", "cat"]


def test_an_image_outside_the_class_folders_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no label: loose\.jpg"):
        audited(put(tmp_path, "a/1.jpg", "b/1.jpg", "loose.jpg"))


def test_one_class_is_no_benchmark(tmp_path):
    files = audited(put(tmp_path, "cat_1.jpg", "cat_2.jpg"))
    assert describe_dataset(files).found == "2 images without labels"
    give_labels(files, Labelling(pattern="(cat)"))
    with pytest.raises(InputError, match="of one class, cat"):
        describe_dataset(files)


def test_masks_get_a_notice_and_can_be_left_out(tmp_path):
    put(tmp_path, "a/1.jpg", "a/1_mask.jpg", "b/1.jpg", "gt/1.jpg")
    assert "like masks" in describe_dataset(audited(tmp_path)).notices[0]
    info = describe_dataset(audited(tmp_path, exclude=["*_mask.*", "gt"]))
    assert info.found == "2 images in 2 classes (a, b)"
    with pytest.raises(InputError, match="exclude=masks matches no image"):
        audited(tmp_path, exclude=["masks"])


def test_images_not_named_as_images_are_read_or_named(tmp_path):
    files = audited(put(tmp_path / "yale", "s1.happy", "s1.sad", "s2.gif"))
    assert describe_dataset(files).images == 3
    info = describe_dataset(audited(put(tmp_path / "most", "1.jpg", "2.jpg", "3", "1.jpg.old")))
    assert info.images == 3 and "1.jpg.old" in info.notices[0]


def test_an_archive_inside_is_named(tmp_path):
    (tmp_path / "objects.tar.gz").touch()
    with pytest.raises(InputError, match=r"unpack objects\.tar\.gz"):
        scan(tmp_path)


def test_unreadable_files_stop_the_run_or_are_skipped(tmp_path):
    put(tmp_path, "a/1.jpg", "a/half.jpg", "b/1.jpg")
    whole = (tmp_path / "a/half.jpg").read_bytes()
    (tmp_path / "a/half.jpg").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "b/empty.png").touch()
    (tmp_path / "b/link.jpg").symlink_to("nowhere")
    (tmp_path / "b/phone.HEIC").write_bytes(b"ftypheic")
    files = audited(tmp_path)
    with pytest.raises(InputError, match=r"4 of.*half\.jpg.*empty\.png.*link\.jpg.*phone"):
        require_readable(files)
    assert [file.id for file in files if file.is_usable] == ["a/1.jpg", "b/1.jpg"]


def test_copies_are_kept_and_marked_where_labels_differ(tmp_path):
    make_collection(tmp_path, ["a", "b"], 2)
    shutil.copy(tmp_path / "a/0_0.png", tmp_path / "a/copy.png")
    picture(1, 0).save(tmp_path / "a/other_format.bmp")
    files = audited(tmp_path)
    copies = {file.id: file.detail for file in files if file.status == "duplicate"}
    assert describe_dataset(files).images == 6
    assert copies["a/copy.png"] == "the same pixels as a/0_0.png"
    assert copies["b/1_0.png"] == "the same pixels as a/other_format.bmp; the labels differ"


def test_ids_are_the_same_on_every_system(tmp_path):
    put(tmp_path, unicodedata.normalize("NFD", "é/1.jpg"), os.fsdecode(b"b/caf\xe9.jpg"))
    assert [file.id for file in scan(tmp_path).files] == ["b/caf\\xe9.jpg", "é/1.jpg"]


def test_a_link_back_up_does_not_loop(tmp_path):
    (put(tmp_path, "a/1.jpg", "b/1.jpg") / "a/up").symlink_to(tmp_path)
    assert len(scan(tmp_path).files) == 2


def test_limits_of_files_pixels_and_bytes(tmp_path):
    root = make_collection(tmp_path / "photos", each=2)
    archive = shutil.make_archive(tmp_path / "photos", "zip", root)
    with pytest.raises(InputError, match="max_files=5"):
        scan(root, max_files=5)
    assert {file.status for file in audited(root, max_pixels=100)} == {"unreadable"}
    for limit in ({"max_files": 5}, {"max_unpacked_gb": 1e-6}):
        with pytest.raises(InputError, match=next(iter(limit))):
            fetch(archive, tmp_path / "kept", **limit)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["photos", "photos.zip"]


@pytest.mark.parametrize("fault", ["../out.jpg", "absolute", "symbolic", "hard", "zip", "zip link"])
def test_members_that_link_or_leave_are_refused(tmp_path, fault):
    archive = tmp_path / "bad"
    if fault.startswith("zip"):
        info = zipfile.ZipInfo("a.jpg" if "link" in fault else "..\\out.jpg")
        info.external_attr = 0o120777 << 16 if "link" in fault else 0
        with zipfile.ZipFile(archive, "w") as zipped:
            zipped.writestr(info, "x")
    else:
        info = tarfile.TarInfo(str(tmp_path / "out.jpg") if fault == "absolute" else fault)
        info.type = {"symbolic": tarfile.SYMTYPE, "hard": tarfile.LNKTYPE}.get(fault, info.type)
        with tarfile.open(archive, "w") as tar:
            tar.addfile(info, io.BytesIO())
    with pytest.raises(InputError, match=r"link|outside"):
        fetch(archive, tmp_path / "kept")
    assert list(tmp_path.iterdir()) == [archive]


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "zstdtar"])
def test_an_archive_cut_short_is_refused(tmp_path, form):
    archive = shutil.make_archive(tmp_path / "x", form, make_collection(tmp_path / "photos"))
    length = os.stat(archive).st_size // 2  # noqa: PTH116
    if form == "tar":  # between two members, where tarfile sees nothing wrong
        with tarfile.open(archive) as tar:
            length = tar.getmembers()[5].offset
    os.truncate(archive, length)
    with pytest.raises(InputError, match=r"cut short|whole zip"):
        fetch(archive, tmp_path / "kept")


@pytest.mark.parametrize(
    "compress",
    [gzip.compress, partial(zstd.compress, options={zstd.CompressionParameter.checksum_flag: 1})],
)
def test_one_flipped_bit_in_a_compressed_tar_is_refused(tmp_path, compress):
    archive = Path(shutil.make_archive(tmp_path / "x", "tar", make_collection(tmp_path / "a")))
    content = bytearray(compress(archive.read_bytes()))
    content[len(content) // 2] ^= 1
    archive.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        fetch(archive, tmp_path / "kept")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"XX/", "ソ/".encode("cp932"), "not UTF-8"),
        (b"\x14\0\0\0\x08\0", b"\x14\0\0\0\x09\0", "Deflate64; unpack it first"),
    ],
)
def test_a_zip_that_cannot_be_read_says_why(tmp_path, old, new, message):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("XX/1.jpg", "x")
    (tmp_path / "a.zip").write_bytes(buffer.getvalue().replace(old, new))
    with pytest.raises(InputError, match=message):
        fetch(tmp_path / "a.zip", tmp_path / "kept")


def test_only_changed_files_are_read_again(tmp_path, monkeypatch):
    earlier, before = scan(make_collection(tmp_path)), listing_digest(tmp_path)
    changed = tmp_path / "red/0_0.png"
    date = changed.stat().st_mtime_ns
    picture(0, 99).save(changed)
    os.utime(changed, ns=(date, date))
    decoded, checksum = [], scanning.file_sha256
    monkeypatch.setattr(
        scanning, "file_sha256", lambda file: decoded.append(str(file)) or checksum(file)
    )
    again = scan(tmp_path, earlier)
    assert decoded == [str(changed)]
    assert again == scan(tmp_path) != earlier
    assert listing_digest(tmp_path) != before


checksums = st.sets(st.text("0123456789abcdef", min_size=1, max_size=3), max_size=60)


@given(checksums, checksums, st.integers(1, 20))
def test_shards_hold_each_image_once_and_keep_it_when_others_come(first, more, count):
    def shards(images):
        found = scanning.Scan([File(each, checksum=each) for each in [*images, *images]])
        return [[file.id for file in found.shard(number, count)] for number in range(count)]

    assert sorted(image for shard in shards(first) for image in shard) == sorted(first)
    assert [[i for i in shard if i in first] for shard in shards(first | more)] == shards(first)


@pytest.mark.parametrize("bin", ["$RECYCLE.BIN/S-1-5", "System Volume Information", "#recycle"])
def test_a_systems_bin_is_no_class(tmp_path, bin):
    make_collection(tmp_path, ["a", "b", bin], each=2)
    assert len([file for file in find_files(tmp_path, 99) if file.is_usable]) == 4


def test_a_value_range_is_refused_for_ordinary_images(tmp_path):
    with pytest.raises(InputError, match="value_range would have no effect"):
        scanning.choose_ranges(scan(make_collection(tmp_path, each=1)), (0, 9))
