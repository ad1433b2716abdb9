import re
from inspect import signature

import matplotlib.pyplot as plt
import numpy as np
import pytest
from planted_networks import DEAD, as_the_paper_says, call, module, study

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
    plt.switch_backend("agg")
    with paper_style():
        figure = call(module("figures", name).draw, **STUDIES[which]())
    plt.close(figure)
    panels = [axes for axes in figure.axes if axes.axison]
    assert np.isfinite([(*axes.get_xlim(), *axes.get_ylim()) for axes in panels]).all()
    words = [text.get_text() for axes in figure.axes for text in (axes.title, axes.xaxis.label, *axes.texts)]
    assert not any("nan" in text for text in words)
    if which == "complete":
        assert all(axes.has_data() for axes in panels)
        assert NO_CLUSTER not in words


def drawn(name):
    plt.switch_backend("agg")
    figure = call(module("figures", name).draw, **as_the_paper_says())
    plt.close(figure)
    return figure


def test_figure_5_says_how_many_neurons_lie_on_the_diagonal():
    add, _, _, concat = (axes.get_xlabel() for axes in drawn("figure_05_phase_alignment").axes[:4])
    assert add == "100% on a = b"
    assert int(re.search(r"\d+", concat)[0]) < 25


def test_figure_6_names_each_architectures_shape_on_its_bar():
    first, later, _ = drawn("figure_06_betti_numbers").axes[:3]
    names = [[text.get_text() for text in axes.texts if text.get_text().isalpha()] for axes in (first, later)]
    assert names == [["disc", "disc", "disc", "torus"], ["circle"] * 4]


def test_the_training_curves_have_two_panels_for_an_architecture_however_many_kinds_there_are():
    figure = drawn("training_curves")
    assert [len(axes.lines) for axes in figure.axes] == [8] * 8  # two curves for each of four seeds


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
