"""A digit that is known by construction, saved in the ways that people save pictures, must come back."""

import matplotlib.font_manager
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage

from arithmoscope.errors import UserError
from arithmoscope.painting.data import pictures
from arithmoscope.painting.data.glyphs import GLYPH_SIDE, clean_glyphs
from arithmoscope.painting.data.handwriting import read_symbol
from arithmoscope.painting.data.mnist import read_mnist


def seven(size=(300, 240), at=(60, 30), height=150, pen=18):
    """Draw a 7, white on black. It looks like none of its turns or mirror images."""
    sheet = Image.new("L", size)
    points = [(at[0] + x * height, at[1] + y * height) for x, y in ((0, 0), (0.65, 0), (0.2, 1))]
    ImageDraw.Draw(sheet).line(points, 255, pen, joint="curve")
    return sheet


def likeness(first, second):
    """Their correlation, allowing for a centre that rounds to the next pixel."""
    shifted = [np.roll(first, (down - 1, right - 1), (0, 1)) for down, right in np.ndindex(3, 3)]
    return max(np.corrcoef(image.ravel(), second.ravel())[0, 1] for image in shifted)


def read(image, folder, name="symbol.png", side=20, **options):
    image.save(folder / name, **options)
    return read_symbol(folder / name, side)


def on_nothing(colour):
    return Image.merge("RGBA", [*Image.new("RGB", seven().size, colour).split(), seven()])


def photograph(shadow):
    ink = np.asarray(seven()) / 255
    y, x = np.indices(ink.shape) / 300
    paper = 0.9 - 0.45 * x - 0.3 * (y - 0.4) ** 2 - shadow * (x + y > 1.2)
    shade = paper * (1 - 0.6 * ink) + np.random.default_rng(0).normal(0, 0.015, ink.shape)
    shade[200:202, 20:22] = 0.1  # a speck of dirt
    return Image.fromarray(np.uint8(255 * shade.clip(0, 1))).convert("RGB")


def card_on_nothing():
    card = Image.new("RGBA", (340, 280))
    card.paste(ImageOps.invert(seven()), (20, 20))
    return card


def two_colours(paper):
    colours = Image.new("RGB", seven().size, "black")
    colours.paste("orange", (0, 0, 300, 100))
    sheet = Image.new("RGBA", seven().size, paper)
    sheet.alpha_composite(Image.merge("RGBA", [*colours.split(), seven()]))
    return sheet


def window():
    """A small digit in a screenshot with rounded corners and a shadow."""
    sheet = Image.new("RGBA", (1000, 800))
    for inset, colour in ((10, (0, 0, 0, 90)), (25, "white")):
        ImageDraw.Draw(sheet).rounded_rectangle((inset, inset, 1000 - inset, 800 - inset), 20, colour)
    sheet.paste(ImageOps.invert(seven().resize((100, 80))), (400, 300))
    return sheet


def typed(text, size=100):
    """Set `text` in bold, white on black, with a margin."""
    font = ImageFont.truetype(matplotlib.font_manager.findfont("DejaVu Sans:bold"), size)
    sheet = Image.new("L", (900, 700))
    ImageDraw.Draw(sheet).text((40, 20), text, 255, font)
    return sheet


VARIANTS = {
    "two_colours_on_nothing.png": lambda: two_colours((0, 0, 0, 0)),
    "two_colours_on_white.png": lambda: two_colours("white"),
    "window.png": window,
    "yellow.png": lambda: ImageOps.colorize(seven(), "white", (255, 255, 80)),
    "yellow.jpg": lambda: ImageOps.colorize(seven(), "white", "yellow"),
    "red_on_green.png": lambda: ImageOps.colorize(seven(), (0, 130, 0), "red"),
    "dark.png": lambda: ImageOps.invert(seven()),
    "colour.jpg": lambda: ImageOps.colorize(seven(), "lightyellow", "navy"),
    "cmyk.jpg": lambda: ImageOps.invert(seven()).convert("CMYK"),
    "palette.gif": lambda: ImageOps.colorize(seven(), "darkgreen", "white").convert("P"),
    "palette.png": lambda: on_nothing("black").quantize(4),
    "bits.bmp": lambda: seven().convert("1"),
    "deep.png": lambda: Image.fromarray(60_000 - 200 * np.asarray(seven(), np.uint16)),
    "float.tiff": lambda: Image.fromarray(np.asarray(seven(), np.float32) / 255),
    "black_on_nothing.png": lambda: on_nothing("black"),
    "white_on_nothing.webp": lambda: on_nothing("white"),
    "card_on_nothing.png": card_on_nothing,
    "uneven.jpg": lambda: photograph(shadow=0),
    "shadow.jpg": lambda: photograph(shadow=0.2),
    "tight.png": lambda: ImageOps.invert(seven().crop(seven().getbbox())),
    "large.jpg": lambda: ImageOps.invert(seven((4000, 3000), (2000, 900), 1500, 180)),
}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return read(seven(), tmp_path_factory.mktemp("plain"))


@pytest.mark.parametrize("name", VARIANTS)
def test_every_way_of_saving_gives_the_same_digit(name, plain, tmp_path):
    assert likeness(read(VARIANTS[name](), tmp_path, name), plain) > 0.95


@pytest.mark.parametrize("symbol", "0123456789+×÷")
@pytest.mark.parametrize("dark", [True, False])
def test_a_bold_symbol_cropped_tightly_is_not_inverted(symbol, dark, tmp_path):
    loose = typed(symbol)
    tight = loose.crop(loose.getbbox())
    assert likeness(read(ImageOps.invert(tight) if dark else tight, tmp_path), read(loose, tmp_path)) > 0.9


@pytest.mark.parametrize(
    ("text", "size"), [("42", 100), ("7\n1", 100), ("7 × 6", 100), ("3 1 4 1 5\n" * 9, 30)]
)
def test_several_symbols_are_refused(text, size, tmp_path):
    with pytest.raises(UserError, match="several symbols"):
        read(ImageOps.invert(typed(text, size)), tmp_path)


@pytest.mark.parametrize("box", [(5, 5, 300, 340), (20, 0, 21, 699)])
def test_a_page_with_a_frame_or_a_margin_line_is_refused(box, tmp_path):
    page = typed("3 1 4 1 5\n" * 7, 40)
    ImageDraw.Draw(page).rectangle(box, outline=255, width=2)
    with pytest.raises(UserError, match="several symbols"):
        read(ImageOps.invert(page), tmp_path)


def test_a_bold_minus_on_nothing_is_no_card(tmp_path):
    minus = Image.merge("LA", [Image.new("L", (900, 700)), typed("-", 300)])
    assert likeness(read(minus, tmp_path), read(typed("-", 300), tmp_path)) > 0.95


def test_a_photo_is_turned_as_its_exif_says(plain, tmp_path):
    sideways, exif = seven().rotate(90, expand=True), Image.Exif()
    assert likeness(read(sideways, tmp_path, "turned.jpg"), plain) < 0.6
    exif[ExifTags.Base.Orientation] = 6
    assert likeness(read(sideways, tmp_path, "turned.jpg", exif=exif), plain) > 0.95


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(10, 100), st.integers(10, 80), st.integers(40, 150), st.integers(1, 8), st.booleans())
def test_any_digit_fits_the_box_with_its_mass_in_the_centre(tmp_path_factory, x, y, height, pen, dark):
    image = seven(at=(x, y), height=height, pen=pen)
    fitted = read(ImageOps.invert(image) if dark else image, tmp_path_factory.mktemp("any"))
    assert np.ptp(np.nonzero(fitted)[0]) + 1 == 20
    assert ndimage.center_of_mass(fitted) == pytest.approx((14, 14), abs=0.51)
    assert 45 < fitted.sum() / 255 < 120  # about 30 pixels of stroke, however fine the pen


def test_mnist_digits_come_back_as_they_are(tmp_path):
    digits = read_mnist(None)[1][0][:60]
    likenesses = [likeness(read(Image.fromarray(255 - digit), tmp_path), digit) for digit in digits]
    assert np.median(likenesses) > 0.99
    assert min(likenesses) > 0.7


def test_operators_keep_their_dots_and_their_size(tmp_path):
    for glyph in clean_glyphs():
        large = Image.fromarray(255 - glyph).resize((280, 280), Image.Resampling.BICUBIC)
        fitted = read(large, tmp_path, side=GLYPH_SIDE)
        assert ndimage.label(fitted > 128)[1] == ndimage.label(glyph > 128)[1]
        assert fitted.mean() == pytest.approx(glyph.mean(), rel=0.25)


@pytest.mark.parametrize(
    "pixels",
    [
        np.full((50, 50), 255, np.uint8),
        np.zeros((1, 1), np.uint8),
        np.zeros((50, 50), np.uint16),
        np.zeros((50, 50, 4), np.uint8),
        np.tile(np.linspace(90, 250, 200).astype(np.uint8), (200, 1)),
        np.random.default_rng(0).normal(180, 12, (200, 200)).astype(np.uint8),
    ],
    ids=["white", "one pixel", "deep black", "transparent", "shaded", "grainy"],
)
def test_empty_paper_is_refused(pixels, tmp_path):
    with pytest.raises(UserError, match="looks blank"):
        read(Image.fromarray(pixels), tmp_path)


def test_files_that_cannot_be_read_are_refused_by_name(tmp_path, monkeypatch):
    photograph(0).save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:2000])
    (tmp_path / "text.png").write_text("7")
    seven().save(tmp_path / "program.eps")
    causes = {
        "cut.png": "damaged",
        "text.png": "not an image",
        "program.eps": "not an image",
        "": "Could not",
    }
    for name, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            read_symbol(tmp_path / name)
    monkeypatch.setattr(pictures, "MOST_PIXELS", 1000)
    with pytest.raises(UserError, match="Crop it"):
        read_symbol(tmp_path / "whole.png")
