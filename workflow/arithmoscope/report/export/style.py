"""The look of an exported figure: a user's Matplotlib style over ours, and no text too small to print."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogFormatter, NullFormatter

from arithmoscope.errors import UserError
from arithmoscope.report.style import paper_style
from arithmoscope.validation import did_you_mean

SMALLEST = 7  # points
SCRIPT = 0.7  # the size of a subscript, beside that of its text
# Relative sizes, so that a style's font.size moves them all.
FOR_PRINT: dict[str, Any] = {
    "font.size": 8,
    **dict.fromkeys(("axes.labelsize", "axes.titlesize", "figure.titlesize", "figure.labelsize"), "medium"),
    **dict.fromkeys(
        ("xtick.labelsize", "ytick.labelsize", "legend.fontsize", "legend.title_fontsize"), "small"
    ),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 3),
    **dict.fromkeys(("figure.constrained_layout.w_pad", "figure.constrained_layout.h_pad"), 0.02),
    "savefig.dpi": 300,
}
WHATEVER_THE_STYLE: dict[str, Any] = {
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
    "savefig.bbox": None,
    "text.parse_math": True,
}


@contextmanager
def print_style(style: str | None) -> Iterator[None]:
    """Give figures the look for print, under a `style` that is a file or the name of one of Matplotlib's."""
    with paper_style(), matplotlib.style.context([FOR_PRINT, _read_style(style), WHATEVER_THE_STYLE]):
        yield


def enlarge_small_text(figure: Artist) -> None:
    """Bring every text, and every subscript, up to the smallest size that prints."""
    for axis in figure.findobj(Axis):
        if isinstance(axis.get_major_formatter(), LogFormatter):  # whose exponents would be too small
            _plain_logarithms(axis)
        axis.set_tick_params(
            which="both", labelsize=max([SMALLEST, *map(Text.get_fontsize, axis.get_ticklabels())])
        )
    for text in figure.findobj(Text):
        has_script = re.search(r"(?<!\\)\$.*[_^].*\$", text.get_text())
        text.set_fontsize(max(float(text.get_fontsize()), SMALLEST / SCRIPT if has_script else SMALLEST))


def _plain_logarithms(axis: Axis) -> None:
    """Label the same ticks of a logarithmic axis without exponents, as in 1e-06."""
    axis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:g}"))
    minor = axis.get_minor_formatter()
    if not isinstance(minor, NullFormatter):
        ticks = axis.get_minorticklocs()
        labels = minor.format_ticks([*ticks])
        shown = {tick: f"{tick:g}" for tick, label in zip(ticks, labels, strict=True) if label}
        axis.set_minor_formatter(FuncFormatter(lambda tick, _: shown.get(tick, "")))


def _read_style(style: str | None) -> Any:
    """What Matplotlib takes as a style: the settings in a file, or the name of one that it has."""
    if style is None:
        return {}
    file = Path(style).expanduser()
    if not file.is_file():
        if style in matplotlib.style.available:
            return style
        raise UserError(
            f"There is no style file {style}. Of Matplotlib's own, "
            f"{did_you_mean(style, matplotlib.style.available)}"
        )
    try:
        settings = mpl.rc_params_from_file(file, fail_on_error=True, use_default_template=False)
    except (ValueError, OSError) as error:
        raise UserError(f"{file} is not a Matplotlib style: {error}") from None
    if not settings:
        raise UserError(
            f"{file} sets nothing that Matplotlib knows. A style has lines such as `font.size: 9`."
        )
    if settings.get("text.usetex"):
        raise UserError(f"{file} sets text.usetex, whose fonts are not TrueType. Set font.family instead.")
    return settings
