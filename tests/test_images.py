import io
import struct
import zlib

import numpy as np
import pytest
from pictures import encode, picture
from PIL import Image

from fakeface.data.images import (
    MAX_BYTES,
    UnreadableImage,
    decode,
    decode_resized,
    is_clutter,
    read_image_file,
    resize,
)

RGB = picture(0)[:48]
GREY = RGB[..., 0]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (encode(RGB, "PNG"), RGB),
        (encode(RGB, "BMP"), RGB),
        (encode(RGB, "TIFF"), RGB),
        (encode(RGB, "WEBP", lossless=True), RGB),
        (encode(Image.fromarray(RGB).convert("RGBA"), "PNG"), RGB),
        (encode(Image.fromarray(RGB).convert("CMYK"), "TIFF"), RGB),
        (encode(GREY, "PNG"), np.dstack([GREY] * 3)),
        (encode(Image.fromarray(GREY).convert("LA"), "PNG"), np.dstack([GREY] * 3)),
        (encode(Image.fromarray(GREY).convert("P"), "PNG"), np.dstack([GREY] * 3)),
        (encode(GREY.astype(np.uint16) * 257, "PNG"), np.dstack([GREY] * 3)),
        (encode(GREY.astype(np.uint16) * 257, "TIFF"), np.dstack([GREY] * 3)),
        (encode(np.zeros((48, 64, 4), np.uint8), "PNG"), np.full_like(RGB, 255)),
    ],
    ids=lambda _: "",
)
def test_every_lossless_way_to_save_gives_the_same_pixels(content, expected):
    np.testing.assert_array_equal(decode(content), expected, strict=True)


@pytest.mark.parametrize("mode", ["RGB", "CMYK"])
@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_a_rotated_photo_comes_out_upright(format, mode):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = encode(Image.fromarray(np.rot90(RGB)).convert(mode), format, exif=exif)
    assert np.abs(decode(content).astype(int) - RGB).mean() < 8


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "BMP", "TIFF"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.9])
def test_a_cut_file_is_unreadable(format, share):
    content = encode(RGB, format)
    with pytest.raises(UnreadableImage, match="damaged"):
        decode(content[: int(len(content) * share)])


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "HEIC is not supported"),
        (encode(RGB, "GIF"), "GIF is not supported"),
        (b"<html>", "not a JPEG"),
    ],
    ids=lambda _: "",
)
def test_other_files_are_named(content, reason):
    with pytest.raises(UnreadableImage, match=reason):
        decode(content)


def test_a_huge_image_is_refused_from_its_header():
    content = encode(RGB, "PNG")
    header = b"IHDR" + struct.pack(">II", 40000, 30000) + content[24:29]
    content = content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]
    with pytest.raises(UnreadableImage, match="40000×30000 is over the limit"):
        decode(content)


def test_resize_is_antialiased_and_leaves_the_right_size_alone():
    stripes = np.zeros((300, 300, 3), np.uint8)
    stripes[::2] = 255
    assert np.ptp(resize(stripes, 32)[2:-2]) < 5
    np.testing.assert_array_equal(resize(stripes, 300), stripes)


def test_clutter():
    assert all(map(is_clutter, ["a/.DS_Store", "a/._b.jpg", "THUMBS.DB", "__MACOSX/a/b.jpg"]))
    assert not any(map(is_clutter, ["a/b._c.jpg", "thumbs/a.jpg"]))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(UnreadableImage, match="1 GiB"):
        read_image_file(tmp_path / "huge.jpg")


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "P"])
@pytest.mark.parametrize("size", [32, 40, 64])
def test_resizing_while_decoding_changes_no_pixel(mode, size):
    pixels = np.random.default_rng(size).integers(256, size=(40, 40, 4), dtype=np.uint8)
    file = io.BytesIO()
    Image.fromarray(pixels).convert(mode).save(file, "PNG")
    content = file.getvalue()
    np.testing.assert_array_equal(decode_resized(content, size), resize(decode(content), size))
