"""The sheet that a figure is drawn on. It has the width that was asked, and keeps the numbers shown."""

import io
import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib import rc_context, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from numpy.typing import ArrayLike

from arithmoscope.errors import UserError
from arithmoscope.report.export.style import SMALLEST
from arithmoscope.report.style import has_mathtext

Canvas = Figure | SubFigure
Size = tuple[float, float]  # a width and a height, in inches
Sharing = bool | Literal["row", "col"]

LETTER = 0.58 / 72  # inches that a letter takes, for each point of its size
LEGEND_KEY = 7  # letters that a legend's entry takes beside its text
LEGEND_LINE = 1.5 / 72  # inches that a line of a legend takes, for each point of its size
AXIS_LABELS = 0.4  # inches that the labels of the first column take


class OwnFigure(Figure):
    """A figure that pyplot does not hold, so that it opens no window. A notebook displays it all the same."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=150)
        return picture.getvalue()

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Save it with TrueType fonts, since journals refuse Matplotlib's usual ones."""
        with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **kwargs)


class WholeCellLayout(ConstrainedLayoutEngine):
    """Matplotlib's constrained layout, with margins for each panel as if it filled its cell.

    Matplotlib counts on the room left around a square panel, and cuts off its title as that room shrinks.
    """

    def execute(self, fig: Figure) -> Any:
        aspects = {
            axes: axes.get_aspect()
            for axes in fig.axes
            if axes.name == "rectilinear" and axes.get_adjustable() == "box" and axes.get_subplotspec()
        }
        for axes in aspects:
            axes.set_aspect("auto")
        try:
            return super().execute(fig)
        finally:
            for axes, aspect in aspects.items():
                axes.set_aspect(aspect)


class Sheet:
    """Room for one figure: a new one of some `width`, one of its own size, or the place of a user's `ax`.

    A figure asks for its panels at the size that it would like, and gets as many side by side as fit.

    Attributes:
        is_cramped: Whether the width is less than the figure said that it needs.
        wanted: The size that the figure would have had on a sheet without a width.
    """

    def __init__(self, width: float | None = None, ax: Axes | None = None) -> None:
        self.width = width
        self.is_cramped = False
        self.wanted: Size = (0, 0)
        self._ax = ax
        self._kept: list[dict[str, np.ndarray]] = []
        self._canvas: Canvas | None = None
        self._panel_width = math.inf
        if ax is not None:
            self.width = _width_with_margins(ax)

    @property
    def figure(self) -> Figure:
        """The whole figure that was drawn on."""
        assert self._canvas is not None
        figure = self._canvas.get_figure(root=True)
        assert isinstance(figure, Figure)
        return figure

    @property
    def is_blank(self) -> bool:
        return self._canvas is None

    def fits(self, inches: float) -> bool:
        """Tell whether there is this much width."""
        return self.width is None or self.width >= inches

    def columns(self, most: int, narrowest: float) -> int:
        """Count the panels, of at least so many inches, that lie side by side in rows that are near full."""
        room = most if self.width is None else int(round((self.width - AXIS_LABELS) / narrowest, 6))
        return math.ceil(most / math.ceil(most / max(room, 1)))

    def canvas(self, size: Size, narrowest: float = 0) -> Canvas:
        """Give empty room in the proportions of `size`, for a figure that arranges its own panels."""
        width, height = self.wanted = size
        self.is_cramped = not self.fits(narrowest)
        self._panel_width = self.width or width
        if self._ax is None:
            layout = WholeCellLayout() if rcParams["figure.constrained_layout.use"] else None
            self._canvas = OwnFigure((self._panel_width, self.height_for(width, height)), layout=layout)
        else:
            place = self._ax.get_subplotspec()
            if place is None:
                raise UserError(
                    "This figure has several panels, so ax must come from subplots or add_subplot."
                )
            self._canvas = self._ax.figure.add_subfigure(place)
            self._ax.remove()
        return self._canvas

    def adopt(self, figure: Figure) -> None:
        """Take a figure that was drawn without a sheet, and give it this width."""
        self._canvas = figure
        width, height = self.wanted = figure.get_figwidth(), figure.get_figheight()
        figure.set_size_inches(self.width or width, self.height_for(width, height))

    def height_for(self, width: float, height: float) -> float:
        """Give the height here of a figure of some size. It changes less than the width, as text does not."""
        scale = (self.width or width) / width
        return height * scale ** (0.6 if scale < 1 else 0.3)

    def axes(self, size: Size) -> Axes:
        """Give the axes of a figure with one panel."""
        if self._ax is None:
            return self.canvas(size).subplots()
        self._canvas, self.wanted, self._panel_width = self._ax.figure, size, self.width or size[0]
        return self._ax

    def panels(
        self, count: int, size: Size, *, columns: int | None = None, narrowest: float = 1.4, **options: Any
    ) -> list[Axes]:
        """Give panels of about this size in reading order, with at most `columns` of them in a row."""
        most = min(columns or count, count)
        across = self.columns(most, narrowest)
        down = math.ceil(count / across)
        canvas = self._room(down, across, size, narrowest)
        self.wanted = _size_of_grid(math.ceil(count / most), most, size)
        places = canvas.add_gridspec(down, across)
        return [canvas.add_subplot(places[index], **options) for index in range(count)]

    def grid(
        self,
        rows: int,
        columns: int,
        size: Size,
        *,
        narrowest: float = 1.2,
        sharex: Sharing = False,
        sharey: Sharing = False,
        height_ratios: Sequence[float] | None = None,
    ) -> np.ndarray:
        """Give panels of about this size as `[row, column]`. Columns that do not fit continue underneath."""
        across = self.columns(columns, narrowest)
        bands = math.ceil(columns / across)
        canvas = self._room(bands * rows, across, size, narrowest)
        self.wanted = _size_of_grid(rows, columns, size)
        places = canvas.add_gridspec(
            bands * rows, across, height_ratios=[*(height_ratios or [1] * rows)] * bands
        )
        panels = np.full((rows, columns), None)
        for row, column in np.ndindex(rows, columns):
            band, place = divmod(column, across)
            first = {False: None, True: panels[0, 0], "row": panels[row, 0], "col": panels[0, column]}
            axes = canvas.add_subplot(
                places[band * rows + row, place], sharex=first[sharex], sharey=first[sharey]
            )
            if sharex in (True, "col") and row < rows - 1:
                axes.tick_params(which="both", labelbottom=False)
            if sharey in (True, "row") and place > 0:
                axes.tick_params(which="both", labelleft=False)
            panels[row, column] = axes
        return panels

    def wrap(self, text: str, inches: float | None = None) -> str:
        """Break a title or a label into lines of so many inches, or else of a panel's width."""
        return _wrap(text, int(min(inches or self._panel_width, 50) / (LETTER * _points("axes.titlesize"))))

    def legend(self, handles: Sequence[Artist], labels: Sequence[str], title: str | None = None) -> None:
        """Put a legend under the figure, in as many columns as fit. In a user's one panel it goes inside."""
        assert self._canvas is not None
        if not labels:
            return
        points = _points("legend.fontsize")
        letters = int((self.width or self.wanted[0]) / (LETTER * points))
        wrapped = [_wrap(label, letters - LEGEND_KEY) for label in labels]
        if self._ax is not None and self._ax in self._canvas.axes:
            self._ax.legend(handles, wrapped, title=title)
            return
        lines = "\n".join(wrapped).split("\n")
        room = max(1, letters // (max(map(len, lines)) + LEGEND_KEY))
        across = math.ceil(len(labels) / math.ceil(len(labels) / room))
        self._canvas.legend(
            handles, wrapped, title=title, ncols=across, loc="outside lower center", columnspacing=1
        )
        if self._ax is None:  # a figure's size allows for one line, and further ones would squeeze its panels
            further = math.ceil(len(lines) / across) - 1
            self.figure.set_figheight(self.figure.get_figheight() + further * LEGEND_LINE * points)

    def keep(self, **columns: ArrayLike | None) -> None:
        """Keep numbers that the figure shows, with what they are of. The columns are broadcast together."""
        arrays = np.broadcast_arrays(*(np.asarray(column).copy() for column in columns.values()))
        self._kept.append(dict(zip(columns, arrays, strict=True)))

    def keep_picture(self, pixels: ArrayLike, **about: ArrayLike | None) -> None:
        """Keep a picture or a matrix, as a row for each of its cells."""
        row, column = np.indices(np.shape(pixels))
        self.keep(**about, row=row, column=column, value=pixels)

    def rows(self) -> Iterator[dict[str, object]]:
        """Yield all that was kept, as the rows of one table."""
        for columns in self._kept:
            names = [name.replace("_", " ") for name in columns]
            for cells in zip(*(array.ravel().tolist() for array in columns.values()), strict=True):
                yield dict(zip(names, cells, strict=True))

    def _room(self, down: int, across: int, size: Size, narrowest: float) -> Canvas:
        canvas = self.canvas(_size_of_grid(down, across, size), narrowest)
        self._panel_width = (self._panel_width - AXIS_LABELS) / across
        return canvas


def leftmost(panels: Sequence[Axes] | np.ndarray) -> list[Axes]:
    """Pick the panels that begin a row on the sheet, where the labels of a shared axis belong."""
    flat = np.array(panels, dtype=object).flat
    return [axes for axes in flat if (place := axes.get_subplotspec()) and place.is_first_col()]


def _width_with_margins(ax: Axes) -> float:
    """Give the inches that a user's axes take, with their share of the room for labels."""
    margins = ax.figure.subplotpars
    share = min(1, ax.get_position(original=True).width / (margins.right - margins.left))
    return share * ax.figure.bbox.width / ax.figure.dpi


def _size_of_grid(down: int, across: int, size: Size) -> Size:
    return across * size[0] + AXIS_LABELS, down * size[1] + AXIS_LABELS


def _wrap(text: str, letters: int) -> str:
    if has_mathtext(text):
        return text
    lines = (textwrap.fill(line, max(10, letters), break_long_words=False) for line in text.splitlines())
    return "\n".join(lines)


def _points(setting: Any) -> float:
    """Give the size of a kind of text, which print may enlarge."""
    return max(SMALLEST, FontProperties(size=rcParams[setting]).get_size_in_points())
