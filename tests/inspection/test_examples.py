"""The networks that the README inspects have the forms that their names say."""

from pathlib import Path

import pytest

import arithmoscope

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(("form", "verified"), [("torus", True), ("clock", False)])
def test_an_example_has_its_form(form, verified):
    verdict = arithmoscope.as_json(arithmoscope.inspect(EXAMPLES / f"{form}.safetensors"))["verdict"]
    assert (verdict["form"], verdict["verified"]) == (form, verified)
