"""Fitting, restyling and reading back figures whose content is known."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.figure import Figure
from pdf_files import pdf_facts

from arithmoscope.errors import UserError
from arithmoscope.report.export.layout import fit_to_width, parse_width
from arithmoscope.report.export.plotted import plotted_rows
from arithmoscope.report.export.style import apply_colour_cycle, print_style
from arithmoscope.report.style import PALETTE
from arithmoscope.studies.sweeps import learning


def four_panels():
    plt.switch_backend("agg")
    figure, (line, bars, image, dots) = plt.subplots(1, 4, figsize=(12, 2.5))
    line.loglog([1, 1000], [1e-6, 1], color=PALETTE[0], label="=loss")
    line.set(xlabel=r"$\phi_a$", title="A title that is long for a narrow panel")
    bars.bar([0, 1], [3, 5], tick_label=["disc", "torus"], color=PALETTE[1])
    figure.colorbar(image.imshow([[1, 2], [3, 4]]))
    dots.scatter([1, 2], [3, 4], c=[5, 6])
    dots.axhline(3.5)
    dots.text(1, 4, "tiny", size=3)
    return figure


def test_a_wide_figure_fits_one_column_whatever_the_style(tmp_path):
    (style := tmp_path / "journal.mplstyle").write_text(
        "font.size: 5\npdf.fonttype: 3\nsavefig.bbox: tight\naxes.prop_cycle: cycler(color=['r', 'k'])\n"
    )
    with print_style(str(style)):
        figure, clashes = fit_to_width(four_panels, 3.25)
        apply_colour_cycle(figure)
        figure.savefig(tmp_path / "a.pdf")
    assert (clashes, *pdf_facts(tmp_path / "a.pdf")) == (0, 3.25, {"TrueType"}, 7)
    assert figure.axes[0].lines[0].get_color() == (1, 0, 0, 1)
    assert figure.axes[1].patches[0].get_facecolor() == (0, 0, 0, 1)


def test_text_that_cannot_fit_is_reported():
    def crowded():
        figure, axes = plt.subplots()
        axes.set_xticks(range(30), ["crowded"] * 30)
        return figure

    with print_style(None):
        assert fit_to_width(crowded, 3).clashes > 0
        assert fit_to_width(crowded, 30).clashes == 0


def test_what_is_plotted_is_read_back():
    rows = pd.DataFrame(plotted_rows(four_panels())).set_index("kind")
    plt.close("all")
    assert rows.loc["line"].query("series == '=loss'").y.tolist() == [1e-6, 1]
    assert rows.loc["line"].query("panel == 4").x.isna().all()
    assert rows.loc["bar", ["x name", "height"]].values.tolist() == [["disc", 3], ["torus", 5]]
    assert rows.loc["cell", ["x", "y", "value"]].values.tolist() == [
        [0, 0, 1],
        [1, 0, 2],
        [0, 1, 3],
        [1, 1, 4],
    ]
    assert rows.loc["points", ["x", "y", "value"]].values.tolist() == [[1, 3, 5], [2, 4, 6]]


@pytest.mark.parametrize(
    ("draw", "wanted"),
    [
        (lambda axes: axes.barh(["disc", "torus"], [3, 5]), {"y name": {"disc", "torus"}, "width": {3, 5}}),
        (lambda axes: (axes.plot(["a", "b"], [1, 2]), axes.text("b", 1, "t")), {"x name": {"a", "b"}}),
        (lambda axes: axes.pcolor([[1, 2], [3, 4]]), {"value": {1, 2, 3, 4}}),
        (lambda axes: axes.pcolormesh([[1, 2], [3, 4]], shading="gouraud"), {"value": {1, 2, 3, 4}}),
        (lambda axes: axes.hexbin([0, 0, 1], [0, 0, 1], gridsize=3, mincnt=1), {"value": {1, 2}}),
        (lambda axes: axes.contourf([[0, 2], [2, 4]], levels=[0, 2, 4]), {"value": {1, 3}}),
    ],
)
def test_other_marks_keep_their_values_and_names(draw, wanted):
    figure = Figure()
    draw(figure.subplots())
    rows = pd.DataFrame(plotted_rows(figure))
    assert {name: {*rows[name]} for name in wanted} == wanted


@pytest.mark.parametrize("text", ["3.25in", "3.25", "8,255 cm", "82.55MM", "234.8775pt"])
def test_widths(text):
    assert parse_width(text) == pytest.approx(3.25)


@pytest.mark.parametrize("text", ["", "wide", "-3in", "300px", "85"])
def test_other_widths_are_refused(text):
    with pytest.raises(UserError, match="from 1 to 50 inches"):
        parse_width(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no style file"),
        (b"font.size: big", "not a Matplotlib style"),
        (b"\xff\xfe\0", "not a Matplotlib style"),
        (b"hello", "sets nothing"),
        (b"text.usetex: True", "TrueType"),
    ],
)
def test_a_bad_style_is_refused(content, message, tmp_path):
    if content:
        (tmp_path / "style").write_bytes(content)
    with pytest.raises(UserError, match=message), print_style(str(tmp_path / "style")):
        pass


@pytest.mark.parametrize(
    "varied", [{}, {"a": 2}, {"a": 2, "b": 2}, {"a": 1, "b": 2, "c": 2}, {"a": 1, "b": 1, "c": 2, "d": 2}]
)
def test_the_default_figure_fits_the_sweep_and_averages_in_no_failure(varied):
    sizes = {**varied, "seed": 4}
    by_seed = xr.DataArray(
        np.zeros([*sizes.values()], int) + range(4), {name: range(size) for name, size in sizes.items()}
    )
    curve = (by_seed / 10 + 0.5).expand_dims(step=[1, 10])
    curve = curve.where((curve.step == 1) | (by_seed > 0))  # the first seed stops early
    outcomes = np.array(["generalised", "generalised", "memorised", "diverged"])
    grid = xr.Dataset(
        {
            "steps_to_generalise": (100 + 200 * by_seed).where(by_seed < 2),
            "outcome": by_seed.copy(data=outcomes[by_seed]),
            "diverged": by_seed == 3,
            "held_out": by_seed + 50,
            "final_test_accuracy": by_seed / 10,
            "train_accuracy": curve,
            "test_accuracy": curve,
        },
        attrs={"varied": " ".join(varied)},
    )
    with print_style(None):
        rows = pd.DataFrame(plotted_rows(fit_to_width(lambda: learning.draw(grid), 6).figure))
    assert all(text.endswith("1 memorised 1 diverged") for text in rows.query("kind == 'text'").text)
    if len(varied) > 1:
        assert rows.query("kind == 'cell'").value.tolist() == [200] * np.prod([*varied.values()])
        assert rows.panel.max() == np.prod([*varied.values()][2:])
    else:
        assert rows.query("kind == 'line'").y.values == pytest.approx(0.6)
        assert rows.query("kind == 'line'").x.max() == 10
        assert "outline" in rows.kind.values
