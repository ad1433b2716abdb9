"""The painter against PyTorch: the time to the paper's accuracy, and one step of the paper's recipe."""

import time

import jax
import numpy as np
import optax
import torch

from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.prepare import prepare
from arithmoscope.painting.interpret.evaluation import evaluate, held_out_sample
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.settings.data import DataSettings
from arithmoscope.painting.settings.model import PainterSettings
from arithmoscope.painting.settings.training import RECIPES
from arithmoscope.painting.training.batches import Batch, Batches
from arithmoscope.painting.training.loop import train, train_step
from arithmoscope.painting.training.loss import loss_blocks
from arithmoscope.painting.training.optimiser import optimiser, strengths_by_step
from benchmarks import painter_torch
from benchmarks.harness import Row, side_by_side

PAPER = RECIPES["paper"].joint
PAPERS_OCR = 0.969

# Multiply-adds of a forward pass: for an image, a triple and a painting.
ENCODER = 9 * (28**2 * 32 + 14**2 * 32 * 32 + 14**2 * 32 * 64 + 7**2 * 64 * 64) + 64 * (64 + 14)
TRUNK = 256 * (192 + 256 + 42)
DECODER = 256 * 2352 + 14 * 42 * (4 + 9) * 16 * 16 + 28 * 84 * (4 * 16 * 8 + 9 * 8)


def flops(batch: Batch) -> float:
    """The operations of a training step: two for each multiply-add, forward and twice backward."""
    return 6.0 * (len(batch.inputs) * ENCODER + len(batch.rows) * TRUNK + len(batch.targets) * DECODER)


def first_batch(data: PaintingData, recipe: str) -> Batch:
    batches = Batches(data, RECIPES[recipe].joint, (0,))
    return batches(0, np.zeros(len(batches.inputs)))


def check_agreement(model: Painter, baseline: painter_torch.TorchPainter, batch: Batch) -> None:
    """Raise unless the loss and every gradient are PyTorch's, to rounding."""
    loss, gradients = jax.jit(
        jax.value_and_grad(lambda m, b: optax.tree.sum(loss_blocks(m, b, "joint", PAPER.symbol_weight)))
    )(model, batch)
    their_loss = baseline(batch)
    their_loss.backward()
    np.testing.assert_allclose(loss, their_loss.item(), rtol=1e-4)
    for ours, parameter in zip(painter_torch.in_torch_layout(gradients), baseline.parameters(), strict=True):
        theirs = parameter.grad.numpy()
        # The last bias's gradient is a float32 sum over 600,000 pixels, and differs by 0.3%.
        np.testing.assert_allclose(ours, theirs, atol=5e-3 * abs(theirs).max())


def paper_step(data: PaintingData) -> Row:
    model = Painter(PainterSettings(), jax.random.key(0))
    batch = first_batch(data, "paper")
    baseline = painter_torch.TorchPainter(model)
    check_agreement(model, baseline, batch)

    strengths = strengths_by_step(PAPER)[-1]
    adamw = torch.optim.AdamW(
        baseline.parameters(), strengths.learning_rate, weight_decay=PAPER.weight_decay, fused=True
    )
    moments = jax.jit(optimiser(PAPER.optimiser, "joint", strengths).init)(model)

    def ours() -> None:
        nonlocal model, moments
        model, moments, *_ = jax.block_until_ready(
            train_step(model, moments, batch, strengths, PAPER.optimiser, "joint")
        )

    def theirs() -> None:
        painter_torch.train_step(baseline, adamw, batch)

    ours()
    theirs()
    note = "256 triples; the loss and every gradient agree with PyTorch's"
    return Row("one paper step of the painter", side_by_side(theirs, ours, repeats=5), 1, note, flops(batch))


def time_to_accuracy(data: PaintingData, pytorch_step_s: float) -> Row:
    """Time a whole training by the `pooled` recipe. Compilation and validation checks count against us."""
    schedule = RECIPES["pooled"].joint
    start = time.process_time()
    model, _ = train(Painter(PainterSettings(), jax.random.key(0)), data, schedule, "joint", seed=0)
    ours_s = time.process_time() - start
    ocr = evaluate(model, held_out_sample(data, 10_000), data.targets).correct.mean()
    if ocr < PAPERS_OCR:
        raise AssertionError(f"The pooled recipe reached {ocr:.2%} OCR, short of {PAPERS_OCR:.1%}.")
    note = (
        f"ours is a whole pooled run, which reached {ocr:.2%} on 10,000 test samples; "
        f"the baseline is not a run, but PyTorch's step of {pytorch_step_s:.2f} s × {PAPER.steps:,}"
    )
    work = schedule.steps * flops(first_batch(data, "pooled"))
    return Row("painter to 96.9% OCR", [(pytorch_step_s * PAPER.steps, ours_s)], 50, note, work)


def rows() -> list[Row]:
    torch.set_num_threads(1)
    data = prepare(DataSettings())
    step = paper_step(data)
    return [time_to_accuracy(data, step.baseline_s), step]
