"""Painting the answer to one expression, written with test digits or with a user's own pictures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jaxtyping import Float, UInt8
from PIL import Image

from arithmoscope.errors import UserError
from arithmoscope.painting.data import task
from arithmoscope.painting.data.glyphs import GLYPH_SIDE
from arithmoscope.painting.data.handwriting import read_symbol
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter
from arithmoscope.store.atomic import atomic_path

SPELLINGS = {sign: task.DIGITS + op for op, signs in enumerate(("+", "-−", "*xX×", "/:÷")) for sign in signs}
USAGE = 'Give an expression of single digits, such as "7*6", or three parts, such as A.png x B.jpg.'
ZOOM = 6

Part = int | Path  # a symbol, or a picture of one


@dataclass(frozen=True, eq=False)
class Answer:
    """What the painter saw, the symbols that it read there, its painting, and that read by OCR."""

    images: UInt8[np.ndarray, "3 28 28"]
    symbols: list[int]
    painting: Float[np.ndarray, "28 84"]
    value: int


def parse_expression(words: Sequence[str]) -> list[Part]:
    """The two operands and the operator between them."""
    if len(words) == 1 and (match := re.fullmatch(r"\s*(\d+)\s*([^\d\s]+)\s*(\d+)\s*", words[0])):
        words = match.groups()
    if len(words) != 3:
        raise UserError(f"{USAGE} Quote a *, or write x: the shell turns a bare * into file names.")
    parts = [_operand(words[0]), _operator(words[1]), _operand(words[2])]
    if parts[1:] == [task.DIGITS + task.DIVIDE, 0]:
        raise UserError("The painter never learned to divide by zero.")
    return parts


def _operand(word: str) -> Part:
    if re.fullmatch(r"[0-9]", word):
        return int(word)
    if Path(word).exists():
        return Path(word)
    raise UserError(f"{word} is neither a digit from 0 to 9 nor a file. {USAGE}")


def _operator(word: str) -> Part:
    if word in SPELLINGS:
        return SPELLINGS[word]
    if Path(word).exists():
        return Path(word)
    raise UserError(f"{word} is neither an operator (+ - x /) nor a file. {USAGE}")


def images_of(parts: Sequence[Part], data: PaintingData, seed: int) -> UInt8[np.ndarray, "3 28 28"]:
    """The image that the painter is shown for each part.

    `seed` picks the handwriting of the digits that are not pictures.
    """
    rng = np.random.default_rng(seed)
    return np.stack([_image(part, place == 1, data, rng) for place, part in enumerate(parts)])


def answer(model: Painter, data: PaintingData, parts: Sequence[Part], seed: int) -> Answer:
    """Show the painter an expression, and read what it paints."""
    images = images_of(parts, data, seed)
    embeddings = inference.embed(model, images)
    t = inference.trunk_vectors(model, embeddings.reshape(1, -1))
    painting = inference.paint(model, t)[0]
    assert model.heads.symbol is not None  # every variant that paints reads symbols
    symbols = inference.predict(model.heads.symbol, embeddings)[:, 0].tolist()
    return Answer(images, symbols, painting, int(inference.read(model, t, data.targets)[0]))


def _image(part: Part, is_operator: bool, data: PaintingData, rng: np.random.Generator) -> np.ndarray:
    if isinstance(part, Path):
        return read_symbol(part, GLYPH_SIDE) if is_operator else read_symbol(part)
    if is_operator:
        return data.clean_glyphs[part - task.DIGITS]
    return data.test_images[rng.choice(np.flatnonzero(data.test_labels == part))]


def describe_answer(found: Answer, parts: Sequence[Part]) -> str:
    """The reading, then whatever is wrong with it. A picture is taken to show what was read in it."""
    lines = [f"{_spell_symbols(found.symbols)} = {found.value}"]
    meant = [
        read if isinstance(part, Path) else part for part, read in zip(parts, found.symbols, strict=True)
    ]
    a, op, b = meant[0], meant[1] - task.DIGITS, meant[2]
    if meant != found.symbols:
        lines.append(f"The painter misread {_spell_symbols(meant)}.")
    if op < 0:
        lines.append(
            f"The painter took the operator for the digit {meant[1]}, so its answer cannot be judged."
        )
    elif max(a, b) >= task.DIGITS:
        sign = task.SYMBOLS[max(a, b)]
        lines.append(f"The painter took a digit for the operator {sign}, so its answer cannot be judged.")
    elif (op, b) == (task.DIVIDE, 0):
        lines.append(f"{_spell_symbols(meant)} has no answer.")
    elif found.value != task.result(a, op, b):
        lines.append(f"The right answer is {task.result(a, op, b)}.")
    return "\n".join(lines)


def _spell_symbols(symbols: Sequence[int]) -> str:
    return " ".join(task.SYMBOLS[symbol] for symbol in symbols)


def save_picture(found: Answer, path: Path, parts: Sequence[Part]) -> None:
    """Save the three inputs as the painter saw them, above its painting."""
    if any(isinstance(part, Path) and part.resolve() == path.resolve() for part in parts):
        raise UserError(f"{path} is one of the pictures to read. Name another file with --out.")
    kind = Image.registered_extensions().get(path.suffix.lower())
    if kind not in ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PDF"):
        raise UserError(f"Cannot tell a picture's format from the name {path}. End it with .png or .jpg.")
    rule = np.full((1, found.painting.shape[1]), 96)
    pixels = np.vstack([np.hstack([*found.images]), rule, np.round(255 * found.painting)]).astype(np.uint8)
    with atomic_path(path) as scratch:
        Image.fromarray(pixels.repeat(ZOOM, axis=0).repeat(ZOOM, axis=1)).save(scratch, kind)
