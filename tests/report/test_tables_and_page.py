import csv
import io
from dataclasses import asdict

import numpy as np
import pytest
from markdown_it import MarkdownIt

from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.scoreboard import Row
from arithmoscope.report import markdown
from arithmoscope.report.methods import method_anchors
from arithmoscope.report.origin import without_folders
from arithmoscope.report.page import render
from arithmoscope.report.sources import METHODS
from arithmoscope.report.tables import as_csv, as_latex, as_markdown
from arithmoscope.store.provenance import Provenance

ROWS = [
    {"model": "a_b × 50%", "OCR": Estimate(0.5, 0.25, 0.75, 3), "units": np.int64(30)},
    {"model": "x | <b>", "OCR": Estimate(-0.123456789, networks=1), "units": np.nan},
]


def test_csv_keeps_numbers_whole_and_gives_intervals_their_own_columns():
    assert [*csv.reader(io.StringIO(as_csv(ROWS)))] == [
        ["model", "OCR", "OCR low", "OCR high", "units"],
        ["a_b × 50%", "0.5", "0.25", "0.75", "30"],
        ["x | <b>", "-0.123456789", "", "", ""],
    ]


def test_csv_text_is_never_a_formula():
    cells = ["=1+1", "@SUM(A1)", "-cmd|x", "+", "-3.2", -3.2]
    stored = as_csv([{"cell": cell} for cell in cells]).split()[1:]
    assert stored == ["'=1+1", "'@SUM(A1)", "'-cmd|x", "+", "-3.2", "-3.2"]


def test_markdown_and_latex_escape_text():
    assert as_markdown(ROWS).splitlines()[2:] == [
        "| a_b × 50% | 0.5 [0.25, 0.75] | 30 |",
        r"| x \| \<b> | -0.1235 | – |",
    ]
    assert r"a\_b $\times$ 50\% & 0.5 {[}0.25, 0.75] & 30 \\" in as_latex(ROWS)


@pytest.fixture(autouse=True)
def nothing_published(monkeypatch):
    monkeypatch.setattr("arithmoscope.report.page.published_lines", lambda scale: [])


def part_saying(text):
    row = asdict(
        Row(id="M1", study="modular", claim="", says=text, evidence="figure", note=text, recipe=text)
    )
    origin = {"scale": "quick", "commit": "abc", "kept": False, "hardware": "a laptop", "gpu": False}
    return {
        "name": "modular",
        "title": "T",
        "question": "",
        "repeats": "",
        "rows": [row],
        "figures": [],
        "tables": [],
        "origin": origin,
    }


def test_the_page_keeps_text_as_text_and_warns_only_at_smoke():
    parts = [part_saying("<script>alert(1)</script>")]
    assert "<script>alert(1)" not in render("standard", parts, {}, Provenance())
    assert "&lt;script&gt;alert(1)" in render("standard", parts, {}, Provenance())
    assert "shows nothing" in render("smoke", parts, {}, Provenance())
    assert "shows nothing" not in render("standard", parts, {}, Provenance())


def test_published_pages_keep_text_as_text():
    part = part_saying("<img src=x> | [click](evil)")
    for page in (markdown.page(part, [part], {}), markdown.index([part])):
        html = MarkdownIt().enable("table").render(page)
        assert "&lt;img src=x&gt; | [click](evil)" in html
        assert "<img" not in html


def test_a_repeated_claim_is_shown_beside_the_first_and_links_both_ways():
    first = part_saying("pooled")
    first["rows"][0] |= {"measured": 1.5, "networks": 5}
    row = first["rows"][0] | {"measured": 2.5, "recipe": "paper", "networks": 1}
    parts = [first, first | {"name": "again", "question": "Q?", "repeats": "modular", "rows": [row]}]
    page = render("standard", parts, {}, Provenance())
    assert all(f'id="{name}"' in page and f'href="#{name}"' in page for name in ("M1", "again-M1"))
    assert "2.5, not run (1 network; paper)" in markdown.page(first, parts, {})
    assert "1.5, not run (5 networks; pooled)" in markdown.page(parts[1], parts, {})
    assert "Beside it" not in markdown.page(first, [first], {})


def test_the_published_scoreboard_has_a_line_with_our_number_the_papers_and_the_first_rules_reading():
    part = part_saying("it is so")
    part["rows"][0] |= {"primary": True, "counts_as": "holds", "condition": "MLP-Add", "test": "R²: > 0"}
    part["rows"][0] |= {"measured": 0.98, "networks": 6, "recipe": "paper", "paper": "0.99"}
    part["rows"][0] |= {"paper_predicted": False, "paper_miss": -0.01}
    assert markdown.index([part]).splitlines()[-1] == (
        "| [M1](modular.md#m1) | It is so. | replicates | It holds for MLP-Add. "
        "| 0.99 (outside our range; our mean is 0.01 lower) "
        "| 0.98 (MLP-Add: R²; 6 networks; paper) | unsettled |"
    )


def test_published_settings_keep_no_folder_of_the_machine():
    settings = {
        "zhong_folder": "/home/me/save",
        "outside_models": [{"file": "/data/a.pt", "logits": None}],
        "x": "a/b",
    }
    assert without_folders(settings) == {
        "zhong_folder": "save",
        "outside_models": [{"file": "a.pt", "logits": None}],
        "x": "a/b",
    }


def test_the_manual_has_a_method_for_every_claim():
    counts = {"M": 20, "P": 29, "E": 10}
    anchors = method_anchors(METHODS)
    assert set(anchors) == {
        f"{letter}{number + 1}" for letter, count in counts.items() for number in range(count)
    }
    assert anchors["P14"] == ("painting", "knock-outs")
