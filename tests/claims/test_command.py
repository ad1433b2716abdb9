"""`arithmoscope claims`, and the words that find a claim."""

import re
from dataclasses import asdict

import pytest
from typer.testing import CliRunner

from arithmoscope.claims.glossary import ANY_TERM, term_of
from arithmoscope.claims.lines import read_claims
from arithmoscope.claims.scoreboard import Row
from arithmoscope.claims.search import matches
from arithmoscope.cli.main import app
from arithmoscope.errors import UserError
from arithmoscope.store.provenance import Provenance
from arithmoscope.store.records import write_record


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def claims(*words):
    output = CliRunner().invoke(app, ["claims", *words], catch_exceptions=False).output
    return re.findall(r"^([MP]\d+) ", output, re.MULTILINE), " ".join(output.split())


def test_an_empty_folder_gets_the_published_verdicts_and_stays_empty(tmp_path):
    ids, output = claims()
    assert len(ids) == 49
    assert output.startswith("These are the published readings")
    assert [*tmp_path.iterdir()] == []


def test_an_id_finds_one_claim_and_an_everyday_word_finds_the_papers_term():
    assert claims("p1")[0] == ["P1"]
    assert claims("P2", "M1")[0] == ["M1", "P2"]
    assert {"M2", "M9"} <= set(claims("disc")[0]) <= set(claims("pizza")[0])
    assert "P13" in claims("multiplication")[0]
    assert "P15" not in claims("multiplication")[0]
    with pytest.raises(UserError, match="No claim matches"):
        claims("zebra")


@pytest.mark.parametrize("scale", ["quick", "standard"])
def test_the_folders_own_verdicts_come_first(tmp_path, scale):
    words = {
        "id": "M2",
        "study": "modular",
        "claim": "",
        "says": "a disc",
        "evidence": "",
        "test": "its share: > 0",
    }
    numbers = {"measured": 0.5, "low": 0.25, "high": 0.75, "networks": 9, "recipe": "paper"}
    row = asdict(Row(**words, **numbers, primary=True, verdict="holds", counts_as="holds"))
    write_record(tmp_path / f"results/{scale}/tables/verdicts.json", Provenance(), rows=read_claims([row]))
    ids, output = claims("disc")
    assert ids == ["M2"]
    assert all(
        words in output
        for words in (
            "this folder's",
            "0.5 [0.25, 0.75]",
            "9 networks; paper",
            "Measure: its share.",
            "95% intervals",
        )
    )


def test_the_published_readings_can_be_had_beside_a_folders_own(tmp_path):
    row = asdict(Row(id="M2", study="modular", claim="", says="a disc", evidence=""))
    write_record(tmp_path / "results/quick/tables/verdicts.json", Provenance(), rows=read_claims([row]))
    assert [len(claims(*flags)[0]) for flags in ([], ["--published"])] == [1, 49]


def test_a_number_finds_the_claims_that_bear_it_and_no_longer_number():
    assert {"M13", "P13"} <= set(claims("13")[0])
    assert "P29" not in claims("13")[0]  # which says 136


@pytest.mark.parametrize(
    ("query", "study", "evidence"),
    [
        ("betti", "modular", "figure_06_betti_numbers"),
        ("addition", "modular", "table_1"),
        ("knockout", "painting", "figure_08_knockouts"),
    ],
)
def test_a_claim_is_found_by_its_papers_subject_and_by_its_evidence(query, study, evidence):
    found = Row(id="M1", study=study, claim="", says="it is so", evidence=evidence)
    other = Row(id="P2", study="painting", claim="", says="it is so", evidence="headline")
    lines = read_claims(map(asdict, (found, other)))
    assert [matches(query, line["words"]) for line in lines] == [True, False]


def test_an_experiment_is_found_by_its_question_in_this_folder_or_else_as_published(tmp_path):
    ids, output = claims("grokking")
    assert ids == []
    assert output.startswith("E9 What warns of grokking first?")
    assert all(words in output for words in ("published findings", "The restricted loss warns", "E9.first."))
    assert "E9 What warns of grokking first?" in claims()[1]
    words = {"id": "E9.mine", "study": "early_warning", "claim": "", "says": "it warns", "evidence": ""}
    rows = [asdict(Row(**words, test="its lead: > 0", measured=7.0, verdict="holds"))]
    write_record(tmp_path / "results/quick/tables/early_warning/claims.json", Provenance(), rows=rows)
    assert claims("grokking")[1].endswith("claims.csv. It warns. its lead: > 0 HOLDS. E9.mine 7")
    assert "E9.mine" not in claims("grokking", "--published")[1]


def test_a_term_is_found_only_as_a_whole_word():
    text = "The torus distance of a torus, Neurons pooled, discrepancies, ROWS and Spec of ROW"
    assert [*map(term_of, ANY_TERM.finditer(text))] == ["torus distance", "torus", "Spec", "ROW"]
