"""What a comparison's page shows."""

import xarray as xr

from arithmoscope.inspection.answer import Answer
from arithmoscope.inspection.comparison.figures import FIGURES
from arithmoscope.inspection.comparison.summary import side_by_side
from arithmoscope.inspection.page import Page

HEADLINES = {
    "the same": "They use the same algorithm",
    "different": "They use different algorithms",
    "cannot tell": "We cannot tell whether they use the same algorithm",
}
KEY = (
    "Each cell has the mean over the networks that solve their task, and their range. A layer's measures are "
    "of the first layer that is needed."
)


def page_of(comparison: xr.Dataset) -> Page:
    first, *others = {*comparison.same_algorithm.values.tolist()}
    headline = "The answer differs from pair to pair" if others else HEADLINES[first]
    return Page(
        command="compare",
        stem="comparison",
        measured_by="arithmoscope.inspection.comparison.api",
        overview=[["task", ", ".join(dict.fromkeys(comparison.task.values.tolist()))]],
        answer=Answer(headline, " ".join(comparison.because.values.tolist()), "", []),
        sections=[("Side by side", [], [side_by_side(comparison)])],
        key=KEY,
        figures=FIGURES,
    )
