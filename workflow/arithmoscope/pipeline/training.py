"""Making what the store lacks, and copying it from there to its documented path."""

import logging
import platform
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from arithmoscope.errors import UserError
from arithmoscope.modular.models.file_kinds import NETWORK, OWN_NETWORK, RECORDED_RUN
from arithmoscope.monitor import Diverged
from arithmoscope.pipeline.analysing import analyse_ahead
from arithmoscope.pipeline.contents import content_digest
from arithmoscope.pipeline.order import Order, Storing
from arithmoscope.pipeline.running import RunningJob, logging_for
from arithmoscope.pipeline.user_files import edited_user_files
from arithmoscope.source.user_code import errors_at_users_line
from arithmoscope.store.atomic import copy_atomically
from arithmoscope.store.checkpoints import check_checkpoint
from arithmoscope.store.networks import NetworkStore
from arithmoscope.store.provenance import Damaged
from arithmoscope.store.sections import restore_settings
from arithmoscope.studies.specification import Design, answers_digest
from arithmoscope.tasks.task import Task

if TYPE_CHECKING:
    from arithmoscope.monitor import Monitor
    from arithmoscope.store.weights import Trained

log = logging.getLogger("arithmoscope")


def find_stored(order: Order) -> Path | None:
    """Find the newest whole file in the store that was made as this job would make it."""
    storing = _storing(order)
    contents = [content_digest(path) for paths in order.inputs.values() for path in paths]
    for stored in NetworkStore(order.root).versions(order.fingerprint):
        is_new_enough = stored.run == order.run or not storing.forced
        if is_new_enough and stored.was_made_from(contents) and not edited_user_files(stored.provenance):
            try:
                check_checkpoint(stored.path)
            except Damaged:
                log.warning("Warning: %s is damaged, and is not used.", stored.path)
            else:
                return stored.path
    return None


def put_in_place(order: Order) -> None:
    """Copy a job's result out of the store. A copy can be spoiled or deleted, and nothing is lost."""
    stored = find_stored(order)
    if stored is None:
        raise UserError(f"The store has no whole network for {order.name}. Force its job, to train it again.")
    copy_atomically(stored, order.outputs[0])


def prepare_images(job: RunningJob) -> None:
    """Add the painters' images to the store, unless they are there."""
    if find_stored(job.order):
        return
    from arithmoscope.painting.data.datafile import save_data
    from arithmoscope.painting.data.prepare import prepare
    from arithmoscope.painting.settings.data import DataSettings

    settings = restore_settings(DataSettings, job.settings["data"])
    data = prepare(replace(settings, mnist_folder=str(job.inputs["mnist"][0].parent)))
    save_data(_new_path(job.order), data, job.provenance)


def train_missing(jobs: Sequence[RunningJob], gpu: bool) -> int:
    """Train those seeds of one design that the store lacks, all at once, and count them."""
    missing = [job for job in jobs if not find_stored(job.order)]
    if missing:
        if gpu and not _design(missing[0]).is_own_loop:  # which may use any framework
            require_gpu()
        with logging_for(missing):
            _train(missing)
    else:
        log.debug("Nothing to train: it is in the store.")
    for job in missing:
        if job.order.ahead and (stored := find_stored(job.order)):
            analyse_ahead(job.order, stored)
    return len(missing)


def require_gpu() -> None:
    import jax

    try:
        backend = jax.default_backend()
    except RuntimeError as error:
        backend = f"nothing ({error})"
    if backend != "gpu":
        raise UserError(
            f"This job asked for a GPU, and on {platform.node()} JAX would run on {backend}. "
            "Install JAX's CUDA build (envs/gpu.yaml) and use a machine with a GPU, or set gpu: false."
        )


def _train(jobs: Sequence[RunningJob]) -> None:
    """Train into the store. A run that diverges would do so again, so that is stored as its result."""
    from arithmoscope.store.training_state import JobMonitor
    from arithmoscope.store.weights import Trained, write_network

    first = jobs[0]
    monitor = JobMonitor(first.output, lambda: _identity(jobs), _storing(first.order).save_every)
    try:
        with errors_at_users_line(*first.order.sources.values()):
            results = _run_loop(jobs, monitor)
    except Diverged as error:
        if len(jobs) > 1:
            log.warning("A seed diverged. Training each alone, to find which.")
            monitor.discard_state()
            for job in jobs:
                with logging_for([job]):
                    _train([job])
            return
        log.error("Training failed, and this network is left out. %s", error)
        results = [Trained({}, {"failure": str(error)})]
    for job, trained in zip(jobs, results, strict=True):
        write_network(_new_path(job.order), job.provenance, _kind(_design(job)), trained)
    monitor.discard_state()


def _run_loop(jobs: Sequence[RunningJob], monitor: "Monitor") -> list["Trained"]:
    design = _design(jobs[0])
    if design.family == "painting":
        from arithmoscope.painting.training.checkpoints import train_stage

        (job,) = jobs
        return [train_stage(job.settings, job.inputs["images"][0], job.inputs["start"], monitor)]
    table = Task.parse(design.table) if design.table else None
    if table and answers_digest(table) != design.answers:
        raise UserError(f"The answers in {design.table} have been edited since this run began. Run again.")
    if design.is_own_loop:
        from arithmoscope.studies.sweeps.own_loop import train_by_loop

        return [train_by_loop(job.settings, design.sources["loop"], table) for job in jobs]
    from arithmoscope.modular.training.checkpoints import train_seeds

    return train_seeds([job.settings for job in jobs], design.sources, table, monitor)


def _identity(jobs: Sequence[RunningJob]) -> str:
    """Describe a training, so that a state which was saved under anything else is not resumed."""
    records = [job.provenance for job in jobs]
    return str(
        [(record.fingerprint, *record.inputs.values(), *record.helpers.values()) for record in records]
    )


def _kind(design: Design) -> str:
    if design.family == "painting":
        from arithmoscope.painting.models.checkpoint import KIND

        return KIND
    if design.is_own_loop:
        return RECORDED_RUN
    return OWN_NETWORK if "architecture" in design.sources else NETWORK


def _new_path(order: Order) -> Path:
    label = order.name.removeprefix("checkpoints/")
    return NetworkStore(order.root).new_path(order.fingerprint, order.run, label)


def _storing(order: Order) -> Storing:
    assert order.storing, "only the images and the networks are stored"
    return order.storing


def _design(job: RunningJob) -> Design:
    design = _storing(job.order).design
    assert design, "the images are not trained"
    return design
