"""Exporting figures whose content is known: a sweep's, and a user's own."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from legibility import COLUMN, PAGE, printed
from pdf_files import pdf_facts

from arithmoscope.errors import UserError
from arithmoscope.report.export.files import write_figure
from arithmoscope.report.export.style import print_style
from arithmoscope.report.export.width import parse_width
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.style import paper_style
from arithmoscope.studies.drawing import draw_figure
from arithmoscope.studies.own_analysis import OwnAnalysis
from arithmoscope.studies.sweeps import curves, learned, learning, measure_figure, structure

MEASURED = xr.Dataset(
    {"norm": (("value", "network"), [[1, 2], [3, 4], [5, 6]]), "peak": ("network", [5, 6])},
    {"network": ["first", "second"], "seed": ("network", [7, 8])},
)
WITHOUT_A_SHEET = r"""
import matplotlib.pyplot as plt
def draw(dataset):
    figure, (line, dots) = plt.subplots(1, 2, figsize=(8, 3))
    line.loglog([1, 1000], [1e-6, 1])
    line.set_xlabel(r"$\phi_a$")
    dots.plot(dataset.peak, "o")
    dots.text(0, 5, "tiny", size=3)
    """
ON_THE_SHEET = """
def draw(dataset, sheet):
    for axes, network in zip(sheet.panels(2, (3, 2), narrowest=2), dataset.network.values):
        axes.plot(dataset.norm.sel(network=network))
    """


def own_figure(folder, source, monkeypatch):
    """A module is imported once, so the file is named after the test's folder."""
    monkeypatch.syspath_prepend(folder)
    (file := folder / f"{folder.name}.py").write_text(source)
    return partial(draw_figure, OwnAnalysis(file), {}, {"mine": MEASURED})


def sweep(varied):
    """In each cell, two seeds generalise, one memorises and one diverges."""
    sizes = {**varied, "seed": 4}
    by_seed = xr.DataArray(
        np.zeros([*sizes.values()], int) + range(4), {name: range(size) for name, size in sizes.items()}
    )
    curve = (by_seed / 10 + 0.5).expand_dims(step=[1, 10])
    curve = curve.where((curve.step == 1) | (by_seed > 0))  # the first seed stops early
    outcomes = np.array(["generalised", "generalised", "memorised", "diverged"])
    steps = (100 + 200 * by_seed).where(by_seed < 2)
    return xr.Dataset(
        {
            "steps_to_generalise": steps.assign_attrs(long_name="steps to generalise"),
            "outcome": by_seed.copy(data=outcomes[by_seed]),
            "diverged": by_seed == 3,
            "held_out": by_seed + 50,
            "final_test_accuracy": by_seed / 10,
            "train_accuracy": curve,
            "test_accuracy": curve,
            "gini": curve,
            "logit_similarity": by_seed / 4 * xr.DataArray([0.1, 0.9], {"frequency": [1, 2]}),
            "verdict": xr.where(by_seed < 2, "disc", "none"),
        },
        attrs={"varied": " ".join(varied)},
    )


@pytest.mark.parametrize("ending", ["return figure", "return line", "pass"])
def test_a_users_figure_is_resized_whatever_the_style_and_exports_its_dataset(ending, tmp_path, monkeypatch):
    draw = own_figure(tmp_path, WITHOUT_A_SHEET + ending, monkeypatch)
    with paper_style():
        assert draw(Sheet()).get_size_inches().tolist() == [8, 3]
    (style := tmp_path / "journal.mplstyle").write_text("font.size: 5\npdf.fonttype: 3\nsavefig.bbox: tight")
    assert len([*write_figure(draw, tmp_path / "mine", COLUMN, str(style))]) == 3
    plt.close("all")
    assert pdf_facts(tmp_path / "mine.pdf") == (COLUMN, {"TrueType"}, 7)
    rows = pd.read_csv(tmp_path / "mine.csv")
    norms, peaks = rows.dropna(subset="norm"), rows.dropna(subset="peak")
    assert norms.query("network == 'second'")[["value", "norm"]].values.tolist() == [[0, 2], [1, 4], [2, 6]]
    assert peaks[["network", "seed", "peak"]].values.tolist() == [["first", 7, 5], ["second", 8, 6]]


@pytest.mark.parametrize(
    ("ending", "columns"),
    [("sheet.keep(largest=dataset.peak)", ["largest"]), ("", ["value", "network", "seed", "norm", "peak"])],
)
def test_a_users_figure_on_the_sheet_is_rearranged_and_exports_what_it_keeps(
    ending, columns, tmp_path, monkeypatch
):
    draw = own_figure(tmp_path, ON_THE_SHEET + ending, monkeypatch)
    with paper_style():
        assert draw(Sheet()).axes[0].get_gridspec().get_geometry() == (1, 2)
    sheet, clashes = printed(draw, COLUMN)
    assert (sheet.figure.axes[0].get_gridspec().get_geometry(), clashes) == ((2, 1), [])
    assert [*pd.DataFrame(sheet.rows())] == columns


def test_a_styles_colours_reach_a_sweeps_figure(tmp_path):
    (style := tmp_path / "journal.mplstyle").write_text("axes.prop_cycle: cycler(color=['r', 'k'])")
    with print_style(str(style)):
        structure.draw(sweep({"recipe": 2}).assign_coords(recipe=["nanda", "zhong"]), sheet := Sheet())
    assert {line.get_color() for line in sheet.figure.axes[1].lines} == {"#ff0000", "#000000"}


def test_text_that_cannot_fit_is_reported(tmp_path):
    draw = partial(learning.draw, sweep({"a": 1, "b": 7}))
    assert [*write_figure(draw, tmp_path / "crowded", COLUMN, None)][-1].startswith("WARNING: some text")
    assert printed(draw, COLUMN)[1]
    sheet, clashes = printed(draw, PAGE)
    assert (sheet.is_cramped, clashes) == (False, [])


@pytest.mark.parametrize("settings", [("weight_decay",), ("weight_decay", "train_fraction")])
@pytest.mark.parametrize("module", [learning, curves, learned, structure, measure_figure])
def test_a_sweeps_figures_fit_one_column_and_name_each_rows_cell(module, settings):
    sheet, clashes = printed(partial(module.draw, sweep(dict.fromkeys(settings, 3))), COLUMN)
    assert (sheet.figure.get_figwidth(), sheet.is_cramped, clashes) == (COLUMN, False, [])
    rows = pd.DataFrame(sheet.rows())
    assert all({*rows[name.replace("_", " ")]} == {0, 1, 2} for name in settings)


def test_a_setting_may_have_the_name_of_a_column():
    learning.draw(sweep({"text": 2, "b": 1}), sheet := Sheet())
    assert [(row["text"], row["text shown"][:3]) for row in sheet.rows()] == [(0, "200"), (1, "200")]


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
    sheet, clashes = printed(partial(learning.draw, sweep(varied)), 6)
    rows, panels = pd.DataFrame(sheet.rows()), [axes for axes in sheet.figure.axes if axes.texts]
    assert clashes == []
    assert all(text.get_text().endswith("1 memorised\n1 diverged") for axes in panels for text in axes.texts)
    assert len(panels) == np.prod([*varied.values()][2:])
    if len(varied) > 1:
        assert rows["median steps to generalise"].tolist() == [200] * np.prod([*varied.values()])
        assert {*rows.text} == {"200, 1 memorised, 1 diverged"}
    else:
        lines, drawn = rows.query("panel == 'curves'"), sheet.figure.axes[0].lines
        assert lines["mean accuracy"].values == pytest.approx(0.6)
        assert lines["mean accuracy"].tolist() == [y for line in drawn for y in line.get_ydata()]
        assert lines.step.max() == 10
        assert lines.eval("low < 0.6 < high").tolist() == (lines.pairs == "test").tolist()
