"""The numbers that a figure shows, read back from what was drawn, so that they cannot differ from it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import Collection, PathCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FixedLocator

from arithmoscope.report.style import has_mathtext
from arithmoscope.report.tables import Rows

Points = Iterator[dict[str, Any]]


def plotted_rows(figure: Figure) -> Rows:
    """A row for each point, bar, cell or text. `mark` numbers the things drawn in a panel."""
    rows: list[dict[str, object]] = []
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    for number, axes in enumerate(panels, start=1):
        panel = {
            "panel": number,
            "title": axes.get_title(),
            "x axis": axes.get_xlabel(),
            "y axis": axes.get_ylabel(),
        }
        names = {"x": _tick_names(axes.xaxis), "y": _tick_names(axes.yaxis)}
        for mark, (kind, artist, points) in enumerate(_marks(axes), start=1):
            series = "" if str(artist.get_label()).startswith("_") else artist.get_label()
            about = {**panel, "mark": mark, "kind": kind, "series": series}
            for point in points:
                row = about | point
                for side in "xy":
                    if names[side] and np.isfinite(point.get(side, np.nan)):
                        row[f"{side} name"] = names[side].get(round(float(point[side]), 6))
                rows.append({column: _as_read(cell) for column, cell in row.items()})
    return rows


def _as_read(cell: object) -> object:
    """A cell as a reader sees it: text is on one line, and without the escapes of its dollar signs."""
    if not isinstance(cell, str):
        return cell
    text = cell if has_mathtext(cell) else cell.replace(r"\$", "$")
    return " ".join(text.split())


def _marks(axes: Axes) -> Iterator[tuple[str, Any, Points]]:
    """Each thing drawn in a panel: its kind, the artist that has its label, and its points."""
    for line in axes.lines:
        kind = "points" if line.get_linestyle() == "None" else "line"
        yield kind, line, _line_points(axes, line)
    for collection in axes.collections:
        yield from _collection(collection)
    for image in axes.images:
        yield "cell", image, _pixels(image)
    labels = {bar: container for container in axes.containers for bar in container.get_children()}
    for patch in axes.patches:
        if isinstance(patch, Rectangle):
            series = labels.get(patch, patch)
            yield "bar", series, _bar(patch, getattr(series, "orientation", None) == "horizontal")
        else:
            x, y = patch.get_patch_transform().transform(patch.get_path().vertices).T
            yield "outline", patch, _points(x=x, y=y)
    for text in axes.texts:
        place = {}
        if text.get_transform() is axes.transData:
            place = dict(zip("xy", text.get_unitless_position(), strict=True))
        yield "text", text, _points(**place, text=text.get_text()) if text.get_text() else iter(())


def _line_points(axes: Axes, line: Any) -> Points:
    """The points of a line. One across the whole panel has a place along only one axis."""
    if line.get_transform() is axes.get_xaxis_transform("grid"):
        return _points(x=line.get_xydata()[:, 0])
    if line.get_transform() is axes.get_yaxis_transform("grid"):
        return _points(y=line.get_xydata()[:, 1])
    places = line.get_data_3d() if hasattr(line, "get_data_3d") else line.get_xydata().T
    return _points(**dict(zip("xyz", places, strict=False)))


def _bar(bar: Rectangle, is_lying: bool) -> Points:
    """A bar's size and its place, which is the middle of its foot."""
    x, y = bar.get_xy()
    middle_x, middle_y = bar.get_center()
    foot = {"x": x, "y": middle_y} if is_lying else {"x": middle_x, "y": y}
    return _points(**foot, width=bar.get_width(), height=bar.get_height())


def _pixels(image: Any) -> Points:
    """The middle and the value of each pixel. A coloured picture's values are its colours."""
    values = _filled(image.get_array())
    left, right, bottom, top = image.get_extent()
    first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
    x_edges = np.linspace(left, right, values.shape[1] + 1)
    y_edges = np.linspace(first, last, len(values) + 1)
    x, y = np.meshgrid((x_edges[1:] + x_edges[:-1]) / 2, (y_edges[1:] + y_edges[:-1]) / 2)
    colours = [] if values.ndim == 2 else [*map(to_hex, image.to_rgba(image.get_array()).reshape(-1, 4))]
    return _points(x=x, y=y, value=colours or values)


def _filled(values: Any) -> np.ndarray:
    return np.ma.filled(np.ma.asarray(values, float), np.nan)


def _collection(drawn: Collection) -> Iterator[tuple[str, Any, Points]]:
    """The marks of a mesh, of a scatter, or of a set of outlines such as contours."""
    value = {} if drawn.get_array() is None else {"value": _filled(drawn.get_array())}
    if isinstance(drawn, QuadMesh):
        corners = np.asarray(drawn.get_coordinates())
        at_corners = np.size(value.get("value", ())) == corners[..., 0].size  # as with Gouraud shading
        x, y = np.moveaxis(corners if at_corners else (corners[1:, 1:] + corners[:-1, :-1]) / 2, -1, 0)
        yield "cell", drawn, _points(x=x, y=y, **value)
    elif isinstance(drawn, PathCollection) or len(np.asarray(drawn.get_offsets())) > 1:
        places = getattr(drawn, "_offsets3d", None) or _filled(drawn.get_offsets()).T
        yield "points", drawn, _points(**dict(zip("xyz", places, strict=False)), **value)
    else:
        values = np.ma.compressed(drawn.get_array()) if value else ()  # type: ignore[arg-type]
        paths = drawn.get_paths()
        for index, path in enumerate(paths):
            x, y = np.asarray(path.vertices).T
            level = {"value": np.full(len(x), values[index])} if len(values) == len(paths) else {}
            yield "outline", drawn, _points(x=x, y=y, **level)


def _points(**columns: Any) -> Points:
    """Turn columns of equal length into a dict for each point."""
    lists = (np.ravel(values).tolist() for values in columns.values())
    return (dict(zip(columns, point, strict=True)) for point in zip(*lists, strict=True))


def _tick_names(axis: Axis) -> dict[float, str]:
    """Where an axis has categories, such as a sweep's values, the name at each place."""
    if not isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
        return {}
    places = axis.get_majorticklocs()
    labels = axis.get_major_formatter().format_ticks([*places])
    return {round(float(place), 6): label for place, label in zip(places, labels, strict=True)}
