"""What `inspect` and `track` return: in words, as JSON, and as a page."""

import os
from pathlib import Path
from typing import Any

import xarray as xr

from arithmoscope.inspection import json_object, parts
from arithmoscope.inspection import summary as inspection_summary
from arithmoscope.inspection.tracking import summary as tracking_summary
from arithmoscope.report.tables import as_text


def summary(result: xr.Dataset) -> str:
    """What `arithmoscope inspect` or `arithmoscope track` prints. Warnings come first."""
    return (tracking_summary if "step" in result.dims else inspection_summary).summary(result)


def as_json(result: xr.Dataset) -> dict[str, Any]:
    """The object that their `--json` prints, with None for what the input cannot give."""
    return (tracking_summary if "step" in result.dims else json_object).as_json(result)


def write_page(result: xr.Dataset, folder: str | os.PathLike[str]) -> Path:
    """Write the dataset, the JSON, the figures and a page, as `--out` does. It returns the page's path."""
    # Imported only now, since Matplotlib takes longer to load than a summary does to write.
    from arithmoscope.inspection import figures as inspection_figures
    from arithmoscope.inspection.answer import answer_of
    from arithmoscope.inspection.page import Page, write_folder
    from arithmoscope.inspection.tracking import figures as tracking_figures

    if "step" in result.dims:
        table: tuple[str, list[Any], Any] = ("Checkpoints", [], as_text(tracking_summary.step_rows(result)))
        page = Page(
            command="track",
            stem="tracking",
            measured_by="arithmoscope.inspection.tracking.api",
            overview=tracking_summary.overview(result),
            answer=None,
            sections=[table],
            key="",
            figures=tracking_figures.FIGURES,
        )
    else:
        stages = [
            (
                inspection_summary.headline(stage),
                [*inspection_summary.facts(stage)],
                as_text(inspection_summary.cluster_rows(stage)),
            )
            for stage in parts.stages(result)
        ]
        key = inspection_summary.KEY if inspection_summary.has_shapes(result) else ""
        page = Page(
            command="inspect",
            stem="inspection",
            measured_by="arithmoscope.inspection.api",
            overview=inspection_summary.overview(result),
            answer=answer_of(result),
            sections=stages,
            key=key,
            figures=inspection_figures.FIGURES,
        )
    return write_folder(result, as_json(result), page, Path(folder).expanduser())
