"""The commands, and how their errors are shown."""

import sys
from typing import Annotated

import typer

from arithmoscope.cli import claims, export, inspect, painter, pipeline, store
from arithmoscope.errors import UserError
from arithmoscope.option_names import called_from

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
FOR_SNAKEMAKE = {"allow_extra_args": True, "ignore_unknown_options": True}

app.command()(pipeline.init)
app.command(context_settings=FOR_SNAKEMAKE, cls=pipeline.PassingOn)(pipeline.run)
app.command(context_settings=FOR_SNAKEMAKE)(pipeline.status)
app.command(context_settings=FOR_SNAKEMAKE)(pipeline.train)
app.command(context_settings=FOR_SNAKEMAKE)(store.keep)
app.command(context_settings=FOR_SNAKEMAKE)(store.clean)
app.command(context_settings=FOR_SNAKEMAKE)(export.export)
app.command()(claims.claims)
app.command()(inspect.inspect)
app.command()(inspect.track)
app.command()(inspect.compare)
app.command()(inspect.numbers)
app.command()(painter.paint)
app.command()(painter.lab)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"arithmoscope {version('arithmoscope')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Train small networks to do arithmetic, and measure how they do it."""
    context.with_resource(called_from("shell"))


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"Error: {error}")
