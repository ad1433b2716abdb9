import csv
import io
from dataclasses import asdict

import numpy as np

from arithmoscope.claims.estimate import Estimate
from arithmoscope.claims.scoreboard import Row
from arithmoscope.report.page import render
from arithmoscope.report.tables import as_csv, as_latex, as_markdown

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


def test_the_page_keeps_text_as_text_and_warns_only_at_smoke():
    row = asdict(Row(id="M1", study="modular", claim="", says="<script>alert(1)</script>", evidence="figure"))
    assert "&lt;script&gt;alert(1)" in render("standard", [row], [], {})
    assert "shows nothing" in render("smoke", [row], [], {})
    assert "shows nothing" not in render("standard", [row], [], {})
