"""A run that is not eligible shows the published reading, and files of the first rule are passed over."""

import csv
import io
from dataclasses import asdict

import pytest
from typer.testing import CliRunner

from arithmoscope.claims.claim import Finding, claim
from arithmoscope.claims.criterion import above, paper_has
from arithmoscope.claims.estimate import over_networks
from arithmoscope.claims.lines import read_claims
from arithmoscope.claims.scoreboard import rows
from arithmoscope.cli.main import app
from arithmoscope.report.page import render
from arithmoscope.report.parts import published_lines
from arithmoscope.report.tables import verdicts_csv
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.records import write_record

CLAIM = claim("M9", "a disc", evidence="figure")(lambda clusters: [])
SIX = [0.88, 0.89, 0.9, 0.9, 0.91, 0.92]
RANGE = "0.9, and 0.8607 to 0.9393 for one network"
FIRST_RULES = {"id": "M9", "study": "modular", "reading": "depends on recipe", "words": "m9 disc"}


def judged(values, recipe="paper"):
    words = {"part": "mlp_add", "measure": "share", "condition": "MLP-Add", "recipe": recipe}
    finding = Finding(**words, estimate=over_networks(values), criterion=above(0.5), number=paper_has(0.92))
    return [asdict(row) for row in rows(CLAIM, [finding], "modular")]


@pytest.fixture(autouse=True)
def published(tmp_path, monkeypatch):
    path = tmp_path / "published/verdicts.json"
    write_record(path, Provenance(), rows=read_claims(judged(SIX)))
    for module in ("report.parts", "cli.claims"):
        monkeypatch.setattr(f"arithmoscope.{module}.PUBLISHED_VERDICTS", path)
    monkeypatch.chdir(tmp_path)
    return path


def in_csv(board, scale="quick"):
    (line,) = csv.DictReader(io.StringIO(verdicts_csv(read_claims(board, published_lines(scale)))))
    return line


def keep(lines, scale="quick", *, folder):
    write_record(folder / f"results/{scale}/tables/verdicts.json", Provenance(), rows=lines)


def printed():
    return " ".join(CliRunner().invoke(app, ["claims", "M9"], catch_exceptions=False).output.split())


@pytest.mark.parametrize("board", [judged([0.25]), judged([0.24, 0.25, 0.26], "400 epochs")])
def test_verdicts_csv_has_the_published_reading_and_this_runs_number(board):
    line = in_csv(board)
    assert (line["reading"], line["read_by"]) == ("replicates", "the published run")
    assert (line["networks"], line["recipe"]) == (str(board[0]["networks"]), board[0]["recipe"])
    numbers = [float(line[name]) for name in ("measured", "published", "published_low", "published_high")]
    assert numbers == pytest.approx([0.25, 0.9, 0.8607, 0.9393], abs=1e-4)


def test_a_run_without_that_measure_shows_the_published_number_alone():
    line = in_csv(judged([]))
    assert (line["reading"], line["measured"], line["measure"]) == ("replicates", "", "MLP-Add: share")


def test_an_eligible_run_and_the_smoke_scale_borrow_nothing():
    lines = [in_csv(judged([0.24, 0.25, 0.26])), in_csv(judged([]), "smoke")]
    assert [(line["reading"], line["read_by"], line["published"]) for line in lines] == [
        ("differs", "this run", ""),
        ("not run", "this run", ""),
    ]


def test_the_report_says_whose_reading_it_shows():
    part = {"name": "modular", "title": "T", "question": "", "repeats": "", "figures": [], "tables": []}
    page = render("quick", [part | {"rows": judged([0.25])}], {}, Provenance())
    for words in (
        "This is the published reading.",
        "replicates</span><small>as published</small>",
        "within the published range; the published mean is 0.02 lower",
        "<b>0.25</b>",
        f"Published: {RANGE}.",
        "In the published run: It holds for",
    ):
        assert words in page
    assert "Published: " not in render("quick", [part | {"rows": judged(SIX)}], {}, Provenance())


def test_the_command_says_whose_reading_it_shows(tmp_path):
    keep(read_claims(judged([0.25], "400 epochs"), published_lines("quick")), folder=tmp_path)
    assert (
        "REPLICATES, as published. It holds for MLP-Add. Measure: MLP-Add: share. "
        "Paper: 0.92 (within the published range; the published mean is 0.02 lower). "
        f"Published: {RANGE}. This run: 0.25, on 1 network; 400 epochs."
    ) in printed()


def test_the_command_passes_over_a_folders_readings_by_the_first_rule(tmp_path):
    keep([FIRST_RULES], folder=tmp_path)
    assert printed().startswith("These are the published readings")
    keep(read_claims(judged([0.24, 0.25, 0.26])), "standard", folder=tmp_path)
    assert "DIFFERS. It differs for MLP-Add." in printed()


def test_nothing_is_borrowed_from_readings_that_the_first_rule_published(published):
    write_record(published, Provenance(), rows=[FIRST_RULES])
    assert in_csv(judged([0.25]))["reading"] == "too few networks"
