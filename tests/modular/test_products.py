import re
from inspect import signature

import numpy as np
import pytest
from legibility import COLUMN, printed
from planted_networks import DEAD, KINDS, as_the_paper_says, call, drawn, module, study

from arithmoscope.inspection.cluster_panels import NO_CLUSTER
from arithmoscope.report.style import paper_style
from arithmoscope.report.tables import as_latex, as_text
from arithmoscope.studies.calls import without_networks
from arithmoscope.studies.manifolds.catalogue import CATALOGUE

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
STUDIES = {
    "complete": as_the_paper_says,
    "no clusters": lambda: study(("mlp_add", "dead", 0, 1, "main"), ("attention_0", "dead", 0, 2, "main")),
    "published only": lambda: study(("zhong_pizza", "mlp_add", 0, 1, "published")),
}


@pytest.mark.parametrize("which", STUDIES)
@pytest.mark.parametrize("name", CATALOGUE.figures)
def test_figures_draw_whatever_networks_there_are(name, which):
    with paper_style():
        sheet = drawn(name, STUDIES[which]())
    figure = sheet.figure
    panels = [axes for axes in figure.axes if axes.axison]
    assert np.isfinite([(*axes.get_xlim(), *axes.get_ylim()) for axes in panels]).all()
    words = [text.get_text() for axes in figure.axes for text in (axes.title, axes.xaxis.label, *axes.texts)]
    assert not any("nan" in text for text in words)
    if which == "complete":
        assert all(axes.has_data() for axes in panels)
        assert NO_CLUSTER not in words
        assert next(sheet.rows())


@pytest.mark.parametrize("name", CATALOGUE.figures)
def test_a_run_of_depth_1_alone_fits_a_column_and_has_no_empty_panel(name):
    datasets = study(*((kind, kind, 0, 1, "main") for kind in KINDS))
    sheet, clashes = printed(
        lambda sheet: call(module("figures", name).draw, **datasets, sheet=sheet), COLUMN
    )
    assert (clashes, sheet.is_cramped) == ([], False)
    assert not {"later layers", "layer 2"} & {cell for row in sheet.rows() for cell in row.values()}
    assert all(axes.has_data() for axes in sheet.figure.axes if axes.axison)


def panels_of(name):
    return drawn(name, as_the_paper_says()).figure.axes


def test_figure_5_says_how_many_neurons_lie_on_the_diagonal():
    add, _, _, concat = (axes.get_xlabel() for axes in panels_of("figure_05_phase_alignment")[:4])
    assert add == "100% on a = b"
    assert int(re.search(r"\d+", concat)[0]) < 25


def test_figure_6_names_each_architectures_shape_on_its_bar():
    first, later, _ = panels_of("figure_06_betti_numbers")[:3]
    names = [[text.get_text() for text in axes.texts if text.get_text().isalpha()] for axes in (first, later)]
    assert names == [["disc", "disc", "disc", "torus"], ["circle"] * 4]


def test_the_training_curves_have_two_panels_for_an_architecture_however_many_kinds_there_are():
    counts = [len(axes.lines) for axes in panels_of("training_curves")]
    assert counts == [8] * 8  # two curves for each of four seeds


def table(name, which="complete"):
    """As in the pipeline, a table is not asked about a dataset that has no network."""
    tabulate, datasets = module("tables", name).tabulate, STUDIES[which]()
    empty = {*without_networks(datasets)} & {*signature(tabulate).parameters}
    return [{"note": "none"}] if empty and which != "complete" else call(tabulate, **datasets)


@pytest.mark.parametrize("which", STUDIES)
@pytest.mark.parametrize("name", CATALOGUE.tables)
def test_tables_are_written_whatever_networks_there_are(name, which):
    rows = table(name, which)
    assert rows or which != "complete"
    assert "nan" not in {cell for line in as_text(rows) for cell in line}
    assert as_latex(rows).isascii()


def test_the_papers_values_stand_beside_their_own_pairs():
    rows = {row["comparison"]: row for row in table("table_1") if row["part"] == "maximum, as published"}
    assert rows["Attention 0.0 vs Attention 1.0"]["paper"] == 0.0338
    mlps = rows["MLP-Add vs MLP-Concat"]
    assert mlps["paper"] == 0.2889
    assert mlps["MMD"] == pytest.approx(0.2889, abs=0.05)  # ideal phases: aligned against uniform


def test_the_summary_counts_what_was_left_out():
    row = table("networks")[0]
    assert (row["networks"], row["capped"], row["dead neurons"], row["clusters"]) == (4, 1, DEAD, 1)


def test_a_checkpoint_that_fails_the_task_is_flagged():
    assert not table("published_checkpoints")[-1]["solves the task"]
