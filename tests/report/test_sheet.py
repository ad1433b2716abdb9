import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from legibility import COLUMN, PAGE, clashes, printed
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from arithmoscope.errors import UserError
from arithmoscope.report.sheet import Sheet, leftmost

PANEL = (2, 1.5)


def places(panels):
    """The row and the column of each panel on its sheet."""
    specs = [axes.get_subplotspec() for axes in np.ravel(panels)]
    return [(spec.rowspan.start, spec.colspan.start) for spec in specs]


def lines(labels):
    return [Line2D([], []) for _ in labels]


def with_legend(labels, width):
    def draw(sheet):
        sheet.axes((6, 3))
        sheet.legend(lines(labels), labels)

    sheet, found = printed(draw, width)
    assert found == []
    return sheet.figure


def count_columns(legend):
    return len({round(text.get_window_extent().x0) for text in legend.texts})


@pytest.mark.parametrize("width", [1, COLUMN, PAGE, 20])
def test_a_figure_has_exactly_the_width_asked(width):
    for ask in (Sheet.axes, Sheet.canvas, lambda sheet, size: sheet.grid(1, 2, size)):
        ask(sheet := Sheet(width), (6, 4))
        assert sheet.figure.get_figwidth() == width


def test_without_a_width_a_figure_has_its_own_size():
    sheet = Sheet()
    assert sheet.is_blank
    sheet.axes((6, 4))
    assert (*sheet.figure.get_size_inches(), sheet.is_blank) == (6, 4, False)


def test_panels_that_do_not_fit_move_to_further_rows():
    assert places(Sheet().panels(3, PANEL)) == [(0, 0), (0, 1), (0, 2)]
    assert places(Sheet().panels(3, PANEL, columns=2)) == [(0, 0), (0, 1), (1, 0)]
    assert places(Sheet(COLUMN).panels(3, PANEL)) == [(0, 0), (0, 1), (1, 0)]
    assert places(Sheet(COLUMN).panels(3, PANEL, narrowest=2)) == [(0, 0), (1, 0), (2, 0)]


def test_rows_are_near_full_and_an_exact_fit_counts():
    assert Sheet(PAGE).columns(6, 1.2) == 3  # five would fit, and leave one alone
    assert Sheet(2.8).columns(3, 0.8) == 3


def test_the_wanted_size_does_not_depend_on_the_width():
    for ask in (lambda sheet: sheet.panels(5, PANEL, columns=3), lambda sheet: sheet.grid(2, 4, PANEL)):
        ask(free := Sheet())
        ask(narrow := Sheet(COLUMN))
        assert narrow.wanted == tuple(free.figure.get_size_inches())


def test_the_columns_of_a_grid_continue_in_bands():
    grid = Sheet(COLUMN).grid(2, 4, PANEL, height_ratios=(3, 1))
    assert places(grid[0]) == [(0, 0), (0, 1), (2, 0), (2, 1)]
    assert places(grid[1]) == [(1, 0), (1, 1), (3, 0), (3, 1)]
    assert grid[0, 0].get_gridspec().get_height_ratios() == [3, 1, 3, 1]
    assert leftmost(grid[0]) == [grid[0, 0], grid[0, 2]]
    assert leftmost(grid) == [*grid[:, ::2].flat]


def test_axes_are_shared_across_bands_and_each_band_has_their_numbers():
    grid = Sheet(COLUMN).grid(2, 4, PANEL, sharex="col", sharey="row")
    grid[0, 0].set(xlim=(0, 5), ylim=(0, 7))
    assert [[axes.get_xlim()[1] for axes in row] for row in grid] == [[5, 1, 1, 1]] * 2
    assert [[axes.get_ylim()[1] for axes in row] for row in grid] == [[7] * 4, [1] * 4]
    assert [bool(axes.get_yticklabels()) for axes in grid[0]] == [True, False, True, False]
    assert [bool(axes.get_xticklabels()) for axes in grid.flat] == [False] * 4 + [True] * 4


def test_a_legend_has_as_many_columns_as_fit():
    labels = [f"the network of seed {seed}" for seed in range(4)]
    assert [count_columns(with_legend(labels, width).legends[0]) for width in (2, COLUMN, PAGE)] == [1, 2, 4]


def test_a_long_legend_wraps_and_does_not_squeeze_the_panels():
    short = with_legend(["a"], COLUMN)
    long = with_legend(["a label that is a good deal too long for one column of a journal"] * 4, COLUMN)
    assert "\n" in long.legends[0].texts[0].get_text()
    assert long.axes[0].bbox.height >= 0.95 * short.axes[0].bbox.height


@pytest.mark.parametrize("height", [2.6, 2.9, 3.2])
def test_a_square_panel_keeps_its_title_however_little_room_is_left_around_it(height):
    def draw(sheet):
        panels = sheet.panels(3, (2, height), narrowest=0.9)
        for axes in panels:
            image = axes.imshow(np.eye(2))
            axes.set_title("a title\nof three\nlines")
        sheet.figure.colorbar(image, ax=panels, location="bottom", label="a key")

    sheet, found = printed(draw, COLUMN)
    square = sheet.figure.axes[0].bbox
    assert found == []
    assert square.width == pytest.approx(square.height)


def test_text_wraps_to_its_panel_but_mathematics_does_not():
    sheet = Sheet(COLUMN)
    sheet.panels(2, PANEL)
    title = "a title that is longer than its panel"
    assert "\n" in sheet.wrap(title)
    assert sheet.wrap(title).split() == title.split()
    assert sheet.wrap(title, 10) == title
    assert sheet.wrap(f"{title}, $x + y$") == f"{title}, $x + y$"


def test_kept_columns_are_broadcast_into_rows():
    sheet = Sheet()
    accuracy = np.array([[0.1, 0.2], [0.3, 0.4]])
    sheet.keep(arm="plain", seed=[[0], [1]], step=[10, 20], test_accuracy=accuracy)
    sheet.keep_picture([[5, 6]], panel="map")
    accuracy[:] = 0
    assert [*sheet.rows()] == [
        {"arm": "plain", "seed": 0, "step": 10, "test accuracy": 0.1},
        {"arm": "plain", "seed": 0, "step": 20, "test accuracy": 0.2},
        {"arm": "plain", "seed": 1, "step": 10, "test accuracy": 0.3},
        {"arm": "plain", "seed": 1, "step": 20, "test accuracy": 0.4},
        {"panel": "map", "row": 0, "column": 0, "value": 5},
        {"panel": "map", "row": 0, "column": 1, "value": 6},
    ]


def test_one_panel_and_its_legend_are_drawn_in_a_users_axes():
    figure = Figure(figsize=(8, 3))
    given, other = figure.subplots(1, 2)
    sheet = Sheet(ax=given)
    assert sheet.axes(PANEL) is given
    sheet.legend(lines("ab"), ["a", "b"])
    assert (sheet.figure, figure.axes, figure.legends) == (figure, [given, other], [])
    assert [text.get_text() for text in given.get_legend().texts] == ["a", "b"]


def test_several_panels_take_the_place_of_a_users_axes():
    figure = Figure(figsize=(8, 3), layout="constrained")
    other, given = figure.subplots(1, 2)
    sheet = Sheet(ax=given)
    panels = sheet.panels(4, PANEL)
    sheet.legend(lines("ab"), ["a", "b"])
    assert clashes(figure) == []
    assert places(panels) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert figure.axes == [other, *panels]
    assert all(axes.bbox.x0 > other.bbox.x1 for axes in panels)
    assert tuple(figure.get_size_inches()) == (8, 3)


def test_axes_outside_a_grid_cannot_make_way_for_several_panels():
    with pytest.raises(UserError, match="ax must come from subplots"):
        Sheet(ax=Figure().add_axes((0, 0, 1, 1))).panels(2, PANEL)


@pytest.mark.parametrize(("width", "is_cramped"), [(None, False), (COLUMN, True), (4, False)])
def test_a_sheet_is_cramped_when_it_is_narrower_than_the_figure_needs(width, is_cramped):
    special, plain = Sheet(width), Sheet(width)
    special.canvas((8, 3), narrowest=4)
    plain.panels(2, PANEL, narrowest=4)
    assert special.is_cramped == plain.is_cramped == is_cramped


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 12), st.floats(1, 50), st.none() | st.integers(1, 15))
def test_any_count_of_panels_at_any_width_gives_that_count_and_width(count, width, columns):
    sheet = Sheet(width)
    panels = sheet.panels(count, PANEL, columns=columns)
    assert sheet.figure.axes == panels
    assert len(set(places(panels))) == count
    assert sheet.figure.get_figwidth() == width
