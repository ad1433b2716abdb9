"""The look that all figures share."""

import logging
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.cbook import is_math_text
from matplotlib.colors import to_hex

SEQUENTIAL = "viridis"
DIVERGING = "RdBu_r"
PALETTE = tuple(sns.color_palette("colorblind").as_hex())
CONTROL = "0.55"  # the grey of every control and null
PAPER = "black"  # the paper's own values
_MISSING = r"Glyph (\d+) .*missing from"


@contextmanager
def paper_style() -> Iterator[None]:
    """Give our look to the figures that are drawn and saved inside the block."""
    settings: dict[Any, Any] = {
        "figure.constrained_layout.use": True,
        "figure.constrained_layout.w_pad": 0.06,
        "savefig.dpi": 150,
        "font.family": "DejaVu Sans",  # ships with matplotlib, so figures are the same everywhere
        "pdf.fonttype": 42,  # journals refuse Type 3 fonts
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "image.cmap": SEQUENTIAL,
    }
    with (
        sns.axes_style("ticks"),
        sns.plotting_context("paper"),
        sns.color_palette(PALETTE),
        mpl.rc_context(settings),
        _missing_letters_as_one_warning(),
    ):
        yield


@contextmanager
def _missing_letters_as_one_warning() -> Iterator[None]:
    """Name all the letters that the font lacks in one warning.

    Matplotlib warns of each apart, and a job keeps libraries' warnings to its log file.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _MISSING)
        yield
    letters = {}
    for warning in caught:
        if missing := re.match(_MISSING, str(warning.message)):
            letters[chr(int(missing[1]))] = True
        else:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    if letters:
        logging.getLogger("arithmoscope").warning(
            "Warning: the figures' font cannot draw %s, so boxes stand there. Use a name in Latin, Greek or "
            "Cyrillic letters.",
            " ".join(letters),
        )


def nth_colour(index: int) -> str:
    """Give a colour of the style that is in force, or of our palette where the style has too few."""
    cycle = mpl.rcParams["axes.prop_cycle"].by_key().get("color", [])
    colours = [*cycle, *PALETTE[len(cycle) :]]
    return to_hex(colours[index % len(colours)])


def wrap_name(name: str, width: int = 18) -> str:
    """A user's name for something, broken after an underscore, hyphen or space to fit a panel."""
    pieces = textwrap.wrap(name.replace("_", "_\t"), width, expand_tabs=False, replace_whitespace=False)
    return "\n".join(pieces).replace("\t", "")


def escape_mathtext(text: str) -> str:
    """Text that Matplotlib draws as it is, whatever dollar signs it has. Wrap it first."""
    return text.replace("$", r"\$")


def has_mathtext(text: str) -> bool:
    """Whether Matplotlib draws any line of a text as mathematics."""
    return any(map(is_math_text, text.splitlines()))


def nothing_to_show(axes: Axes, why: str) -> None:
    """Say why a panel is empty."""
    axes.text(0.5, 0.5, why, ha="center", va="center", color="0.35", wrap=True, transform=axes.transAxes)
    axes.set_axis_off()
