"""The command that prepares a figure or a table for a paper."""

import sys
import textwrap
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
            help="A sweep's name; or STUDY/NAME, as under figures/ and tables/; or the start of a NAME."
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
    from arithmoscope.config.files import config_from_arguments
    from arithmoscope.pipeline.dataset_jobs import study_datasets
    from arithmoscope.report.export.layout import parse_width
    from arithmoscope.studies.export.files import find_exhibit, write_exhibit
    from arithmoscope.studies.export.methods import methods_paragraph

    inches = None if width is None else parse_width(width)
    plan = plan_for(config_from_arguments(context.args))
    root = plan.root
    exhibit = find_exhibit(name, plan.studies.values(), root)
    datasets = study_datasets(plan, exhibit.study.name, exhibit.reads)
    if not all(plan.staleness.is_current(file.job) for file in datasets):
        print(
            "WARNING: these results are older than the config or the code. `arithmoscope run "
            f"{exhibit.study.name}` renews them.",
            file=sys.stderr,
        )
    if out.expanduser().is_file():
        raise UserError(f"--out must be a folder, and {out} is a file.")
    for line in write_exhibit(exhibit, root, out.expanduser(), inches, style):
        print(line, file=sys.stderr)
    print(textwrap.fill(methods_paragraph(exhibit.study, exhibit.reads, root), 100, break_on_hyphens=False))
