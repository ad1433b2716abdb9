"""Real sweeps in an empty folder: the manual's page, and tiny ones that fail in every way."""

import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from checkout import QUICK_COMPILING
from commands import call, would_run
from manual import block, blocks
from pdf_files import pdf_facts


@pytest.mark.xdist_group("tutorial")
def test_the_tutorial_goes_from_init_to_a_pdf_one_column_wide(tmp_path):
    config, code = block("tutorial.md", "yaml", "grokking:"), block("tutorial.md", "python", "def analyse")
    assert max(config.count("\n"), code.count("\n")) <= 15
    first, *others = "".join(blocks("tutorial.md", "sh")).splitlines()
    call(tmp_path, first)
    (tmp_path / "config.yaml").write_text(config)
    (tmp_path / "spectrum.py").write_text(code)
    status, ran, methods, _ = (call(tmp_path, command) for command in others)
    assert "core-hours" in status
    assert ran.splitlines()[-1] == "Open results/quick/report/sweep_grokking/index.html"
    assert "localrule" not in ran
    page = (tmp_path / "results/quick/report/sweep_grokking/index.html").read_text()
    assert "of 18 networks generalised" in page
    assert re.findall(r"hidden_width: (\d+)", page) == ["128"]
    for words in (
        "18 networks",
        "2 seeds",
        "weight decay 0.2, 0.5 or 1.5",
        "3,000 steps",
        "Chughtai",
        "JAX 0.",
    ):
        assert words in " ".join(methods.split())
    assert "WARNING" not in methods

    grid = xr.load_dataset(tmp_path / "results/quick/datasets/sweeps/grokking.nc")
    assert grid.steps_to_generalise.dims == ("weight_decay", "train_fraction", "seed")
    assert {*grid.outcome.values.flat} >= {"memorised", "generalised"}
    assert (grid.steps_to_generalise.isnull() == (grid.outcome != "generalised")).all()
    for name in ("grokking", "grokking_spectrum"):
        facts = pdf_facts(tmp_path / f"export/{name}.pdf")
        assert (facts.inches, facts.fonts, facts.smallest >= 7) == (3.25, {"TrueType"}, True)
    cells = pd.read_csv(tmp_path / "export/grokking.csv").set_index(["weight decay", "train fraction"])
    steps = grid.steps_to_generalise.sel(weight_decay=1.5, train_fraction=0.8)
    assert cells["median steps to generalise"][1.5, 0.8] == steps.median()
    assert "frequencies in use" in (tmp_path / "results/quick/report/sweep_grokking/index.html").read_text()

    (tmp_path / "config.yaml").write_text(config.replace("[0.2, 0.5, 1.5]", "[2e-1, 0.5, 1, 1.5]"))
    assert would_run(tmp_path, "sweep_grokking").count("train_modular") == 6
    (tmp_path / "config.yaml").write_text(config)
    (tmp_path / "spectrum.py").write_text(code.replace("[1:]", "[2:]"))
    rules = would_run(tmp_path, "sweep_grokking")
    assert [rules.count(rule) for rule in ("train_modular", "analyse_modular", "figure")] == [0, 18, 1]


TINY = """
scale: smoke
modular: {block: 2}
sweeps:
  rate:
    task: D3
    recipe: chughtai
    seeds: 2
    set: {steps: 30, hidden_width: 8, embedding_width: 8}
    vary: {learning_rate: [1e-3, 1e30]}
  painters:
    recipe: painting
    seeds: 1
    vary: {phase2.steps: [2, 3]}
own_analyses: [mine.py]
"""
MINE = """'A caption with </script> in it.'
import matplotlib.pyplot as plt
TITLE = "My <norms> {x} </script> too"
def analyse(recording):
    return {"norm": ("neuron", abs(recording.pre[0]).mean(axis=(0, 1)))}
def draw(dataset):
    plt.plot(dataset.norm.isel(learning_rate=0, seed=0))
"""


@pytest.mark.xdist_group("tiny sweeps")
@pytest.mark.slow
def test_divergence_painters_and_a_users_own_figure_and_error(tmp_path, monkeypatch):
    monkeypatch.setenv("XLA_FLAGS", QUICK_COMPILING["XLA_FLAGS"])
    (tmp_path / "config.yaml").write_text(TINY)
    (tmp_path / "mine.py").write_text(MINE.replace("pre[0]", "pre[7]"))
    assert "did you mean sweep_rate" in call(tmp_path, "arithmoscope run sweep_rat", check=False)
    assert "sweep_painters: To do" in call(tmp_path, "arithmoscope status")
    failed = call(tmp_path, "arithmoscope run sweep_rate", check=False)
    assert re.search(r"mine\.py.*line 5.*IndexError", failed, re.DOTALL)
    assert "fault in the code" not in failed
    (tmp_path / "mine.py").write_text(MINE)
    call(tmp_path, "arithmoscope run sweeps")

    results = tmp_path / "results/smoke"
    rate, painters = (
        xr.load_dataset(results / f"datasets/sweeps/{name}.nc") for name in ("rate", "painters")
    )
    assert rate.outcome.values[1].tolist() == ["diverged"] * 2
    assert np.isnan(rate.final_test_accuracy.values).ravel().tolist() == [False, False, True, True]
    assert painters.final_test_accuracy.sizes == {"phase2.steps": 2, "seed": 1}
    assert painters.final_test_accuracy.notnull().all()
    assert "My &lt;norms&gt;" in (results / "report/sweeps/index.html").read_text()
    call(tmp_path, "arithmoscope run sweep_rate --report report.html")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "A caption with" in report
    assert not re.search("</script> (in it|too)", report)
    assert "Phase 2 took 2 or 3 steps" in " ".join(call(tmp_path, "arithmoscope export painters").split())
    call(tmp_path, "arithmoscope export rate/mine --width 8cm --style ggplot")
    mine = xr.load_dataset(results / "datasets/sweep_rate/mine.nc")
    exported = pd.read_csv(tmp_path / "export/rate_mine.csv").dropna(subset="neuron")
    assert exported.norm.values == pytest.approx(mine.norm.values.ravel(), nan_ok=True)
    assert pdf_facts(tmp_path / "export/rate_mine.pdf").inches == round(8 / 2.54, 3)
    assert r"\toprule" in (tmp_path / "export/rate_mine.tex").read_text()
    assert "Make them with `arithmoscope run modular`" in call(
        tmp_path, "arithmoscope export modular/table_1", check=False
    )
    assert would_run(tmp_path, "sweeps") == []
