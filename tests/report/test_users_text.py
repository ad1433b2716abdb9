"""Whatever a user writes in a title, a name or a value is what a reader sees."""

import csv
import html
import io
import json
import re

import numpy as np
import pytest
import xarray as xr
from docutils.core import publish_parts
from markdown_it import MarkdownIt
from snakemake.io import apply_wildcards

from arithmoscope.errors import UserError
from arithmoscope.report import markdown
from arithmoscope.report.caption import WORD_JOINER, Caption
from arithmoscope.report.export.style import print_style
from arithmoscope.report.sheet import Sheet
from arithmoscope.report.tables import as_csv, as_latex, as_markdown
from arithmoscope.store.datasets import read_dataset, write_dataset
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.records import write_record
from arithmoscope.studies import value_table
from arithmoscope.studies.calls import describe_output
from arithmoscope.studies.drawing import draw_figure
from arithmoscope.studies.own_analysis import OwnAnalysis
from arithmoscope.studies.sweeps import learning, measure_figure

TEXTS = [
    "The set {x}, or { x,y }",
    "</script> <!--<script> <i>",
    "$_$ and $name cost $$",
    "a*b*c `d` _e_ __f__ ~~g~~ |h| i_ \\",
    "&amp; &#35; & #",
    "[a](b) ![c](d) ] [",
    "[a]: b",
    "1. First",
    "- item",
    "• item",
    "> quote",
    "# Heading",
    "---",
    ".. note:: x",
    ":field: x",
    "Two\n====\n\n    lines::",
]


def one_line(text):
    return " ".join(text.split())


def texts_in(tag, page):
    """What each element of a tag shows. One that has markup inside is left out."""
    return [html.unescape(text) for text in re.findall(rf"<{tag}\b[^>]*>([^<]*)</{tag}>", page)]


def rendered(page):
    return MarkdownIt().enable(["table", "strikethrough"]).render(page)


def own_analysis(folder, source, monkeypatch):
    """A module is imported once, so the file is named after the test's folder."""
    monkeypatch.syspath_prepend(folder)
    file = folder / f"{folder.name}.py"
    file.write_text(source, encoding="utf-8")
    return OwnAnalysis(file)


@pytest.mark.parametrize("text", TEXTS)
def test_snakemakes_report_shows_a_title_and_a_caption_as_written(text, tmp_path):
    write_record(tmp_path / "figure.json", Provenance(), title=text, caption=text)
    caption = Caption(str(tmp_path / "figure.json"))
    label = apply_wildcards(caption.title, {"x": "a wildcard"})
    assert label.replace(WORD_JOINER, "") == text
    assert not re.search("</|<!", json.dumps(label))
    body = publish_parts(caption.rst, writer="html")["body"]
    assert texts_in("p", body) == [one_line(f"{text}. {text}")]


@pytest.mark.parametrize("text", TEXTS)
def test_published_pages_show_text_as_written(text):
    words = {"name": "mine", "title": text, "caption": text}
    part = {
        "name": "sweep_mine",
        "title": text,
        "question": text,
        "repeats": "",
        "rows": [],
        "figures": [words],
        "tables": [words | {"cells": [["word"], [text]]}],
        "origin": {"scale": "quick", "commit": "abc", "kept": False, "hardware": "a laptop", "gpu": False},
    }
    shown = one_line(text)
    page = rendered(markdown.page(part, [part], {}))
    assert texts_in("h1", page) == [shown]
    assert texts_in("h2", page) == [shown, shown]
    assert texts_in("p", page) == [shown, shown, shown]
    assert texts_in("td", page)[-1] == shown
    assert re.findall('<img src="(.*?)"', page) == ["sweep_mine/mine.png"]
    index = rendered(markdown.index([part]))
    assert texts_in("a", index) == [shown]
    assert texts_in("td", index) == [shown, ""]


def test_markdown_escapes_githubs_mathematics_and_leaves_plain_names_alone():
    assert as_markdown([{"$x$": "weight_decay & -1"}]) == "| \\$x\\$ |\n| --- |\n| weight_decay & -1 |\n"


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("$_$ {x}", r"\$\_\$ \{x\}"),
        ("*a--b", "{}*a-{}-b"),
        ("`f''", r"\textasciigrave{}f'{}'"),
        ("φ Ω – ε", r"$\varphi$ $\Omega$ -- $\varepsilon$"),
    ],
)
def test_latex_sets_text_as_written(text, latex):
    assert as_latex([{"word": text}]).splitlines()[4] == latex + r" \\"


@pytest.mark.parametrize(
    ("text", "stored"),
    [("-1+2", "'-1+2"), (" =1", "' =1"), ("+\nA1", "'+\nA1"), ("a\r=1", "a\n=1"), ("+2.5%", "+2.5%")],
)
def test_text_is_one_cell_of_a_csv_file_and_no_formula(text, stored):
    file = io.StringIO(as_csv([{"word": text}]), newline="")
    assert [*csv.reader(file)] == [["word"], [stored]]


def test_a_users_title_is_no_template(tmp_path, monkeypatch):
    analysis = own_analysis(tmp_path, "TITLE = '$name costs $$'", monkeypatch)
    assert describe_output(analysis, {"mine": xr.Dataset()})["title"] == "$name costs $$"


@pytest.mark.parametrize("name", ["cost $_$", "a<i> {x}\\", "φ", "×2", "_a", "1"])
def test_a_variable_keeps_its_name_in_a_file(name, tmp_path, monkeypatch):
    analysis = own_analysis(tmp_path, f"def analyse(recording): return {{{name!r}: 1.5}}", monkeypatch)
    write_dataset(tmp_path / "mine.nc", analysis.analyse(None), Provenance())
    assert read_dataset(tmp_path / "mine.nc")[name] == 1.5


def test_only_an_identifiers_underscores_are_shown_as_spaces(tmp_path, monkeypatch):
    source = "def analyse(recording): return {'peak_power': 1, 'cost $_$': 2}"
    dataset = own_analysis(tmp_path, source, monkeypatch).analyse(None)
    assert [variable.long_name for variable in dataset.values()] == ["peak power", "cost $_$"]
    (row,) = value_table.tabulate(dataset.expand_dims(network=["mine/seed_0"]))
    assert [*row] == ["group", "networks", "peak power", "cost $_$"]


@pytest.mark.parametrize(
    "result", [{"$_$": 1}, {"loss/test": 1}, {"a ": 1}, {"a\nb": 1}, {"": 1}, {3: 1}, {"a": ("% of", [1])}]
)
def test_a_name_that_no_file_can_hold_is_refused(result, tmp_path, monkeypatch):
    analysis = own_analysis(tmp_path, f"def analyse(recording): return {result!r}", monkeypatch)
    with pytest.raises(UserError, match="which a NetCDF file cannot hold"):
        analysis.analyse(None)


@pytest.mark.parametrize("settings", [["x$^$"], ["x$^$", "y$^$", "z$^$"]])
@pytest.mark.parametrize("module", [learning, measure_figure])
def test_a_sweeps_figures_draw_and_export_text_as_written(module, settings):
    values = ["$_$.csv", r"a\$b"]
    coords = {**dict.fromkeys(settings, values), "seed": [0]}
    ones = xr.DataArray(np.ones([len(axis) for axis in coords.values()]), coords)
    variables = {
        "steps_to_generalise": ones.assign_attrs(long_name="cost $_$"),
        "test_accuracy": ones.expand_dims(step=[1, 10]),
        "final_test_accuracy": ones,
        "held_out": ones,
        "outcome": ones.astype(str),
        "diverged": ones == 0,
    }
    grid = xr.Dataset(variables, attrs={"varied": " ".join(settings)})
    figure = draw_figure(module, {}, {"outcome": grid}, sheet := Sheet())
    figure.draw_without_rendering()
    ticks = {
        label.get_text() for axes in figure.axes for label in axes.get_xticklabels() + axes.get_yticklabels()
    }
    assert ticks >= {r"\$_\$.csv", r"a\\$b"}
    assert all({row[setting] for row in sheet.rows()} == set(values) for setting in settings)
    if module is measure_figure:
        assert figure.axes[-1].get_ylabel() == r"cost \$_\$"


def test_export_wraps_text_with_dollar_signs_and_leaves_mathematics_whole():
    words = r"a cost of \$1 or \$2 for each of the many pairs"
    mathematics = r"$\alpha + \beta + \gamma + \delta + \$1 + \phi_a$"
    with print_style(None):
        title, label = map(Sheet(2).wrap, (words, mathematics), (2, 2))
    assert "\n" in title
    assert (one_line(title), label) == (words, mathematics)
