"""`numbers` on planted language models, on ones with nothing to find, and on a real one."""

import json
from functools import cache

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import arithmoscope
from arithmoscope import as_json, numbers
from arithmoscope.cli.main import app
from arithmoscope.inspection.numbers import measure
from arithmoscope.inspection.numbers.holding import how_numbers_are_held
from arithmoscope.tasks.questions import NAMES

pytest.importorskip("transformers", reason="run `make .venv/frameworks-ready`")
from planted_language import NUMBERS, PROMPT, adder, bumps, tokenizer, untrained


@cache
def planted(form):
    return numbers(adder(form), tokenizer(), prompt=PROMPT)


@pytest.mark.parametrize("form", ["torus", "disc"])
def test_a_planted_helix_and_adder_give_their_planted_answers(form):
    found = as_json(planted(form))
    assert found["periods"] == [20, 10, 5]
    assert found["accuracy"] > (0.99 if form == "torus" else 0.5)
    verdict = found["verdict"]
    assert (verdict["form"], verdict["verified"]) == (form, True)
    assert (verdict["arrival"], verdict["blocks"]) == (1, [2])
    first, second, _ = found["layers"]
    assert {cluster["period"]: cluster["form"] for cluster in second["clusters"]} == {10: form, 5: form}
    assert first["patched"] < 0.2
    assert second["patched"] > 0.5 > 0.2 > second["control"]
    embedding = found["sites"][0]
    assert embedding["helix_r2"]["helix"] == pytest.approx(0.72, abs=0.06)  # the circle of 20 is not in it
    assert embedding["readout"]["none"]["mod 5"] == 1
    assert max(embedding["readout"]["none"]["mod 7"], embedding["readout"]["shuffled"]["mod 5"]) < 0.35


@pytest.mark.parametrize(
    ("make", "by_digit"),
    [
        (lambda: untrained(1), False),
        (lambda: untrained(2), True),
        (lambda: bumps(1.5), False),
        (lambda: bumps(8), False),
    ],
)
def test_an_untrained_model_and_bumps_on_magnitude_give_no_period(make, by_digit):
    result = numbers(make(), tokenizer(by_digit), prompt=PROMPT, range="10-29")
    found = as_json(result)
    assert (found["periods"], found["verdict"], found["layers"][0]["patched"]) == ([], None, None)
    assert "It cannot add" in found["finding"]
    assert bool(result.is_by_digit) == by_digit


@settings(derandomize=True, deadline=None, max_examples=10, phases=[Phase.generate])
@given(st.integers(5, 50), st.integers(0, 99))
def test_one_planted_period_is_found_beside_magnitude_and_no_other(cycles, seed):
    rng = np.random.default_rng(seed)
    angles = 2 * np.pi * NUMBERS * cycles / 100
    held = np.c_[np.cos(angles), np.sin(angles), 3 * np.log1p(NUMBERS)] @ rng.normal(size=(3, 64))
    noise, fresh = rng.normal(size=(2, 1, 100, 64))
    found = how_numbers_are_held(held + noise, fresh, NUMBERS[:, None])
    assert found.period[found.is_held[0]].values.tolist() == [round(100 / cycles, 2)]


def test_what_the_spelling_explains_is_no_period():
    rng = np.random.default_rng(0)
    digits = np.c_[NUMBERS // 10, NUMBERS % 10]
    held = np.c_[np.eye(10)[digits].reshape(100, -1), digits[:, 0] == digits[:, 1]] @ rng.normal(
        size=(21, 64)
    )
    noise, fresh = 0.1 * rng.normal(size=(2, 1, 100, 64))
    assert not how_numbers_are_held(held + noise, fresh, digits).is_held.any()
    as_whole_tokens = how_numbers_are_held(held + noise, fresh, NUMBERS[:, None])
    assert as_whole_tokens.is_held.sel(period=10).all()


def test_the_command_reads_a_folder_and_its_page_plot_show_and_compare_take_the_result(tmp_path):
    adder("torus").save_pretrained(tmp_path / "<b>mine")
    tokenizer().save_pretrained(tmp_path / "<b>mine")
    arguments = [
        "numbers",
        str(tmp_path / "<b>mine"),
        "--prompt",
        PROMPT,
        "--json",
        "--out",
        str(tmp_path / "look"),
    ]
    found = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert found["layers"] == as_json(planted("torus"))["layers"]
    page = (tmp_path / "look/index.html").read_text()
    assert "makes the units digit of the sum in block 2, through tori" in page
    assert "<b>mine" not in page
    drawn = {path.stem for path in (tmp_path / "look").glob("*.png")}
    assert drawn == {"blocks", "forms", "neurons", "periods", "helix"}

    assert len(arithmoscope.plot(planted("torus"), "blocks").axes[0].lines) == 5
    assert "data:image/png" in arithmoscope.show(planted("disc"))._repr_html_()
    compared = arithmoscope.summary(arithmoscope.compare({form: planted(form) for form in ("torus", "disc")}))
    assert "torus" in compared
    assert "disc" in compared


def test_a_real_model_by_name_has_the_published_periods_and_cannot_add():
    found = as_json(numbers("distilbert/distilgpt2", range="10-29"))
    assert {10, 5, 2.5, 2} <= {*found["periods"]} <= {20, 10, 5, 4, 3.33, 2.5, 2}
    assert found["accuracy"] < 0.1
    readout = found["sites"][0]["readout"]
    assert (
        readout["none"]["mod 10"] > 0.9 > 0.3 > max(readout["untrained"]["mod 10"], readout["none"]["mod 7"])
    )


@pytest.mark.parametrize(("task", "by_digit"), [("a-b", True), ("weekdays", False), ("months", False)])
def test_an_untrained_model_is_never_verified_even_if_it_is_taken_to_add(task, by_digit, monkeypatch):
    monkeypatch.setattr(measure, "CAN_ADD", 0)
    model = untrained()
    model.resize_token_embeddings(120, mean_resizing=False)
    result = numbers(model, tokenizer(by_digit, NAMES.get(task, ())), task=task)
    found = as_json(result)
    assert not found["verdict"]["verified"]
    assert max(layer["patched"] for layer in found["layers"]) < 0.3
    assert "through" not in arithmoscope.summary(result)
