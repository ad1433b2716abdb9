import gzip
import hashlib
from dataclasses import fields

import numpy as np
import pytest

from arithmoscope.errors import UserError
from arithmoscope.painting.data import glyphs, task
from arithmoscope.painting.data.mnist import mnist_files, read_mnist
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.data.sampling import library, write
from arithmoscope.painting.settings.data import DataSettings

# Each image is filled with its own number, so it can be traced through the splits.
IMAGES = np.broadcast_to(np.arange(200, dtype=np.uint8)[:, None, None], (200, 28, 28))
LABELS = np.arange(200, dtype=np.uint8) // 20
TRAIN_IMAGES, TRAIN_LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


def write_folder(folder, mark="-", suffix="", pack=bytes):
    for split in ("train", "t10k"):
        (folder / f"{split}-images{mark}idx3-ubyte{suffix}").write_bytes(pack(idx(IMAGES)))
        (folder / f"{split}-labels{mark}idx1-ubyte{suffix}").write_bytes(pack(idx(LABELS)))
    return str(folder)


def test_the_packaged_files_are_mnist():
    digests = [hashlib.md5(gzip.decompress(file.read_bytes())).hexdigest()[:8] for file in mnist_files(None)]
    assert digests == ["6bbc9ace", "a25bea73", "2646ac64", "27ae3e4e"]


@pytest.mark.parametrize(
    ("mark", "suffix", "pack"),
    [("-", "", bytes), (".", "", bytes), ("-", ".gz", gzip.compress), ("-", ".gz", bytes)],
)
def test_any_spelling_is_read(tmp_path, mark, suffix, pack):
    for images, labels in read_mnist(write_folder(tmp_path, mark, suffix, pack)):
        assert np.array_equal(images, IMAGES)
        assert np.array_equal(labels, LABELS)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (TRAIN_IMAGES, idx(IMAGES)[:-5], "is truncated"),
        (TRAIN_IMAGES, gzip.compress(idx(IMAGES))[:-20], "truncated or unreadable"),
        (TRAIN_IMAGES, idx(IMAGES) + b"!", "too long"),
        (TRAIN_IMAGES, b"", "not an IDX file"),
        (TRAIN_IMAGES, idx(LABELS), "in 3 dimensions"),
        (TRAIN_IMAGES, idx(IMAGES[:, :20]), "20×28 pixels"),
        (TRAIN_LABELS, idx(LABELS[:-1]), "199 labels"),
        (TRAIN_LABELS, idx(LABELS + 1), "label 10"),
        (TRAIN_LABELS, idx(LABELS // 2), "no example of the digit 5"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    folder = write_folder(tmp_path)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        read_mnist(folder)


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(UserError, match="does not exist"):
        mnist_files(str(tmp_path / "absent"))
    with pytest.raises(UserError, match=TRAIN_IMAGES):
        mnist_files(str(tmp_path))


def test_validation_digits_are_held_out_and_preparing_is_repeatable(tmp_path):
    settings = DataSettings(write_folder(tmp_path), validation_digits=30, glyphs_per_operator=3)
    data, again = prepare(settings), prepare(settings)
    train, validation = data.train_images[:, 0, 0], data.validation_images[:, 0, 0]
    assert sorted([*train, *validation]) == list(range(200))
    assert np.array_equal(data.train_labels, train // 20)
    assert np.bincount(data.validation_labels).tolist() == [3] * 10
    assert not np.array_equal(data.train_glyphs, data.test_glyphs)
    for field in fields(data):
        assert getattr(data, field.name).dtype == np.uint8
        assert np.array_equal(getattr(data, field.name), getattr(again, field.name))


def test_the_smallest_splits_hold_every_digit(tmp_path):
    data = prepare(
        DataSettings(write_folder(tmp_path), validation_digits=30, max_digits=10, glyphs_per_operator=1)
    )
    for labels in (data.train_labels, data.validation_labels, data.test_labels):
        assert sorted(labels) == list(range(10))


def test_holding_out_nearly_everything_is_refused(tmp_path):
    with pytest.raises(UserError, match="validation_digits"):
        prepare(DataSettings(write_folder(tmp_path), validation_digits=195))


def test_clean_glyphs_are_centred_and_22_pixels_wide():
    for glyph in glyphs.clean_glyphs():
        assert np.flatnonzero(glyph.any(axis=0))[[0, -1]].tolist() == [3, 24]


def test_targets_differ_and_are_blank_where_the_result_is_short():
    targets = glyphs.result_images()
    inked = targets.reshape(91, 28, 3, 28).any(axis=(1, 3))
    assert len(np.unique(targets, axis=0)) == 91
    assert np.array_equal(inked.T, [task.RESULTS < 0, task.RESULTS > 9, np.ones(91, bool)])


def test_a_sample_spells_its_expressions_and_stores_each_image_once():
    images, symbols = library(IMAGES, LABELS, (IMAGES[:4] + 200)[:, None])
    sample = write(task.expressions(), images, symbols, np.random.default_rng(0))
    numbers = sample.images[:, 0, 0]
    a, op, b = numbers[sample.rows].T
    assert np.array_equal(np.stack([a // 20, op - 200, b // 20], axis=1), task.expressions())
    assert np.array_equal(sample.expressions, task.expressions())
    assert len(set(numbers)) == len(numbers)
