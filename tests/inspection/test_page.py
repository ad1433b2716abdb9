"""The page of `inspect`, in a browser."""

import numpy as np
import pytest
from browsers import fits_the_screen
from checkout import REPO
from planted_networks import planted
from playwright.sync_api import expect

import arithmoscope
from arithmoscope.inspection.answer import MARKS, Scale
from arithmoscope.instruments.performance import older_metrics

ZHONG = REPO.parent / "shared/data/clock-and-pizza"


@pytest.mark.parametrize(("network", "form"), [("mlp_add", "a disc"), ("mlp_concat", "a torus")])
def test_it_leads_with_the_verdict_and_then_the_older_metrics_even_on_a_phone(
    browser, tmp_path, network, form
):
    inspection = arithmoscope.inspect(planted(network))
    page = browser.new_page(viewport={"width": 320, "height": 640})
    page.goto(arithmoscope.write_page(inspection, tmp_path).as_uri())
    expect(page.locator("h2").first).to_contain_text(f"Layer 1 computes by {form} at 5")
    expect(page.get_by_text(inspection.because.item())).to_be_in_viewport()
    assert page.locator("h2").nth(1).inner_text() == "The two older metrics"
    for name, scale in zip(MARKS, page.locator(".scale").all(), strict=True):
        places = [
            mark.bounding_box()["x"] + mark.bounding_box()["width"] / 2
            for mark in scale.locator("span").all()
        ]
        _, pizza, clock = MARKS[name]
        measured = float(inspection[name][0])
        assert (places[2] - places[0]) / (places[1] - places[0]) == pytest.approx(
            (measured - pizza) / (clock - pizza), abs=0.02
        )
    assert fits_the_screen(page)
    assert page.locator("td").evaluate_all(
        "(all) => all.every((td) => td.getBoundingClientRect().right <= 320)"
    )


def test_a_value_is_near_a_mark_only_in_its_third_of_the_way():
    words = [Scale("", value, 0, 0.9, 0.3).nearer for value in (1, 0.75, 0.6, 0.45, 0)]
    assert words == [*["nearer fixed attention"] * 2, "between the two", *["nearer learned attention"] * 2]


@pytest.mark.skipif(not ZHONG.is_dir(), reason="Zhong et al.'s checkpoints are not in ../shared")
@pytest.mark.parametrize(("column", "name"), [(1, "p99zdpze5l"), (2, "l8k1hzciux")])
def test_the_marks_are_what_we_measure_on_the_published_pizza_and_clock(column, name):
    metrics = older_metrics(arithmoscope.record(ZHONG / f"model_{name}.pt", gradients=True))
    measured = [float(metrics[metric][0]) for metric in MARKS]
    np.testing.assert_allclose(measured, [marks[column] for marks in MARKS.values()], atol=1e-3)
