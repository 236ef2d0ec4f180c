"""The image reader, on files as users bring them."""

import io
import struct
import subprocess
import sys
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageCms, JpegImagePlugin
from skimage import data

from hscbench import InputError, describe, read_image
from hscbench.datasets.images import reader
from hscbench.datasets.images.decoders import FORMATS
from hscbench.datasets.images.levels import choose_range
from hscbench.datasets.images.limits import ReadOptions

pytestmark = pytest.mark.filterwarnings("error")

RGB = data.astronaut()[40:120, 150:270]
PHOTO = Image.fromarray(RGB)
GREY = np.asarray(PHOTO.convert("L"))


DEEP = "uint16 values from 0 to 65535 scaled to 8 bits"


def decode(file, **options):
    return reader.decode(file, ReadOptions(**options))


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(
        file, format, **options
    )
    return file


def tiff(array, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, array, **options)
    return file


def png(width, height, depth, colour_type, rows=b"", transparent=()):
    """A PNG of a kind that Pillow does not write."""
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0))]
    if transparent:
        chunks.append((b"tRNS", struct.pack(f">{len(transparent)}H", *transparent)))
    chunks += [(b"IDAT", zlib.compress(b"\0" + rows)), (b"IEND", b"")]
    body = b"".join(
        len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)
        for kind, content in chunks
    )
    return io.BytesIO(b"\x89PNG\r\n\x1a\n" + body)


def oriented(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


def assert_reads_as(file, expected, notes, within=0):
    image, found = decode(file)
    expected = np.asarray(expected)
    expected = expected if expected.ndim == 3 else np.dstack([expected] * 3)
    assert (image.shape, image.dtype) == (expected.shape, np.uint8)
    assert image.flags.c_contiguous and image.flags.writeable
    assert abs(image - expected.astype(int)).mean() <= within
    assert found == notes


@pytest.mark.parametrize("format", ["PNG", "BMP", "PPM", "TIFF", "WEBP"])
def test_lossless_formats(format):
    assert_reads_as(saved(PHOTO, format, lossless=True), RGB, [])


def test_a_plain_jpeg_is_left_as_pillow_decodes_it():
    file = saved(data.astronaut()[:256, :384], "JPEG")
    assert_reads_as(file, Image.open(file), [])


def test_a_png_named_jpg_by_path_or_by_name(tmp_path):
    path = tmp_path / "été 1.jpg"
    PHOTO.save(path, "PNG")
    assert_reads_as(path, RGB, [])
    np.testing.assert_array_equal(read_image(str(path)), RGB)


def test_grey_and_bilevel():
    assert_reads_as(saved(GREY), GREY, ["grey"])
    assert_reads_as(saved(GREY, "JPEG", quality=95), GREY, ["grey"], within=2)
    assert_reads_as(saved(GREY > 128), 255 * (GREY > 128), ["black and white"])


@pytest.mark.parametrize("format", ["PNG", "GIF", "BMP", "TIFF"])
def test_palette(format):
    image = PHOTO.quantize(16)
    colours = np.reshape(image.getpalette(), (-1, 3))
    assert_reads_as(saved(image, format), colours[np.asarray(image)], ["palette"])


@pytest.mark.parametrize(("format", "within"), [("JPEG", 4), ("TIFF", 0)])
def test_cmyk(format, within):
    assert_reads_as(saved(PHOTO.convert("CMYK"), format), RGB, ["CMYK"], within)


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
def test_only_the_first_frame(format):
    file = saved(PHOTO, format, save_all=True, append_images=[PHOTO.rotate(180)], lossless=True)
    assert_reads_as(file, RGB, ["first frame of several"])


def test_only_the_first_frame_of_a_gif():
    image = PHOTO.quantize(16)
    file = saved(image, "GIF", save_all=True, append_images=[image.rotate(180)])
    assert_reads_as(file, image.convert("RGB"), ["first frame of several", "palette"])


@pytest.mark.parametrize("format", ["PNG", "TIFF", "PPM"])
def test_16_bit_grey_is_scaled(format):
    assert_reads_as(saved(GREY * np.uint16(257), format), GREY, [DEEP, "grey"])


def test_other_16_bit_tiffs():
    deep = GREY * np.uint16(257)
    assert_reads_as(tiff(deep, byteorder=">"), GREY, [DEEP, "grey"])
    assert_reads_as(tiff(~deep, photometric="miniswhite"), GREY, [DEEP, "grey"])
    assert_reads_as(tiff(RGB * np.uint16(257)), RGB, [DEEP])


@pytest.mark.parametrize(
    ("values", "levels", "span"),
    [
        (np.float32([0, 0.2, 0.8]), [0, 51, 204], "0 to 1"),
        (np.float32([3, 20, 200]), [3, 20, 200], "0 to 255"),
        (np.float32([-1, 0, 4]), [0, 51, 255], "-1 to 4"),
        (np.float32([np.nan, 0.2, -np.inf]), [0, 51, 0], "0 to 1"),
        (np.float32([1000, 1000]), [0, 0], "1000 to 1000"),
        (np.float32([0, 0.2, 1.001]), [0, 51, 255], "0 to 1"),
        (np.int8([-100, -60, 100]), [0, 50, 254], "-100 to 100"),
        (np.uint16([7000, 7051, 7255]), [0, 51, 255], "7000 to 7255"),
        (np.int16([-1000, 0, 4000]), [0, 51, 255], "-1000 to 4000"),
        (np.int32([0, 20_000, 100_000]), [0, 51, 255], "0 to 100000"),
        (np.uint32([0, 8e8, 4e9]), [0, 51, 255], "0 to 4e+09"),
    ],
)
def test_float_and_wide_integer_tiffs(values, levels, span):
    kind = "float" if values.dtype.kind == "f" else values.dtype
    notes = [f"{kind} values from {span} scaled to 8 bits", "grey"]
    assert_reads_as(tiff(values[None]), [levels], notes)


@pytest.mark.parametrize(
    ("mode", "format"), [("RGBA", "PNG"), ("RGBA", "WEBP"), ("RGBA", "TIFF"), ("LA", "PNG")]
)
def test_black_lines_on_transparency_are_laid_on_white(mode, format):
    lines = np.zeros((9, 9, 4), np.uint8)
    lines[2, :, 3], lines[6, :, 3] = 255, 55
    file = saved(Image.fromarray(lines).convert(mode), format, lossless=True)
    notes = ["grey"] * (mode == "LA") + ["transparency laid on white"]
    assert_reads_as(file, 255 - lines[..., 3], notes)


def palette_pair():
    image = Image.fromarray(np.uint8([[0, 1]]), "P")
    image.putpalette([0, 0, 0, 85, 85, 85])
    return image


@pytest.mark.parametrize(
    "file",
    [
        saved(palette_pair(), "GIF", transparency=0),
        saved(palette_pair(), transparency=0),
        saved(palette_pair(), transparency=b"\0\xff\x80"),
        saved(np.uint8([[7, 85]]), transparency=7),
        saved(np.uint8([[[1, 2, 3], [85, 85, 85]]]), transparency=(1, 2, 3)),
        png(2, 1, 2, 0, bytes([0b10_01_0000]), [2]),
        png(2, 1, 16, 0, struct.pack(">2H", 0x1234, 0x5555), [0x1234]),
        png(2, 1, 16, 2, struct.pack(">6H", *[0x1234] * 3, *[0x5555] * 3), [0x1234] * 3),
        png(2, 1, 16, 4, struct.pack(">4H", 0, 0, 0x5555, 0xFFFF)),
    ],
    ids=["gif", "index", "table", "grey", "rgb", "2-bit", "grey16", "rgb16", "alpha16"],
)
def test_every_kind_of_transparent_colour_becomes_white(file):
    image, notes = decode(file)
    assert image.tolist() == [[[255] * 3, [85] * 3]]
    assert "transparency laid on white" in notes


def test_an_opaque_alpha_channel_is_no_conversion():
    assert_reads_as(saved(PHOTO.convert("RGBA")), RGB, [])


# How a camera stores the upright array, for each EXIF orientation.
STORED = {
    2: np.fliplr,
    3: lambda upright: np.rot90(upright, 2),
    4: np.flipud,
    5: lambda upright: upright.swapaxes(0, 1),
    6: np.rot90,
    7: lambda upright: np.rot90(upright, 2).swapaxes(0, 1),
    8: lambda upright: np.rot90(upright, -1),
}


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", STORED)
def test_orientation_gives_the_upright_twin(format, orientation):
    file = saved(STORED[orientation](RGB), format, exif=oriented(orientation), lossless=True)
    assert_reads_as(file, RGB, ["turned upright"])
    reduced, notes = decode(file, max_side=50)
    np.testing.assert_array_equal(reduced, read_image(saved(RGB), max_side=50))
    assert notes == ["turned upright", "reduced from 120×80"]


def test_a_compressed_tiff_on_disk_is_turned_once(tmp_path):
    path = tmp_path / "scan.tif"
    Image.fromarray(np.rot90(RGB)).save(path, exif=oriented(6), compression="tiff_lzw")
    assert_reads_as(path, RGB, ["turned upright"])


def test_a_jpeg_on_its_side_has_the_descriptors_of_its_upright_twin():
    file = saved(np.rot90(RGB), "JPEG", exif=oriented(6))
    twin = saved(np.rot90(np.asarray(Image.open(file)), -1))
    np.testing.assert_array_equal(read_image(file), read_image(twin))
    np.testing.assert_array_equal(*(describe(read_image(each), "ehd") for each in (file, twin)))


@pytest.mark.parametrize("exif", [b"Exif\0\0junk", b"Exif\0\0II*\0\xff\xff\0\0", oriented(0)])
def test_broken_metadata_is_ignored(exif):
    assert_reads_as(saved(PHOTO, "JPEG", exif=exif), read_image(saved(PHOTO, "JPEG")), [])


def test_a_24_megapixel_jpeg_is_decoded_at_reduced_size(monkeypatch):
    file = saved(PHOTO.resize((6000, 4000), Image.Resampling.NEAREST), "JPEG")
    sizes = set()
    monkeypatch.setattr(
        JpegImagePlugin.JpegImageFile, "load_end", lambda image: sizes.add(image.size)
    )
    expected = PHOTO.resize((512, 341), Image.Resampling.NEAREST)
    assert_reads_as(file, expected, ["reduced from 6000×4000"], within=3)
    assert sizes == {(750, 500)}


@given(st.integers(1, 300), st.integers(1, 300), st.integers(1, 300), st.sampled_from(FORMATS))
def test_sides_are_reduced_in_proportion_and_never_enlarged(width, height, max_side, format):
    image = read_image(saved(Image.new("RGB", (width, height)), format), max_side)
    scale = min(1, max_side / max(width, height))
    assert max(image.shape[:2]) == min(max_side, max(width, height))
    assert min(image.shape[:2]) == pytest.approx(max(1, scale * min(width, height)), abs=0.501)


@pytest.mark.parametrize("format", FORMATS)
def test_half_a_file_is_refused(format):
    content = saved(PHOTO, format).getvalue()
    with pytest.raises(InputError, match="cut short"):
        read_image(io.BytesIO(content[: len(content) // 2]))


@given(st.sampled_from(FORMATS), st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_gives_an_image_or_a_message(format, position, damage):
    content = bytearray(saved(PHOTO, format).getvalue())
    content[position : position + len(damage)] = damage
    try:
        image = read_image(io.BytesIO(content), max_pixels=10**6)
    except InputError as error:
        assert str(error).startswith("Cannot read the image: ")
    else:
        assert image.shape[2] == 3 and image.size > 0


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "the file is empty"),
        (b"<html>Not found</html>", "not a readable image"),
        (saved(PHOTO, "EPS").getvalue(), "not a readable image"),
        (None, "No such file"),
    ],
    ids=["empty", "html", "eps", "missing"],
)
def test_the_message_names_the_file_and_the_reason(tmp_path, content, reason):
    path = tmp_path / "photo.jpg"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"photo\.jpg: .*{reason}"):
        read_image(path)


@pytest.mark.parametrize("side", [15_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    with pytest.raises(InputError, match="limit of 200,000,000 pixels"):
        read_image(png(side, side, 8, 2))


@pytest.mark.parametrize("format", FORMATS)
def test_our_limit_replaces_pillows_and_leaves_it_as_it_was(format, monkeypatch):
    file = saved(PHOTO, format)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert read_image(file, max_pixels=80 * 120).shape == RGB.shape
    with pytest.raises(InputError, match="limit of 9,599 pixels"):
        read_image(file, max_pixels=80 * 120 - 1)
    assert Image.MAX_IMAGE_PIXELS == 100


def test_a_side_below_one_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        read_image(saved(PHOTO), max_side=0)


def test_reading_does_not_import_numba():
    script = "import sys; from hscbench import read_image; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def deep_png(values):
    return io.BytesIO(imagecodecs.png_encode(values))


@pytest.mark.parametrize("write", [tiff, deep_png])
@pytest.mark.parametrize("bits", [10, 12, 14])
def test_fewer_bits_in_sixteen_keep_their_picture_despite_a_hot_pixel(write, bits):
    values, expected = RGB.astype(np.uint16) << (bits - 8), RGB.copy()
    values[0, 0], expected[0, 0] = 65535, 255
    note = f"uint16 values from 0 to {2**bits - 1} scaled to 8 bits"
    assert_reads_as(write(values), expected, [note])


def test_a_collection_has_one_scale_and_an_image_that_it_flattens_is_refused():
    assert choose_range("uint16", {"dark": (10, 900), "bright": (50, 4000)}) == (0, 4095)
    dark = tiff(GREY.astype(np.uint16) * 4)
    np.testing.assert_array_equal(read_image(dark, value_range=(0, 4095))[..., 0], GREY // 4)
    for divisor in (1000, 255):
        with pytest.raises(InputError, match="come out flat"):
            read_image(tiff(np.float32(GREY / divisor)), value_range=(0, 255))
    with pytest.raises(InputError, match=r"c spans the most.*value_range="):
        choose_range("float", {"a": (0, 200), "b": (0, 190), "c": (-9999, 200)})


@pytest.mark.parametrize("no_data", ["-9999", "-3.4028234663852886e+38", "nan"])
def test_no_data_is_like_nan(no_data):
    values, expected = np.float32(GREY), GREY.copy()
    values[:20, :20], expected[:20, :20] = float(no_data), 0
    file = tiff(values, extratags=[(42113, "s", 0, no_data)])
    assert_reads_as(file, expected, ["float values from 0 to 255 scaled to 8 bits", "grey"])


@pytest.mark.parametrize("values", [RGB, RGB * np.uint16(257), np.float32(RGB / 255)])
@pytest.mark.parametrize("options", [{}, {"compression": "lzw"}, {"tile": (32, 32)}])
def test_colour_tiffs_of_any_depth_and_layout(values, options):
    planar = tiff(values.transpose(2, 0, 1), photometric="rgb", planarconfig="separate", **options)
    for file in (planar, tiff(values, photometric="rgb", **options)):
        np.testing.assert_array_equal(read_image(file), RGB)


@pytest.mark.parametrize(("kind", "stored"), [("unassalpha", 100), ("assocalpha", 20)])
def test_a_grey_tiff_with_alpha(kind, stored):
    values = np.uint8([[[0, 0], [stored, 51], [100, 255]]])
    file = tiff(values, photometric="minisblack", extrasamples=[kind])
    assert_reads_as(file, [[255, 224, 100]], ["grey", "transparency laid on white"])


def test_white_shapes_do_not_vanish_and_a_hidden_picture_is_refused():
    shape = np.zeros((9, 9, 4), np.uint8)
    shape[2:5] = 255
    assert_reads_as(saved(shape), shape[..., 3], ["transparency laid on black"])
    with pytest.raises(InputError, match="all of it is transparent"):
        read_image(saved(np.dstack([RGB, 0 * GREY])))


@pytest.mark.parametrize("format", ["PNG", "TIFF", "WEBP"])
def test_a_wide_colour_profile_is_converted_and_srgb_is_left_alone(format):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))
    adobe = imagecodecs.cms_profile("adobergb")
    stored = ImageCms.profileToProfile(PHOTO, srgb, ImageCms.ImageCmsProfile(io.BytesIO(adobe)))
    assert abs(np.asarray(stored, int) - RGB).mean() > 2
    file = saved(stored, format, icc_profile=adobe, lossless=True)
    assert_reads_as(file, RGB, ["converted to sRGB from its colour profile"], within=0.5)
    assert_reads_as(saved(PHOTO, format, icc_profile=srgb.tobytes(), lossless=True), RGB, [])


def test_a_png_with_a_large_and_useless_profile():
    notes = ["its colour profile is unusable, so it is taken for sRGB"]
    assert_reads_as(saved(PHOTO, icc_profile=bytes(1_200_000)), RGB, notes)


def test_avif():
    assert_reads_as(saved(PHOTO, "AVIF", quality=95), RGB, [], within=3)


def test_heic_is_read_with_the_extra_and_named_without_it(monkeypatch):
    pytest.importorskip("pillow_heif").from_pillow(PHOTO).save(file := io.BytesIO(), quality=95)
    assert_reads_as(file, RGB, [], within=3)
    monkeypatch.setattr("hscbench.support.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"HEIC.*\[heic\]"):
        read_image(file)


@pytest.mark.parametrize(
    "trailer", [b"", bytes(500), np.random.default_rng(0).bytes(20_000)], ids=len
)
def test_a_jpeg_without_its_end_mark_is_read_only_if_every_pixel_is_there(trailer):
    whole = saved(PHOTO, "JPEG").getvalue()
    np.testing.assert_array_equal(
        read_image(io.BytesIO(whole[:-2] + trailer)), read_image(io.BytesIO(whole))
    )
    with pytest.raises(InputError, match="cut short"):
        read_image(io.BytesIO(whole[: len(whole) // 2] + trailer))


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (tiff(np.dstack([GREY] * 13), photometric="minisblack", planarconfig="contig"), "13 bands"),
        (tiff(RGB, subfiletype=1, extratags=[(50706, "B", 4, (1, 4, 0, 0))]), "camera raw"),
        (io.BytesIO(b"II*\0\x10\0\0\0CR\2\0"), "camera raw"),
        (io.BytesIO(imagecodecs.jpegxl_encode(RGB)), "JPEG XL"),
    ],
    ids=["bands", "dng", "cr2", "jxl"],
)
def test_what_is_not_read_is_refused_with_its_true_cause(file, reason):
    with pytest.raises(InputError, match=reason):
        read_image(file)
