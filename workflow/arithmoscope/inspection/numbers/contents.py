"""What the page of `numbers` shows."""

import xarray as xr

from arithmoscope.inspection.answer import Answer
from arithmoscope.inspection.numbers import summary
from arithmoscope.inspection.numbers.figures import FIGURES
from arithmoscope.inspection.numbers.finding import sentences
from arithmoscope.inspection.page import Page


def page_of(result: xr.Dataset) -> Page:
    headline, *others = sentences(result)
    return Page(
        command="numbers",
        stem="numbers",
        measured_by="arithmoscope.inspection.numbers.api",
        overview=summary.overview(result),
        answer=Answer(headline.removesuffix("."), " ".join(others), "", []),
        sections=[(title, [], [table]) for title, table in summary.tables(result).items()],
        key=summary.KEY,
        figures=FIGURES,
    )
