"""A result's page, for a notebook."""

import base64
import html
import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import xarray as xr

from arithmoscope.inspection.presentation import write_page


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
