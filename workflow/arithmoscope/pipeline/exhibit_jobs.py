"""The jobs that make one study's figures, tables and claims, and a painter's ONNX graphs."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from arithmoscope.errors import UserError
from arithmoscope.pipeline.dataset_jobs import study_datasets
from arithmoscope.pipeline.job import Job, with_suffixes
from arithmoscope.pipeline.network_jobs import IMAGES
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.painting.population import exported_painter
from arithmoscope.studies.study import Product

if TYPE_CHECKING:
    from arithmoscope.pipeline.plan import Plan

FIGURE = (".json", ".png", ".pdf")
TABLE = (".json", ".csv", ".md", ".tex")
CLAIMS = (".json", ".csv")
BRIEF = Cost(0.03, 300)


def figure(plan: Plan, study: str, name: str) -> Job:
    entry = _entry(plan.studies[study].figures, study, name)
    return Job(
        "figure",
        f"figures/{study}/{name}",
        with_suffixes(f"figures/{study}/{name}", FIGURE),
        "draw_figure.py",
        _reading_cost(plan, study),
        settings=entry.settings,
        modules=[entry.module],
        inputs={"datasets": study_datasets(plan, study, entry.reads)},
        files={"style": _users_matplotlibrc()},
    )


def table(plan: Plan, study: str, name: str) -> Job:
    entry = _entry(plan.studies[study].tables, study, name)
    return Job(
        "table",
        f"tables/{study}/{name}",
        with_suffixes(f"tables/{study}/{name}", TABLE),
        "write_table.py",
        _reading_cost(plan, study),
        settings=entry.settings,
        modules=[entry.module],
        inputs={"datasets": study_datasets(plan, study, entry.reads)},
    )


def claims(plan: Plan, study: str) -> Job:
    return Job(
        "judge",
        f"tables/{study}/claims",
        with_suffixes(f"tables/{study}/claims", CLAIMS),
        "judge_claims.py",
        _reading_cost(plan, study),
        settings={"study": study, "verdicts": plan.settings.scale != "smoke"},
        modules=plan.studies[study].claim_modules,
        inputs={"datasets": study_datasets(plan, study, plan.studies[study].claims_read)},
    )


def named_sweep(plan: Plan, sweep: str) -> Job:
    """Describe the job that gives a sweep's main dataset and figure the sweep's own name."""
    return Job(
        "name_sweep",
        f"sweeps/{sweep}",
        [f"datasets/sweeps/{sweep}.nc", *with_suffixes(f"figures/sweeps/{sweep}", FIGURE[1:])],
        "name_sweep.py",
        BRIEF,
        inputs={
            "dataset": study_datasets(plan, f"sweep_{sweep}", ["outcome"]),
            "figure": plan.job(f"figures/sweep_{sweep}/learning").results,
        },
    )


def onnx_export(plan: Plan) -> Job:
    painter = exported_painter(plan.studies["painting"])
    if painter is None:
        raise UserError("This run has no painter to export.")
    return Job(
        "export",
        "export",
        ["export/export.json", "export/encode.onnx", "export/decode.onnx"],
        "export_painter.py",
        Cost(0.1, 1000),
        settings={"network": painter.name},
        inputs={
            "painter": [plan.checkpoint(painter.trainings[-1]).record],
            "images": [plan.job(IMAGES).record],
        },
    )


def _entry(entries: Mapping[str, Product], study: str, name: str) -> Product:
    if name not in entries:
        raise UserError(f"Nothing makes {name} for {study} at this scale and with these settings.")
    return entries[name]


def _reading_cost(plan: Plan, study: str) -> Cost:
    networks = len(plan.studies[study].members)
    return Cost(0.08 + 0.0005 * networks, 600 + networks)


@cache
def _users_matplotlibrc() -> list[Path]:
    """Find the settings file that Matplotlib reads, unless that is the one that it comes with."""
    import matplotlib

    path = Path(matplotlib.matplotlib_fname())
    return [] if path.is_relative_to(matplotlib.get_data_path()) else [path]
