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
from matplotlib.collections import Collection
from matplotlib.colors import to_hex, to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogFormatter, NullFormatter

from arithmoscope.errors import UserError
from arithmoscope.report.style import PALETTE, paper_style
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
WHATEVER_THE_STYLE: dict[str, Any] = {"pdf.fonttype": 42, "pdf.use14corefonts": False, "savefig.bbox": None}


@contextmanager
def print_style(style: str | None) -> Iterator[None]:
    """`style` is a file, or the name of one of Matplotlib's own."""
    with paper_style(), matplotlib.style.context([FOR_PRINT, _read_style(style), WHATEVER_THE_STYLE]):
        yield


def enlarge_small_text(figure: Artist) -> None:
    for axis in figure.findobj(Axis):
        if isinstance(axis.get_major_formatter(), LogFormatter):  # whose exponents would be too small
            _plain_logarithms(axis)
        axis.set_tick_params(
            which="both", labelsize=max([SMALLEST, *map(Text.get_fontsize, axis.get_ticklabels())])
        )
    for text in figure.findobj(Text):
        has_script = re.search(r"(?<!\\)\$.*[_^].*\$", text.get_text())
        text.set_fontsize(max(float(text.get_fontsize()), SMALLEST / SCRIPT if has_script else SMALLEST))


def apply_colour_cycle(figure: Figure) -> None:
    """Our figures name their colours, which a style's own cycle would otherwise not reach."""
    cycle = mpl.rcParams["axes.prop_cycle"].by_key().get("color", [])
    swaps = {ours: theirs for ours, theirs in zip(PALETTE, cycle, strict=False) if ours != to_hex(theirs)}
    parts = {Line2D: ("color", "markerfacecolor", "markeredgecolor"), Text: ("color",)}
    for kind, names in (parts | dict.fromkeys((Patch, Collection), ("facecolor", "edgecolor"))).items():
        for artist, name in ((artist, name) for artist in figure.findobj(kind) for name in names if swaps):
            old = to_rgba_array(getattr(artist, f"get_{name}")())
            if any(to_hex(one) in swaps for one in old):
                new = [to_rgba(swaps.get(to_hex(one)) or one, one[3]) for one in old]
                artist.set(**{name: new if kind is Collection else new[0]})


def _plain_logarithms(axis: Axis) -> None:
    """The same ticks are labelled, with 1e-06 for a power of ten."""
    for side in ("major", "minor"):
        usual = getattr(axis, f"get_{side}_formatter")()
        if not isinstance(usual, NullFormatter):
            ticks = getattr(axis, f"get_{side}ticklocs")()
            shown = {
                tick: f"{tick:g}"
                for tick, label in zip(ticks, usual.format_ticks(ticks), strict=True)
                if label
            }
            label = (
                (lambda x, _: f"{x:g}") if side == "major" else (lambda x, _, shown=shown: shown.get(x, ""))
            )
            getattr(axis, f"set_{side}_formatter")(FuncFormatter(label))


def _read_style(style: str | None) -> Any:
    if style is None:
        return {}
    if not (file := Path(style).expanduser()).is_file():
        if style in matplotlib.style.available:
            return style
        raise UserError(
            f"There is no style file {style}. Of Matplotlib's own, "
            f"{did_you_mean(style, matplotlib.style.available)}"
        )
    try:
        read = mpl.rc_params_from_file(file, fail_on_error=True, use_default_template=False)
    except (ValueError, OSError) as error:
        raise UserError(f"{file} is not a Matplotlib style: {error}") from None
    if not read:
        raise UserError(
            f"{file} sets nothing that Matplotlib knows. A style has lines such as `font.size: 9`."
        )
    if read.get("text.usetex"):
        raise UserError(f"{file} sets text.usetex, whose fonts are not TrueType. Set font.family instead.")
    return read
