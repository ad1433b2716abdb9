"""Training without Snakemake, as on a bare GPU machine. It runs the plan's own jobs in this process."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arithmoscope.errors import UserError
from arithmoscope.pipeline.blocks import block_size, form_blocks
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.lock import lock_results
from arithmoscope.pipeline.network_jobs import IMAGES
from arithmoscope.pipeline.plan import Plan
from arithmoscope.pipeline.running import RunningJob, jax_environment, log, start_log
from arithmoscope.pipeline.staleness import Staleness
from arithmoscope.pipeline.store_care import take_in
from arithmoscope.pipeline.training import prepare_images, put_in_place, require_gpu, train_missing
from arithmoscope.store.atomic import copy_atomically
from arithmoscope.studies.networks import Training
from arithmoscope.validation import did_you_mean


def train_networks(names: Sequence[str], plan: Plan) -> str:
    """Train those of the named networks that are missing or stale, and say what was done."""
    chosen = [*dict.fromkeys(_named_trainings(names, plan))]  # a wrong name is refused before JAX loads
    os.environ.update(jax_environment(True, plan.root))  # JAX takes the cores that this process may use
    from arithmoscope.devices import device_name, on_accelerator

    if plan.settings.gpu:
        require_gpu()
    size = block_size(replace(plan.settings, gpu=on_accelerator()))
    with lock_results(plan.root):
        start_log(plan.root / "logs" / "train.log", "train")
        trained = sum(_run(plan, jobs) for jobs in _batches(plan, chosen, size))
    stored = sum(not training.same_as for training in chosen) - trained
    return f"Trained {trained} checkpoints on {device_name()}, in {plan.root}. {stored} were there already."


def _named_trainings(names: Sequence[str], plan: Plan) -> Iterator[Training]:
    """Yield the trainings of each named study, group or network, after any that they need."""
    known: dict[str, list[Training]] = {}
    for study in plan.studies.values():
        for member in study.members:
            network = f"{study.family}/{member.name}"
            for name in (study.name, network.rpartition("/")[0], network):
                known.setdefault(name, []).extend(member.trainings)
    if not names:
        raise UserError("Name what to train: a study, a group or a network, such as painting/joint.")
    for name in names:
        if name not in known:
            groups = [group for group in known if group.count("/") < 2]
            raise UserError(f"This run has nothing named {name} to train; {did_you_mean(name, groups)}")
        for training in known[name]:
            yield from training.with_earlier()


def _batches(plan: Plan, chosen: Sequence[Training], size: int) -> Iterator[list[Job]]:
    """Yield the jobs that run at once, in an order in which each finds its inputs."""
    if any(training.design.family == "painting" for training in chosen):
        yield [plan.job(IMAGES)]
    waiting = dict.fromkeys(chosen)
    for block in form_blocks(plan.studies.values(), size):
        together = [training for training in block.trainings if training in waiting]
        for training in together:
            del waiting[training]
        yield [*map(plan.checkpoint, together)]
    for training in waiting:
        yield [plan.checkpoint(training)]


def _run(plan: Plan, jobs: Sequence[Job]) -> int:
    """Bring some jobs' results up to date, and count the networks that this took training for."""
    staleness = Staleness(plan.root, plan.fingerprints)  # anew, since earlier jobs have changed the files
    for job in jobs:
        take_in(plan, job)
    due = [job for job in jobs if not staleness.is_current(job)]
    if not due:
        return 0
    log.info("Making %s.", ", ".join(job.name for job in due))
    running = [RunningJob(plan.order(job)) for job in due]
    if due[0].is_copy:
        copy_atomically(running[0].inputs["original"][0], running[0].output)
        return 0
    trained = 0
    if due[0].training:
        trained = train_missing(running, gpu=False)
    else:
        prepare_images(running[0])
    for finished in running:
        put_in_place(finished.order)
    return trained
