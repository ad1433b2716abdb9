"""The jobs whose results go to the store: the painters' images, and every training."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from arithmoscope.painting.data.mnist import mnist_files
from arithmoscope.pipeline.job import Job
from arithmoscope.schema import plain_settings
from arithmoscope.source.digests import Code
from arithmoscope.studies.cost import Cost
from arithmoscope.studies.networks import Training

if TYPE_CHECKING:
    from arithmoscope.pipeline.plan import Plan

IMAGES = "data/painting"
# Training imports these, but they cannot change a weight. A task counts by its answers alone.
BESIDE_THE_WEIGHTS = ("store", "monitor", "errors", "tasks.task")
COPYING = Cost(0.02, 300, 0)


def images(plan: Plan) -> Job:
    settings = plan.settings.painting.data
    glyphs = settings.glyphs_per_operator
    return Job(
        "painting_data",
        IMAGES,
        [f"{IMAGES}.safetensors"],
        "prepare_images.py",
        Cost(0.1 + glyphs * 5e-5, 700, 2 * (56 + glyphs * 0.0063)),
        settings=plain_settings({"data": replace(settings, mnist_folder=None)}),
        files={"mnist": mnist_files(settings.mnist_folder or None)},
        stored_code=Code(("arithmoscope.painting.data.prepare",), ignoring=BESIDE_THE_WEIGHTS),
    )


def checkpoint_name(training: Training) -> str:
    return f"checkpoints/{training.design.family}/{training.name}"


def checkpoint(plan: Plan, name: str) -> Job:
    """Describe the job that puts a network at its documented path, and trains it unless it is stored."""
    training = plan.training(name)
    design = training.design
    trainer = "studies.sweeps.own_loop" if design.is_own_loop else f"{design.family}.training.checkpoints"
    job = Job(
        _rule(training),
        name,
        [f"{name}.safetensors"],
        "train_network.py",
        replace(training.cost, disk_mb=2 * training.cost.disk_mb),  # in the store, and at its path
        settings={"seed": training.seed, **design.plain},
        seed=training.seed,
        sources=design.sources,
        training=training,
        stored_code=Code((f"arithmoscope.{trainer}",), (*design.sources.values(),), BESIDE_THE_WEIGHTS),
    )
    if training.same_as:
        original = plan.checkpoint(training.same_as).record
        cost = replace(COPYING, disk_mb=training.cost.disk_mb)
        return replace(job, script="copy_network.py", cost=cost, inputs={"original": [original]})
    if design.family == "painting":
        start = [plan.checkpoint(training.start).record] if training.start else []
        return replace(job, inputs={"images": [plan.job(IMAGES).record], "start": start})
    return job


def _rule(training: Training) -> str:
    if training.design.family == "modular":
        return "train_modular"
    return "train_joint" if training.design.settings["stage"] == "joint" else "train_phase"
