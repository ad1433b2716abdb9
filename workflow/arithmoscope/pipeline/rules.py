"""What the rules ask about a job, given its wildcard `name`."""

import atexit
import inspect
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

from arithmoscope.config.load import load_settings
from arithmoscope.errors import UserError
from arithmoscope.pipeline.blocks import Block, block_size, form_blocks, modular_trainings, share_processes
from arithmoscope.pipeline.dataset_jobs import plain_analyses
from arithmoscope.pipeline.invocation import Invocation
from arithmoscope.pipeline.job import Job
from arithmoscope.pipeline.keep import KEEP_HINT, could_be_kept
from arithmoscope.pipeline.lock import lock_results
from arithmoscope.pipeline.network_jobs import COPYING
from arithmoscope.pipeline.order import Order
from arithmoscope.pipeline.plan import Plan
from arithmoscope.pipeline.resources import Request, request, request_alone
from arithmoscope.pipeline.store_care import take_in
from arithmoscope.pipeline.targets import paths
from arithmoscope.pipeline.tickets import issue_tickets, ticket
from arithmoscope.pipeline.triggers import MARKER, Triggers
from arithmoscope.store.atomic import write_atomically
from arithmoscope.store.memo import SCRATCH
from arithmoscope.studies.networks import Training
from arithmoscope.studies.study import Study


@contextmanager
def plain_errors() -> Iterator[None]:
    """End Snakemake on a `UserError` with its message alone."""
    try:
        yield
    except UserError as error:
        raise SystemExit(f"Error: {error}") from None


def for_each_job(function: Callable[..., Any]) -> Callable[..., Any]:
    """Store a function's signature on it. Snakemake would otherwise work it out anew for every job."""
    function.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    return function


class Rules:
    """The plan of one Snakemake process, with what that process was asked to do."""

    def __init__(self, invocation: Invocation, config: dict[str, Any]) -> None:
        settings = load_settings(invocation.config_as_typed(config))
        if invocation.has_gpu:
            settings = replace(settings, gpu=True)
        self.plan = Plan(settings, invocation.targets, invocation.run)
        self.in_blocks = block_size(settings) > 1
        self.inputs = cache(self._inputs)
        self.request = cache(self._request)
        self._invocation = invocation
        self._has_hinted = False

    def fingerprint(self, name: str) -> str:
        return self.plan.fingerprints.of(self.plan.job(name))

    def order(self, name: str) -> Order:
        job = self.plan.job(name)
        order = self.plan.order(job, self._is_forced(job), self.trains(name))
        ahead = self._analyses_ahead.get(job.training, ()) if job.training else ()
        return replace(order, ahead=[*map(self.plan.order, ahead)])

    def trains(self, name: str) -> bool:
        """Tell whether a job may train, and so needs the GPU if there is one."""
        job = self.plan.job(name)
        return bool(job.training) and not job.is_copy and not (self.in_blocks and job.rule == "train_modular")

    @cached_property
    def blocks(self) -> dict[str, Block]:
        if self.in_blocks:
            blocks = form_blocks(self.plan.studies.values(), block_size(self.plan.settings))
        elif cores := self._invocation.local_cores:
            blocks = share_processes(filter(self._is_due, modular_trainings(self._asked_studies)), cores)
        else:
            blocks = []
        return {block.name: block for block in blocks}

    @cached_property
    def awaited(self) -> dict[str, Block]:
        """The block that must first train a network, by the network's name."""
        blocks = self.blocks.values()
        return {run.name: block for block in blocks for run in block.trainings if self._is_due(run)}

    def block_orders(self, name: str) -> list[list[Order]]:
        """Give the orders of a block's trainings, grouped as they run at once."""
        block = self.blocks[name]
        orders = [self.order(self.plan.checkpoint(training).name) for training in block.trainings]
        return [orders] if block.side_by_side else [[order] for order in orders]

    def lock_results(self) -> None:
        """Hold the results folder until this process ends."""
        if self._invocation.is_main and self._invocation.locks:
            held = ExitStack()
            held.enter_context(lock_results(self.plan.root))
            atexit.register(held.close)

    def _inputs(self, name: str) -> tuple[list[str], list[str]]:
        """List a job's inputs: those whose times count, and those that are `ancient`."""
        job = self.plan.job(name)
        counted = paths(self.plan, job.needs)
        ancient = []
        if job.training and job.rule == "train_modular" and not job.is_copy:
            ancient.append(ticket(job.training))
        if self._invocation.is_main and self._review(job):
            return [*counted, str(MARKER)], ancient
        return counted, [*ancient, str(MARKER)]

    def _review(self, job: Job) -> bool:
        """Look at a job's result before Snakemake can delete it, and tell whether it needs the marker."""
        needs_marker = self._triggers.needs_marker(job, self._is_forced(job))
        if job.stored_code:
            take_in(self.plan, job)
            if not self._has_hinted and could_be_kept(self.plan, job):
                self._has_hinted = True
                print(KEEP_HINT, file=sys.stderr)
        return needs_marker

    def _request(self, name: str) -> Request:
        settings = self.plan.settings
        if name.startswith("blocks/"):
            return request_alone(self.blocks[name].cost, settings.slurm, settings.gpu)
        job = self.plan.job(name)
        if self.in_blocks and job.rule == "train_modular":
            return request_alone(COPYING, settings.slurm)
        return request(job, settings.slurm, self._invocation.group_sizes, settings.gpu and self.trains(name))

    @cached_property
    def _triggers(self) -> Triggers:
        """Begin the plan. Snakemake lists a folder only once, so the tickets must all be there by then."""
        issue_tickets(modular_trainings(self.plan.studies.values()), self.awaited)
        return Triggers(self.plan, self._invocation.touches)

    @cached_property
    def _asked_studies(self) -> list[Study]:
        """The studies that the targets name whole. A run for single files trains nothing beside them."""
        names = [
            name for target in self._invocation.targets() or ["all"] for name in self.plan.studies_of(target)
        ]
        return [self.plan.studies[name] for name in names if name in self.plan.studies]

    @cached_property
    def _analyses_ahead(self) -> dict[Training, list[Job]]:
        """The analyses that each network's training makes too. No cluster's or GPU's job does that."""
        if self.in_blocks or self.plan.settings.gpu or not self._invocation.local_cores:
            return {}
        return plain_analyses(self.plan, self._asked_studies)

    def _is_due(self, training: Training) -> bool:
        job = self.plan.checkpoint(training)
        return self._is_forced(job) or self.plan.staleness.needs_training(job)

    def _is_forced(self, job: Job) -> bool:
        return bool(job.stored_code and self._forced) and self.plan.fingerprints.of(job) in self._forced

    @cached_property
    def _forced(self) -> set[str]:
        """The fingerprints of the networks that this run is to train again, though they may be stored.

        A cluster's jobs are all started as forced, so the main process writes these down for them.
        """
        file = SCRATCH / "forced" / self.plan.run
        if not self._invocation.is_main:
            return {*json.loads(file.read_bytes())} if file.exists() else set()
        if not self._invocation.forces_anything:
            return set()
        forced = {self.plan.fingerprints.of(job) for job in self.plan.stored_jobs() if self._names(job)}
        write_atomically(file, json.dumps([*forced]))
        return forced

    def _names(self, job: Job) -> bool:
        by_block = self.in_blocks and job.rule == "train_modular" and self._invocation.forces("train_block")
        return by_block or self._invocation.forces(job.rule, self.plan.path(job.record))
