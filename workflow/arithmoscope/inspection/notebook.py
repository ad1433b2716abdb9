"""Figures and pages of results, for a notebook."""

import base64
import html
import re
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import xarray as xr

from arithmoscope.errors import UserError
from arithmoscope.inspection.presentation import presenter, write_page
from arithmoscope.report.style import paper_style
from arithmoscope.validation import did_you_mean

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot(result: xr.Dataset, name: str, ax: "Axes | None" = None) -> "Figure":
    """Draw one figure of a result's page, by the name of its file there.

    Args:
        result: What `inspect`, `track`, `compare` or `numbers` returned.
        name: The figure, such as `blocks`. A wrong name is answered with those that there are.
        ax: Your own axes, for a figure that has one panel.
    """
    figures = {draw.__name__: draw for draw in presenter(result, "figures").FIGURES}
    if name not in figures:
        raise UserError(f"This result has no figure {name!r}; {did_you_mean(name, figures)}")
    if ax is not None and "ax" not in signature(figures[name]).parameters:
        raise UserError(f"The figure {name} has several panels, so it cannot be drawn on one axes.")
    with paper_style():
        figure = figures[name](result) if ax is None else figures[name](result, ax)
    if figure is None:
        raise UserError(f"This result has nothing for the figure {name} to show.")
    return figure


@dataclass(frozen=True, repr=False)
class Shown:
    """A page with its figures inside it, which a notebook displays in a frame."""

    html: str

    def _repr_html_(self) -> str:
        size = "width: 100%; height: 40rem; border: 0"
        return f'<iframe sandbox srcdoc="{html.escape(self.html)}" style="{size}"></iframe>'


def show(result: xr.Dataset) -> Shown:
    """Give a result's page, for a notebook to display. `write_page` writes the same to a folder."""
    with TemporaryDirectory() as folder:
        page = write_page(result, folder).read_text(encoding="utf-8")
        images = {
            path.name: base64.b64encode(path.read_bytes()).decode() for path in Path(folder).glob("*.png")
        }
    page = re.sub(r'<nav>.*?</nav>|<span class="links">.*?</span>|(?<=<a) href="\w+\.png"', "", page)
    return Shown(
        re.sub(
            r'<img src="(\w+\.png)"',
            lambda found: f'<img src="data:image/png;base64,{images[found[1]]}"',
            page,
        )
    )
