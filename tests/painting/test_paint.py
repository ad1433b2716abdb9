from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from small_painter import SIZES, saved, small_data, small_painter
from typer.testing import CliRunner

from arithmoscope.cli.main import app
from arithmoscope.errors import UserError
from arithmoscope.painting import request
from arithmoscope.painting.data.handwriting import read_symbol
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.checkpoint import initial_painter

pytestmark = pytest.mark.xdist_group("small_painter")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("scale: smoke\n")
    return tmp_path


def command(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False).output


def written(path):
    """The three inputs and the painting in a picture that `paint` wrote."""
    pixels = np.asarray(Image.open(path))[:: request.ZOOM, :: request.ZOOM]
    return np.array(np.hsplit(pixels[:28], 3)), pixels[29:] / 255


def test_an_expression_is_painted_from_test_digits_by_this_folders_painter(folder):
    model, data = small_painter(), small_data()
    saved(folder / "results/smoke", model, "joint/seed_0")
    saved(folder / "results/smoke", initial_painter(SIZES, 0))
    output = command("paint", "7*6")
    images, painting = written("answer.png")
    assert (data.test_images[data.test_labels == 7] == images[0]).all(axis=(1, 2)).any()
    t = inference.trunk_vectors(model, inference.embed(model, images).reshape(1, -1))
    assert painting == pytest.approx(inference.paint(model, t)[0], abs=0.003)
    assert "this folder's own: results/smoke/" in output
    assert output.startswith(f"7 × 6 = {inference.read(model, t, data.targets)[0]}\n")


def test_any_part_may_be_a_picture(folder):
    checkpoint, data = saved(folder, small_painter()), small_data()
    Image.fromarray(255 - data.test_images[0]).resize((300, 300)).save("A.jpg")
    Image.fromarray(data.test_images[1]).save("B.png")
    command("paint", "A.jpg", "-", "B.png", "--checkpoint", str(checkpoint), "--out", "new/out.png")
    expected = [read_symbol(folder / "A.jpg"), data.clean_glyphs[1], read_symbol(folder / "B.png")]
    assert (written("new/out.png")[0] == expected).all()
    for out, cause in {"B.png": "one of the pictures", "out.txt": "End it with .png"}.items():
        with pytest.raises(UserError, match=cause):
            command("paint", "3", "x", "B.png", "--checkpoint", str(checkpoint), "--out", out)


@pytest.mark.parametrize(
    ("words", "parts"),
    [(["7*6"], [7, 12, 6]), ([" 9 / 3 "], [9, 13, 3]), (["0", "−", "8"], [0, 11, 8]), (["2x2"], [2, 12, 2])],
)
def test_spellings(words, parts):
    assert request.parse_expression(words) == parts


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["12+3"], "12 is neither a digit"),
        (["3^2"], "neither an operator"),
        (["3/0"], "divide by zero"),
        (["gone.png", "x", "3"], "gone.png is neither"),
        (["7", "a.txt", "b.txt", "6"], "the shell turns"),
    ],
)
def test_what_is_no_expression_is_refused(words, cause):
    with pytest.raises(UserError, match=cause):
        request.parse_expression(words)


def test_mistakes_are_pointed_out(folder):
    def described(symbols, value, parts):
        return request.describe_answer(request.Answer(None, symbols, None, value), parts).splitlines()

    assert described([7, 12, 6], 42, [7, 12, 6]) == ["7 × 6 = 42"]
    assert described([1, 12, 6], 6, [7, 12, 6])[1:] == [
        "The painter misread 7 × 6.",
        "The right answer is 42.",
    ]
    assert described([7, 13, 0], 7, [7, 13, folder])[1:] == ["7 ÷ 0 has no answer."]
    assert "took the operator for the digit 1" in described([7, 1, 6], 7, [7, folder, 6])[1]


def test_a_folder_without_a_painter_gets_the_shipped_one_and_is_told_so(folder):
    saved(folder / "results/quick", initial_painter(SIZES, 0))
    output = command("paint", "7*6")
    assert output.startswith("7 × 6 = 42\n")
    assert "comes with arithmoscope" in output
    assert "--checkpoint results/quick/checkpoints" in output


@pytest.mark.parametrize("words", [("paint", "1+1"), ("lab", "--no-serve")])
def test_both_commands_refuse_a_model_that_does_not_paint(folder, words):
    other = saved(folder / "results/quick", initial_painter(replace(SIZES, variant="v2"), 0))
    with pytest.raises(UserError, match="v2 model does not paint"):
        command(*words, "--checkpoint", str(other))
