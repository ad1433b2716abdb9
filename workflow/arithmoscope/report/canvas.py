"""Where a figure is drawn: on a new one of its own size, or in the place of a user's axes."""

import io
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

Canvas = Figure | SubFigure
Size = tuple[float, float]


class OwnFigure(Figure):
    """A figure that pyplot does not hold, so that it opens no window. A notebook displays it all the same."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=150)
        return picture.getvalue()

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Save it with TrueType fonts, since journals refuse Matplotlib's usual ones."""
        with rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **kwargs)


def new_axes(given: Axes | None, size: Size) -> Axes:
    """Give the axes for a figure of one panel."""
    return given or OwnFigure(figsize=size).subplots()


def new_canvas(given: Axes | None, size: Size) -> Canvas:
    """Give the room for several panels. Given axes make way for them."""
    if given is None:
        return OwnFigure(figsize=size)
    place = given.get_subplotspec()
    assert place is not None
    canvas = given.figure.add_subfigure(place)
    given.remove()
    return canvas


def whole(part: Axes | Canvas) -> Figure:
    """Give the figure that some axes or a canvas are part of."""
    figure = part.get_figure(root=True)
    assert isinstance(figure, Figure)
    return figure
