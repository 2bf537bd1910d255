import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faro_table.errors import Malformed
from faro_table.vision import pictures
from faro_table.vision.pictures import decode_picture, load_picture

PICTURE = cv2.resize(np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8), (80, 60))
FORMATS = {
    "jpeg": (".jpg", []),
    "progressive jpeg": (".jpg", [cv2.IMWRITE_JPEG_PROGRESSIVE, 1]),
    "png": (".png", []),
    "lossless webp": (".webp", []),
    "lossy webp": (".webp", [cv2.IMWRITE_WEBP_QUALITY, 90]),
    "bmp": (".bmp", []),
    "tiff": (".tiff", []),
    "ppm": (".ppm", []),
}
every_format = pytest.mark.parametrize("name", FORMATS)


def saved(name, picture=PICTURE):
    suffix, options = FORMATS[name]
    return cv2.imencode(suffix, picture, options)[1].tobytes()


@every_format
def test_each_format_is_read(name):
    assert np.abs(decode_picture(saved(name)) - PICTURE.astype(int)).mean() < 8


@every_format
def test_the_limit_is_exact_and_comes_before_decoding(name, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 80 * 60)
    decode_picture(saved(name))
    monkeypatch.setattr(pictures, "MAX_PIXELS", 80 * 60 - 1)
    monkeypatch.delattr(cv2, "imdecode")
    with pytest.raises(Malformed, match="is 80x60 pixels, over the limit"):
        decode_picture(saved(name))


def test_a_few_bytes_that_claim_a_huge_picture_are_refused_by_the_limit():
    data = saved("png")
    header = b"IHDR" + struct.pack(">II", 10_000, 5_001) + data[24:29]
    with pytest.raises(Malformed, match="10000x5001 pixels, over the limit of 50 megapixels"):
        decode_picture(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:60])


@every_format
@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
def test_a_cut_file_is_refused_in_one_sentence(name, share, capfd):
    data = saved(name)
    with pytest.raises(Malformed, match=r"a\.pic is cut short"):
        decode_picture(data[: max(int(len(data) * share), 20)], "a.pic")
    assert capfd.readouterr().err == ""


def test_a_thumbnail_hides_neither_the_size_nor_a_cut():
    thumbnail = b"Exif\0\0" + saved("jpeg", PICTURE[:8, :8])
    data = b"\xff\xd8\xff\xe1" + struct.pack(">H", len(thumbnail) + 2) + thumbnail + saved("jpeg")[2:]
    assert decode_picture(data + b"what a phone appends").shape == PICTURE.shape
    with pytest.raises(Malformed, match="cut short"):
        decode_picture(data[:-200])


@pytest.mark.parametrize(
    "picture", [PICTURE[..., 0], cv2.cvtColor(PICTURE, cv2.COLOR_BGR2BGRA), PICTURE.astype(np.uint16) * 257]
)
def test_grey_transparent_and_deep_pictures_come_out_as_plain_colour(picture):
    read = decode_picture(saved("png", picture))
    assert (read.shape, read.dtype) == (PICTURE.shape, np.uint8)
    assert np.array_equal(read[..., 0], PICTURE[..., 0])


@pytest.mark.parametrize(
    ("data", "told"), [(b"", "is empty"), (b"BMW 320, a text file", ".* is not a JPEG, PNG")]
)
def test_a_file_that_is_no_picture_is_named(tmp_path, data, told):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(Malformed, match=rf"a\.jpg {told}"):
        load_picture(tmp_path / "a.jpg")


def test_a_missing_file_a_folder_and_a_vast_file_are_named(tmp_path):
    with (tmp_path / "film.jpg").open("wb") as film:
        film.truncate(pictures.MAX_BYTES + 1)
    for name, told in (("gone.jpg", "no such file"), ("", "is a directory"), ("film.jpg", "over 400 MB")):
        with pytest.raises(Malformed, match=told):
            load_picture(tmp_path / name)


@given(st.sampled_from(list(FORMATS)), st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_a_damaged_header_gives_a_picture_or_a_sentence(name, at, junk):
    data = saved(name)
    try:
        picture = decode_picture(data[:at] + junk + data[at + len(junk) :])
    except Malformed as error:
        assert error.message.startswith("The picture is ")
    else:
        assert picture.ndim == 3 and picture.size <= 3 * pictures.MAX_PIXELS
