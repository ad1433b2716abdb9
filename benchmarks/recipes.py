"""A step of each of the field's recipes, against the framework that its users would run it in."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from arithmoscope.modular.models.checkpoint import initial_network
from arithmoscope.modular.training.block import form_block
from arithmoscope.modular.training.epoch import fresh_learner, run_epoch
from arithmoscope.studies.sweeps.modular_settings import plan_network
from benchmarks import recipes_torch
from benchmarks.harness import Row, Turns, side_by_side

THEIR_STEPS, OUR_STEPS, TURNS = 3, 10, 7
BASELINES = {  # and the ratio that is aimed for
    "nanda": (recipes_torch.in_transformer_lens, 8),
    "chughtai": (recipes_torch.mlp_with_tables, 6),
    "gromov": (recipes_torch.mlp_on_one_hots, 2),
    "power": (recipes_torch.decoder, 2),
}

Steps = Callable[[int], float]  # takes so many steps on one batch, and gives the loss


def our_steps(recipe: str, **changes: Any) -> tuple[Steps, np.ndarray]:
    """Give the pipeline's own step, and the pairs of its batch."""
    settings, training, task, *_ = plan_network(recipe, changes)
    block, weights = form_block([initial_network(settings, 0)], training, [0], task)
    learner = fresh_learner(block, weights)
    pairs = block.examples.train[0, : training.batch_size]

    def steps(count: int) -> float:
        nonlocal learner
        batches = np.tile(pairs, (1, count if training.batch_size else 1, 1))
        learner, loss = run_epoch(block, learner, batches, np.ones(1, bool), count)
        return float(np.asarray(loss)[0])

    return steps, pairs


def their_steps(recipe: str, pairs: np.ndarray) -> Steps:
    settings, training, task, *_ = plan_network(recipe, {})
    parameters, forward = BASELINES[recipe][0](initial_network(settings, 0))
    tokens = torch.tensor(np.stack(np.divmod(pairs, task.order), 1)).long()
    answers = torch.tensor(task.table.ravel()[pairs]).long()
    one_hot = torch.eye(task.order)[answers]
    betas = (training.beta_1, training.beta_2)
    adamw = torch.optim.AdamW(parameters, training.learning_rate, betas, weight_decay=training.weight_decay)
    rising = training.warmup_steps
    warm_up = torch.optim.lr_scheduler.LambdaLR(adamw, lambda done: min(done / rising, 1) if rising else 1)

    def steps(count: int) -> float:
        losses = []
        for _ in range(count):
            adamw.zero_grad()
            if training.loss == "squared_error":
                loss = functional.mse_loss(forward(tokens), one_hot)
            else:
                loss = functional.cross_entropy(forward(tokens).double(), answers)
            loss.backward()
            adamw.step()
            warm_up.step()
            losses.append(loss.item())
        return float(np.mean(losses)) if training.batch_size else losses[-1]

    return steps


def timed(baseline: Steps, count: int, ours: Steps, tolerance: float) -> Turns:
    """Time a step both ways. The loss starts alike on any network, so it is its fall that must agree."""
    falls = [steps(OUR_STEPS) - steps(OUR_STEPS) for steps in (baseline, ours)]
    np.testing.assert_allclose(*falls, rtol=tolerance)
    turns = side_by_side(lambda: baseline(count), lambda: ours(OUR_STEPS), TURNS)
    return [(slow / count, fast / OUR_STEPS) for slow, fast in turns]


def rows() -> Iterator[Row]:
    torch.set_num_threads(1)
    note = f"From the same weights, the loss falls alike over {2 * OUR_STEPS} steps."
    for recipe, (_, target) in BASELINES.items():
        ours, pairs = our_steps(recipe)
        yield Row(
            f"a {recipe} step", timed(their_steps(recipe, pairs), THEIR_STEPS, ours, 0.01), target, note
        )
    for recipe in ("nanda", "gromov", "power"):
        full, rounded = (our_steps(recipe, precision=precision)[0] for precision in ("float32", "bfloat16"))
        yield Row(f"a {recipe} step in bfloat16, against float32", timed(full, OUR_STEPS, rounded, 0.05), 1.4)
