"""Training without Snakemake. Each file gets the provenance that its rule would give it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from arithmoscope.config.limits import checked_studies
from arithmoscope.config.load import results_root
from arithmoscope.config.settings import Settings
from arithmoscope.config.studies import Studies
from arithmoscope.errors import UserError
from arithmoscope.execution.lock import lock_results
from arithmoscope.pipeline.finished import is_trained
from arithmoscope.pipeline.helpers import watch_helpers
from arithmoscope.pipeline.job import jax_environment, log, require_gpu, start_log
from arithmoscope.pipeline.results import Results, plain_settings
from arithmoscope.report.sources import WORKFLOW
from arithmoscope.source.digests import code_of
from arithmoscope.store.provenance import Damaged, Provenance
from arithmoscope.studies.catalogue import Training
from arithmoscope.validation import did_you_mean

SCRIPTS = WORKFLOW / "workflow" / "scripts"


def train_networks(names: Sequence[str], settings: Settings) -> str:
    """Train those of the named networks that are missing or stale, and say what was done."""
    [*_chosen(names, checked_studies(settings))]  # a wrong name is refused before JAX loads
    root = results_root(settings)
    os.environ.update(jax_environment(os.cpu_count() or 1, True, root))
    from arithmoscope.devices import device_name, on_accelerator

    if settings.gpu:
        require_gpu()
    studies = checked_studies(replace(settings, gpu=on_accelerator()))
    chosen = dict(_chosen(names, studies))
    with lock_results(root):
        start_log(root / "logs" / "train.log", "train")
        painters, networks = ([one for one in chosen if chosen[one] == f] for f in ("painting", "modular"))
        trained = _train_painters(painters, studies, settings) + _train_blocks(networks, settings)
    return (
        f"Trained {trained} checkpoints on {device_name()}, in {root}. {len(chosen) - trained} were current."
    )


def _chosen(names: Sequence[str], studies: Studies) -> Iterator[tuple[Training, str]]:
    """Each training with its family, after any that it starts from."""
    known: dict[str, list[tuple[Training, str]]] = {}
    for study in studies.values():
        for member in study.members:
            path, own = f"{study.family}/{member.name}", [t for t in member.trainings if "seed" in t.settings]
            for name in (study.name, path.rpartition("/")[0], path):
                known.setdefault(name, []).extend((one, study.family) for one in own)
    if not names:
        raise UserError("Name what to train: a study, a group or a network, such as painting/joint.")
    for name in names:
        if name not in known:
            groups = [one for one in known if one.count("/") < 2]
            raise UserError(f"This run has nothing named {name} to train; {did_you_mean(name, groups)}")
        yield from known[name]


def _due(
    results: Results, path: Path, scripts: Sequence[Any], settings: Any, inputs: Sequence[Path]
) -> Provenance | None:
    """The provenance to give the file, or None if it is current."""
    code, whole = code_of(SCRIPTS, *scripts), _is_whole(results, path)
    provenance = results.new_provenance(code, plain_settings(settings), inputs, settings.get("seed"))
    if whole and is_trained(results.root, path, provenance.identity):
        return None
    log.info("Making %s.", results.name(path))
    watch_helpers(code, results.helpers)
    return provenance


def _is_whole(results: Results, path: Path) -> bool:
    """A foreign file, or a damaged checkpoint, stops the command, since it must not be replaced unasked."""
    try:
        return path.exists() and bool(results.checked_provenance(path))
    except Damaged:
        if results.name(path).startswith("checkpoints/"):
            raise
        return False


def _train_painters(painters: Sequence[Training], studies: Studies, settings: Settings) -> int:
    if not painters:
        return 0
    from arithmoscope.painting.data.datafile import save_data
    from arithmoscope.painting.data.prepare import prepare
    from arithmoscope.painting.training.checkpoints import train_stage

    root, data, trained = results_root(settings), settings.painting.data, 0
    images, stored = root / "data/painting.safetensors", {"data": replace(data, mnist_folder=None)}
    if provenance := _due(Results(root), images, ["prepare_images.py"], stored, studies.painters.mnist):
        save_data(images, prepare(data), provenance)
    for one in painters:
        path, *start = (root / f"checkpoints/painting/{t.name}.safetensors" for t in (one, one.start) if t)
        if provenance := _due(Results(root), path, ["train_painter.py"], one.settings, [images, *start]):
            train_stage(path, provenance, {"images": [images], "start": start}, settings.save_every)
            path.with_suffix(".resume").unlink(missing_ok=True)
            trained += 1
    return trained


def _train_blocks(networks: Sequence[Training], settings: Settings) -> int:
    from arithmoscope.modular.training.checkpoints import train_together

    root, trained = results_root(settings), 0
    users = Results(root)  # a helper of a user's code is run only once, so all that follow must share it
    for _, block in groupby(networks, lambda one: (one.name.rpartition("/")[0], one.block)):
        due = {}
        for one in block:
            path = root / f"checkpoints/modular/{one.name}.safetensors"
            inputs = {"source": one.files, "table": [one.table] if one.table else []}
            scripts = ["train_modular.py", "train_block.py", *one.files]
            if provenance := _due(
                users if one.files else Results(root), path, scripts, one.settings, inputs["table"]
            ):
                due[path] = provenance
        if first := next(iter(due), None):
            train_together(first, due, inputs, settings.save_every)
            first.with_suffix(".resume").unlink(missing_ok=True)
        trained += len(due)
    return trained
