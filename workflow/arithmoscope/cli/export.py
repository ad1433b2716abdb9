"""The command that prepares a figure or a table for a paper."""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from arithmoscope.cli.pipeline import plan_for
from arithmoscope.errors import UserError


def export(
    context: Context,
    name: Annotated[
        str,
        Argument(
            help="A sweep's name; STUDY/NAME, as under figures/ and tables/; the start of a NAME; or a "
            "folder that --out wrote, alone or as FOLDER/FIGURE."
        ),
    ],
    width: Annotated[
        str | None, Option(help="Such as 3.25in, 8.5cm or 234pt. By default, its width in the report.")
    ] = None,
    style: Annotated[str | None, Option(help="A Matplotlib style: a file, or the name of one.")] = None,
    out: Annotated[Path, Option(help="The folder to write to.")] = Path("export"),
) -> None:
    """Redraw a figure for a paper, beside a CSV of what it shows, or write a table as LaTeX.

    It prints a paragraph of methods. Takes --config KEY=VALUE… and --configfile FILE…, as `run` does.
    """
    from arithmoscope.inspection.exporting import export_result, result_methods, written_result
    from arithmoscope.report.export.width import parse_width

    inches = None if width is None else parse_width(width)
    if out.expanduser().is_file():
        raise UserError(f"--out must be a folder, and {out} is a file.")
    if written := written_result(name):
        if context.args:
            raise UserError(f"{name} is no result of the pipeline, so it takes no {context.args[0]}.")
        lines, methods = export_result(*written, out.expanduser(), inches, style), result_methods(written[0])
    else:
        lines, methods = _of_a_study(name, context.args, out.expanduser(), inches, style)
    for line in lines:
        print(line, file=sys.stderr)
    print(textwrap.fill(methods, 100, break_on_hyphens=False))


def _of_a_study(
    name: str, arguments: list[str], out: Path, inches: float | None, style: str | None
) -> tuple[Iterator[str], str]:
    from arithmoscope.config.files import config_from_arguments
    from arithmoscope.pipeline.dataset_jobs import study_datasets
    from arithmoscope.studies.export.files import find_exhibit, write_exhibit
    from arithmoscope.studies.export.methods import methods_paragraph

    plan = plan_for(config_from_arguments(arguments))
    exhibit = find_exhibit(name, plan.studies.values(), plan.root)
    datasets = study_datasets(plan, exhibit.study.name, exhibit.reads)
    if not all(plan.staleness.is_current(file.job) for file in datasets):
        print(
            "WARNING: these results are older than the config or the code. `arithmoscope run "
            f"{exhibit.study.name}` renews them.",
            file=sys.stderr,
        )
    methods = methods_paragraph(exhibit.study, exhibit.reads, plan.root)
    return write_exhibit(exhibit, plan.root, out, inches, style), methods
