"""Commands that run the pipeline, or look after its results."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from arithmoscope.errors import UserError
from arithmoscope.report.sources import WORKFLOW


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
    from arithmoscope.config.files import split_arguments, with_default_file
    from arithmoscope.config.load import load_settings
    from arithmoscope.store.atomic import write_atomically
    from arithmoscope.store.memo import digest

    config, others = split_arguments(context.args)
    load_settings(with_default_file(config))
    # Snakemake gets the config as JSON: its own reader is stricter about encodings, and can run templates.
    text = json.dumps(config)
    plain = Path(".snakemake", "configs", f"{digest(text)}.json")
    write_atomically(plain, text)
    ours = ["--configfile", plain, "--workflow-profile", WORKFLOW / "profiles" / "default"]
    # A later --cores wins over this one, but a profile's or an executor's own choice would not.
    elsewhere = ("--profile", "--executor", "-e", "--jobs", "-j")
    if "SNAKEMAKE_PROFILE" not in os.environ and not any(word.startswith(elsewhere) for word in others):
        ours += ["--cores", "all"]
    command = [sys.executable, "-m", "snakemake", *ours, "--snakefile", WORKFLOW / "Snakefile", *others]
    os.execv(sys.executable, [*map(str, command)])


def status(
    context: typer.Context,
    target: Annotated[str, typer.Option(help="Another than the default run, such as experiments.")] = "all",
) -> None:
    """Show what is done, what is stale and why, and what is left.

    Takes --config KEY=VALUE… and --configfile FILE…, as `run` does.
    """
    from arithmoscope.cli.status_memo import remembered_status

    arguments = ["--target", target] * (target != "all") + context.args
    if context.args and not context.args[0].startswith("-"):  # as a target is given to `run`
        target = context.args.pop(0)

    def describe() -> tuple[str, Path]:
        from arithmoscope.cli.status import describe_status
        from arithmoscope.cli.workflow import read_rules

        with read_rules(context.args, target) as staleness:
            return describe_status(staleness, target), staleness.results.root

    print(remembered_status(arguments, describe))


def train(context: typer.Context) -> None:
    """Train networks in this process, without Snakemake or netCDF4, as on a bare GPU machine.

    Name a study, a group or a network, and add --config KEY=VALUE… or --configfile FILE… as for `run`. The
    pipeline then takes the checkpoints as its own. For example:

    arithmoscope train painting/joint modular/mlp_add_depth1 --config scale=paper
    """
    from arithmoscope.cli.train import train_networks
    from arithmoscope.config.files import split_arguments, with_default_file
    from arithmoscope.config.load import load_settings

    config, names = split_arguments(context.args)
    print(train_networks(names, load_settings(with_default_file(config))))


def keep(context: typer.Context) -> None:
    """Keep the trained networks through an upgrade, or an edit that you know changes nothing.

    Takes --config KEY=VALUE… and --configfile FILE…, as `run` does.
    """
    from arithmoscope.cli.keep import keep_networks
    from arithmoscope.cli.workflow import read_rules

    with read_rules(context.args) as staleness:
        kept = keep_networks(staleness)
    print(
        f"Kept {kept} files."
        if kept
        else "Nothing to keep: no checkpoint here is stale through its code alone."
    )
