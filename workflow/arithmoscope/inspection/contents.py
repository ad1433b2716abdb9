"""What an inspection's page shows."""

import xarray as xr

from arithmoscope.inspection import summary
from arithmoscope.inspection.answer import answer_of
from arithmoscope.inspection.figures import FIGURES
from arithmoscope.inspection.page import Page
from arithmoscope.inspection.parts import stages


def page_of(inspection: xr.Dataset) -> Page:
    return Page(
        command="inspect",
        stem="inspection",
        measured_by="arithmoscope.inspection.api",
        overview=summary.overview(inspection),
        answer=answer_of(inspection),
        sections=[
            (summary.headline(stage), [*summary.facts(stage)], summary.tables(stage))
            for stage in stages(inspection)
        ],
        key=summary.KEY if summary.has_shapes(inspection) else "",
        figures=FIGURES,
    )
