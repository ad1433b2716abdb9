"""Calling Snakemake's own command on our Snakefile."""

import json
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from arithmoscope.config.load import results_root
from arithmoscope.config.settings import Settings
from arithmoscope.config.studies import EXPERIMENTS, OTHER_RECIPES, PAPERS
from arithmoscope.errors import UserError
from arithmoscope.report.sources import WORKFLOW
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.digests import digest
from arithmoscope.store.memo import SCRATCH
from arithmoscope.validation import did_you_mean


def snakemake_command(
    config: Mapping[str, Any], arguments: Sequence[str], options: Sequence[str] = ()
) -> list[str]:
    """Spell out the command. Snakemake gets the config as JSON, since its reader can run templates."""
    text = json.dumps(config)
    file = SCRATCH / "configs" / f"{digest(text)}.json"
    write_atomically(file, text)
    ours = ["--configfile", str(file), "--snakefile", str(WORKFLOW / "Snakefile")]
    return [sys.executable, "-m", "snakemake", *options, *ours, *arguments]


def progress_options(arguments: Sequence[str], settings: Settings) -> list[str]:
    """Ask for our progress bar, which ends on the targets' pages. A user's own `--logger` replaces it."""
    if any(word.startswith("--logger") for word in arguments):
        return []
    targets = [word for word in arguments if word in _our_targets(settings)]
    if not targets and all(word.startswith("-") for word in arguments[:1]):
        targets = ["all"]
    reports = results_root(settings) / "report"
    pages = (reports / ("" if target == "all" else target) / "index.html" for target in targets)
    return ["--logger", "arithmoscope", "--logger-arithmoscope-pages", "\n".join(map(str, pages))]


def ask_snakemake(config: Mapping[str, Any], *arguments: str) -> str:
    """Return what Snakemake prints for an option that runs no job."""
    command = snakemake_command(config, ["--cores", "1", *arguments])
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise UserError(done.stderr.rpartition("Error: ")[2].strip())
    return done.stdout


def check_target(target: str, settings: Settings, config: Mapping[str, Any]) -> None:
    """Refuse a word that names no rule. Snakemake would take it for a file, and suggest nothing."""
    ours = _our_targets(settings)
    if target in ours or not re.fullmatch(r"\w[\w-]*", target):
        return
    if not re.search(rf"^{target}\b(?!-)", ask_snakemake(config, "--list-rules"), re.MULTILINE):
        raise UserError(f"There is no target {target}; {did_you_mean(target, ours)}")


def _our_targets(settings: Settings) -> list[str]:
    sweeps = [f"sweep_{name}" for name in settings.sweeps]
    return [
        "all",
        *PAPERS,
        "networks",
        "publish",
        "experiments",
        *EXPERIMENTS,
        *OTHER_RECIPES,
        "sweeps",
        *sweeps,
    ]
