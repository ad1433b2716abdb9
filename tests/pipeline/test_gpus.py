"""What differs on a GPU, as far as a machine without one can show it."""

import os
import subprocess
import sys

import jax
import numpy as np
import pytest

from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.models.network import flat_weights
from arithmoscope.modular.settings.model import ModelSettings
from arithmoscope.modular.settings.training import TrainingSettings
from arithmoscope.modular.training import loop

CLAIM = (
    "from arithmoscope.pipeline.cards import claim_card; print(*claim_card().values(), flush=True); input()"
)


def test_a_gpu_trains_the_same_network_and_multiplies_in_full_precision_in_its_checks_too(monkeypatch):
    model = initial_network(ModelSettings("mlp_concat", modulus=7, embedding_width=8, hidden_width=16), 0)
    settings = TrainingSettings(1e-2, batch_size=11, max_epochs=7, check_every=5)
    on_cpu, _ = loop.train(model, settings, 0)
    seen = {}

    def watch(name):
        function = getattr(loop, name)

        def watched(*arguments):
            seen.setdefault(name, set()).add(jax.config.jax_default_matmul_precision)
            return function(*arguments)

        monkeypatch.setattr(loop, name, watched)

    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    watch("run_epoch")
    watch("check_block")
    as_on_gpu, _ = loop.train(model, settings, 0)
    assert seen == {"run_epoch": {"float32"}, "check_block": {"float32"}}
    np.testing.assert_allclose(flat_weights(as_on_gpu), flat_weights(on_cpu), atol=1e-4)


@pytest.fixture
def start_job(tmp_path):
    """Start a process that claims a card, on a machine whose nvidia-smi lists two."""
    tool = tmp_path / "nvidia-smi"
    tool.write_text("#!/bin/sh\necho GPU-first\necho GPU-second\n")
    tool.chmod(0o755)
    usual = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES"}
    jobs = []

    def start(**environment):
        environment = usual | {"PATH": str(tmp_path), "TMPDIR": str(tmp_path)} | environment
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        jobs.append(subprocess.Popen([sys.executable, "-c", CLAIM], env=environment, text=True, **pipes))
        return jobs[-1], jobs[-1].stdout.readline().strip()

    yield start
    for job in jobs:
        job.kill()
        job.communicate()


def test_jobs_take_a_card_each_before_any_is_shared_and_a_killed_one_frees_its_own(start_job):
    jobs, cards = zip(*(start_job() for _ in range(3)), strict=True)
    assert cards == ("GPU-first", "GPU-second", "GPU-first")
    jobs[1].kill()
    jobs[1].wait()
    assert start_job()[1] == "GPU-second"


def test_only_the_cards_that_a_job_may_see_are_used(start_job):
    assert [start_job(CUDA_VISIBLE_DEVICES="3, 5")[1] for _ in range(2)] == ["3", "5"]
    assert start_job(CUDA_VISIBLE_DEVICES="4")[1] == ""  # as a cluster set it, and it stays
