"""Looking after the store: taking in checkpoints from elsewhere, and finding what a config does not use."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arithmoscope.errors import UserError
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.network_jobs import IMAGES
from arithmoscope.pipeline.plan import Plan
from arithmoscope.store.checkpoints import check_checkpoint
from arithmoscope.store.memo import once_per_change
from arithmoscope.store.networks import StoredNetwork
from arithmoscope.store.provenance import Damaged


def take_in(plan: Plan, job: Job) -> None:
    """Make sure that the store has whatever lies at a job's path, before anything can replace it."""
    if plan.staleness.exists(job):
        try:
            plan.staleness.provenance(job)
        except Damaged:
            if job.training:
                raise
        else:
            plan.staleness.store.take_in(plan.path(job.record), job.name.removeprefix("checkpoints/"))


def take_in_everything(plan: Plan) -> None:
    """Make sure that the store has every whole checkpoint of the results folder, whatever its name."""
    for path in placed_files(plan.root):
        label = path.relative_to(plan.root).with_suffix("").as_posix().removeprefix("checkpoints/")
        plan.staleness.store.take_in(path, label)


def placed_files(root: Path) -> Iterator[Path]:
    """Yield the images and the networks that lie whole at documented paths."""
    for path in sorted([*root.glob(f"{IMAGES}.safetensors"), *root.glob("checkpoints/*/*/*.safetensors")]):
        if path.parent != root / "checkpoints/modular/outside":  # which holds notes, and no weights
            with suppress(UserError):
                once_per_change(check_checkpoint, path)
                yield path


def unused_networks(plan: Plan) -> list[StoredNetwork]:
    """List the stored files that no study of this config would take, and that none has in place."""
    store = plan.staleness.store
    used: set[Path] = set()
    for job in plan.stored_jobs():
        placed = store.holding(plan.path(job.record)) if plan.staleness.exists(job) else []
        newest = plan.staleness.in_store(job)
        used.update(stored.path for stored in (*placed[:1], newest) if stored)
    return [stored for stored in store if stored.path not in used]


def delete_networks(plan: Plan, networks: list[StoredNetwork]) -> None:
    """Delete files of the store, and the checkpoints that are copies of nothing else."""
    store = plan.staleness.store
    doomed = {stored.path for stored in networks}
    for path in [*placed_files(plan.root)]:
        originals = {stored.path for stored in store.holding(path)}
        if originals and originals <= doomed:
            _delete(path)
    for path in doomed:
        _delete(path)


def _delete(path: Path) -> None:
    try:
        path.unlink()
    except OSError as error:
        raise UserError(f"Could not delete {path}: {error.strerror}.") from None
    with suppress(OSError):  # unless it holds more
        path.parent.rmdir()
