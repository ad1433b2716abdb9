"""`plot`, `export` on a result's folder, and the example notebook in a real kernel."""

import re
from functools import cache, partial
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from legibility import COLUMN, printed
from matplotlib.figure import Figure
from pdf_files import pdf_facts
from typer.testing import CliRunner

import arithmoscope
from arithmoscope import UserError, plot
from arithmoscope.cli.main import app
from arithmoscope.inspection.exporting import export_result
from arithmoscope.inspection.plotting import HEADING, draw_named, figures_of
from arithmoscope.measures.planted import simple_neurons
from arithmoscope.report.export import files
from arithmoscope.report.sheet import Sheet

NOTEBOOK = Path(__file__).parents[2] / "docs" / "notebook.ipynb"
TASK = arithmoscope.Task.parse("a+b mod 13")
PHASES = np.linspace(0, 2 * np.pi, 24, endpoint=False)


def recording(frequency, right=1.0):
    """A disc whose answers are right for this share of the values of a."""
    answers = (TASK.table + (np.arange(13) >= 13 * right)[:, None]) % 13
    pre = simple_neurons(13, frequency, PHASES, PHASES)
    return arithmoscope.Recording(TASK, pre=[pre], logits=np.eye(13)[answers])


@cache
def inspection(frequency):
    return arithmoscope.inspect(recording(frequency))


@cache
def run(halfway):
    return arithmoscope.track({0: recording(2, 0), 5: recording(2, halfway / 13), 10: recording(2)})


def test_runs_share_the_users_axes():
    figure = Figure()
    mine, other = figure.subplots(1, 2)
    assert plot({"slow": run(2), "$fast": run(11)}, "accuracy", mine) is figure
    assert [line.get_ydata()[1] for line in mine.lines] == pytest.approx([2 / 13, 11 / 13])
    assert [text.get_text() for text in mine.get_legend().texts] == ["slow", r"\$fast"]
    assert not other.has_data()


def test_a_figure_of_several_panels_takes_the_place_of_the_users_axes_once_for_each_result():
    figure = Figure(figsize=(8, 8))
    other, mine = figure.subplots(1, 2)
    plot([inspection(2), inspection(5)], "cluster_pca", mine)
    figure.draw_without_rendering()
    titles = [axes.get_title() for axes in figure.axes if axes.get_title().startswith("layer 1")]
    assert [re.search(r"f = (\d)", title)[1] for title in titles] == ["2", "5"]
    assert all(axes.bbox.x0 > other.bbox.x1 for axes in figure.axes if axes is not other)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot(run(2), "acuracy"), "accuracy"),
        (lambda: plot(run(2), "weight_norm"), "do not give the weight norm"),
        (lambda: plot([run(2), inspection(2)], "accuracy"), "of one kind"),
        (lambda: plot([], "accuracy"), "one or more"),
        (lambda: plot({"mine": inspection(2)}, "cosets"), "mine has nothing"),
        (lambda: plot(run(2), "accuracy", Figure().subplots(), width=3), "either ax or width"),
        (lambda: plot(run(2), "accuracy", width="wide"), "from 1 to 50 inches"),
    ],
)
def test_what_cannot_be_plotted_is_named(call, message):
    with pytest.raises(UserError, match=message):
        call()


def test_export_takes_a_results_folder_or_one_figure_of_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arithmoscope.write_page(run(2), "v1.2")
    for name in ("v1.2", "v1.2/accuracy"):
        done = CliRunner().invoke(app, ["export", name, "--width", "3.25in"], catch_exceptions=False)
        assert "“track”" in done.stdout
    assert {path.name for path in Path("export").glob("*.png")} == {"v1.2_curves.png", "v1.2_accuracy.png"}
    assert pdf_facts(Path("export/v1.2_accuracy.pdf"))[:2] == (3.25, {"TrueType"})
    rows = pd.read_csv("export/v1.2_accuracy.csv")
    assert rows.step.tolist() == [0, 5, 10]
    assert rows.value.tolist() == pytest.approx([0, 2 / 13, 1], abs=1e-4)


def test_export_draws_each_figure_once_and_passes_over_those_with_nothing_to_show(tmp_path, monkeypatch):
    arithmoscope.write_page(inspection(2), tmp_path / "look")
    sheets = []
    monkeypatch.setattr(files, "Sheet", lambda width: sheets.append(Sheet(width)) or sheets[-1])
    file, names = tmp_path / "look/inspection.nc", [*figures_of(inspection(2))]
    lines = [*export_result(file, None, tmp_path, COLUMN, None)]
    assert [sheet.is_blank for sheet in sheets] == [name == "cosets" for name in names]
    assert len(lines) == 3 * (len(names) - 1)
    with pytest.raises(UserError, match="nothing for the figure cosets"):
        [*export_result(file, "cosets", tmp_path, COLUMN, None)]


@pytest.mark.parametrize(
    "name", ["logit_harmonics", "cluster_pca", "phase_alignment", "persistence_diagrams", "curves", "loss"]
)
def test_results_one_under_another_fit_a_column_and_keep_their_rows_by_name(name):
    results = {"slow": run(2), "$fast": run(11)}
    if name in figures_of(inspection(2)):
        results = {"slow": inspection(2), "$fast": inspection(5)}
    sheet, clashes = printed(partial(draw_named, results, name), COLUMN)
    assert (sheet.figure.get_figwidth(), sheet.is_cramped, clashes) == (COLUMN, False, [])
    assert {row["result"] for row in sheet.rows()} == {*results}


def test_a_figure_of_several_results_has_room_for_each():
    width, height = plot(inspection(2), "logit_harmonics").get_size_inches()
    both = plot([inspection(2), inspection(5)], "logit_harmonics")
    assert both.get_size_inches() == pytest.approx([width, 2 * (height + HEADING)])
    assert plot(inspection(2), "logit_harmonics", width="8.255cm").get_figwidth() == pytest.approx(COLUMN)


def test_the_notebook_runs_in_ten_lines_of_ours_and_displays_well(tmp_path):
    nbclient = pytest.importorskip("nbclient", reason="run `make .venv/frameworks-ready`")
    notebook = nbformat.read(NOTEBOOK, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    lines = "\n".join(cell.source for cell in cells).splitlines()
    assert sum(bool(re.search("arithmoscope|recorder|figure", line)) for line in lines) <= 10
    notebook.cells.append(wrong := nbformat.v4.new_code_cell("arithmoscope.plot(found, 'nothing')"))
    wrong.metadata.tags = ["raises-exception"]
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    *_, figure, summary, page = (cell.outputs[-1].data if cell.outputs else None for cell in cells[2:])
    assert "image/png" in figure
    assert pdf_facts(tmp_path / "accuracy.pdf")[:2] == (3.25, {"TrueType"})
    assert summary["text/plain"].startswith("Layer 1 ")
    assert page["text/html"].startswith("<iframe")
    assert [line[:10] for line in wrong.outputs[-1].traceback] == ["UserError:"]
