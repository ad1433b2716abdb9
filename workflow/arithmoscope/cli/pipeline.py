"""Commands that run the pipeline, or say what it would do."""

import os
import shutil
import sys
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from arithmoscope.errors import UserError
from arithmoscope.report.sources import WORKFLOW

if TYPE_CHECKING:
    from arithmoscope.pipeline.plan import Plan

# With one of these, the user has chosen where the jobs run, and on how many cores.
CHOSEN_ELSEWHERE = ("--profile", "--executor", "-e", "--jobs", "-j")


class PassingOn(TyperCommand):
    """A command that is given its arguments as they were typed. The usual parser drops a `--`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        as_typed = [*args]
        super().parse_args(ctx, args)
        ctx.args = as_typed
        return as_typed


def init(folder: Annotated[Path, typer.Argument(help="Where to write them.")] = Path()) -> None:
    """Write a commented config.yaml, and the profiles for SLURM and a GPU. Existing files are kept."""
    for name in ("config.yaml", "profiles/slurm/config.yaml", "profiles/gpu/config.yaml"):
        path = folder / name
        if path.exists():
            print(f"kept  {path}")
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(WORKFLOW / name, path)
        except OSError as error:
            raise UserError(f"Could not write {path}: {error.strerror}.") from None
        print(f"wrote {path}")


def run(context: typer.Context) -> None:
    """Run the pipeline in this folder, on all cores. Further arguments go to Snakemake.

    For example: arithmoscope run modular --config scale=smoke
    """
    from arithmoscope.cli.snakemake_calls import check_target, progress_options, snakemake_command
    from arithmoscope.config.files import split_arguments, with_default_file
    from arithmoscope.config.load import load_settings

    config, arguments = split_arguments(context.args)
    settings = load_settings(with_default_file(config))
    for target in takewhile(lambda word: not word.startswith("-"), arguments):
        check_target(target, settings, config)
    command = snakemake_command(config, arguments, progress_options(arguments, settings))
    if "SNAKEMAKE_PROFILE" not in os.environ and not any(
        word.startswith(CHOSEN_ELSEWHERE) for word in arguments
    ):
        os.environ["SNAKEMAKE_PROFILE"] = str(WORKFLOW / "profiles" / "local")
    os.execv(sys.executable, command)


def status(
    context: typer.Context,
    target: Annotated[str, typer.Option(help="Another than the default run, such as experiments.")] = "all",
) -> None:
    """Show what is done, what is stale and why, and what is left.

    Takes --config KEY=VALUE… and --configfile FILE…, as `run` does.
    """
    from arithmoscope.cli.snakemake_calls import check_target
    from arithmoscope.cli.status import describe_status
    from arithmoscope.config.files import config_from_arguments
    from arithmoscope.store import memo

    if context.args and not context.args[0].startswith("-"):  # as a target is given to `run`
        target = context.args.pop(0)
    config = config_from_arguments(context.args)
    memo.make_folder()
    plan = plan_for(config, target)
    check_target(target, plan.settings, config)
    print(describe_status(plan, config, target))


def train(context: typer.Context) -> None:
    """Train networks in this process, without Snakemake or netCDF4, as on a bare GPU machine.

    Name a study, a group or a network, and add --config KEY=VALUE… or --configfile FILE… as for `run`. The
    pipeline then takes the checkpoints as its own. For example:

    arithmoscope train painting/joint modular/mlp_add_depth1 --config scale=paper
    """
    from arithmoscope.config.files import split_arguments, with_default_file
    from arithmoscope.pipeline.bare_training import train_networks

    config, names = split_arguments(context.args)
    print(train_networks(names, plan_for(with_default_file(config))))


def plan_for(config: dict[str, Any], *targets: str) -> "Plan":
    from arithmoscope.config.load import load_settings
    from arithmoscope.pipeline.plan import Plan

    return Plan(load_settings(config), lambda: targets)
