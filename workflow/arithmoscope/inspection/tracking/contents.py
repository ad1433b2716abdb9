"""What a tracked run's page shows."""

import xarray as xr

from arithmoscope.inspection.page import Page
from arithmoscope.inspection.tracking.figures import FIGURES
from arithmoscope.inspection.tracking.summary import overview, step_rows
from arithmoscope.report.tables import as_text


def page_of(run: xr.Dataset) -> Page:
    return Page(
        command="track",
        stem="tracking",
        measured_by="arithmoscope.inspection.tracking.api",
        overview=overview(run),
        answer=None,
        sections=[("Checkpoints", [], [as_text(step_rows(run))])],
        key="",
        figures=FIGURES,
    )
