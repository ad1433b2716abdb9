"""Running the analyses of a modular network: in their own job, or ahead of it in the job that trains it.

Starting Python, importing JAX and recording the network take longer than most analyses. So a local run does
them once, and each analysis's own job then only collects what was left for it.
"""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from arithmoscope.pipeline.order import Order
from arithmoscope.pipeline.running import RunningJob
from arithmoscope.store.atomic import copy_atomically
from arithmoscope.store.memo import SCRATCH
from arithmoscope.store.records import read_provenance


def analyse(job: RunningJob) -> None:
    from arithmoscope.store.datasets import write_dataset
    from arithmoscope.studies.calls import analyse_network
    from arithmoscope.studies.own_analysis import load_module

    (checkpoint,) = job.inputs["checkpoints"]
    network = _network(checkpoint, job.order.sources.get("architecture"), job.settings["stopped"])
    first, *others = (
        analyse_network(load_module(module), network, job.inputs["earlier"], job.settings)
        for module in job.order.modules
    )
    for path, dataset in zip(job.order.outputs[1:], others, strict=True):
        write_dataset(path, dataset, job.provenance)
    write_dataset(job.output, first, job.final_provenance())


def analyse_ahead(training: Order, stored: Path) -> None:
    """Make the datasets that go with a training, from its network in the store."""
    checkpoint = _staged(training, training.outputs[0])
    copy_atomically(stored, checkpoint)
    for order in training.ahead:
        inputs = {**order.inputs, "checkpoints": [checkpoint]}
        outputs = [_staged(order, output) for output in order.outputs]
        analyse(RunningJob(replace(order, root=_staged(order, order.root), inputs=inputs, outputs=outputs)))
    checkpoint.unlink()


def collect(job: RunningJob) -> bool:
    """Take the datasets that this run has made ahead, and tell whether it has, from these very inputs."""
    left = {output: _staged(job.order, output) for output in job.order.outputs}
    if not left[job.output].exists():
        return False
    is_right = read_provenance(left[job.output]).inputs == job.provenance.inputs
    for output, staged in reversed(left.items()):  # the first vouches for the others
        if is_right:
            copy_atomically(staged, output)
        staged.unlink()
    return is_right


@lru_cache(1)
def _network(checkpoint: Path, architecture: Path | None, stopped: bool) -> Any:
    """Open a network. It keeps its recordings, which its analyses thereby share."""
    from arithmoscope.modular.models.file_kinds import RECORDED_RUN
    from arithmoscope.store.checkpoints import read_header
    from arithmoscope.studies.measured.recorded_run import RecordedRun
    from arithmoscope.studies.measured.trained_network import TrainedNetwork

    if read_header(checkpoint)[0]["kind"] == RECORDED_RUN:
        return RecordedRun(checkpoint)
    return TrainedNetwork(checkpoint, architecture, stopped)


def _staged(order: Order, result: Path) -> Path:
    """Give a result's path in this run's own scratch copy of the results folder."""
    return SCRATCH / "ahead" / order.run / result.relative_to(order.root)
