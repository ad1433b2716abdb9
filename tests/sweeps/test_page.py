"""What a sweep's page says and draws, on outcomes that are written by hand."""

import numpy as np
import xarray as xr

from arithmoscope.report.sheet import Sheet
from arithmoscope.studies.recorded_settings import shared_and_varied
from arithmoscope.studies.sweeps import curves, learned, learning

NEVER = np.nan


def outcome():
    """Two settings and two seeds. Two cells always generalise, and two never do."""
    coords = {"weight_decay": [0.0, 1.0], "width": [8, 64], "seed": [0, 1]}
    steps = xr.DataArray([[[NEVER] * 2, [NEVER] * 2], [[900, 1100], [200, 300]]], coords)
    final = xr.DataArray([[[0, 0], [0.4, 0.48]], [[1, 1], [1, 1]]], coords)
    curve = final * xr.DataArray([0.5, 1], {"step": [1, 10]})
    variables = {
        "steps_to_generalise": steps,
        "final_test_accuracy": final,
        "outcome": xr.where(steps > 0, "generalised", "memorised"),
        "diverged": steps < 0,
        "held_out": final * 0 + 50,
        "train_accuracy": curve * 0 + 1,
        "test_accuracy": curve,
        "logit_similarity": final * xr.DataArray([0.1, 0.9], {"frequency": [1, 2]}),
        "verdict": xr.where(steps > 0, "disc", "none"),
    }
    return xr.Dataset(variables, attrs={"varied": "weight_decay width"})


def panels_of(figure):
    figure.draw(outcome(), sheet := Sheet())
    return sheet.figure.axes


def test_the_page_opens_on_the_result_and_says_what_generalised_means():
    assert learning.finding_for(outcome()) == (
        "4 of 8 networks generalised (4 memorised). Where every seed did, the median ran from 250 steps "
        "(weight_decay 1.0, width 64) to 1,000 steps (weight_decay 1.0, width 8). A network has generalised "
        "once it gets 99% right on its test pairs, which it never trained on. It has memorised if it does so "
        "only on its training pairs."
    )
    assert "the median was 250 steps. " in learning.finding_for(outcome().sel(weight_decay=1, width=64))
    assert learning.finding_for(outcome().sel(weight_decay=0)).startswith(
        "0 of 4 networks generalised (4 memorised). A"
    )


def test_a_cell_at_44_percent_is_darker_than_one_at_0_and_a_caption_describes_only_its_figure():
    axes = panels_of(learning)[0]
    assert [text.get_text() for text in axes.texts] == ["0%\nmemorised", "44%\nmemorised", "1,000", "250"]
    greys = axes.collections[-1].to_rgba(axes.collections[-1].get_array())
    assert greys[0, 0, 0] - greys[0, 1, 0] > 0.15
    assert not greys[1, :, 3].any()
    assert "dashed" not in learning.caption_for(outcome())
    assert "grey" not in learning.caption_for(outcome().sel(width=8).assign_attrs(varied="weight_decay"))


def test_two_settings_get_curves_and_what_was_learned_for_every_cell():
    panels = panels_of(curves)
    assert [(axes.get_title(), len(axes.lines)) for axes in panels] == [("width 8", 8), ("width 64", 8)]
    rows = [label.get_text() for label in panels_of(learned)[0].get_yticklabels()]
    assert rows == [f"weight decay {decay}, width {width}" for decay in (0, 1) for width in (8, 64)]


def test_settings_are_parted_into_shared_and_varied():
    recorded = [{"seed": seed, "model": {"width": 128, "depth": 1 + seed // 2}} for seed in range(3)]
    assert shared_and_varied(recorded) == {
        "networks": {"model": {"width": 128}},
        "varied": {"seed": [0, 1, 2], "model": {"depth": [1, 2]}},
    }
